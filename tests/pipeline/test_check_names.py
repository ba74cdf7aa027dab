"""What `check` makes of cells with two readings, and of names that only look wrong or only look right."""

import re
import sys

import pytest

from locales import write_locale
from projects import row, tone, write_project
from xeno_pipeline.script.check.run import check
from xeno_pipeline.script.renames import Renames
from xeno_pipeline.takes.bake.mixed import is_language
from xeno_voice import load_project


def faults(root, rows, facts="", **others):
    write_project(root, {"Kael": rows, **others}, "XenoCore.Voice,50")
    if facts:
        (root / "rules/facts.csv").write_text(f"Fact,Values\n{facts}", encoding="utf-8")
    return [
        f for f in check(load_project(root)) if f.is_fault and f.kind not in ("missing_take", "no_keys", "off_level")
    ]


def rows_of(cells):
    """A cell that begins with > is a Remember cell."""
    columns = [{"Remember": cell[1:]} if cell[0] == ">" else {"Condition": cell} for cell in cells]
    return [row(f"r{n}", "Art", 0, **own) for n, own in enumerate(columns)]


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["zone = Rock and Roll"], '"Rock and Roll", or {Roll}'),
        (["player.hp < 50%"], "speaker.hp"),
        (["hour = 08-12"], "two dots"),
        (["place = swamp or marsh"], "place in (swamp, marsh), or {marsh}"),
        (["place != swamp and marsh", "place = marsh"], "place not in (swamp, marsh)"),
        (["kills = goal"], '{goal} for the fact, or "goal"'),
        (["kills = par", "kills >= par"], "{par} for the fact"),
        (["kills = lots", ">kills += 1"], "kills is a number elsewhere"),
        (["rank in (speaker.level, 3)"], "{speaker.level}"),
        (["swamp = zone", "zone = swamp or zone = road"], "zone = swamp with the fact first"),
        (["Kael = speaker.kind"], "speaker.kind = Kael"),
        (["rank >= captain", "rank = captain"], "words have no order"),
        (["hp < 50%"], "speaker.hp"),
        (["50% > target.health"], "enemy.hp"),
        (["chapter > four"], "in figures"),
        (["chapter = 0-2"], "0..2"),
        (["chapter in (5..3)"], "the lower number first"),
        (["age = under 18"], "<, >"),
        (["zone is neither swamp nor road"], "in (...)"),
        (["met = falsch"], "false for the switch"),
        (["met = ja", ">met"], "true for the switch"),
        (["quest is not set"], "not quest"),
        (["none"], "TRUE or FALSE"),
        (["luck in (0,5, 1,5)"], "(0.5, 1.5)"),
        (["gold > 1.200"], "write 1200"),
        ([">jokes =+1"], "+= 1"),
        ([">jokes = jokes-1"], "jokes -= 1"),
        ([">best = kills", "kills > 3"], "cannot copy"),
    ],
)
def test_a_second_reading_is_faulted_with_the_way_to_write_it(tmp_path, cells, advice):
    found = faults(tmp_path, rows_of(cells))
    assert (found[0].kind, found[0].row) == ("ambiguous", 2)
    assert advice in found[0].message


@pytest.mark.parametrize(
    ("cells", "facts"),
    [
        (
            [
                "place in (swamp, marsh)",
                "place = swamp or {raining}",
                "(place = road) or lost",
                "place = road and dark",
            ],
            "",
        ),
        (["kills = {goal}", 'event = "goal"', "{hp} < 50%", "level > 3", 'met = "falsch"', "TRUE"], ""),
        (["zone = swamp or raining", ">raining", "zone = ruins", ">ruins", "speaker.kind = Kael"], ""),
        (["ground = sand", "tongue = ja", "zone is under bridge", "stage = 1-1", "n in (1,2,3)", "n > 1.125"], ""),
        (["hp < 50%", "weapon = none", "zone = swamp or raining"], 'hp,\nweapon,"none, bow"\nzone,\nraining,'),
        (["chapter = 3-5", "stage = 1-2", "met = WAHR", ">met = WAHR"], 'chapter,1..9\nstage,word\nmet,"WAHR, FALSCH"'),
        (["luck in (0,5; 0,25)"], 'luck,"0,5; 0,25"'),
    ],
)
def test_a_cell_that_says_which_it_means_passes(tmp_path, cells, facts):
    assert faults(tmp_path, rows_of(cells), facts) == []


@pytest.mark.parametrize("cell", ["FALSE", "chapter = 12-15", "speaker.hp in 20..50"])
def test_a_new_form_that_never_holds(tmp_path, cell):
    assert {f.kind for f in faults(tmp_path, rows_of([cell]), "chapter,1..9")} == {"never_holds"}


def test_a_folder_is_a_language_by_its_whole_name(tmp_path):
    assert all(map(is_language, ["cs", "pt-BR", "zh_CN", "zh-Hant", "es-419", "hi_IN", "jp", "Czech"]))
    assert not any(map(is_language, ["hi_hp", "lo_hp", "hi-fi", "no_go", "to_do", "it_hit", "en_garde", "hq"]))
    for folder in ("hi_hp", "lo_hp"):
        tone(tmp_path / f"lines/Kael/{folder}/go.wav")
    assert faults(tmp_path, [row("go", "Art", 0)]) == []


@pytest.mark.parametrize(
    ("usual", "other", "is_slip"),
    [
        *(("Spotted", other, False) for other in ("HQ.Spotted", "Spotted.HQ", "HQ_Spotted", "HQSpotted")),
        *(("HQ.Spotted", other, False) for other in ("Spotted", "AI.Spotted")),
        *(("HQ.Spotted", other, True) for other in ("HQ.Spoted", "HQSpotted", "QH.Spotted")),
        ("Squad.A.Spotted", "Squad.B.Spotted", False),
        ("Spotted", "Spoted", True),
    ],
)
def test_a_whole_word_is_no_typo(tmp_path, usual, other, is_slip):
    rows = [row(f"r{n}", category, 0) for n, category in enumerate([usual, usual, other])]
    assert [f.message for f in faults(tmp_path, rows)] == (
        [f"r2: the category {other} looks like {usual}"] if is_slip else []
    )


def test_rows_that_windows_cannot_store(tmp_path):
    rows = [row(name, "Art", 0) for name in ("aux", "what?", "COM1.old", "auxiliary", "wait...")]
    rows += [row("why?", "Art", 0, Takes="why.wav"), row("listed", "Art", 0, Takes="nul.wav")]
    found = faults(tmp_path, rows)
    assert [(f.kind, f.row) for f in found] == [("bad_name", number) for number in (2, 3, 4, 8)]
    assert "Windows cannot store a name with '?'" in found[1].message


def test_a_character_that_windows_cannot_store(tmp_path):
    names = ["Jr."] if sys.platform == "win32" else ["Con", "Jr.", "Who?"]
    found = faults(tmp_path, [row("a", "Art", 0)], **{name: [row("a", "Art", 0)] for name in names})
    assert [(f.kind, f.file) for f in found] == [("bad_name", f"lines/{name}.csv") for name in names]


def test_a_renamed_row_is_found_in_its_own_table_among_many(tmp_path):
    kael = [row(f"new_{n}", "Art", 0, Subtitle=f"That makes {n} of them") for n in range(300)]
    kael += [row(f"cry_{n}b", "Art", 0, Subtitle="Hah!") for n in range(40)]
    mira = [row("cry_7", "Art", 0, Subtitle="Hah!"), row("own", "Art", 0, Subtitle="Shields up")]
    write_locale(write_project(tmp_path, {"Kael": kael, "Mira": mira}), "de", {})
    guess = Renames(load_project(tmp_path).in_locale("de")).likely_row
    for n in range(0, 300, 13):
        assert guess("Kael", "x", f"That makes {n} of them!") == guess("Kael", f"new{n}", "") == f" Is it now new_{n}?"
    assert guess("Kael", "cry_7", "Hah!") == " Is it now cry_7b?"
    assert guess("Kael", "own", "Shields up") == guess("Myra", "cry_7", "Hah!") == ""
    assert guess("Myra", "own", "Shields up") == " Is it now Mira's own?"


def test_a_condition_on_a_renamed_row_is_given_its_new_name(tmp_path):
    rows = [row(f"joke_{n}", "Art", 0, Condition=f"not said.Kael.jokes_{n}") for n in range(60)]
    guesses = [re.search(r"Did you mean (\w+)", f.message)[1] for f in faults(tmp_path, rows)]
    assert guesses == [f"joke_{n}" for n in range(60)]
