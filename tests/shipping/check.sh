#!/usr/bin/env bash
# uv run tests/shipping/check.sh: the web module, the C# file and the examples of docs/guides/shipping.md; and then the
# native library's own checks, with WebAssembly replaying each feed too. It needs emscripten, Node, Mono and Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."
XENO_SHIP=$(mktemp -d)
export XENO_SHIP
python -m pytest -q -n0 tests/shipping/check_*.py # so named that `uv run pytest` leaves them out
XENO_REPLAY=$PWD/tests/shipping/replay_both.sh tests/native/check.sh
rm -r "$XENO_SHIP"
