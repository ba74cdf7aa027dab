"""The core on its own: its conformance cases, its purity, and what it must go on deciding."""

import ast
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.update import FOLDER, play
from projects import ROOT, SURE_RULES, TRIO, at, every_category, make_project, narrate, party, row, said
from xeno_voice import Narrator, core
from xeno_voice.core.dice import next_number, seeded


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_conformance(path):
    case = json.loads(path.read_text(encoding="utf-8"))
    assert play(case) == case["records"] != []


def test_the_dice_are_pcg32():
    dice = seeded(42, 54)  # the reference implementation's demo
    assert [next_number(dice) for _ in range(4)] == [0xA15C02B7, 0x7B47F409, 0xBA1D3330, 0x83D2F293]


def test_the_core_imports_nothing_else_of_ours_and_nothing_that_reaches_the_machine():
    allowed = {"collections", "dataclasses", "enum", "functools", "itertools", "math", "re", "typing", "unicodedata"}
    for path in Path(core.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]:
                    assert name.startswith("xeno_voice.core") or name.partition(".")[0] in allowed, (path.name, name)


def test_deciding_opens_no_file():
    script = """
import sys
from xeno_combat.data.library import load_library
from xeno_combat.simulation import Simulation
from xeno_voice import Narrator, load_project

moments = list(Simulation(library := load_library(), library.scenario("boss"), 1).moments())
narrator, opened = Narrator(load_project(), seed=1), []
sys.addaudithook(lambda event, given: event in ("open", "os.listdir", "os.scandir") and opened.append(given[0]))
print(sum(len(narrator.timeline.step(*moment)) for moment in moments) > 100, opened)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "True []\n"


def test_it_decides_as_the_first_release_did_where_nothing_is_left_to_chance(tmp_path):
    rules = f"{SURE_RULES}\nHurt.Heavy,3,,,,7\nGauge.Bar,35,,,,0,5"
    cast = {name: every_category() for name in ("Kael", "Mira")}
    project = make_project(tmp_path, cast, rules, "field_banter_interval = 0\naid_given_chance = 0")
    fields = ("t", "event", "speaker", "category", "addressee", "reason", "cut")
    for case in map(json.loads, (ROOT / "tests/data/released_decisions.jsonl").read_text().splitlines()):
        records = [record.as_dict() for record in narrate(project, case["feed"])]
        stale = [[r["t"], r["speaker"], r["category"]] for r in records if r.get("reason") == "stale"]
        now = [[v for name, v in r.items() if name in fields] for r in records if r.get("reason") != "stale"]
        # It had no reason `stale`. From a line that it said though its cause had gone, the two rightly differ.
        gone = [record for record in case["records"] if [record[0], *record[2:4]] in stale and record[1] != "ended"]
        until = min((record[0] for record in gone if record[1] == "spoke"), default=float("inf"))
        then = [record for record in case["records"] if record not in gone and record[0] < until]
        assert [record for record in now if record[0] < until] == then
        assert len(then) > 100


def random_moment(random, t):
    """No two of its events set one thing to two values, where the later would rightly win."""
    events = []
    for who in TRIO:
        ally, foe = random.choice(TRIO), f"e{random.randrange(3)}"
        roll = random.choice(["hit", "hit", "critical", "blocked", "miss"])
        events += [at(t, name, id=who) for name in ("draw", "swing", "jump", "talent_ready", "downed", "talk", "stop")]
        events += [at(t, "hit", id=foe, target=who, roll=roll, hp=hp, damage=9) for hp in random.sample(range(99), 2)]
        events += [at(t, "health", id=who, hp=random.randrange(99)), at(t, "revive", id=who, target=ally)]
        events += [at(t, "hit", id=who, target=foe, roll=roll, hp=10 * random.randrange(9) + TRIO.index(who))]
        events += [at(t, "art", id=who, art="a", kind="heal", targets=list(TRIO)), at(t, "level_up", id=who, level=9)]
        events += [
            at(t, "move", id=who, pos=[random.randrange(3000), 0, 0]),
            at(t, "reaction", target=who, kind="daze"),
        ]
    for foe in ("e0", "e1", "e2"):
        events += [at(t, name, id=foe) for name in ("engaged", "disengaged", "defeated", "removed")]
        events += [at(t, "enemy", id=foe, level=random.randrange(20), max_hp=99, pos=[random.randrange(4000), 0, 0])]
        events += [at(t, "reaction", target=foe, kind=random.choice(["break", "topple"]))]
    events += [at(t, name) for name in ("won", "wiped", "stop")] + [at(t, "gauge", bars=random.randrange(4))]
    events += [at(t, "leader", id=random.choice(TRIO)), party(*random.sample(TRIO, random.choice([2, 3, 3])), t=t)]
    return random.sample(events, random.choice([2, 4, 8, 20]))


@given(st.integers())
def test_the_order_of_one_moments_events_changes_nothing(trio, seed):
    random = Random(seed)
    moments = [random_moment(random, 1.5 * number) for number in range(1, 40)]

    def records():
        feed = [party(), *(event for events in moments for event in random.sample(events, len(events)))]
        return [record.as_dict() for record in narrate(trio, feed, seed=seed)]

    assert records() == records()


@pytest.mark.parametrize("order", [1, -1])
def test_an_enemys_id_may_be_used_again_in_the_moment_that_it_falls(trio, order):
    again = [at(9, "defeated", id="e"), at(9, "enemy", id="e", level=3), at(9, "engaged", id="e")][::order]
    narrator = Narrator(trio)
    narrator.feed(party(), at(0, "enemy", id="e", max_hp=9), at(0, "engaged", id="e"), *again)
    assert [(enemy.name, enemy.engaged) for enemy in narrator.enemies()] == [("e", True)]


def test_a_heal_by_the_leader_is_never_silent(tmp_path):
    project = make_project(tmp_path, {"Kael": [row("a", "Art"), row("b", "Aid.Given")]}, "Art,60\nAid,20,0.5,0.4,,9")
    lines = said(narrate(project, [at(3 * i, "art", id="Kael", art="Heal", kind="heal") for i in range(100)]))
    assert len(lines) == 100
    assert {category for _, _, category in lines} == {"Art", "Aid.Given"}


def test_a_row_without_a_name_keeps_its_id_when_rows_are_put_in_above(tmp_path):
    rows = [row("go", "Art"), row("", "Miss", 0, Takes="go_1"), row("", "Evade", 0, Takes="go_1")]
    names = [
        [line.name for line in make_project(tmp_path, {"Kael": [*more, *rows]}).lines][-2:]
        for more in ([], [row("x", "A")])
    ]
    assert names == [["go_1", "go_1 (Evade)"]] * 2


def test_the_manual_points_to_real_functions_and_cases():
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = manual.partition("## Where each voice rule")[2]
    rows = re.findall(r"^\|[^|]*\| (`\w+\.\w+`.*) \| (`.*`) \|$", table, re.MULTILINE)
    assert len(rows) > 25
    for functions, cases in rows:
        for module, function in re.findall(r"`(\w+)\.(\w+)`", functions):
            assert callable(getattr(import_module(f"xeno_voice.core.{module}"), function))
        assert all((FOLDER / f"{case}.json").exists() for case in re.findall(r"`(\w+)`", cases))
