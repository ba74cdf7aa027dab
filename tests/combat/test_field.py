"""Companions out of battle."""

from collections import Counter
from itertools import combinations

import pytest

from fights import Bout, change, sample
from xeno_combat.geometry import turn
from xeno_combat.voice_records import HeadTurn, VoiceRecord
from xeno_voice import events as ev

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
    gaze.follow(
        VoiceRecord(
            0, "spoke", "Mira", duration=2, gaze=(HeadTurn("Mira", "Angus", 1.5), HeadTurn("Angus", "Mira", 1.5))
        )
    )
    bout.run(0.5)
    assert abs(turn(1, gaze.facing(mira))) == pytest.approx(70)
    bout.run(2.9)
    assert (gaze.target(mira), gaze.target(angus), gaze.facing(mira)) == (angus, mira, pytest.approx(-1))


@pytest.mark.parametrize(("cut_at", "until"), [(None, 5.5), (2, 3.5)])
def test_a_head_is_turned_for_the_line_or_until_it_is_cut_and_then_lingers(cut_at, until):
    bout = Bout(["Kael", "Mira"], [], tuning=STILL | {"gaze": {"leader_chance": 0}})
    turns = (HeadTurn("mira", "Kael", 1.5), HeadTurn("Kael", "Mira", 1.5), HeadTurn("Nobody", "Kael"))
    bout.sim.gaze.follow(VoiceRecord(1, "spoke", "Kael", "Field.Exchange", "Mira", 3, turns))
    bout.sim.gaze.follow(VoiceRecord(1.5, "ended", "Kael", "Effort.Jump"))
    if cut_at:
        bout.sim.gaze.follow(VoiceRecord(cut_at, "ended", "Kael", "Field.Exchange"))
    assert bout.run_until(lambda: bout.sim.heads()["Mira"].target == "Kael") == 1
    assert (bout.sim.heads()["Mira"].point, bout.sim.heads()["Kael"].target) == ((0, 0, 0), "ahead")
    assert bout.run_until(lambda: bout.sim.heads()["Mira"].target != "Kael") == until


def test_the_view_is_a_point_at_its_distance_and_within_its_yaw_range():
    gaze = {"view_distance": 900, "view_yaw_range": 30, "glance_interval": (0.1, 0.1)}
    bout = Bout(["Kael", "Mira"], [], tuning=STILL | {"gaze": gaze})
    mira, poses = bout.members[1], [bout.run(0.1).sim.heads()["Mira"] for _ in range(200)]
    views = [complex(*pose.point[:2]) - mira.pos for pose in poses if pose.target == "view"]
    assert all(abs(view) == pytest.approx(900, abs=1) for view in views)
    angles = [turn(mira.facing, view) for view in views]
    assert -30.1 < min(angles) < -20 < 20 < max(angles) < 30.1


def only(activity):
    chances = {f"{name}_chance": int(name == activity) for name in ("stroll", "social", "solo", "stay")}
    return {"rest": chances}


@pytest.mark.parametrize(
    ("activity", "own", "face"),
    [
        ("social", {"social_expressions": ("happy",), "solo_expressions": ("sad",)}, {"happy"}),
        ("solo", {"social_expressions": ("happy",), "solo_expressions": ("sad",)}, {"sad"}),
        ("solo", {"social_expressions": ("happy",)}, {"angry"}),
        ("solo", {"solo_expressions": ()}, set()),
    ],
)
def test_social_and_solo_expressions_fall_back_on_expressions(activity, own, face):
    bout = Bout(["Kael", "Mira", "Angus"], [], tuning=only(activity))
    change(bout.members[1], expressions=("angry",), **own)
    assert {bout.run(0.5).sim.heads()["Mira"].expression for _ in range(80)} == {"", *face}
    assert all(bout.noted(f"face: Mira is {name}") for name in face)


@pytest.mark.parametrize(("apart", "steps"), [(160, True), (115, False)])
def test_the_one_who_is_talked_to_steps_round_or_turns_on_the_spot(apart, steps):
    rest = only("social")["rest"] | STILL["rest"] | {"social_stand_distance": (apart, apart)}
    bout = Bout(["Kael", "Mira", "Angus"], [], tuning={"rest": rest})
    _, mira, angus = bout.members
    mira.pos, mira.facing, angus.pos, angus.facing = -150 + 0j, -1, -400 + 0j, -1
    bout.sim.companions[1].field._next_activity = 0
    bout.run(2.5)
    assert abs(turn(angus.facing, mira.pos - angus.pos)) <= 55
    assert (angus.pos != -400) == steps
    assert [bout.sim.heads()[name].target for name in ("Mira", "Angus")] == ["Angus", "Mira"]


@pytest.mark.parametrize(("distance", "speed", "talks"), [(110, 50, True), (111, 0, False), (100, 51, False)])
def test_talk_is_offered_close_by_and_standing_still(distance, speed, talks):
    bout = Bout(["Kael", "Mira"], [])
    bout.members[1].pos, bout.hero.velocity = distance, speed
    assert bout.controls.talk(bout.members[1]) == talks == bool(bout.of(ev.Talk))
