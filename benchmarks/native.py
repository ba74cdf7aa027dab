"""The native library beside Python, on the same fights. uv run benchmarks/native.py [BUILD FOLDER] (Unix only)"""

import ctypes
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from native_library import Event, Native, as_struct, build, load
from xeno_combat.data.library import load_library
from xeno_combat.simulation import Simulation
from xeno_voice import Narrator, load_project
from xeno_voice.feed.parsing import encode_event
from xeno_voice.feed.reader import FeedReader, moments
from xeno_voice.project.bank_file import project_file
from xeno_voice.project.loading import sample_root

LAPS = 5  # one fight alone takes the library under a millisecond


def best(prepare, work):
    """The least processor time of five runs, and what the work gave."""
    runs = []
    for _ in range(5):
        prepared, began = prepare(), time.thread_time()
        result = work(prepared)
        runs.append(time.thread_time() - began)
    return min(runs), result


def read(lines):
    return moments(FeedReader("feed", print).read(b"\n".join(lines), final=True))


def narrated(narrator, feed):
    return sum(len(narrator.step(*moment)) for moment in feed) + len(narrator.finish())


def compare(name, lines):
    events = (Event * len(lines))(*(as_struct(json.loads(line)) for line in lines))
    texts, parsed = (ctypes.c_char_p * len(lines))(*lines), list(read(lines))
    for form, given, feed in (("structs", events, lambda: parsed), ("JSON", None, lambda: read(lines))):
        python, told = best(lambda: Narrator(project, seed=1), lambda own, feed=feed: narrated(own, feed()))
        native, records = best(
            lambda: Native(library, bank, seed=1), lambda own, given=given: play(own.handle, given, texts, len(lines))
        )
        assert records == told
        each = 1e6 / len(lines)
        print(f"{name}, {form}: Python {python * each:.2f} µs each, C++ {native * each:.3f}: {python / native:.1f}x")


with tempfile.TemporaryDirectory() as work:
    folder = Path(sys.argv[1]).resolve() if sys.argv[1:] else build(Path(work), "Release")
    loop = [Path(__file__).with_suffix(".cpp"), f"-L{folder}", "-lxeno_voice", f"-Wl,-rpath,{folder}"]
    subprocess.run(["c++", "-O2", "-shared", "-fPIC", *loop, "-o", f"{work}/loop.so"], check=True)
    library, play = load(folder), ctypes.CDLL(f"{work}/loop.so").play
    project, combat = load_project(sample_root()), load_library()
    bank = project_file(project)
    subprocess.run(["strip", "-x", "-o", stripped := Path(work, "stripped"), library._name], check=True)
    print(f"The library is {stripped.stat().st_size / 1000:.0f} KB without its symbols.")
    loading, _ = best(lambda: bank, lambda data: Native(library, data).destroy())
    print(f"The sample's bank is {len(bank) / 1000:.0f} KB, and loads in {1000 * loading:.1f} ms.")
    for scenario in ("boss", "demo", "travel"):
        fight = Simulation(combat, combat.scenario(scenario), 1)
        lap = [encode_event(event).encode() for _, events in fight.moments() for event in events]
        compare(scenario, [b'{"t": 0, "event": "reset"}', *lap] * LAPS)
