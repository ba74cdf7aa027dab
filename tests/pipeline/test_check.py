"""The check passes on the sample, and fails on a part of it with each kind of fault planted."""

import csv
import json
import shutil

import numpy as np
import pytest
import soundfile

from projects import ROOT, run
from xeno_pipeline.script.check.run import check
from xeno_voice import load_project

KEPT = {"Kael": ("back_slash", "light_heal", "miss", "ask_mira"), "Mira": ("wild_down", "answer_kael")}


def rewrite(table, change):
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(filter(None, map(change, rows)))


@pytest.fixture
def game(tmp_path):
    shutil.copytree(ROOT / "rules", tmp_path / "rules")
    (tmp_path / "rules/waivers.csv").unlink(missing_ok=True)
    for who, names in KEPT.items():
        (tmp_path / "lines" / who).mkdir(parents=True)
        rewrite(
            shutil.copy(ROOT / f"lines/{who}.csv", tmp_path / f"lines/{who}.csv"),
            lambda row, n=names: row["Name"] in n and row,
        )
        for path in (path for name in names for path in (ROOT / "lines" / who).glob(f"{name}_?.*")):
            shutil.copy(path, tmp_path / "lines" / who)
    assert not faults(tmp_path)
    return tmp_path


def faults(root):
    return {finding.kind for finding in check(load_project(root), ["BackSlash"]) if finding.is_fault}


def test_the_sample_passes():
    done = run("--project", ROOT, "check")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "0 faults, 0 notes.")
    assert done.stdout.split("\n")[0].split() == ["Lines", *load_project(ROOT).party]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("miss", {"Takes": "miss_1.ogg|miss_9.ogg"}, "missing_take"),
        ("miss", {"Name": "other"}, "missing_take"),
        ("miss", {"Subtitle": "Other words"}, "stale_keys"),
        ("miss", {"Category": "Reaction.Break"}, "never_plays"),
        ("miss", {"Category": "Victory"}, None),
        ("miss", {"Category": "Victory", "Art": "BackSlash"}, "never_plays"),
        ("miss", {"Art": "BackSlash"}, "never_plays"),
        ("miss", {"Addressee": "Mira"}, "never_plays"),
        ("ask_mira", {"Reply": ""}, "never_plays"),
        ("back_slash", {"Addressee": "Kael"}, "never_plays"),
        ("back_slash", {"Addressee": "Myra"}, "unknown_addressee"),
        ("miss", {"Reply": "Field.Reply"}, "no_reply"),
        ("answer_kael", {"Reply": "Field.Idle"}, "no_reply"),
        ("answer_kael", {"Reply": "Field.Exchange"}, "reply_ring"),
        ("miss", {"Category": "Critcal"}, "typo"),
        ("miss", {"Category": "Feild.Idle"}, "typo"),
        ("miss", {"Category": "Atr"}, "typo"),
        ("back_slash", {"Art": "BackSlsh"}, "typo"),
        ("miss", {"Expression": "angyr"}, "typo"),
        ("miss", {"Category": "Boss.PhaseTwo", "Expression": "smirk"}, None),
        ("miss", {"Category": "Field.Camp"}, None),
        ("back_slash", {"Art": "BackSlash II"}, None),
    ],
)
def test_a_changed_row(game, name, cells, kind):
    for who in KEPT:
        rewrite(game / f"lines/{who}.csv", lambda row: row | cells if row["Name"] == name else row)
    assert faults(game) == ({kind} if kind else set())


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        (lambda sound: np.column_stack([sound, sound]), {"stereo", "stale_keys"}),
        (lambda sound: sound / 2, {"off_level", "stale_keys"}),
        (lambda sound: sound[::-1], {"stale_keys"}),
    ],
)
def test_a_changed_take(game, change, kinds):
    sound, rate = soundfile.read(path := game / "lines/Kael/miss_1.ogg")
    soundfile.write(path, change(sound), rate)
    assert kinds <= faults(game) <= kinds | {"off_level"}


@pytest.mark.parametrize(
    ("file", "text", "kind"),
    [
        ("lines/Kael/miss_1.keys.json", None, "no_keys"),
        ("lines/Kael/miss_1.keys.json", "{", "bad_keys"),
        ("lines/Kael/miss_1.ogg", "noise", "bad_take"),
        ("rules/rules.csv", "Category\nArt\nField", "no_rule"),
        ("rules/rules.csv", "Category\nXenoCore.Voice\nVictroy", "typo"),
        ("rules/rules.csv", "Category,Chance\nArt,often", "unreadable"),
    ],
)
def test_a_changed_file_fails_the_command(game, file, text, kind):
    (game / file).unlink() if text is None else (game / file).write_text(text)
    done = run("check", "--json", cwd=game)
    assert done.returncode == 1
    assert [finding["kind"] for finding in json.loads(done.stdout)["findings"]] == [kind]
