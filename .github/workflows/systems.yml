# `make test` on the systems that .ci/run cannot reach.
name: Other systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash # Git Bash on Windows, since the Makefile and the tests need a POSIX shell
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make test TEST_CACHE="${RUNNER_TEMP//\\//}/mesh-test"
