"""Companions out of battle."""

from collections import Counter
from itertools import combinations

import pytest

from fights import Bout, sample
from xeno_combat.geometry import turn
from xeno_voice import events as ev
from xeno_voice.project.config import Config

SEVEN = list(sample().party)
STILL = {"rest": {"activity_interval": (999, 999)}}


@pytest.mark.parametrize("seed", range(10))
def test_the_party_spawns_on_a_scatter_behind_the_leader(seed):
    members = Bout(SEVEN, [], seed).members
    assert all(abs(abs(member.pos) - 190 - 55 * n) <= 45 for n, member in enumerate(members[1:]))
    assert all(abs(turn(-1, member.pos)) <= 120 for member in members[1:])
    assert min(abs(a.pos - b.pos) for a, b in combinations(members, 2)) >= 120


def test_a_small_step_moves_nobody_and_a_departure_sets_them_off_one_at_a_time():
    bout = Bout(SEVEN, [], tuning=STILL)
    minds = [companion.field for companion in bout.sim.companions[1:]]
    assert all(520 <= mind.leash <= 780 for mind in minds)
    bout.controls.go(20 + 0j)
    assert not any(mind.following for mind in minds if bout.run(0.5))
    bout.controls.go(5000 + 0j, 250)
    counts = {sum(mind.following for mind in minds) for _ in range(120) if bout.run(0.05)}
    assert len(counts) >= 5
    assert max(counts) == 6


def test_far_past_its_leash_a_member_goes_at_once():
    bout = Bout(["Kael", "Mira"], [])
    mind = bout.sim.companions[1].field
    bout.hero.pos = bout.members[1].pos + 1.61 * mind.leash
    assert bout.run(0.05) and mind.following  # noqa: PT018


def test_the_catch_up_pace_is_capped_and_companions_have_weight():
    bout = Bout(["Kael", "Mira"], [], tuning=STILL)
    mira, speeds = bout.members[1], [0]
    mira.pos = -2000 + 0j
    bout.controls.go(3000 + 0j, 150)
    for _ in range(200):
        speeds.append(abs(bout.run(0.05).members[1].velocity))
        assert speeds[-1] - speeds[-2] <= 1500 * 0.05
    assert max(speeds) == pytest.approx(150 * 1.5 + 120, abs=1)
    assert abs(bout.run(20).hero.pos - mira.pos) < 520


def test_activities_keep_their_chances_and_their_distance():
    bout, chosen = Bout(SEVEN, []), Counter()
    faces = set()
    for _ in range(300):
        bout.run(3)
        chosen.update(companion.field.activity for companion in bout.sim.companions[1:])
        faces.add(bout.sim.gaze.expression(bout.members[1]))
        assert all(abs(member.pos) < 800 for member in bout.members)
    shares = [chosen[name] / 1800 for name in ("stroll", "social", "solo", "stay")]
    assert shares == pytest.approx([3 / 9, 3 / 9, 1 / 9, 2 / 9], abs=0.05)
    assert faces == {"", "happy", "surprised"}


def test_gaze_keeps_its_chances_and_the_leader_looks_ahead():
    bout = Bout(["Kael", "Mira"], [{"at": [1000, 0]}, {"at": [2600, 0]}], tuning=STILL)
    looks = Counter(bout.run(3).sim.gaze.target(bout.members[1]) for _ in range(900))
    shares = [looks[look] / 900 for look in (bout.hero, bout.foe, "view", "ahead", bout.foes[1])]
    assert shares == pytest.approx([2.5 / 7.5, 2 / 7.5, 0.2, 0.2, 0], abs=0.06)
    assert bout.sim.gaze.target(bout.hero) == "ahead"


def test_in_battle_the_head_stays_mostly_on_the_target():
    bout = Bout(["Kael", "Mira"]).pacify().engage()
    looks = Counter(bout.run(1).sim.gaze.target(bout.members[1]) for _ in range(200))
    assert 0 < looks[bout.hero] < 30 < 160 < looks[bout.foe]


def test_a_line_turns_two_members_toward_each_other_gently():
    bout = Bout(["Kael", "Mira", "Angus"], [], tuning=STILL)
    gaze, (_, mira, angus) = bout.sim.gaze, bout.members
    mira.pos, angus.pos, mira.facing = -100 + 0j, -300 + 0j, 1
    gaze.hear("Mira", "Angus", 2, Config())
    bout.run(0.5)
    assert abs(turn(1, gaze.facing(mira))) == pytest.approx(70)
    bout.run(2.9)
    assert (gaze.target(mira), gaze.target(angus), gaze.facing(mira)) == (angus, mira, pytest.approx(-1))


@pytest.mark.parametrize(("distance", "speed", "talks"), [(110, 50, True), (111, 0, False), (100, 51, False)])
def test_talk_is_offered_close_by_and_standing_still(distance, speed, talks):
    bout = Bout(["Kael", "Mira"], [])
    bout.members[1].pos, bout.hero.velocity = distance, speed
    assert bout.controls.talk(bout.members[1]) == talks == bool(bout.of(ev.Talk))
