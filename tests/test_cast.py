"""The sample cast."""

from collections import Counter
from itertools import permutations

import pytest

from fights import sample
from projects import ROOT
from recordings import assert_on_level
from xeno_combat.simulation import Simulation
from xeno_voice import Ended, Narrator, Spoke, load_project
from xeno_voice.project.categories import CATEGORIES

GRUNTS = ("Effort", "Hurt")


@pytest.fixture(scope="module")
def cast():
    return load_project(ROOT)


def test_everyone_has_a_line_for_all_that_can_be_asked_of_them(cast):
    assert sorted(cast.names) == sorted(sample().party)
    assert len(cast.lines) >= 500
    assert all(len(line.playable) == 2 and line.subtitle and line.expression for line in cast.lines)
    for who in cast.cast.values():
        fighter = sample().party[who.name]
        assert all(who.in_category(name) or cast.rules.find(name).off for name in CATEGORIES)
        arts = [
            *fighter.arts,
            fighter.weapon.talent_art,
            *(move.art for move in fighter.weapon.moves.values() if move.art),
        ]
        assert all(who.candidates("Art", art)[0].art for art in arts)
        assert who.candidates("Art", "Unheard of")
    for one, other in permutations(cast.cast.values(), 2):
        assert other.name in one.candidates("Revive.Given", None, other.name)[0].subtitle
        (opener,) = one.candidates("Field.Exchange", None, other.name)
        assert other.candidates(opener.reply, None, one.name)[0].addressee == one.name


def test_the_takes_are_small_and_on_level_and_grunts_are_short(cast):
    assert sum(path.stat().st_size for path in (ROOT / "lines").rglob("*") if path.is_file()) <= 20_000_000
    for line in cast.lines:
        for take in line.takes:
            assert_on_level(take.path, tolerance=0.5)
            assert take.duration < 0.7 or not line.category.startswith(GRUNTS)


@pytest.mark.parametrize("seed", range(8))
def test_ten_minutes_of_travel_are_pleasant_to_hear(cast, seed):
    narrator, last_heard, steps, talking = Narrator(cast, seed=seed), {}, Counter(), Counter()

    def listen(record):
        if isinstance(record, Spoke) and not record.category.startswith(("Art", *GRUNTS)):
            assert record.t - last_heard.get(record.subtitle, -99) > 60, record.subtitle
            last_heard[record.subtitle] = record.t

    narrator.subscribe(listen)
    simulation = Simulation(sample(), sample().scenario("travel"), seed)
    while not simulation.over:
        events = simulation.step()
        narrator.step(simulation.world.now, events)
        steps[narrator.in_battle] += 1
        talking[narrator.in_battle] += bool(narrator.speaking())
    assert 0.27 < talking[True] / steps[True] < 0.48
    assert talking[False] / steps[False] < 0.16


def test_a_sighting_is_seldom_cut_by_the_fight_that_follows(cast):
    feeds = [Simulation(sample(), sample().scenario("travel"), seed).moments() for seed in range(3)]
    narrators = [Narrator(cast, seed=seed) for seed in range(3)]
    records = [
        r for narrator, feed in zip(narrators, feeds, strict=True) for step in feed for r in narrator.step(*step)
    ]
    cuts = [r.cut for r in records if isinstance(r, Ended) and r.category == "Field.EnemySighted"]
    assert 4 * sum(cuts) < len(cuts)
