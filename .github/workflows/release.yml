# On a tag such as v0.2.0, builds the archives, the wheels, the TypeScript client and the image, and attaches them to a
# draft release. It publishes nothing to a registry.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  packages:
    strategy:
      matrix:
        # A binary from an older Linux runs on more systems.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Check that the tag is the version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install Rust
        run: rustup default "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
      - run: scripts/package dist
      - name: Install the wheel
        run: |
          pip install dist/*.whl
          tabyard --version
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: dist

  typescript:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: npm ci && npm pack
        working-directory: clients/typescript
      - uses: actions/upload-artifact@v4
        with:
          name: typescript
          path: clients/typescript/*.tgz

  # Docker on macOS runs these Linux images too.
  image:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Build the image
        run: |
          version=${GITHUB_REF_NAME#v}
          docker build --tag "tabyard:$version" .
          docker run --rm "tabyard:$version" --version
          docker save "tabyard:$version" | gzip >"tabyard-$version-image-$(uname -m).tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.runner }}
          path: tabyard-*-image-*.tar.gz

  draft:
    needs: [packages, typescript, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: dist
      - name: Attach them to a draft release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes 'See CHANGELOG.md.' ./* ../SHA256SUMS
