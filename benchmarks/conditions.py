"""A request among many conditional rows, against one block of sound. uv run benchmarks/conditions.py"""

import os
import random
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

from xeno_voice import Narrator, load_project
from xeno_voice.project.loading import sample_root

BLOCK = 256 / 48_000


def project(root, rows):
    """One character, whose every category has 100 rows with three tests each."""
    dice = random.Random(1)
    (root / "lines/Kael").mkdir(parents=True)
    (root / "rules").mkdir()
    (root / "rules/rules.csv").write_text("Category\nXenoCore.Voice\n")
    (root / "rules/config.toml").write_text("field_banter_interval = 0")
    take = shutil.copy(next((sample_root() / "lines/Kael").glob("*.ogg")), root / "take.ogg")
    table = "Name,Category,Condition\n"
    for number in range(rows):
        a, b, c = (f"f{dice.randrange(500)}" for _ in range(3))
        table += f"r{number},C{number // 100},{a} >= 2 and ({b} != 3 or not {c})\n"
        os.link(take, root / f"lines/Kael/r{number}.ogg")
    (root / "lines/Kael.csv").write_text(table)
    began = time.perf_counter()
    return load_project(root), time.perf_counter() - began


for rows in (100, 10_000):
    with tempfile.TemporaryDirectory() as scratch:
        loaded, seconds = project(Path(scratch), rows)
        narrator, dice, times = Narrator(loaded, seed=1), random.Random(2), []
        narrator.feed({"event": "facts", "set": {f"f{number}": dice.randrange(10) for number in range(500)}})
        for _ in range(3000):
            narrator.feed({"event": "facts", "set": {f"f{dice.randrange(500)}": dice.randrange(10)}})
            narrator.update(10)
            began = time.thread_time()
            assert narrator.speak("Kael", "C0")
            times.append((time.thread_time() - began) / BLOCK)
        median, worst = np.percentile(times, [50, 99])
        print(f"{rows:,} rows, loaded in {seconds:.2f} s: {median:.3f} of a block, {worst:.3f} at the 99th percentile")
