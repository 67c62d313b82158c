# One node and its Postgres. docs/deploy.md shows how to make the secrets.
name: tabyard

services:
  tabyard:
    build: ..
    image: tabyard
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - ${TABYARD_PUBLISH:-127.0.0.1:8080}:8080
    environment:
      DATABASE_URL: postgres://tabyard:${TABYARD_DB_PASSWORD:?make one with openssl rand -hex 32}@postgres/tabyard
      TABYARD_ENCRYPTION_KEY: ${TABYARD_ENCRYPTION_KEY:?make one with openssl rand -hex 32}
      # The service has no use for the superuser's.
      POSTGRES_PASSWORD: ""
    # Every other setting comes from here.
    env_file: .env
    # The service sizes itself by this.
    mem_limit: ${TABYARD_MEMORY:-4g}
    read_only: true
    tmpfs:
      - /tmp:mode=1777
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # Docker's default profile refuses the namespaces that Chromium's sandbox is made of.
      - seccomp=./seccomp/chromium.json
    # Longer than TABYARD_DRAIN_TIMEOUT, which leaves time to checkpoint sessions.
    stop_grace_period: 45s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
      TABYARD_DB_PASSWORD: ${TABYARD_DB_PASSWORD:?make one with openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./create-role.sql:/docker-entrypoint-initdb.d/create-role.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the first start has created the role.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tabyard]
      interval: 2s
      timeout: 3s
      retries: 30

volumes:
  postgres:
