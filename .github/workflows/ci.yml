name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  recipe:
    name: just ${{ matrix.recipe }} (${{ matrix.os || 'Linux' }}, Rust ${{ matrix.rust || '1.95' }})
    runs-on: ${{ matrix.os || 'ubuntu-latest' }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - recipe: ci
          - recipe: test
            rust: "1.90" # the `rust-version` of Cargo.toml
          - recipe: test
            os: macos-latest
          - recipe: test
            os: windows-latest
          - recipe: engines
          - recipe: compile-check
          - recipe: install-check
            rust: stable
          - recipe: no-std
            targets: thumbv7em-none-eabihf
          - recipe: cross
            targets: aarch64-unknown-linux-gnu wasm32-unknown-unknown
            packages: qemu-user gcc-aarch64-linux-gnu
    defaults:
      run:
        shell: bash
    env:
      # Fixed, so that a new lint in clippy does not fail a change that has nothing to do with it.
      RUSTUP_TOOLCHAIN: ${{ matrix.rust || '1.95' }}
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/install-action@just
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - if: matrix.targets
        run: rustup target add ${{ matrix.targets }}
      - if: matrix.packages
        run: sudo apt-get update && sudo apt-get install --yes ${{ matrix.packages }}
      - run: just ${{ matrix.recipe }}
