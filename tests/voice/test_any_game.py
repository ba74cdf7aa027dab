"""Triggers, channels and shared voices. The core's single rules are in tests/conformance/."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import soundfile

from projects import ROOT, at, heard, narrate, party, reasons, row, said, squad, with_tables
from random_stories import random_feed, random_project
from xeno_voice import BadEvent, InputError, Narrator, Spoke, WavFile, load_project
from xeno_voice import events as ev
from xeno_voice.feed.parsing import encode_event, parse_event
from xeno_voice.feed.reader import FeedReader
from xeno_voice.live.reload import Reloader
from xeno_voice.project.triggers import BUILT_IN, COLUMNS, Triggers, cells_of
from xeno_voice.tables.sheet import Row

SOLDIER = {"Soldier": [row("reload", "Reload"), row("man_down", "ManDown"), row("jump", "Effort.Jump")]}


@pytest.fixture(scope="module")
def kit():
    return load_project(ROOT / "examples/squad")


def riflemen(**places):
    return squad(kind="Rifleman", **places)


def test_a_downed_soldier_no_longer_answers_and_the_nearest_living_ally_calls_it(kit):
    events = [
        riflemen(a=0, b=100, c=300, d=900),
        at(1, "downed", id="b"),
        at(20, "downed", id="a"),
        at(40, "selected", id="a"),
    ]
    records = narrate(kit, events)
    assert [who for _, who, category in said(records) if category == "ManDown"] == ["a", "c"]
    assert records[-1].reason == "downed"


def test_every_click_is_answered_the_third_is_annoyed_and_the_order_is_not_lost(kit):
    clicks = [at(1 + 0.4 * number, "selected", id="a") for number in range(3)]
    records = narrate(kit, [riflemen(a=0), *clicks, at(2.2, "ordered", id="a", order="move")])
    assert [category for *_, category in said(records)] == ["Select", "Select", "Annoyed", "Order.Move"]


def test_the_radio_is_not_in_the_party_and_needs_no_actor(kit):
    assert kit.party == ["Rifleman", "Sergeant"]
    assert Narrator(kit, seed=1).speak("Radio", line="good_work")


def test_the_radio_plays_in_the_centre_and_lowers_a_bark(tmp_path):
    cast = {"Soldier": [row("reload", "Reload", seconds=3)], "Radio": [row("news", "Radio")]}
    rules, channels = "XenoCore.Voice,50\nRadio,,,radio", "radio,,,party,false"
    project = with_tables(tmp_path, cast, "reloading,,id,Reload\nnews,,Radio,Radio", rules, channels)
    right = at(0, "party", leader="a", members=[{"id": "a", "kind": "Soldier", "pos": [0, 500, 0]}])
    events = [right, at(0, "listener", pos=[0, 0, 0], yaw=0), at(0, "npc", id="Radio", pos=[0, 1e6, 0])]

    def levels(*more):
        narrate(project, [*events, *more], output=WavFile(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.wav"))
        sound, rate = soundfile.read(path)
        return sound[round(1.2 * rate) : round(1.8 * rate)]

    bark, radio = levels(at(0, "reloading", id="a")), levels(at(1, "news"))
    both = levels(at(0, "reloading", id="a"), at(1, "news"))
    assert np.abs(radio[:, 0]).max() == pytest.approx(np.abs(radio[:, 1]).max(), rel=0.01)
    assert np.std(both - radio) / np.std(bark) == pytest.approx(10 ** (-9 / 20), rel=0.02)


def test_the_built_in_triggers_typed_out_as_rows_ask_for_the_same(tmp_path):
    project = replace(random_project(tmp_path, Random(3)), triggers=Triggers())
    rows = [Row(tmp_path, number, cells_of(it)) for number, it in enumerate(BUILT_IN, 2)]
    assert all(tuple(typed.cells) == COLUMNS for typed in rows)
    typed = replace(project, triggers=Triggers(rows))
    as_built_in = {on: tuple(replace(it, row=0) for it in own) for on, own in typed.bank.triggers.items()}
    assert as_built_in == project.bank.triggers


def test_a_trigger_on_an_event_that_never_comes_changes_no_decision(tmp_path):
    plain = replace(random_project(tmp_path, Random(4)), triggers=Triggers())
    cells = {"On": "never", "Condition": "event.streak > 1", "Speaker": "id", "Category": "Story"}
    own = replace(plain, triggers=Triggers([Row(tmp_path, 2, cells)]))
    feed = [
        it for it in random_feed(Random(4), 400, {"version": 1}) if not isinstance(parse_event(json.dumps(it)), ev.Own)
    ]
    assert [it.as_dict() for it in narrate(own, feed)] == [it.as_dict() for it in narrate(plain, feed)]


@pytest.mark.parametrize("off", ["jump.party,,,Effort.Jump", "jump,,,Effort.Jump", "Jump,,,Effort"])
def test_an_empty_speaker_turns_a_built_in_trigger_off(tmp_path, off):
    records = narrate(with_tables(tmp_path, SOLDIER, off), [squad(a=0), at(1, "jump", id="a"), at(3, "swing", id="a")])
    assert [record.category for record in records] == ["Effort.Attack"]


def test_a_heading_in_the_triggers_turns_nothing_off(tmp_path):
    assert heard(narrate(with_tables(tmp_path, SOLDIER, "Jump"), [squad(a=0), at(1, "jump", id="a")])) == [
        ("a", "jump")
    ]


def test_the_games_own_name_is_never_taken_for_something_noticed(tmp_path):
    project = with_tables(tmp_path, SOLDIER, "reloading,,id,Reload")
    assert narrate(project, [squad(a=0), at(1, "jump.party", id="a")]) == []


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffon;speaker;category;delay (s);every\r\nRE-LOADING;Nearest_Ally;XenoCore.Voice.Reload;0,5;"
        "8 – 20\r\n;;;;\r\n",
        "Our triggers\n\nOn\tSpeaker\tCategory\tDelay\tEvery\tNotes\n# weapons\n"
        "reloading\tnearest ally\tReload\t500 ms\t8 to 20 s\tok\n",
    ],
)
def test_the_triggers_are_read_as_people_save_them(tmp_path, table):
    with_tables(tmp_path, SOLDIER, "")
    (tmp_path / "rules/triggers.csv").unlink()
    (tmp_path / "rules/Triggers.csv").write_bytes(table.encode())
    project = load_project(tmp_path)
    assert project.triggers.own[0].every == (8, 20)
    assert said(narrate(project, [squad(a=0, b=9), at(1, "reloading", id="a")])) == [(1.5, "b", "Reload")]


@pytest.mark.parametrize(
    ("triggers", "channels", "cause"),
    [
        (",,id,Reload", "", "triggers.csv, row 2, On: needs the name of an event"),
        ("x,,id", "", "row 2, Category: needs the category"),
        ("x,a =,id,Reload", "", "row 2, Condition: at character"),
        ("x,,id,Reload,anyone", "", "row 2, To: 'anyone' can only be a Speaker"),
        ("x,,id,Reload,,,20-Aug", "", "row 2, Every: '20-Aug' is a date"),
        ("x,,id,Reload,,,2026-08-20", "", "is a date"),
        ("x,,id,Reload,,,20-8", "", "with the lower number first"),
        ("x,,id,Reload,,,often", "", "should be seconds"),
        ("", "radio,,last", "channels.csv, row 2, Ties: 'last' should be first or newest"),
        ("", "radio\nRadio", "row 3, Channel: Radio already has row 2"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, triggers, channels, cause):
    with pytest.raises(InputError, match=cause):
        with_tables(tmp_path, {}, triggers, channels=channels)


def test_an_own_event_goes_through_python_as_a_mapping_or_an_object(tmp_path):
    narrator = Narrator(with_tables(tmp_path, SOLDIER, "reloading,event.left = 1,id,Reload"))
    narrator.feed(squad(a=0, b=0), {"event": "unheard of", "id": "a"})
    loose = {"T": "1", "Event": "Reloading", "ID": "a", "Left": 1, "gun": {"nested": []}, "note": "x" * 999}
    assert heard(narrator.feed(loose)) == [("a", "reload")]
    assert heard(narrator.feed(ev.Own("reloading", "b", facts={"left": 1}, t=9))) == [("b", "reload")]
    with pytest.raises(BadEvent, match=r"reloading: .*`id`"):
        narrator.feed({"event": "reloading", "id": ["a"]})
    event = ev.Own("noise", "a", "b", {"t": 2.0, "pos": "up"}, (1.0, 2.0, 3.0), "Bang", t=4.0)
    assert parse_event(encode_event(event)) == event


def test_an_event_that_no_trigger_has_is_kept_and_named_once(tmp_path):
    project, faults = with_tables(tmp_path, SOLDIER, "reloading,,id,Reload\nmuted"), []
    reader = FeedReader("feed", faults.append, lambda: project.bank)
    events = reader.read(b'{"event": "dance"}\n{"event": "dance"}\n{"event": "reloading"}\n{"event": "muted"}\n')
    assert (len(events), reader.refused) == (4, 0)
    assert [fault.cause for fault in faults] == ["unknown event 'dance'; no trigger has it as its On"]


def test_both_tables_reload_live_even_if_they_are_new(tmp_path):
    with_tables(tmp_path, SOLDIER, "")
    for name in ("triggers", "channels"):
        (tmp_path / f"rules/{name}.csv").unlink()
    narrator, told = Narrator(load_project(tmp_path)), []
    narrator.feed(squad(a=0, b=0))
    reloader = Reloader(narrator.project, told.append)
    reloader.close()  # so that only this test says when a file is saved
    (triggers := tmp_path / "rules/triggers.csv").write_text("On,Speaker,Category\nreloading,id,Reload\n")
    (channels := tmp_path / "rules/channels.csv").write_text("Channel,Ties\nparty,newest\n")
    reloader.reload({triggers, channels})
    narrator.use(reloader.poll())
    records = narrator.feed(at(1, "reloading", id="a"), at(1.1, "reloading", id="b"))
    assert [record.speaker for record in records if isinstance(record, Spoke)] == ["a", "b"]
    triggers.write_text("On,Speaker,Category\nreloading,id,Rel")
    reloader.reload({triggers})
    assert reloader.poll() is None
    assert "half written" in told[-1]


def test_a_flood_of_delayed_requests_is_bounded(tmp_path):
    project = with_tables(tmp_path, SOLDIER, "reloading,,id,Reload,,5")
    records = narrate(project, [party("Soldier"), *[at(1, "reloading", id="Soldier")] * 130, at(2, "reset")])
    assert reasons(records) == ["busy"] * 2 + ["expired"] * 128


def test_fields_that_a_game_adds_to_our_events_are_facts(tmp_path):
    rows = [row("sniper", "Spot"), row("mine", "ManDown", Condition="event.cause = mine and event.damage > 50")]
    triggers = "hit,event.weapon = sniper,target,Spot\ndowned,,nearest ally,ManDown\nhit.hurt,,,Hurt\ndowned,,,Downed"
    project = with_tables(tmp_path, {"Soldier": rows}, triggers)
    blow = {"id": "foe", "target": "a", "roll": "hit"}
    events = [squad(a=0, b=9), at(1, "hit", **blow, weapon="knife"), at(5, "hit", **blow, Weapon="Sniper")]
    events += [at(9, "downed", id="a", cause="mine"), at(9, "hit", **blow, damage=100, hp=0)]
    assert heard(narrate(project, events)) == [("a", "sniper"), ("b", "mine")]
    shot = ev.Hit("foe", "a", "hit", more={"weapon": "sniper"})
    assert parse_event(encode_event(shot)) == shot
    with Narrator(project) as narrator:
        narrator.subscribe((records := []).append)
        narrator.feed(squad(a=0), shot)
    assert heard(records) == [("a", "sniper")]


def test_of_several_clicks_in_one_frame_only_the_last_is_answered(kit):
    clicks = [at(1, "selected", id=name) for name in "cba"]
    records = narrate(kit, [riflemen(a=0, b=1, c=2), *clicks, at(1, "ordered", id="b", order="move")])
    assert [(who, category) for _, who, category in said(records)] == [("b", "Order.Move")]


def test_a_click_that_is_outdone_does_not_wait_its_turn(tmp_path):
    tables = "selected,,id,Select", "XenoCore.Voice,50,5", "party,0,newest"
    project = with_tables(tmp_path, {"Soldier": [row("yes", "Select")]}, *tables)
    assert heard(narrate(project, [squad(a=0, b=1), *(at(1, "selected", id=who) for who in "ab")])) == [("b", "yes")]


@pytest.mark.parametrize(
    ("moment", "is_by_the_axe"),
    [
        ([("hit", {"id": "orc", "weapon": "axe", "damage": 9}), ("downed", {})], True),
        ([("hit", {"id": "orc", "weapon": "axe", "hp": 0}), ("hit", {"id": "rat", "weapon": "teeth", "hp": 0})], True),
        ([("downed", {"weapon": "axe"}), ("reset", {}), ("health", {"hp": 9}), ("downed", {})], False),
    ],
)
def test_a_fall_has_the_facts_of_the_felling_blow_alone(tmp_path, moment, is_by_the_axe):
    project = with_tables(tmp_path, SOLDIER, "downed,event.weapon = axe,nearest ally,ManDown")
    about = {"hit": {"target": "a", "roll": "hit"}, "reset": {}}
    events = [at(1, kind, **about.get(kind, {"id": "a"}), **fields) for kind, fields in moment]
    assert bool(heard(narrate(project, [squad(a=0, b=1), *events]))) == is_by_the_axe


def test_a_newer_moment_wins_even_if_no_time_has_passed(kit):
    with Narrator(kit) as narrator:
        narrator.subscribe((records := []).append)
        for event in (riflemen(a=0, b=1), at(0, "selected", id="a"), at(0, "selected", id="b")):
            narrator.feed(event)
    assert [who for _, who, _ in said(records)] == ["a", "b"]


def test_a_target_that_is_a_place_does_not_spoil_an_order(kit):
    events = [riflemen(a=0), at(1, "ordered", id="a", order="move", target=[100, 200, 0])]
    assert [category for *_, category in said(narrate(kit, events))] == ["Order.Move"]


def test_someone_whom_only_the_event_names_is_remembered(tmp_path):
    rows = [row("goal", "Goal", Condition="not to.goals = 2", Remember="to.goals += 1")]
    rows += [row("hat_trick", "Goal", Condition="to.goals = 2")]
    project = with_tables(tmp_path, {"Caller": rows}, "goal,,Caller,Goal,id")
    goals = [at(5 * number, "goal", id=name) for number, name in enumerate(["Kane", "Son", "kane", "Kane"])]
    assert [line for _, line in heard(narrate(project, goals))] == ["goal", "goal", "goal", "hat_trick"]
