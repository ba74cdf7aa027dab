"""The sample cast."""

from itertools import permutations
from math import isfinite

import pytest

from fights import sample
from projects import ROOT, run
from recordings import assert_on_level
from xeno_combat.simulation import Simulation
from xeno_pipeline.pace.bench import Bench
from xeno_pipeline.pace.measures import Runs
from xeno_pipeline.pace.variants import Variant
from xeno_pipeline.pace.wishes import read_wishes
from xeno_pipeline.takes.synth.delivery import CALL_PACE, delivery_for
from xeno_pipeline.takes.synth.plan import plan_all_scratch
from xeno_voice import Ended, Narrator, Spoke, load_project
from xeno_voice.project.categories import CATEGORIES, built_in
from xeno_voice.project.choosing import winning_rows

GRUNTS = ("Effort", "Hurt", "Foe.Attack", "Foe.Hurt")
FOES = ("Colossus", "Minion", "Stalker")
PRIORITIES = {"downed": 100, "revive": 90, "victory": 80, "talentready": 70, "art": 60, "battlestart": 55}
PRIORITIES |= {"takecontrol": 55, "reaction": 45, "lowhp": 40, "gauge": 35, "critical": 30, "enemy": 25, "aid": 20}
PRIORITIES |= {"miss": 15, "evade": 15, "levelup": 10, "field": 5}
FOE = [f"Foe.{name}" for name in ("Engage", "Art", "Attack", "Hurt", "LowHP", "Taunt", "Defeated")]


@pytest.fixture(scope="module")
def cast():
    return load_project(ROOT)


def has_plain_line(who, category):
    return any(line.story_cells.keys().isdisjoint({"Condition", "Once"}) for line in who.in_category(category))


def heard(cast, scenario, seed, seconds=600):
    narrator, said = Narrator(cast, seed=seed), []
    for t, events in Simulation(sample(), sample().scenario(scenario), seed).moments():
        if t > seconds:
            break
        said += [record for record in narrator.timeline.step(t, events) if isinstance(record, Spoke)]
    return said


def test_everyone_has_a_line_for_all_that_can_be_asked_of_them(cast):
    assert sorted(cast.party) == sorted(sample().party)
    assert len(cast.lines) >= 700
    assert all(line.playable and line.subtitle and line.expression for line in cast.lines)
    members = [who for who in cast.cast.values() if not who.is_foe]
    for who in members:
        fighter = sample().party[who.name]
        assert all(has_plain_line(who, name) or cast.rules.find(name).off for name in CATEGORIES if name not in FOE)
        arts = [
            *fighter.arts,
            fighter.weapon.talent_art,
            *(move.art for move in fighter.weapon.moves.values() if move.art),
        ]
        assert all(winning_rows(cast, who, "Art", art, with_takes=True)[0].art for art in arts)
        assert winning_rows(cast, who, "Art", "Unheard of", with_takes=True)
    for one, other in permutations(members, 2):
        assert other.name in winning_rows(cast, one, "Revive.Given", addressee=other.name, with_takes=True)[0].subtitle
        (opener,) = winning_rows(cast, one, "Field.Exchange", addressee=other.name, with_takes=True)
        assert winning_rows(cast, other, opener.reply, addressee=one.name, with_takes=True)[0].addressee == one.name


@pytest.mark.thorough
def test_the_takes_are_small_and_on_level_and_grunts_are_short(cast):
    assert sum(path.stat().st_size for path in (ROOT / "lines").rglob("*") if path.is_file()) <= 20_000_000
    for line in cast.lines:
        for take in line.takes:
            assert_on_level(take.path, tolerance=0.5)
            assert take.duration < 0.7 or not line.category.startswith(GRUNTS)


def test_an_art_is_called_at_the_characters_own_pitch_and_other_lines_follow_their_direction(cast):
    planned = {scratch.job.take: scratch.delivery for scratch in plan_all_scratch(cast, [], None, None).takes}
    for line in cast.lines:
        delivery, directed = planned[line.takes[0].path], delivery_for(line.direction, 0)
        if line.art:
            assert (delivery.pitch, delivery.fall, delivery.pace) == (0, 0, CALL_PACE)
            assert delivery.brightness == directed.brightness
        else:
            assert delivery == directed


def test_each_voiced_enemy_has_a_line_for_all_that_can_be_asked_of_it(cast):
    foes = [who for who in cast.cast.values() if who.is_foe]
    assert sorted(who.name for who in foes) == list(FOES)
    assert all(has_plain_line(who, name) for who in foes for name in FOE)


def test_seven_are_counted_only_when_there_are_seven(cast):
    counting = [line for line in cast.lines if "seven" in line.subtitle.lower()]
    assert len(counting) >= 3
    for line in counting:
        for size in (6, 7):
            members = sorted(cast.party, key=lambda name: name not in (line.character, line.addressee))[:size]
            events = [
                {"event": "party", "leader": members[0], "members": members},
                {"event": "enemy", "id": "Minion", "kind": "Minion"},
                {"event": "speak", "id": line.character, "line": line.name, "addressee": line.addressee},
            ]
            records = [record for seed in range(4) for record in Narrator(cast, seed=seed).feed(*events)]
            assert any(isinstance(r, Spoke) and r.subtitle == line.subtitle for r in records) == (size == 7), (
                line.subtitle
            )


@pytest.mark.parametrize("seed", range(5))
def test_the_demo_has_a_conditional_line_and_an_enemy_in_its_first_minute(cast, seed):
    said = heard(cast, "demo", seed, 60)
    conditional = {line.subtitle for line in cast.lines if "Condition" in line.story_cells}
    assert any(record.subtitle in conditional for record in said if record.table not in FOES)
    assert any(record.category == "Foe.Engage" for record in said)


def test_the_boss_and_the_party_know_a_rematch(cast):
    first, again = ({record.line.name for record in heard(cast, name, 0, 20)} for name in ("boss", "rematch"))
    remembering = {"engage_rematch", "start_rematch", "rematch"}
    assert "start_colossus" in first
    assert remembering <= again
    assert not remembering & first


def test_three_take_part_in_each_scene_at_camp(cast):
    scenes = {}
    for record in heard(cast, "camp", 0):
        if record.category.startswith("Scene."):
            scenes.setdefault(record.category.split(".")[1], set()).add(record.speaker)
    assert [len(speakers) for speakers in scenes.values()] == [3] * 4


def test_the_demo_opens_differently_from_seed_to_seed(cast):
    openings = {tuple(record.subtitle for record in heard(cast, "demo", seed, 20)[:4]) for seed in range(1, 7)}
    assert len(openings) == 6


@pytest.mark.parametrize("bare", [False, True])
def test_the_rules_keep_the_references_priorities(cast, tmp_path, bare):
    rules = cast.rules
    if bare:
        run("init", tmp_path, "--bare")
        rules = load_project(tmp_path).rules
        assert all(built_in(rule.category) or "." not in rule.category for rule in rules.all()[1:])
        assert not any(rule.art for rule in rules.all())
    for name in CATEGORIES:
        if (kind := name.split(".")[0]) not in ("effort", "hurt"):
            assert rules.find(name).priority == PRIORITIES[kind], name
    assert all(PRIORITIES["art"] <= rule.priority < PRIORITIES["talentready"] for rule in rules.all() if rule.art)
    assert max(rule.wait for rule in rules.all() if rule.category == "Art") <= 0.3


@pytest.mark.thorough
def test_the_wishes_hold_as_they_are_written(cast):
    """On the seeds that `pace` plays."""
    with Bench(cast, ["travel"], jobs=1) as bench:
        runs = Runs(bench.tallies([Variant(cast.rules)], range(1, 21))[0])
    figures = {wish: runs.figure(cast, wish) for wish in read_wishes(cast).wishes}
    assert {wish.text: value for wish, value in figures.items() if not wish.is_met(value)} == {}
    assert len(figures) == 13
    assert all(map(isfinite, figures.values()))


@pytest.fixture(scope="module")
def journeys(cast):
    """The records of each of six seeds."""
    found = []
    for seed in range(6):
        narrator, fight = Narrator(cast, seed=seed), Simulation(sample(), sample().scenario("travel"), seed)
        found.append([record for moment in fight.moments() for record in narrator.timeline.step(*moment)])
    return found


def test_the_running_joke_is_told_in_order_and_usually_to_its_end(journeys):
    joke = ["box_first", "box_second", "box_third"]
    told = [
        [r.spoke.line.name for r in records if isinstance(r, Ended) and r.category == "Scene.Box.Second" and not r.cut]
        for records in journeys
    ]
    assert all(parts == joke[: len(parts)] for parts in told)
    assert 2 * told.count(joke) > len(told)


def test_a_sighting_is_seldom_cut_by_the_fight_that_follows(journeys):
    ends = [r for records in journeys for r in records if isinstance(r, Ended)]
    cuts = [r.cut for r in ends if r.category == "Field.EnemySighted"]
    assert 4 * sum(cuts) < len(cuts)
