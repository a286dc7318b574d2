# Runs the tests on the systems that most authors have.
name: platforms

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
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      # The tests read what they start as UTF-8. Those about other consoles set their own encoding.
      PYTHONUTF8: "1"
    steps:
      # The golden files are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pip install --editable ".[test]"
      - run: npm ci --prefix tests/node
      # Without CI, a test whose tool is missing is skipped. These systems have no Chromium on the path.
      - run: env -u CI pytest --numprocesses auto --dist loadgroup --no-loadscope-reorder -rfEs
