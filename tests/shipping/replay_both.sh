#!/usr/bin/env bash
# A XENO_REPLAY that prints the C++ library's records, and fails unless WebAssembly gives the same bytes and status.
# The agreement tests then hold both to Python, whose records are worked out once.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cat >"$work/feed"
"$XENO_NATIVE_BUILD/xeno-replay" "$@" <"$work/feed" >"$work/native"
status=$?
node --liftoff-only "$(dirname "$0")/replay.mjs" "$@" <"$work/feed" >"$work/wasm" # optimising takes longer than a replay
if [ $? != $status ] || ! cmp "$work/native" "$work/wasm" >&2; then
    echo "WebAssembly and C++ differ" >&2
    exit 3
fi
cat "$work/native"
exit $status
