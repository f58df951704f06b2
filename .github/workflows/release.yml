# A tag such as v0.1.0 makes a draft release: a .deb with both programs, and the command line for each platform.
# A run by hand builds and checks the same, and releases nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  deb:
    # The oldest system that it is to run on, since the package needs the libraries that it was built with.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make deb
      - name: Install it, and do the main job
        run: |
          sudo apt-get install -y ./target/deb/*.deb jq xdotool xvfb
          tests/packaging/check wrapsmith wrapsmith-wizard
      - uses: actions/upload-artifact@v4
        with:
          name: deb
          path: target/deb/*.deb
          if-no-files-found: error

  command-line:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, platform: linux-aarch64 }
          - { runner: macos-latest, platform: macos-aarch64 }
          - { runner: windows-latest, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PROGRAM: target/release/wrapsmith${{ matrix.suffix }}
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Not in bash, whose own `link` comes before that of Visual Studio.
      - run: cargo build --release --locked --package wrapsmith
        shell: pwsh
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$("$PROGRAM" --version)" = "wrapsmith ${GITHUB_REF_NAME#v}"
      - run: tests/packaging/check "$PROGRAM"
      - name: Pack it
        run: |
          name="wrapsmith-$("$PROGRAM" --version | cut -d ' ' -f 2)-$PLATFORM"
          mkdir "$name" dist
          cp "$PROGRAM" LICENSE README.md "$name"
          packaging/notices wrapsmith >"$name/NOTICES"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$name.zip" "$name"
          else
            "$PROGRAM" reference "$name/share"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: [deb, command-line]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Make a draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum wrapsmith* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes wrapsmith* SHA256SUMS
