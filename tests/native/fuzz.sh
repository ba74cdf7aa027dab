#!/usr/bin/env bash
# uv run tests/native/fuzz.sh SECONDS [FOLDER]: fuzzes the bank, state and event readers, each for so long.
# FOLDER is one that sanitize.sh has built in. An input that crashes is left there. SEED repeats a run.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=${2:-$(mktemp -d)}
[ -x "$work/fuzz" ] || OPTIMISE=1 "$here/sanitize.sh" "$work"
PYTHONPATH=$here/..${PYTHONPATH:+:$PYTHONPATH} python "$here/fuzz_seeds.py" "$work/seeds"
export ASAN_OPTIONS=detect_leaks=0 # it takes seconds each time on Arm
# The entropic schedule, and the tracing of comparisons that sanitize.sh turns off, each cost more than the runs do.
for target in bank state event; do
    XENO_FUZZ=$target XENO_FUZZ_SEEDS=$work/seeds "$work/fuzz" -max_total_time="$1" -seed="${SEED:-0}" -timeout=60 \
        -entropic=0 -artifact_prefix="$work/$target-" "$work/seeds/$target" 2>"$work/$target.log" || {
        tail -n 60 "$work/$target.log"
        exit 1
    }
    echo "$target: $(tail -n 1 "$work/$target.log")"
done
