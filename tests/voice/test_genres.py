"""What the designers of three other genres would ask for, each met by tables alone."""

import pytest

from projects import at, heard, narrate, reasons, row, said, with_tables
from xeno_voice import Ended

DRIVER = at(0, "party", leader="driver", members=[{"id": "driver", "pos": [0, 0, 0]}])


@pytest.fixture(scope="module")
def rally(tmp_path_factory):
    notes = [
        row(f"{side}_{grade}", "Note", Condition=f"event.side = {side} and event.grade = {grade}")
        for side, grade in (("left", 4), ("right", 2), ("left", 6))
    ]
    others = [row("dont_cut", "Advice"), row("caution", "Hazard"), row("you_ok", "Crash"), row("leading", "Place")]
    triggers = """corner,event.number > passed,Codriver,Note
        corner,event.number > passed and event.no_cut,Codriver,Advice
        hazard,,Codriver,Hazard
        crash,event.streak = 1 and speed < 5,Codriver,Crash,,3
        split,event.pos = 1,Codriver,Place"""
    rules = "XenoCore.Voice,50,6,intercom\nHazard,90"
    return with_tables(
        tmp_path_factory.mktemp("rally"), {"Codriver": notes + others}, triggers, rules, "intercom,0,,,no"
    )


def corner(t, number, side, grade, **more):
    return at(t, "corner", number=number, side=side, grade=grade, **more)


def lines(project, *events):
    return [name for _, name in heard(narrate(project, events))]


def test_a_codriver_reads_every_note_in_order_with_no_pause(rally):
    records = narrate(rally, [DRIVER, corner(1, 1, "left", 4), corner(1.2, 2, "right", 2), corner(1.4, 3, "left", 6)])
    assert [name for _, name in heard(records)] == ["left_4", "right_2", "left_6"]
    assert [t for t, *_ in said(records)] == [1, 2, 3]


def test_a_note_in_two_parts_keeps_them_together_and_in_the_tables_order(rally):
    both = corner(1, 1, "left", 4, no_cut=True), corner(1, 2, "right", 2)
    assert lines(rally, DRIVER, *both) == ["left_4", "dont_cut", "right_2"]


def test_a_note_is_not_read_once_the_car_is_past_its_corner(rally):
    events = [DRIVER, corner(1, 1, "left", 4), corner(1.1, 2, "right", 2), at(1.5, "facts", set={"passed": 2})]
    records = narrate(rally, [*events, corner(1.6, 3, "left", 6)])
    assert ([name for _, name in heard(records)], reasons(records)) == (["left_4", "left_6"], ["stale"])


def test_a_hazard_cuts_in_and_the_note_is_read_again(rally):
    assert lines(rally, DRIVER, corner(1, 1, "left", 4), at(1.5, "hazard")) == ["left_4", "caution", "left_4"]


def test_a_codriver_asks_once_after_a_roll_and_only_if_the_car_still_stands(rally):
    rolls = [DRIVER, at(1, "crash"), at(1.5, "crash"), at(2, "crash")]
    assert lines(rally, *rolls) == ["you_ok"]
    assert lines(rally, *rolls, at(3, "facts", set={"speed": 60})) == []


def test_a_place_in_the_race_may_be_called_pos(rally):
    assert lines(rally, DRIVER, at(1, "split", pos=2), at(5, "split", pos=1)) == ["leading"]


@pytest.fixture(scope="module")
def football(tmp_path_factory):
    answered = {"Reply": "Colour", "Reply From": "Pundit"}
    caller = [row("pass", "Play.Pass"), row("shot", "Play.Shot"), row("flowing", "Play.Move")]
    caller += [row("goal", "Goal", **answered), row("silva", "Goal", Addressee="Silva", **answered)]
    pundit = [
        row("lovely", "Colour", Condition="event.minute < 90"),
        row("late", "Colour", Condition="event.minute >= 90"),
    ]
    triggers = """pass,event.streak < 4,Caller,Play.Pass
        pass,event.streak = 4,Caller,Play.Move
        shot,,Caller,Play.Shot
        goal,,Caller,Goal,id
        banter,quiet.seconds >= 8,Pundit,Filler"""
    cast = {"Caller": caller, "Pundit": [*pundit, row("weather", "Filler")]}
    rules, root = "XenoCore.Voice,50,,booth\nGoal,90\nFiller,5", tmp_path_factory.mktemp("football")
    return with_tables(root, cast, triggers, rules, "booth,0.2,newest,,no", "field_banter_interval = 5")


def test_a_commentator_drops_the_last_play_for_the_new_one(football):
    records = narrate(football, [at(1, "pass", id="home"), at(1.3, "shot", id="Silva")])
    assert [name for _, name in heard(records)] == ["pass", "shot"]
    assert [record.cut for record in records if isinstance(record, Ended)] == [True, False]


def test_the_scorer_is_named_and_the_pundit_answers_knowing_the_minute(football):
    assert lines(football, at(1, "goal", id="Silva", minute=92)) == ["silva", "late"]
    assert lines(football, at(1, "goal", id="Jones", minute=10)) == ["goal", "lovely"]


def test_four_passes_by_one_side_are_a_move(football):
    passes = [at(t, "pass", id="away" if t == 2 else "home") for t in (0, 1, 2, 3, 4)]
    assert lines(football, *passes) == ["pass"] * 4 + ["flowing"]


def test_the_pundit_fills_only_a_long_silence(football):
    records = narrate(football, [at(0, "shot"), at(4, "shot"), at(16, "ping")])
    assert said(records)[2:] == [(15, "Pundit", "Filler")]


@pytest.fixture(scope="module")
def stealth(tmp_path_factory):
    guard = [row("what", "Foe.Hear"), row("wind", "Foe.Relax"), row("coming", "Foe.Back"), row("body", "Foe.Body")]
    guard += [row("there", "Foe.Spot", Remember="speaker.alert"), row("again", "Foe.Again")]
    triggers = """noise,event.speaker_distance < 1500 and event.streak = 1,Guard,Foe.Hear
        noise,event.speaker_distance < 1500 and event.streak > 1,Guard,Foe.Again
        noise,event.streak = 1 and not speaker.alert,same speaker,Foe.Relax,,6
        spotted,,id,Foe.Spot
        spotted,,nearest ally,Foe.Back,id,2
        body_found,,id,Foe.Body,target
        enemy.sighted,,,Field"""
    return with_tables(tmp_path_factory.mktemp("stealth"), {"Guard": guard}, triggers)


GUARDS = [DRIVER, *(at(0, "enemy", id=f"g{x}", kind="Guard", pos=[x * 1000, 0, 0]) for x in (1, 3, 4))]


def test_the_guard_nearest_to_a_noise_hears_it_and_later_shrugs_it_off(stealth):
    assert heard(narrate(stealth, [*GUARDS, at(1, "noise", pos=[2900, 0, 0])])) == [("g3", "what"), ("g3", "wind")]


def test_a_noise_far_from_every_guard_is_not_heard(stealth):
    assert narrate(stealth, [*GUARDS, at(1, "noise", pos=[-900, 0, 0])]) == []


def test_a_second_noise_makes_him_suspicious(stealth):
    noises = [at(t, "noise", pos=[1000, 0, 0]) for t in (1, 3.5)]
    assert lines(stealth, *GUARDS, *noises) == ["what", "again", "wind"]


def test_a_guard_who_has_seen_you_calls_another_and_does_not_relax(stealth):
    records = narrate(stealth, [*GUARDS, at(1, "noise", pos=[2900, 0, 0]), at(3, "spotted", id="g3")])
    assert (heard(records), reasons(records)) == ([("g3", "what"), ("g3", "there"), ("g4", "coming")], ["stale"])


@pytest.mark.parametrize("meanwhile", [at(0.5, "facts", id="g3", set={"alert": True}), at(4, "defeated", id="g3")])
def test_no_other_guard_shrugs_off_the_noise_that_one_heard(stealth, meanwhile):
    events = sorted([*GUARDS, at(1, "noise", pos=[3400, 0, 0]), meanwhile], key=lambda event: event["t"])
    assert heard(narrate(stealth, events)) == [("g3", "what")]


def test_if_the_guard_who_would_answer_is_taken_out_another_does(stealth):
    events = [at(1, "spotted", id="g3"), at(2, "defeated", id="g4"), at(9, "body_found", id="g1", target="g4")]
    assert heard(narrate(stealth, [*GUARDS, *events])) == [("g3", "there"), ("g1", "coming"), ("g1", "body")]
