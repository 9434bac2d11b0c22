name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Only the Go that built the modules can rebuild them to compare.
  toolchain:
    runs-on: ubuntu-latest
    outputs:
      go: ${{ steps.manifest.outputs.go }}
    steps:
      - uses: actions/checkout@v5
      - id: manifest
        run: jq -r '"go=" + (.modules[0].go | ltrimstr("go"))' wasmbin/modules/manifest.json >> "$GITHUB_OUTPUT"

  linux:
    needs: toolchain
    runs-on: ubuntu-latest
    container:
      image: golang:${{ needs.toolchain.outputs.go }}-bookworm # Debian 12's tools are the reference
      options: --privileged # for bubblewrap
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # make compat needs the released commit
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2 # for the linters and the native Python of .ci/addons
      - run: .ci/run

  others:
    needs: toolchain
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ needs.toolchain.outputs.go }}
      - run: go test ./...
