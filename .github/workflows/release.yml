# Builds the binaries, wheels, npm package and page for a tag, and attaches them to a draft release.
# It has been linted, but never run.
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

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The binary needs the runner's glibc. The wheel, which has the command too, is built for an older one.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-26, target: aarch64-apple-darwin }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          # Not MinGW, whose `fma` is reported not to be correctly rounded.
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the binary, and check that it gives the golden bits
        env:
          # So that it starts on a machine without Visual C++'s runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo run --release --locked -- golden data --check
          mkdir dist
          (cd bindings && python notices.py truearc-python "$TARGET" >python/NOTICES)
          cp bindings/python/NOTICES .
          tar -czf "dist/truearc-$TARGET.tar.gz" LICENSE-* NOTICES -C target/release "truearc$SUFFIX"
          cp LICENSE-* bindings/python
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --manifest-path bindings/python/Cargo.toml --target-dir target/wheel --out dist
      - name: Test the wheel
        run: |
          python -m pip install dist/truearc-*.whl pytest
          python -m pytest bindings/python/tests
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: bindings/build web
      - run: node --test bindings/js/test/*.test.js
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: [native, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
