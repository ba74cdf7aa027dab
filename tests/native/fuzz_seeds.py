"""Writes sound banks, states and events into a folder, for fuzz.cpp to start from. They are small, to be quick."""

import json
import logging
import random
import struct
import sys
from pathlib import Path

from projects import ROOT, as_feed
from random_stories import random_feed, random_project
from xeno_voice import Narrator
from xeno_voice.project.keys import load_keys
from xeno_voice.project.rig import Rig, Term, shipped_rig
from xeno_voice.shipping.bank_faces import face_section
from xeno_voice.shipping.bank_file import pack, project_file
from xeno_voice.shipping.folding import folding_tables

logging.disable(logging.WARNING)  # the feeds ask for languages that the project lacks
folder, dice = Path(sys.argv[1]), random.Random(1)
project = random_project(folder / "project", dice)
whole = project_file(project)
core = json.loads(whole[28 : 28 + int.from_bytes(whole[24:28], "little")])
rows = [row for row in struct.iter_unpack("<III", folding_tables()) if chr(row[0] & 0xFFFFFF) in "ZeËëßǄ\u0308"]
folding = b"".join(struct.pack("<III", *row) for row in rows)
terms = (
    Term("jaw", "Jaw", 0.9),
    Term("PP", "Lips", 1, "jaw"),
    Term("happy", "Lips", -0.5, "free"),
    Term("nod", "Head", 1),
)
keys = map(load_keys, dice.sample(sorted(ROOT.glob("lines/**/*.keys.json")), 8))
faces = face_section([shipped_rig("vrm"), Rig("own", terms)], keys)


def small_core():
    tables = {key: table | {"lines": dice.sample(table["lines"], 4)} for key, table in core["tables"].items()}
    for line in (line for table in tables.values() for line in table["lines"]):
        line["takes"] = [number % 8 for number in line["takes"]]
        line["dubs"] = {tag: [number % 8 for number in own] for tag, own in line.get("dubs", {}).items()}
        line["category"] = dice.choice(["Story", "Story", line["category"]])
    own = {"kael": {"on": True, "weight_scale": 1.5, "blend_speed": 20}}
    return json.dumps(
        core | {"tables": tables, "takes": core["takes"][:8], "own_lip_sync": own}, separators=(",", ":")
    ).encode()


for target in ("bank", "state", "event"):
    (folder / target).mkdir(exist_ok=True)
(folder / "voice.bank").write_bytes(pack({b"CORE": small_core(), b"FOLD": folding, b"FACE": faces}))
(folder / "feed").write_text(as_feed(e for e in random_feed(dice, 50, {"version": 1}) if e["event"] != "load"))
for number in range(18):
    narrator = Narrator(project, seed=number)
    narrator.feed(*random_feed(dice, 80, {"version": 1}))
    (folder / f"state/{number}").write_text(json.dumps(narrator.save()))
    (folder / f"event/{number}").write_text(as_feed(random_feed(dice, 15, narrator.save())))
    sections = [(b"CORE", small_core()), (b"FOLD", folding), (b"FACE", faces)]
    (folder / f"bank/{number}").write_bytes(pack(dict(sections[number % 3 :] + sections[: number % 3])))
