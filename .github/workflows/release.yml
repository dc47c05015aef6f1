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
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          # Not MinGW, whose `fma` is reported not to be correctly rounded.
          - { os: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the binary, and check that it gives the golden bits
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
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bindings/build web
      - run: node --test bindings/js/test/*.test.js
      - uses: actions/upload-artifact@v4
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
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
