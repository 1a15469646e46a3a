name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An older image gives a binary that runs with an older glibc.
          - {target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04}
          - {target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm}
          - {target: aarch64-apple-darwin, runner: macos-latest}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - name: Build
        run: ROOT=dist GITHUB_ACTION_PATH=. bash action/install.sh
      # The archive's name and layout are those that cli/Cargo.toml gives to cargo-binstall.
      - name: Pack
        run: |
          test "$(dist/bin/keelgen --version | cut -d ' ' -f 2)" = "${GITHUB_REF_NAME#v}"
          cp LICENSE dist/bin/
          tar -czf "keelgen-$TARGET.tar.gz" -C dist/bin keelgen LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: keelgen-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum keelgen-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes 'See CHANGELOG.md.' \
            keelgen-*.tar.gz SHA256SUMS
