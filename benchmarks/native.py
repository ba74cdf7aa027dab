"""The native library beside Python, on the same fights. uv run benchmarks/native.py [BUILD FOLDER] (Unix only)"""

import ctypes
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from native_library import Event, Native, as_struct, build, load
from xeno_combat.data.library import load_library
from xeno_combat.simulation import Simulation
from xeno_voice import Narrator, load_project
from xeno_voice.feed.parsing import encode_event
from xeno_voice.feed.reader import FeedReader, moments
from xeno_voice.project.loading import sample_root
from xeno_voice.project.rig import SHIPPED
from xeno_voice.project.triggers import Triggers
from xeno_voice.shipping.bank_file import project_file
from xeno_voice.tables.sheet import Row

FRAMES = 3600
LAPS = 5  # one fight alone takes the library under a millisecond


def best(prepare, work):
    """The least processor time of five runs, and what the work gave."""
    runs = []
    for _ in range(5):
        prepared, began = prepare(), time.thread_time()
        result = work(prepared)
        runs.append(time.thread_time() - began)
    return min(runs), result


def read(lines, own=None):
    return moments(FeedReader("feed", lambda fault: None, lambda: own and own.bank).read(b"\n".join(lines), final=True))


def narrated(narrator, feed):
    return sum(len(narrator.timeline.step(*moment)) for moment in feed) + len(narrator.finish())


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


def frame_cost(name, own):
    """Each frame has seven moves, a hit, a swing and a line that is asked for."""
    names = [table.name for table in own.bank.tables.values() if "Victory" in str(table.lines)][:7]
    members = [{"id": name, "max_hp": 100} for name in names]
    start = [{"event": "party", "leader": names[0], "members": members}, {"event": "enemy", "id": "g", "max_hp": 100}]
    events = []
    for frame in range(FRAMES):
        who = names[frame % 7]
        events += [{"event": "move", "id": name, "pos": [frame % 500, 0, 0]} for name in names]
        events += [
            {"event": "hit", "id": "g", "target": who, "roll": "hit", "hp": 90},
            {"event": "swing", "id": who},
            {"event": "speak", "id": who, "category": "Victory.Clean"},
        ]
    structs, data = (Event * len(events))(*map(as_struct, events)), project_file(own)
    speakers = (ctypes.c_char_p * 7)(*map(str.encode, names))

    def engaged():
        native = Native(library, data, seed=1)
        assert not any(native.post(as_struct(event)) for event in [*start, {"event": "engaged", "id": "g"}])
        return native

    for rig in SHIPPED:
        cost, faces = best(
            engaged, lambda made, rig=rig: loops.frames(made.handle, structs, speakers, rig.encode(), FRAMES)
        )
        each = cost / FRAMES
        print(f"{name}, {rig}, {faces / FRAMES:.1f} of 7 speaking: {each * 1e6:.1f} µs, {each * 60:.3%} of a frame")


def own_event_cost(count):
    """The sample with so many triggers, each on an event of its own. One feed uses five of them, and one none."""
    cells = {"Condition": "event.streak >= 1 and event.ammo < 3", "Speaker": "nearest ally", "Category": "Critical"}
    own = replace(project, triggers=Triggers(Row(Path(), 2 + at, cells | {"On": f"own{at}"}) for at in range(count)))
    data = project_file(own)
    for what, name in (("an own event", "own"), ("an unknown one", "other")):
        events = [{"t": at / 4, "event": f"{name}{at % 5}", "id": "Kael", "ammo": 1} for at in range(FRAMES)]
        lines = [json.dumps(event).encode() for event in events]
        texts = (ctypes.c_char_p * FRAMES)(*lines)
        python, told = best(lambda: Narrator(own, seed=1), lambda made, lines=lines: narrated(made, read(lines, own)))
        native, records = best(
            lambda: Native(library, data, seed=1), lambda made, texts=texts: play(made.handle, None, texts, FRAMES)
        )
        assert records == told
        print(f"{count} triggers, {what}: Python {python * 1e6 / FRAMES:.1f} µs, C++ {native * 1e6 / FRAMES:.2f}")


def in_chorus(config):
    """The sample, where everyone may speak at once."""
    root = Path(tempfile.mkdtemp(dir=work))
    (root / "lines").symlink_to(project.root / "lines")
    (root / "rules").mkdir()
    (root / "rules/rules.csv").write_text("Category,Priority,Chance,AI Chance,Overlaps\nVictory,50,1,1,true\n")
    (root / "rules/config.toml").write_text(config)
    return load_project(root)


with tempfile.TemporaryDirectory() as work:
    folder = Path(sys.argv[1]).resolve() if sys.argv[1:] else build(Path(work), "Release")
    loop = [Path(__file__).with_suffix(".cpp"), f"-L{folder}", "-lxeno_voice", f"-Wl,-rpath,{folder}"]
    subprocess.run(["c++", "-O2", "-shared", "-fPIC", *loop, "-o", f"{work}/loop.so"], check=True)
    library, loops = load(folder), ctypes.CDLL(f"{work}/loop.so")
    play = loops.play
    project, combat = load_project(sample_root()), load_library()
    bank = project_file(project)
    subprocess.run(["strip", "-x", "-o", stripped := Path(work, "stripped"), library._name], check=True)
    print(f"The library is {stripped.stat().st_size / 1000:.0f} KB without its symbols.")
    loading, _ = best(lambda: bank, lambda data: Native(library, data).destroy())
    print(f"The sample's bank is {len(bank) / 1000:.0f} KB, and loads in {1000 * loading:.1f} ms.")
    frame_cost("the sample", project)
    frame_cost("in chorus", in_chorus(""))
    frame_cost("in chorus, eased", in_chorus("lip_sync_blend_speed = 20"))
    own_event_cost(5)
    own_event_cost(500)
    for scenario in ("boss", "demo", "travel"):
        fight = Simulation(combat, combat.scenario(scenario), 1)
        lap = [encode_event(event).encode() for _, events in fight.moments() for event in events]
        compare(scenario, [b'{"t": 0, "event": "reset"}', *lap] * LAPS)
