"""What a Condition or a Remember cell means, however a designer types it."""

import json

import pytest

from projects import ROOT, make_project, row
from xeno_voice import Narrator, Spoke
from xeno_voice.core.conditions import written
from xeno_voice.project.story import parse_condition, parse_remember, read_condition

THREE_TO_FIVE = """x in (3..5); x = 3-5; x = 3–5; x = 3 - 5; x in 3…5; x is 3 to 5; x = 3〜5; x is between 3 and 5
x from 3 to 5; 3 <= x <= 5; 2 < x < 6; x = 3 or 4 or 5; x in (3, 4..5); x is one of (3, 4, or 5)"""
FROM_FOUR = """x is at least 4; x at least 4; x = 4 or more; x is 4 and up; x = 4+; x in (4..); x is more than 3
x is not less than 4; x is over 3; x is greater than or equal to 4; x is at least goal; x isn’t below 4"""
# A cell, values of x for which it holds, and values for which it does not.
MEANINGS = [
    *((cell, [3, 4, 5], [None, 2, 6, "swamp"]) for cell in THREE_TO_FIVE.replace("\n", "; ").split("; ")),
    *((cell, [4, 9], [None, 3]) for cell in FROM_FOUR.replace("\n", "; ").split("; ")),
    *((cell, [None, 2, 6], [3, 5]) for cell in ("x != 3-5", "x not in (3..5)", "x is not between 3 and 5")),
    *((cell, ["King’s Road", "king's road"], ["Kings"]) for cell in ("x = King’s Road", "x = ‘King's Road’")),
    *((cell, [True], [None, False]) for cell in ("x = WAHR", "x != FALSCH", "x is VRAI", "x = ИСТИНА", "true = x")),
    *((cell, [0.5, 0.25], [None, 5, 25]) for cell in ("x in (0,5; 0,25)", "x = 0,5 or 0,25", "x in 25-50%")),
    *((cell, [None, 1], []) for cell in ("TRUE", "WAHR", "not FALSE", "always")),
    *((cell, [], [None, 1]) for cell in ("FALSE", "FAUX", "x and FALSE")),
    *((f"x = {word}", [word], ["swamp"]) for word in ("दलदल", "หนองน้ำ", "Thieves’ Guild", "ダーク・ロード", "A—B")),
    *((f"x = {word}", [word], [None, 1, 3]) for word in ("1-1", "5-3", "0-2", "under 18", "faux", "SAND")),
    ("x = 1-2", ["1-2"], ["1-3"]),
    ("x = 'Act 1 – «Ruins»'", ["Act 1 – «Ruins»", 'act 1 - "ruins"'], []),
    ("x = swamp or dark forest", ["swamp", "Dark Forest"], ["road"]),
    ("x = swamp or goal over 3", ["road"], []),
    ("x = maybe or no", ["maybe", False], [True]),
    ("x = {goal}", [4], [3, "goal"]),
    ("x = goal", ["goal"], [4]),
    ("x = null", [None, "null"], [1]),
    ("“swamp” = x and king’s_seal", ["swamp"], ["road"]),
]


def test_a_cell_with_one_reading_has_it(tmp_path):
    rows = [row(f"r{n}", f"C{n}", seconds=0.1, Condition=cell) for n, (cell, _, _) in enumerate(MEANINGS)]
    narrator = Narrator(make_project(tmp_path, {"Kael": rows}, config="field_banter_interval = 0"))

    def holds(number, value):
        narrator.update(10)
        return isinstance(narrator.speak("Kael", f"C{number}", facts={"x": value, "goal": 4, "King’s seal": 1}), Spoke)

    for number, (cell, passing, failing) in enumerate(MEANINGS):
        assert [value for value in passing + failing if holds(number, value)] == passing, cell


def test_a_range_is_one_test_and_true_is_none(tmp_path):
    rows = [row(f"r{n}", "A", Condition=cell) for n, cell in enumerate(["x = 3-5", "x = 1 or 2 and y", "TRUE"])]
    assert [line.story.tests for line in make_project(tmp_path, {"Kael": rows}).lines] == [1, 2, 0]


def test_remember_in_any_locale():
    changes = parse_remember("a = WAHR; b = FALSCH; n = n + 0,5; c = null and जगह = King’s Road")
    assert [(change.fact, change.value, change.adds) for change in changes] == [
        *(("a", True, False), ("b", False, False), ("n", 500_000, True)),
        *(("c", None, False), ("जगह", "king's_road", False)),
    ]


@pytest.mark.parametrize("cell", ["x = 1,3-5", "x = 3,4 or 5", "x = 5 - 3", "x = goal - 1", "x = {goal", "x in (3 5)"])
def test_a_cell_with_no_sure_reading_that_never_loaded_is_refused(cell):
    with pytest.raises(ValueError, match="at character"):
        parse_condition(cell)


def test_released_cells_mean_what_they_did():
    for entry in (ROOT / "tests/data/released_cells.jsonl").read_text(encoding="utf-8").splitlines():
        column, cell, meaning = json.loads(entry)
        if column == "Remember":
            assert [[change.fact, change.value, change.adds] for change in parse_remember(cell)] == meaning, cell
        else:
            assert [written(parse_condition(cell)), len(read_condition(cell).clauses)] == meaning, cell


def test_a_released_state_with_curly_names_is_still_remembered(tmp_path):
    rows = [row("king’s", "A", Once="ever"), row("b", "B", Condition="said.D’Arcy.king’s and king's_seal")]
    narrator = Narrator(make_project(tmp_path, {"D’Arcy": rows}))
    narrator.load(
        {"version": 1, "facts": {"king’s_seal": True}, "lines": {"d’arcy": {"king’s": [1, 0, -1, 0, 1, 0, 1]}}}
    )
    assert narrator.speak("D’Arcy", "A").reason == "spent"
    assert isinstance(narrator.speak("D’Arcy", "B"), Spoke)


@pytest.mark.parametrize("cell", ["quest = More Than Words", "quest is More Than Words", "quest = more than words"])
def test_a_name_that_reads_like_a_comparison_is_still_a_word(cell):
    assert parse_condition(cell) == parse_condition('quest = "more than words"')
