# Both must be the same Debian release, so that the binary finds the C library it was built against.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock build.rs ./
COPY migrations migrations
COPY src src
RUN --mount=type=cache,id=tabyard-build,target=/cache,sharing=locked \
    CARGO_HOME=/cache/cargo cargo build --release --locked --bin tabyard --target-dir /cache/target \
    && cp /cache/target/release/tabyard /tabyard

FROM ${RUNTIME_IMAGE} AS runtime
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
        libnss3-tools tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/tabyard --shell /usr/sbin/nologin tabyard
ENV TABYARD_LISTEN=0.0.0.0:8080 \
    TABYARD_DATA_DIR=/var/lib/tabyard \
    TABYARD_LOG_FORMAT=json
USER 10001:10001

FROM runtime
COPY --from=build /tabyard /usr/local/bin/tabyard
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --noproxy '*' --output /dev/null "http://127.0.0.1:${TABYARD_LISTEN##*:}/readyz"
# tini reaps the processes that Chromium orphans.
ENTRYPOINT ["tini", "--", "tabyard"]
CMD ["serve"]
