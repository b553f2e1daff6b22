# actionlint checks this file, in tests/test_workflows.py. It has not yet run on GitHub.
name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  # Debian, because the Rust example is built against its crates.
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            tests: tests
          - os: windows-latest
            tests: tests/cli tests/editing tests/sheets tests/loading/test_pure_parser.py
          - os: windows-11-arm
            tests: tests/cli tests/editing tests/sheets tests/loading/test_pure_parser.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ".[all]"
      - run: sr simulate --npc kael --count 3
      - run: sr lint content/
      - run: sr play content/scenarios --quiet
      - run: pip install -e ".[dev]"
      # The Linux job has Chromium, Rust's crates, actionlint and code-server. Here a test that lacks one is skipped.
      - run: CI='' pytest -q -n auto ${{ matrix.tests }}
        shell: bash
