"""The tools agree with the core on which row plays, which rule covers it, and which language stands in."""

import random

import pytest

from locales import write_locale
from projects import make_project, row, with_rules, write_project
from xeno_pipeline.exchange.po.writing import files
from xeno_pipeline.pace.changes import Cell, value_of
from xeno_pipeline.pace.figures import figures
from xeno_pipeline.pace.tally import Asked, play
from xeno_pipeline.script.actor_script import cues
from xeno_pipeline.script.check.run import check, coverage
from xeno_voice import Narrator, load_project
from xeno_voice.core.bank import rule_for
from xeno_voice.core.events import Speak
from xeno_voice.core.units import millionths
from xeno_voice.project.choosing import possible_rows, winning_rows
from xeno_voice.project.takes import Take

ASKS = row("ask", "Scene.Ask", Addressee="Mira", Reply="Chat.Answer")


def names(rows):
    return [line.name for line in rows]


def contexts(project):
    return {cue.name: cue.context for cue in cues(project, project.character("Mira"))}


def has_ring(project):
    return any(finding.kind == "reply_ring" for finding in check(project))


@pytest.mark.parametrize("seed", range(4))
def test_the_winning_rows_are_those_that_a_narrator_says(tmp_path, seed):
    pick, categories = random.Random(seed).choice, ("A", "A.B", "A.B.C")
    cells = {"Art": ("", "Slash"), "Addressee": ("", "Mira"), "Weight": ("", "", "0"), "takes": (1, 1, 0)}
    rows = [row(f"r{n}", pick(categories), seconds=0.1, **{k: pick(v) for k, v in cells.items()}) for n in range(12)]
    project = make_project(tmp_path, {"Kael": rows, "Mira": [row("hi", "Art")]}, config="field_banter_interval = 0")
    for asked in ((category, art, to) for category in categories for art in cells["Art"] for to in cells["Addressee"]):
        narrator, said = Narrator(project, seed=1), set()
        for _ in rows:
            if spoke := narrator.speak("Kael", asked[0], art=asked[1] or None, to=asked[2] or None):
                said.add(spoke.line.name)
            narrator.update(2)
        assert set(names(winning_rows(project, project.character("Kael"), *asked, with_takes=True))) == said


def test_rows_without_takes_count_and_no_take_is_read(tmp_path, monkeypatch):
    rows = [row("plain", "Art"), row("new", "Art", takes=0, Art="Slash")]
    project = make_project(tmp_path, {"Kael": rows})
    monkeypatch.setattr(Take, "duration", property(lambda take: pytest.fail("a take was read")))
    assert names(winning_rows(project, project.character("Kael"), "Art", "Slash")) == ["new"]


def test_a_row_is_possible_only_if_all_the_better_ones_can_be_held_back(tmp_path):
    rows = [row("top", "A"), row("plain", "A.B"), row("once", "A.B", Addressee="Mira", Once="ever")]
    project = make_project(tmp_path, {"Kael": rows})
    assert names(possible_rows(project, project.character("Kael"), "A.B", addressee="Mira")) == ["once", "plain"]


def test_check_finds_a_ring_that_goes_through_a_parent_category(tmp_path):
    assert has_ring(make_project(tmp_path, {"Kael": [ASKS], "Mira": [row("back", "Chat", Reply="Scene.Ask")]}))


def test_check_finds_no_ring_through_a_row_of_weight_0(tmp_path):
    mira = [row("back", "Chat.Answer", Reply="Scene.Ask", Weight="0"), row("end", "Chat.Answer")]
    assert not has_ring(make_project(tmp_path, {"Kael": [ASKS], "Mira": mira}))


def test_a_row_of_weight_0_does_not_cover_its_category(tmp_path):
    assert coverage(make_project(tmp_path, {"Kael": [row("named", "Miss", Weight="0")]}))["Miss"] == {"Kael": 0}


def test_the_script_gives_the_line_before_to_a_parent_category_that_answers(tmp_path):
    mira = [row("parent", "Chat", takes=0), row("named", "Chat.Answer", takes=0, Weight="0")]
    found = contexts(make_project(tmp_path, {"Kael": [ASKS], "Mira": mira}))
    assert found == {"parent": "Chat. After Kael: “ask”", "named": "Chat.Answer"}


def test_the_script_gives_no_line_before_to_a_row_that_a_better_one_always_beats(tmp_path):
    mira = [row("plain", "Chat.Answer"), row("own", "Chat.Answer", Addressee="Kael")]
    found = contexts(make_project(tmp_path, {"Kael": [ASKS], "Mira": mira}))
    assert found == {"plain": "Chat.Answer", "own": "Chat.Answer. To Kael. After: “ask”"}


def test_a_translator_is_given_the_line_before_only_with_a_row_that_can_answer_it(tmp_path):
    mira = [row("parent", "Chat"), row("other", "Chat.Answer", Addressee="Ash")]
    ((_, template),) = files(make_project(tmp_path, {"Kael": [ASKS], "Mira": mira}), [])
    entries = [entry for entry in template().decode().split("\n\n") if "Line before: Kael: ask" in entry]
    assert ["Mira/parent" in entry for entry in entries] == [True]


def test_pace_does_not_count_a_row_of_weight_0_among_the_wordings(tmp_path):
    project = make_project(tmp_path, {"Kael": [row("only", "Miss"), row("named", "Miss", Weight="0")]})
    tally = play(project, [(t, [Speak("Kael", "Miss")]) for t in (0.0, 5.0, 10.0)], 1)
    assert any("Kael's one Miss line" in finding["text"] for finding in figures(project, tally)["findings"])


@pytest.mark.parametrize(("rules", "wait"), [("Field,", 60), ("Field,3", 3), ("Field,0", 60), ("Field.Talk,0", 0)])
def test_tune_starts_from_the_wait_that_a_talk_really_has(tmp_path, rules, wait):
    project = with_rules(tmp_path, {}, f"Category,Wait\n{rules}\n")
    assert value_of(project.rules, Cell(Asked("Field.Talk"), "Wait")) == wait
    assert rule_for(project.bank, "Field.Talk").wait == millionths(wait)


def test_a_dub_is_keyed_to_the_words_that_its_players_are_shown(tmp_path):
    write_project(tmp_path, {"Kael": [row("own", "Art")]}, config='language = "pt-BR"')
    write_locale(tmp_path, "pt", {"Kael": {"own": "European"}})
    write_locale(tmp_path, "pt-BR-pirate", {"Kael": {}})
    project = load_project(tmp_path)
    shown = project.edition("pt-BR-pirate").bank.tables["kael"].lines["own"].subtitle
    assert project.in_locale("pt-BR-pirate").lines[0].words == shown == "own"
