"""What `check`, the exports and the script make of conditions, memory, scenes and enemies."""

import json
import random
from itertools import product
from types import SimpleNamespace

import pytest

from projects import make_project, row, run, write_project
from xeno_pipeline.exchange.unreal.importing import import_tables
from xeno_pipeline.script.actor_script import cues
from xeno_pipeline.script.check.domains import ANYTHING
from xeno_pipeline.script.check.run import check
from xeno_pipeline.script.check.solving import can_hold
from xeno_voice import load_project
from xeno_voice.core.conditions import holds
from xeno_voice.project.story import parse_condition

FACTS = 'Fact,Values,Meaning\nzone,"swamp, road",Where\nchapter,1..9,\nmet,"true, false",\nspeaker.mood,"sad, glad",\n'


def found(root, kael, others=None, **tables):
    write_project(root, {"Kael": kael, "Mira": [row("hi", "Art")], **(others or {})}, "XenoCore.Voice,50")
    for name, text in tables.items():
        (root / f"rules/{name}.csv").write_text(text)
    findings = [f for f in check(load_project(root)) if not f.take]
    return [f.kind if f.is_fault else f"({f.kind})" for f in findings]


@pytest.mark.parametrize(
    ("condition", "facts", "kind"),
    [
        *(
            (text, None, "never_holds")
            for text in ("a = x and a = y", "a and not a", "n > 3 and n < 2", "a > b and b > a")
        ),
        *((text, None, "never_holds") for text in ("speaker.hp > 1", "to.hp < 30", "enemies > 1 and enemies < 2")),
        *(
            (text, None, "never_holds")
            for text in ("party.Nobody", "said.Kael.nope", "said.Kael.it > 0", "in_battle = x")
        ),
        *((text, None, None) for text in ("speaker.hp < 30%", "party.Mira and said.Mira.hi", "door1 and door2")),
        *(
            (text, None, "typo")
            for text in ("wipe > 2", "enemy.levle > 2", "zone = swamp or zone = swmap", "enemy.kind = Mirra")
        ),
        *(
            (text, FACTS, "undeclared")
            for text in ("zone != desert", "weather = rain", "chapter = 12", "to.mood = mad")
        ),
        ("chapter > 9", FACTS, "never_holds"),
        ("zone = Swamp and chapter >= 9 and not met and to.mood = sad and wins > 1", FACTS, None),
        ("met", "Fact,Values\nmet,9..1", "unreadable"),
    ],
)
def test_a_condition(tmp_path, condition, facts, kind):
    tables = {"facts": facts} if facts else {}
    assert found(tmp_path, [row("it", "Art", Condition=condition)], **tables) == [kind] * bool(kind)


def test_the_solver_agrees_with_trying_every_value():
    dice = random.Random(1)

    def text(depth):
        if not depth:
            return dice.choice("ab") + dice.choice(["", " = x", " != 1", " < 1", " >= 2", " in (x, 2)", " > 1"])
        return f"{dice.choice(['', 'not '])}({text(depth - 1)} {dice.choice(['and', 'and', 'or'])} {text(depth - 1)})"

    values = ["x", "y", *range(-500_000, 3_000_000, 500_000)]
    worlds = [SimpleNamespace(value={"a": a, "b": b}.get) for a, b in product(values, values)]
    for condition in (parse_condition(text(3)) for _ in range(150)):
        assert can_hold(condition, lambda _: ANYTHING) == any(holds(condition, world) for world in worlds)


@pytest.mark.parametrize(
    ("rows", "kinds"),
    [
        ([row("a", "Field.Idle", Once="ever")], ["runs_dry"]),
        ([row("a", "Field.Idle", Once="ever"), row("b", "Field")], []),
        ([row("a", "Field.Idle", Once="ever"), row("b", "Field.Idle", Condition="x")], ["(runs_dry)"]),
        ([row("a", "Story.Intro", Once="ever"), row("b", "LowHP", Once="fight")], []),
        ([row("a", "Miss", Reply="Art", **{"Reply From": "Mira"})], []),
        ([row("a", "Miss", Reply="Art", **{"Reply From": "Smith"})], ["no_reply"]),
        ([row("a", "Miss", Reply="Scene", **{"Reply From": "anyone"})], ["no_reply"]),
        ([row("a", "Foe.Engge")], ["(typo)"]),
        ([row("a", "Foe.Hurt"), row("b", "Miss")], ["(foe_row)"]),
        ([row("a", "Art", Conditions="my own notes")], ["(other_columns)"]),
    ],
)
def test_rows(tmp_path, rows, kinds):
    assert found(tmp_path, rows) == kinds


@pytest.mark.parametrize(
    ("waiver", "kinds"),
    [
        ("typo,Kael,Story.stairs,It is the stairs", ["(typo)"]),
        ("typo,,Story.stairs,", ["typo", "bad_waiver"]),
        ("typo,Mira,Story.stairs,Why not", ["typo", "(unused_waiver)"]),
    ],
)
def test_a_waiver(tmp_path, waiver, kinds):
    rows = [row("a", "Story.start"), row("b", "Story.start"), row("c", "Story.stairs")]
    assert found(tmp_path, rows, waivers=f"Fault,Table,Name,Reason\n{waiver}") == kinds


def test_exports_and_the_script_carry_a_scene(tmp_path):
    cells = {"Condition": '-1 < n and zone = "dark, wood"', "Once": "yes", "Remember": "jokes += 1\nmet"}
    cells |= {"Cooldown": "2 min", "Weight": "25%", "Reply From": "Mira"}
    cast = {"Kael": [row("bet", "Scene", Reply="Bet", **cells)], "Mira": [row("no", "Bet")]}
    make_project(game := tmp_path / "game", cast)
    (game / "rules/rules.csv").write_text("Category,Art,Priority,Wait,Channel\nArt,,60,2,Calls\nArt,Wild Down,85,,\n")
    project = load_project(game)
    for form in ("unreal", "json"):
        run("export", form, cwd=game)
    import_tables([game / "export/unreal"], tmp_path / "back", character=None, overwrite=False)
    back = load_project(tmp_path / "back")
    assert [line.story_cells for line in back.lines] == [cells, {}]
    assert back.rules.all() == project.rules.all()
    assert not back.rules.rows["art|wilddown"]["Channel"]
    bet = json.loads((game / "export/json/manifest.json").read_text())["lines"]["Kael"][0]
    assert (bet["cells"], bet["once"], bet["cooldown"], bet["weight"]) == (cells, "ever", 120, 0.25)
    assert bet["condition"]["parts"][0] == {"op": ">", "fact": "n", "values": [-1]}
    first, second = (next(cues(project, who)).context for who in project.cast.values())
    assert first == f"Scene. Only when {cells['Condition']}. Heard once. Answered by Mira: “no”"
    assert second == "Bet. After Kael: “bet”"
    assert "2 min" in run("describe", cwd=game).stdout
