name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  PYTHONUTF8: "1"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run

  lowest:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/dev.py test-lowest

  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle runs only where the system's libraries are as new as its builder's.
          - system: ubuntu-22.04
            install: sudo apt-get install --yes ./dist/*.deb
            programs: /usr/bin
          - system: windows-2025
            install: MSYS_NO_PATHCONV=1 ./dist/*-setup.exe /S
            programs: $LOCALAPPDATA/Programs/Perceptron Lab
          - system: macos-15
            install: hdiutil attach dist/*.dmg
            programs: /Volumes/Perceptron Lab/Perceptron Lab.app/Contents/MacOS
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/dev.py installer
      - run: ${{ matrix.install }}
      - run: python packaging/dev.py verify bundle "${{ matrix.programs }}"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: dist/

  debian:
    needs: installer
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ubuntu-22.04
          path: dist/
      - run: sudo python3 packaging/dev.py verify deb dist/*.deb
