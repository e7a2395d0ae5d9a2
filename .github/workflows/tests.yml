name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  pinned:
    name: Pinned versions, newest Python, ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" packaging/bootstrap.py system
      - run: python packaging/bootstrap.py test

  lowest:
    name: Lowest versions, oldest Python
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Qt's libraries
        run: sudo "$(command -v python)" packaging/bootstrap.py system
      - name: Install the lowest versions that pyproject.toml allows
        run: |
          pip install uv
          uv venv --python 3.11
          uv pip install --resolution lowest-direct --editable .
          uv pip install --editable ".[dev]"
      - run: .venv/bin/python -m pytest --numprocesses=auto
