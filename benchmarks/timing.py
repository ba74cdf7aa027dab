"""What the benchmarks share."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from xeno_voice.project.loading import sample_root

XENO_VOICE = str(Path(sys.executable).with_name("xeno-voice"))


def timed(*command, repeat=1, **options):
    """Median wall time of a whole process."""
    times = []
    for _ in range(repeat):
        began = time.perf_counter()
        subprocess.run(
            list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
        )
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def bake_folder(raw, out, model, language="en"):
    options = ["--model", model, "--language", language, "--jobs", "1"]
    subprocess.run([XENO_VOICE, "bake", raw, "-o", out, *options], stdout=subprocess.DEVNULL, check=True)


def large_project(work):
    """Ten characters, c0 to c9, with 2,500 lines of two takes each."""
    big, take = work / "big", next((sample_root() / "lines/Kael").glob("*.ogg"))
    shutil.copytree(sample_root() / "rules", big / "rules")
    for who in range(10):
        (big / f"lines/c{who}").mkdir(parents=True)
        rows = "".join(f"r{n},Own.C{n // 5},Line {n}\n" for n in range(2500))
        (big / f"lines/c{who}.csv").write_text("Name,Category,Subtitle\n" + rows)
        original = shutil.copy(take, work / f"{who}.ogg")
        for number in range(5000):
            os.link(original, big / f"lines/c{who}/r{number // 2}_{number % 2 + 1}.ogg")
    return big
