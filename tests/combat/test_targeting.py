"""The leader's lock, and the enemy's side."""

import pytest

from fights import Bout, change
from xeno_combat import actions
from xeno_combat.hits import Attack, resolve_hit
from xeno_voice import events as ev

ROW = [{"at": [1000, -600]}, {"at": [1500, 100]}, {"at": [800, 700]}, {"at": [-1500, 0]}, {"at": [3001, 0]}]


def kill(bout, foe):
    resolve_hit(bout.world, bout.hero, foe, Attack(1e9, 9999))
    bout.sim.battle.step()
    bout.run(0.1)


def test_acquire_takes_the_centre_and_cycling_wraps_over_those_on_screen():
    bout, seen = Bout(foes=ROW), []
    for step in (1, 1, 1, 1, -1, -1):
        bout.lock.switch(step)
        seen.append(bout.foes.index(bout.lock.target))
    assert seen == [1, 2, 0, 1, 0, 2]


def test_a_target_off_screen_is_kept():
    bout = Bout()
    bout.lock.switch(1)
    bout.foe.pos = -3000
    assert bout.run(1).lock.target is bout.foe


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [("pos", 3001, "out of range"), ("hostile", False, "not on a different team"), ("pos", 2000j, "blocked by pillar")],
)
def test_a_lost_lock_gives_its_reason_and_sheathes(field, value, reason):
    walls = [{"name": "pillar", "at": [0, 1000], "radius": 100}]
    bout = (
        Bout(tuning={"targeting": {"require_line_of_sight": True, "lock_keep_range": 10}}, walls=walls)
        .pacify()
        .engage()
    )
    assert bout.run(0.1).lock.target  # the keep range is never under the acquire range
    setattr(bout.foe, field, value)
    assert (bout.run(0.1).lock.target, bout.world.in_battle) == (None, False)
    assert bout.noted("LOST (was foe_1: ")
    assert bout.noted(reason)


def test_a_kill_hands_the_lock_on_by_view_then_aggro_then_distance():
    places = [[300, 0], [-900, 0], [700, 0], [1200, 0], [900, 0]]
    bout = Bout(foes=[{"at": at} for at in places] + [{"at": [2500, 0]}]).pacify()
    bystander = bout.foes.pop()
    bout.engage().foes[3].aggro.add(bout.hero, 50)
    order = []
    while target := bout.lock.target:
        assert bout.world.in_battle
        order.append(bout.foes.index(target))
        kill(bout, target)
    assert order == [0, 3, 2, 4, 1]
    assert bystander.hp
    assert not bout.noted("LOST")


def test_a_switch_hands_the_lock_over_and_moves_no_aggro():
    bout = Bout(["Kael", "Mira"], [{"at": [-400, 0]}]).pacify().engage()
    bout.controls.attack()
    mira = bout.members[1]
    mira.armed, mira.target = False, None
    assert bout.controls.switch(mira)
    bout.run(0.4)
    assert (bout.lock.target, bout.hero.armed, bout.hero.attacking, bout.foe.target) == (
        bout.foe,
        True,
        True,
        bout.hero,
    )
    assert [draw.id for draw in bout.of(ev.Draw)] == ["Mira"]
    assert abs(bout.controls.camera.bearing(bout.foe)) < 1


@pytest.mark.parametrize(
    ("distances", "velocity", "faces"),
    [([400], 0, True), ([401], 0, False), ([400, 480], 0, True), ([400, 481], 0, False)]
    + [
        ([300], velocity, faces)
        for velocity, faces in [(-100 + 40j, True), (-100 + 55j, False), (100j, False), (100, False)]
    ],
)
def test_facing_while_locked(distances, velocity, faces):
    bout = Bout().engage()
    for distance in distances:
        bout.foe.pos, bout.hero.velocity = distance, velocity
        bout.world.now += 1
        bout.lock.step()
    assert (bout.hero.watching is bout.foe) == faces


def test_the_ally_cursor_starts_on_the_caster_wraps_and_is_the_only_one():
    bout = Bout(["Kael", "Mira", "Angus"], tactics={"use_arts": False}).pacify().engage()
    controls, heal, angus = bout.controls, bout.world.library.arts["LightHeal"], bout.members[2]
    assert controls.open_switch()
    assert not controls.art(heal)
    controls.confirm()
    assert controls.art(heal)
    assert (controls.cursor, controls.open_switch(), controls.switch(angus)) == (bout.hero, False, False)
    angus.hp = 0
    controls.move_cursor(-1)
    controls.confirm()
    assert [art.targets for art in bout.run(1).of(ev.Art)] == [("Angus",)]
    assert angus.hp == 0


def test_leaving_target_mode_cancels_the_cursor_and_spends_nothing():
    bout = Bout().pacify().engage()
    bout.controls.art(bout.world.library.arts["LightHeal"])
    bout.controls.exit()
    assert (bout.run(1).controls.cursor, bout.of(ev.Art), bout.hero.ready_at) == (None, [], {})


def test_the_leader_runs_in_to_use_an_art_on_a_far_target():
    bout = Bout(foes=[{"at": [1200, 0]}]).pacify()
    bout.lock.switch(1)
    bout.controls.art(bout.hero.arts[0])
    assert bout.run(3).of(ev.Art, art="BackSlash")


@pytest.mark.parametrize(
    ("foe", "speed", "engages"),
    [
        ({"enemy": "Grazer"}, 600, False),
        ({"enemy": "Minion"}, 0, True),
        ({"enemy": "Minion", "facing": 0}, 0, False),
        ({"enemy": "Minion", "level": 5}, 0, True),
        ({"enemy": "Minion", "level": 4}, 0, False),
        ({"enemy": "Colossus", "level": 1}, 0, True),
        ({"enemy": "Stalker"}, 200, False),
        ({"enemy": "Stalker"}, 600, True),
        ({"enemy": "Wisp"}, 600, False),
    ],
)
def test_detection(foe, speed, engages):
    bout = Bout(foes=[{"at": [900, 0]} | foe])
    bout.controls.go(2000j, speed)
    assert bool(bout.run(1).of(ev.Engaged)) == engages


def test_an_ether_art_is_noticed():
    bout = Bout(foes=[{"enemy": "Wisp", "at": [900, 0]}])
    actions.cast(bout.world, bout.hero, bout.art("LightHeal"), bout.hero)
    assert bout.foe.engaged


@pytest.mark.parametrize(("squad", "engaged"), [(True, 3), (False, 1)])
def test_a_hit_provokes_even_an_outclassed_enemy_and_its_squad(squad, engaged):
    bout = Bout(foes=[{"count": 3, "level": 1, "squad": squad}])
    resolve_hit(bout.world, bout.hero, bout.foe, Attack(0.1, 9999))
    assert len(bout.of(ev.Engaged)) == engaged


def test_the_two_radii():
    bout, states = Bout(foes=[{"at": [1601, 0], "provoked": True}]).pacify(), []
    bout.foe.hp = 5
    for distance in (1601, 1599, 3999, 4001):
        bout.hero.pos = bout.foe.pos - distance
        states.append(bout.run(0.3).foe.engaged)
    assert states == [False, True, True, False]
    assert bout.foe.health == 1


def test_past_its_leash_an_enemy_forgets_everyone_and_walks_home():
    bout = Bout().engage()
    change(bout.foe, run_speed=600)
    bout.foe.next_swing = 1e9
    bout.controls.exit()
    bout.controls.go(-20_000 + 0j, 500)
    bout.run_until(lambda: not bout.foe.engaged)
    assert 6950 < abs(bout.foe.pos - bout.foe.home) < 7200
    assert bout.foe.aggro[bout.hero] == 0
    assert abs(bout.run(15).foe.pos - bout.foe.home) < 50


def test_patrol_and_wander():
    bout = Bout(foes=[{"at": [2000, 0], "patrol": [[2300, 0], [2000, 0]]}, {"at": [0, 2000], "wander_radius": 300}])
    arrived = bout.run_until(lambda: abs(bout.foe.pos - 2300) < 16)
    assert arrived == pytest.approx(2 + 300 / 150, abs=0.2)
    assert bout.run_until(lambda: abs(bout.foe.pos - 2300) > 20) - arrived == pytest.approx(2, abs=0.3)
    reach = [abs(complex(*move.pos[:2]) - 2000j) for move in bout.run(90).of(ev.Move, id="foe_2")]
    assert 150 < max(reach) <= 301
