"""No line starts after its deadline, or after its cause has gone."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from projects import CATEGORIES, TRIO, ask, at, every_category, narrate, party, reasons, row, said, with_rules
from xeno_voice import BadEvent, Dropped, Ended, Narrator, Spoke, events
from xeno_voice.project.rules import Rules
from xeno_voice.tables.sheet import Row

FIGHT = [party(), *(at(0, kind, id=foe, max_hp=100) for kind in ("enemy", "engaged") for foe in ("e1", "e2"))]


@pytest.fixture(scope="module")
def patient(tmp_path_factory):
    """Everything waits 5 s behind a story line of 3 s."""
    cast = {name: [*every_category(), row("story", "Story", 1, 3)] for name in TRIO}
    rules = "Category,Priority,Wait\nXenoCore.Voice,10,5\nStory,90,0\nHurt,,0"
    return with_rules(tmp_path_factory.mktemp("patient"), cast, rules)


def verdicts(records, category):
    found = [r for r in records if r.category == category and not isinstance(r, Ended)]
    return [r.reason if isinstance(r, Dropped) else r.late for r in found]


@pytest.mark.parametrize(
    ("category", "cause", "its_end"),
    [
        ("Enemy.Last", [at(1, "defeated", id="e1")], [at(2, "defeated", id="e2"), at(2, "won")]),
        ("Enemy.Last", [at(1, "defeated", id="e1")], [at(2, "engaged", id="e3")]),
        ("Art", [at(1, "art", id="Mira", art="Slash")], [at(2, "won")]),
        ("Art", [at(1, "art", id="Mira", art="Slash")], [at(2, "won"), at(2, "engaged", id="e3")]),
        ("LowHP", [at(1, "hit", id="e1", target="Mira", roll="hit", hp=9)], [at(2, "health", id="Mira", hp=80)]),
        ("Enemy.Low", [at(1, "hit", id="Mira", target="e1", roll="hit", hp=9)], [at(2, "defeated", id="e1")]),
        ("Reaction.Break", [at(1, "reaction", target="e1", kind="break")], [at(2, "health", id="e1", hp=0)]),
        ("Revive.Given", [at(1, "revive", id="Kael", target="Mira")], [at(2, "downed", id="Mira")]),
        ("Downed", [at(1, "downed", id="Mira")], [at(2, "health", id="Mira", hp=50)]),
        ("Gauge.Full", [at(1, "gauge", bars=3, full=True)], [at(2, "gauge", bars=0)]),
        ("TakeControl", [at(1, "leader", id="Mira")], [at(2, "party", leader="Kael", members=list(TRIO))]),
    ],
)
def test_a_waiting_line_is_said_only_if_its_cause_still_holds(patient, category, cause, its_end):
    feed = [*FIGHT, ask(0, "Ash", "Story"), *cause]
    assert verdicts(narrate(patient, feed), category) == [2.8]
    assert verdicts(narrate(patient, feed + its_end), category) == ["stale"]


@pytest.mark.parametrize(
    ("category", "moment"),
    [
        ("Reaction.Break", [at(1, "reaction", target="e1", kind="break"), at(1, "defeated", id="e1")]),
        ("LowHP", [at(1, "hit", id="e1", target="Mira", roll="hit", hp=9), at(1, "health", id="Mira", hp=90)]),
    ],
)
def test_a_cause_may_go_in_the_moment_that_it_comes(patient, category, moment):
    assert category in [line[2] for line in said(narrate(patient, FIGHT + moment[:1]))]
    assert verdicts(narrate(patient, FIGHT + moment), category) == ["stale"]


def test_the_last_enemys_last_words_are_answered_and_spent(tmp_path):
    cast = {
        "Kael": [row("a", "Answer")],
        "Boss": [row("last", "Foe.Defeated", Once="ever", Reply="Answer", **{"Reply From": "Kael"})],
    }
    project, feed = with_rules(tmp_path, cast, "Category\nXenoCore.Voice"), [party("Kael")]
    for t in (0, 20):
        feed += [at(t, "enemy", id="e", kind="Boss"), at(t, "engaged", id="e")]
        feed += [at(t + 5, "defeated", id="e"), at(t + 5, "won")]
    records = narrate(project, feed)
    assert (verdicts(records, "Foe.Defeated"), verdicts(records, "Answer")) == ([0, "spent"], [0])


def test_what_the_game_asks_for_in_battle_outlasts_the_fight(patient):
    feed = [*FIGHT, ask(0, "Ash", "Story"), ask(1, "Mira", "Critical"), at(2, "wiped")]
    assert verdicts(narrate(patient, feed), "Critical") == [2.8]


def test_a_victory_line_does_not_play_into_the_next_fight(patient):
    feed = [*FIGHT, ask(0, "Ash", "Story"), at(0.1, "won"), at(2, "engaged", id="e3")]
    assert verdicts(narrate(patient, feed), "Victory.Clean") == ["stale"]


def test_a_scene_that_a_fight_cuts_is_neither_said_again_nor_answered(tmp_path):
    cast = {"Kael": [row("go", "BattleStart"), row("a", "Answer")], "Mira": [row("q", "Scene", 1, 3, Reply="Answer")]}
    project = with_rules(tmp_path, cast, "Category,Priority,Wait\nXenoCore.Voice,6,9\nBattleStart,55,0")
    records = narrate(project, [ask(0, "Mira", "Scene", to="Kael"), at(1, "draw", id="Kael")])
    assert ([line[:2] for line in said(records)], reasons(records)) == ([(0, "Mira"), (1, "Kael")], ["stale"])


def test_being_cut_does_not_move_a_deadline(tmp_path):
    cast = {"Kael": [row("a", "Art")], "Mira": [row("a", "Downed")]}
    project = with_rules(tmp_path, cast, "Category,Priority,Wait\nArt,60,4\nDowned,100,")
    cuts = [ask(t, "Mira", "Downed") for t in (0.5, 2.5, 4.5)]
    records = narrate(project, [at(0, "art", id="Kael", art="Thunder Box"), *cuts])
    assert verdicts(records, "Art") == [0, 2.3, "expired"]
    assert [r.again for r in records if r.category == "Art" and not isinstance(r, Ended)] == [False, True, True]


@pytest.fixture
def question(tmp_path):
    cast = {
        "Ana": [row("q", "Ask", Once="ever", Reply="Answer", **{"Reply From": "Bo"})],
        "Bo": [row("a", "Answer", Remember="told += 1", Condition="said.Ana.q > 0 and not silent")],
    }
    return with_rules(tmp_path, cast, "Category\nXenoCore.Voice")


@pytest.mark.parametrize("t", [0.5, 1.5, 2.2])
def test_a_once_conversation_that_is_broken_off_is_heard_whole_exactly_once(question, t):
    narrator = Narrator(question)
    narrator.feed(ask(0, "Ana", "Ask"), at(t, "downed", id="Bo"), at(5, "health", id="Bo", hp=9))
    (again := Narrator(question)).load(narrator.save())
    for each in (narrator, again):
        records = each.feed(*(ask(t, "Ana", "Ask") for t in (10, 11.5, 12, 20)))
        assert (verdicts(records, "Ask"), each.facts()["told"]) == ([0, "spent", "spent", "spent"], 1)


def test_a_once_row_outlasts_the_cooldown_of_an_answer_that_was_cut(tmp_path):
    cast = {
        "Ana": [row("q", "Ask", Once="ever", Reply="Answer", **{"Reply From": "Bo"})],
        "Bo": [row("a", "Answer", Remember="told += 1", Cooldown=60)],
    }
    narrator = Narrator(with_rules(tmp_path, cast, "Category\nXenoCore.Voice"))
    narrator.feed(ask(0, "Ana", "Ask"), at(2.2, "downed", id="Bo"), at(5, "health", id="Bo", hp=9))
    records = narrator.feed(*(ask(t, "Ana", "Ask") for t in (10, 70, 140)))
    assert (verdicts(records, "Ask"), narrator.facts()["told"]) == ([0, 0, "spent"], 1)


def test_a_once_row_that_nobody_has_an_answer_to_is_spent(question):
    feed = [at(0, "facts", set={"silent": True}), ask(0, "Ana", "Ask"), ask(9, "Ana", "Ask")]
    assert verdicts(narrate(question, feed), "Ask") == [0, "spent"]


@pytest.mark.parametrize("t", [0, 1])
@pytest.mark.parametrize("by_event", [True, False])
def test_nothing_begun_before_a_load_changes_the_loaded_state(tmp_path, t, by_event):
    cast = {"Kael": [row("a", "Joke", 1, 2, Remember="jokes += 1")]}
    narrator, records = Narrator(with_rules(tmp_path, cast, "Category\nJoke")), []
    narrator.subscribe(records.append)
    narrator.feed(at(0, "facts", set={"jokes": 2}))
    state = narrator.save()
    narrator.feed(ask(0, "Kael", "Joke"), at(t, "load", state=state) if by_event else at(t, "ping"))
    if not by_event:
        narrator.load(state)
    narrator.update(5)
    assert (narrator.save(), narrator.speaking()) == (state, [])
    assert all(record.cut for record in records if isinstance(record, Ended))


def test_an_art_with_its_own_rule_starts_only_that_rules_cooldowns(tmp_path):
    rules = "Category,Art,Speaker Cooldown,Category Cooldown\nArt,,90,90\nArt,Air Slash,5,0"
    project = with_rules(tmp_path, {"Kael": [row("a", "Art")]}, rules)
    casts = [at(2 * turn, "art", id="Kael", art=art) for turn, art in enumerate(["Air Slash", "Back Slash"] * 2)]
    assert verdicts(narrate(project, casts), "Art") == [0, 0, "speaker_cooldown", "speaker_cooldown"]


@pytest.mark.parametrize(("wait", "verdict"), [("", 2.0), ("0", "priority")])
def test_a_rule_under_field_talk_still_always_answers(tmp_path, wait, verdict):
    cast = {"Kael": [row("a", "Field.Talk.Shop")], "Mira": [row("a", "Story", 1, 3)]}
    rules = f"Category,Priority,Chance,Volume,Wait\nField,5,0.001\nField.Talk,,,,{wait}\nField.Talk.Shop,,,-3\nStory,50"
    feed = [ask(0, "Kael", "Field.Talk.Shop"), ask(5, "Mira", "Story"), ask(6, "Kael", "Field.Talk.Shop")]
    assert verdicts(narrate(with_rules(tmp_path, cast, rules), feed), "Field.Talk.Shop") == [0, verdict]


def test_event_objects_are_checked_as_any_event_is(trio):
    narrator = Narrator(trio)
    for bad in (events.Move("Kael", (float("nan"), 0, 0)), events.Hit("Kael", "e", "graze"), events.Event()):
        with pytest.raises(BadEvent):
            narrator.feed(events.Jump("Kael"), bad)
    assert not narrator.speaking()
    members = (events.PartyMember("Kael", np.int64(3), np.float32(50), np.array([1.0, 2, 3])),)
    records = narrator.feed(events.Party("Kael", members), events.Hit("Kael", "e", "Critical"))
    assert (said(records), narrator.party()[0].pos) == ([(0, "Kael", "Critical")], (1, 2, 3))


def test_numpys_switches_and_facts_are_taken_as_pythons(trio):
    narrator = Narrator(trio)
    narrator.feed(events.Gauge(3, np.True_), events.Facts({"kills": np.int64(2), "met": np.True_}))
    assert narrator.facts() == {"kills": 2, "met": True}


def test_load_gives_the_end_of_the_line_that_it_stops(trio):
    narrator = Narrator(trio)
    narrator.speak("Kael", "Critical")
    assert [(type(record), record.cut) for record in narrator.load(narrator.save())] == [(Ended, True)]


def waiting_rules(project, random):
    def rule(category):
        cells = {"Category": category, "Priority": random.randrange(6), "Wait": random.choice([0, 0.3, 2, 6])}
        return Row(Path("rules.csv"), 1, {column: str(value) for column, value in cells.items()})

    rules = Rules(map(rule, sorted({"Field.Talk", *(category.split(".")[0] for category in CATEGORIES)})))
    return replace(project, rules=rules, config=replace(project.config, field_banter_interval=3))


def fights_and_rests(random):
    t = 0.0
    for _ in range(500):
        t = round(t + random.choice([0.1, 0.2, 0.4, 0.9]), 1)
        who, ally, foe = random.choice(TRIO), random.choice(TRIO), f"e{random.randrange(3)}"
        yield random.choice(
            [
                *([at(t, name, id=who)] for name in ("draw", "downed", "leader", "talk", "talent_ready")),
                *[[at(t, "enemy", id=foe, max_hp=100), at(t, "engaged", id=foe)]] * 2,
                *[[at(t, "health", id=who, hp=80)]] * 3,
                *[[at(t, "won")]] * 2,
                [at(t, "defeated", id=foe)],
                [at(t, "hit", id=who, target=foe, roll="critical", hp=10)],
                [at(t, "hit", id=foe, target=who, roll="hit", hp=10)],
                [at(t, "art", id=who, art="a", kind="heal", targets=[ally])],
                [at(t, "revive", id=who, target=ally)],
            ]
        )


@pytest.mark.parametrize("seed", range(12))
def test_no_line_starts_after_its_deadline_or_after_its_cause_has_gone(trio, seed):
    random = Random(seed)
    narrator = Narrator(project := waiting_rules(trio, random), seed=seed)
    changes, waited = [], []  # the times at which a fight began or ended; the lines that were late

    def check(line):
        if not isinstance(line, Spoke):
            return
        waited.extend([line] if line.late else [])
        assert line.late <= project.rules.find(line.category).wait
        kind, members = line.category.split(".")[0], {who.name: who for who in narrator.party()}
        if kind not in ("Downed", "Revive"):
            assert not [t for t in changes if line.t - line.late + 1e-6 < t < line.t]
        assert narrator.in_battle or kind not in ("BattleStart", "TakeControl")
        assert not narrator.in_battle or kind not in ("Field", "Victory")
        assert kind != "LowHP" or members[line.speaker].health <= 0.3
        assert kind != "Downed" or members[line.speaker].down
        assert kind != "TakeControl" or narrator.leader == line.speaker
        assert line.category != "Revive.Given" or not members[line.addressee].down
        assert line.category != "Enemy.Last" or sum(foe.engaged for foe in narrator.enemies()) == 1

    narrator.subscribe(check)
    narrator.feed(party())
    for moment in fights_and_rests(random):
        was_in_battle = narrator.in_battle
        narrator.feed(*moment)
        changes += [narrator.timeline.now] if narrator.in_battle != was_in_battle else []
    assert waited
