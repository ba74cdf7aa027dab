"""`face()` for seven speakers at once, against a 60 Hz frame and the plain five vowels: uv run benchmarks/faces.py"""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from xeno_voice import Narrator, load_project
from xeno_voice.project.loading import sample_root

NAMES, FRAMES = [f"c{number}" for number in range(7)], 120

with tempfile.TemporaryDirectory() as work:
    root, takes = Path(work), sorted((sample_root() / "lines").rglob("*.ogg"), key=lambda path: -path.stat().st_size)
    (root / "rules").mkdir()
    (root / "rules/rules.csv").write_text("Category,Priority,Chance,AI Chance,Overlaps\nXenoCore.Voice,1,1,1,true\n")
    for name, take in zip(NAMES, takes, strict=False):
        (folder := root / "lines" / name).mkdir(parents=True)
        folder.with_suffix(".csv").write_text("Name,Category,Expression\nline,Art,happy\n")
        for suffix in (".ogg", ".keys.json"):
            shutil.copy(take.with_suffix(suffix), folder / f"line{suffix}")
    narrator = Narrator(load_project(root), seed=1)
    narrator.feed({"event": "party", "leader": NAMES[0], "members": [{"id": name} for name in NAMES]})
    for name in NAMES:
        narrator.speak(name, "Art")
    assert len(narrator.speaking(FRAMES / 60)) == len(NAMES)
    costs = {}
    for rig in (None, "oculus", "arkit"):
        runs = []
        for _ in range(7):
            began = time.process_time()
            for frame in range(FRAMES):
                for name in NAMES:
                    narrator.face(name, frame / 60, rig=rig)
            runs.append((time.process_time() - began) / FRAMES)
        cost = costs[rig] = statistics.median(runs)
        print(
            f"{rig or 'no rig'}: {cost * 1e3:.3f} ms, {cost * 60:.1%} of a frame, {cost / costs[None]:.1f} times no rig"
        )
