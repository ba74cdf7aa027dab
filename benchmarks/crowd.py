"""What an event costs with 7,000 enemies engaged, against 7. uv run benchmarks/crowd.py [XENO-REPLAY]

It is processor time, in the sample. The C++ library is measured too, if the path of its xeno-replay is given.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from xeno_voice import Narrator, load_project
from xeno_voice.feed.reader import FeedReader, moments
from xeno_voice.project.loading import sample_root
from xeno_voice.shipping.bank_file import project_file

FEW, MANY = 7, 7000
KINDS = {
    "enemies come and go": lambda foe, new: [
        {"event": "enemy", "id": new, "kind": "Minion", "max_hp": 99, "pos": [9, 0, 0]},
        {"event": "engaged", "id": new},
        {"event": "defeated", "id": new},
    ],
    "enemies leave and rejoin": lambda foe, new: [{"event": "disengaged", "id": foe}, {"event": "engaged", "id": foe}],
    "blows": lambda foe, new: [
        {"event": "hit", "id": "Kael", "target": foe, "damage": 1, "roll": "hit"},
        {"event": "hit", "id": foe, "target": "Mira", "damage": 1, "roll": "hit"},
    ],
    "arts and swings": lambda foe, new: [
        {"event": "art", "id": "Kael", "art": "BackSlash"},
        {"event": "swing", "id": "Mira"},
        {"event": "talent_ready", "id": "Kael"},
        {"event": "move", "id": foe, "pos": [len(new), 3, 0]},
    ],
    "a condition on the nearest enemy": lambda foe, new: [{"event": "speak", "id": "Kael", "category": "Enemy.Low"}],
}


def feed(crowd, kind, rounds):
    """The crowd's arrival, and then the events that are measured."""
    first = [
        {"t": 0, "event": "enemy", "id": f"e{n}", "kind": "Minion", "max_hp": 10**6, "pos": [n % 90 * 50, n // 2, 0]}
        for n in range(crowd)
    ]
    first += [{"t": 1, "event": "engaged", "id": f"e{n}"} for n in range(crowd)]
    later = [event for n in range(rounds) for event in KINDS[kind](f"e{n % crowd}", f"new{n}")]
    later = [{"t": round(2 + n / 20, 2)} | event for n, event in enumerate(later)]
    return ["".join(json.dumps(event) + "\n" for event in part).encode() for part in (first, later)]


def in_python(project, first, later):
    reader, narrator = FeedReader("feed", sys.exit), Narrator(project, seed=1)
    for part in (first, later):
        events, began = reader.read(part), time.process_time()
        for moment in moments(events):
            narrator.timeline.step(*moment)
    return (time.process_time() - began) / len(events)


def in_cpp(bank, first, later):
    def seconds(data):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.argv[1], bank, "-"], input=data, stdout=subprocess.DEVNULL, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return (seconds(first + later) - seconds(first)) / later.count(b"\n")


def report(name, measure, subject, rounds):
    for kind in KINDS:
        few, many = (measure(subject, *feed(crowd, kind, rounds)) for crowd in (FEW, MANY))
        print(f"{name}, {kind}: {few * 1e6:.1f} and {many * 1e6:.1f} µs an event, {many / few:.1f} times")


sample = load_project(sample_root())
report("Python", in_python, sample, 500)
if sys.argv[1:]:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "voice.bank")).write_bytes(project_file(sample))
        report("C++", in_cpp, path, 5000)
