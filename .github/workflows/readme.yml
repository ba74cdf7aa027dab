# The README's first two commands, in a fresh clone on each system. .ci/run is the full check, on Debian.
name: README

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libportaudio2
      - run: uv run xeno-voice demo
      - run: uv run pytest
        if: ${{ !cancelled() }}
        env:
          CI: "" # as on a newcomer's machine, tests that need PulseAudio, ffmpeg and the like skip where those are missing
