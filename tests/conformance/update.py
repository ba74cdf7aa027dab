"""Writes the records of the named cases, or of all, as the core gives them. Read the difference afterwards."""

import json
import sys
from pathlib import Path

from xeno_voice.core import director
from xeno_voice.core.units import NEVER, millionths
from xeno_voice.feed.parsing import make_event
from xeno_voice.feed.reader import moments
from xeno_voice.project.bank_json import bank_from_json

FOLDER = Path(__file__).parent


def play(case):
    bank, records = bank_from_json(case["bank"]), []
    state = director.begin(bank, case["seed"])
    for t, events in moments((event["t"], make_event(event)) for event in case["feed"]):
        records += director.step(bank, state, millionths(t), events)
    director.close(state)
    while (due := director.next_due(bank, state)) != NEVER:
        records += director.advance(bank, state, due)
    return [record.as_dict() for record in records]


def write(name, case):
    def lines(value):
        if isinstance(value, list):
            return "[\n  " + ",\n  ".join(json.dumps(item, ensure_ascii=False) for item in value) + "\n ]"
        if isinstance(value, dict):
            return (
                "{\n  " + ",\n  ".join(f'"{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in value.items()) + "\n }"
            )
        return json.dumps(value)

    members = ",\n".join(f' "{key}": {lines(value)}' for key, value in (case | {"records": play(case)}).items())
    (FOLDER / f"{name}.json").write_text(f"{{\n{members}\n}}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or [path.stem for path in FOLDER.glob("*.json")]:
        write(name, json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8")))
