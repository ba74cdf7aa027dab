"""Narrating without a device: speed, and memory over a long run. uv run benchmarks/narrate.py (Unix only)"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import XENO_VOICE, large_project, timed

from xeno_voice.project.loading import sample_root


def measured(*arguments):
    """Seconds, and peak memory in MB."""
    began = time.perf_counter()
    process = subprocess.Popen([XENO_VOICE, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def repeated(events, times, path):
    with path.open("w") as file:
        for lap in range(times):
            file.write(json.dumps({"t": 601 * lap, "event": "reset"}) + "\n")
            file.writelines(json.dumps(event | {"t": round(event["t"] + 601 * lap, 2)}) + "\n" for event in events)
    return path


def parade(enemies, path):
    """24 hours for 100,000 of them."""
    with path.open("w") as file:
        for number in range(enemies):
            t, name = 0.864 * number, f"e{number}"
            events = [("enemy", {"id": name, "max_hp": 9, "pos": [900, 0, 0]}), ("engaged", {"id": name})]
            events += [
                ("art", {"id": "Kael", "art": "BackSlash"}),
                ("defeated" if number % 2 else "removed", {"id": name}),
            ]
            if number % 20 == 19:
                events.append(("won", {}))
            file.writelines(
                json.dumps({"t": round(t + i / 10, 3), "event": e, **f}) + "\n" for i, (e, f) in enumerate(events)
            )
    return path


with tempfile.TemporaryDirectory() as scratch:
    work, sample = Path(scratch), ["--project", sample_root()]
    travel = [
        json.loads(line)
        for line in subprocess.check_output([XENO_VOICE, "fight", "travel", "--seed", "1"]).splitlines()
    ]
    feed, count = repeated(travel, 24, work / "long.jsonl"), 24 * len(travel)
    ours, _ = measured(*sample, "narrate", feed, "--mute")
    peer = timed(sys.executable, "-c", f"import json\nfor line in open({str(feed)!r}): json.loads(line)")
    print(f"--mute: {count / ours:,.0f} events a second, {peer / ours:.0%} of the speed of a bare json.loads loop")

    for laps in (1, 6, 18):
        seconds, memory = measured(
            *sample, "narrate", repeated(travel, laps, work / "part.jsonl"), "--out", work / "a.wav"
        )
        print(f"rendering {10 * laps} minutes: {601 * laps / seconds:.0f} times real time, {memory:.0f} MB")
    for enemies in (10_000, 100_000):
        _, memory = measured(*sample, "narrate", parade(enemies, work / "parade.jsonl"), "--mute")
        print(f"{enemies:,} enemies come and gone: {memory:.0f} MB")

    big = large_project(work)
    seconds, memory = measured("--project", big, "speak", "c3", "Own.C7", "--out", work / "a.wav")
    print(f"speak in a project of 50,000 takes: {seconds:.1f} s, {memory:.0f} MB")
