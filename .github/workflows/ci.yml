name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that is kept up: an app needs a C library at least as new.
        # The Mac is one with Apple silicon, and so is the app that it builds.
        os: [ubuntu-24.04, windows-latest, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install Qt's libraries and a virtual display
        if: runner.os == 'Linux'
        run: >-
          sudo sh -c 'root=$PWD; . scripts/setup.sh; python=python3;
          install_system_packages "$QT_NEEDS$DISPLAY_NEEDS"'
      - name: Run every check
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the tests
        if: runner.os != 'Linux'
        run: ./scripts/test${{ runner.os == 'Windows' && '.cmd' || '' }}

      - name: Build the app
        if: ${{ !cancelled() }}
        id: build
        run: ./scripts/build-app${{ runner.os == 'Windows' && '.cmd' || '' }}
      - name: Check the app
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        id: check
        run: ./scripts/check-app${{ runner.os == 'Windows' && '.cmd' || '' }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        with:
          name: boundary-explorer-${{ runner.os }}
          path: dist/boundary-explorer-*
          if-no-files-found: error
          compression-level: 0
