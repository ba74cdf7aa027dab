#!/usr/bin/env bash
# Builds xeno-replay and the fuzzer into a folder, with clang's address and undefined-behaviour sanitizers.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
cd "$1"
flags=("-O${OPTIMISE:-0}" -std=c++17 -gline-tables-only -Wall -Wextra -Wconversion -Werror -fno-sanitize-recover=all)
checks=address,undefined,float-cast-overflow
find "$root/voice/native/src" -name '*.cpp' | sort | sed 's/.*/#include "&"/' >all.cpp
clang++ "${flags[@]}" -fno-exceptions -fno-rtti -DXENO_NO_POOL -D_GLIBCXX_ASSERTIONS -fsanitize=$checks,fuzzer-no-link \
    -fno-sanitize-coverage=trace-cmp -c all.cpp
clang++ "${flags[@]}" -fsanitize=$checks all.o "$root/voice/native/tools/replay.cpp" -o xeno-replay
clang++ "${flags[@]}" -fsanitize=$checks,fuzzer all.o "$root/tests/native/fuzz.cpp" -o fuzz
