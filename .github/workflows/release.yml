name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs the C library that built it or a later one, so it is built on an old one.
          - { os: ubuntu-latest, container: "python:3.15-bookworm" }
          - { os: windows-latest }
          - { os: macos-latest }
          - { os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      # Not 3.11, where PySide crashes on some exceptions that it should report.
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.15"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - name: Compile the rules and test them
        run: python packaging/bootstrap.py test-compiled tests/rules/engine tests/rules/simulation
      - name: Build, try and pack the bundle
        run: python packaging/bootstrap.py installers
      - name: Try the installer
        if: runner.os == 'Windows'
        run: .venv/Scripts/python -P -m pytest packaging/windows/try_installer.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.zip
            dist/*.dmg

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [tests, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
