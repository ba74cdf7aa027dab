#!/usr/bin/env bash
# uv run tests/native/check.sh: all the checks of the native library, of which `uv run pytest` makes only a few.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
mkdir "$work/clang"
tests/native/sanitize.sh "$work/clang" &
sanitizing=$!

mapfile -t sources < <(find voice/native tests/native benchmarks -name '*.cpp' -o -name '*.h')
clang-format --style=file:voice/native/.clang-format --dry-run --Werror "${sources[@]}"
cppcheck --quiet --error-exitcode=1 --std=c++17 --language=c++ --enable=warning,portability --inline-suppr \
    -DXV_API= "$(find "$PWD/voice/native/src" -name '*.cpp' | sed 's/.*/#include "&"/' >"$work/all.cpp" && echo "$work/all.cpp")"
gcc -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only voice/native/include/xeno_voice.h
CXX=g++ CXXFLAGS=-Werror cmake -S voice/native -B "$work/gcc" -DBUILD_SHARED_LIBS=ON >/dev/null
cmake --build "$work/gcc" >/dev/null

library=$work/gcc/libxeno_voice.so
strip "$library"
[ "$(stat -c %s "$library")" -lt 500000 ] || { echo "the library is over 500 KB"; exit 1; }
if nm -DCu "$library" | grep -E 'operator new|printf|strto|fopen|clock|pthread|__cxa_throw|__cxa_guard'; then
    echo "the library must not call these"
    exit 1
fi

wait $sanitizing
export XENO_NATIVE_BUILD=$work/gcc
export ASAN_OPTIONS=detect_leaks=0 # it takes seconds a process on Arm, and a test counts the blocks
XENO_NATIVE_FIGHTS=200 XENO_NATIVE_PROJECTS=30 python -m pytest -q tests/native
XENO_REPLAY=$work/clang/xeno-replay XENO_NATIVE_FIGHTS=8 python -m pytest -q tests/native/test_agreement.py
SEED=1 tests/native/fuzz.sh 4 "$work/clang"
rm -r "$work"
