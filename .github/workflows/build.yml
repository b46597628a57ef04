name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  MINDGRAPH_MODELS: ${{ github.workspace }}/.models
  UV_PYTHON: "3.11"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
      - uses: actions/cache@v4
        with:
          path: .models
          key: models-${{ runner.os }}-${{ hashFiles('src/mindgraph/language/*.py') }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: uv run --locked pytest

  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux app needs a glibc at least as new as the one that it was built on.
        os: [ubuntu-22.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
      - name: Build and smoke-test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb libgl1 libegl1 libgl1-mesa-dri libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0 libxcb-xkb1
          packaging/linux/build.sh
          tar -C dist -czf MindGraph-linux.tar.gz MindGraph
      - name: Build
        if: runner.os != 'Linux'
        run: uv run --locked --group packaging pyinstaller --noconfirm packaging/pyinstaller.spec
      - name: Smoke-test on macOS
        if: runner.os == 'macOS'
        run: |
          uv run --no-sync python packaging/smoke_test.py dist/MindGraph.app
          ditto -c -k --keepParent dist/MindGraph.app MindGraph-macos.zip
      - name: Smoke-test on Windows
        if: runner.os == 'Windows'
        run: |
          uv run --no-sync python packaging/smoke_test.py dist/MindGraph
          7z a MindGraph-windows.zip ./dist/MindGraph
      # Packed first, since an artifact keeps neither links nor the right to execute.
      - uses: actions/upload-artifact@v4
        with:
          name: MindGraph-${{ runner.os }}
          path: MindGraph-*
          compression-level: 0
          if-no-files-found: error
