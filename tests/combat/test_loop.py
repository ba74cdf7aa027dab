"""The combat loop."""

from itertools import pairwise

import pytest

from fights import Bout, change
from xeno_combat import actions
from xeno_combat.data.definitions import Effect
from xeno_combat.hits import Attack, resolve_hit, roll_contact
from xeno_voice import events as ev

PLAIN, DEADLY = Attack(1, 9999), Attack(1000, 9999)


def rider(tag):
    return Attack(0.1, 9999, effects=[Effect(tag)])


def test_locking_on_is_not_fighting_and_attack_draws_first():
    bout = Bout().pacify()
    bout.lock.switch(1)
    assert not bout.run(1).world.in_battle
    bout.controls.attack()
    bout.controls.go(-500 + 0j)
    assert bout.run(0.6).world.in_battle
    assert (bout.hero.pos, len(bout.of(ev.Draw)), bout.of(ev.Swing)) == (0, 1, [])  # the draw stops movement
    bout.controls.exit()
    assert bout.run(0.3).hero.pos != 0  # the sheathe does not
    assert not bout.world.in_battle


def test_swings_cycle_hurt_at_contact_and_follow_length_plus_recovery():
    bout = Bout().pacify().engage()
    bout.controls.attack()
    swings = [swing.t for swing in bout.run(7).of(ev.Swing)]
    assert [b - a for a, b in pairwise(swings)] == pytest.approx([2.1, 2.1, 2.3])
    assert [hit.t - t for hit, t in zip(bout.of(ev.Hit), swings, strict=False)][:3] == pytest.approx([0.4, 0.35, 0.5])
    assert bout.hero.talent == pytest.approx(0.1 * len(bout.of(ev.Hit)))


def test_out_of_range_the_loop_waits_and_does_not_end():
    bout = Bout(foes=[{"at": [421, 0]}]).pacify().engage()
    bout.controls.attack()
    assert not bout.run(2).of(ev.Swing)
    bout.foe.pos = 420
    assert bout.run(0.3).of(ev.Swing)


@pytest.mark.parametrize(("distance", "roll"), [(480, "hit"), (481, "miss")])
def test_reach_is_tested_again_at_contact(distance, roll):
    bout = Bout().engage()
    actions.swing(bout.world, bout.hero, bout.foe, bout.hero.kind.weapon.swings[0])
    bout.foe.pos = distance
    bout.play(bout.hero, 0.5)
    assert [hit.roll for hit in bout.of(ev.Hit)] == [roll]


def test_the_roll_meets_its_chances():
    bout = Bout(foes=[{"level": 15}], tuning={"damage": {}})
    change(bout.foe, block_chance=0.2)
    change(bout.hero, critical_chance=0.5)
    rolls = [roll_contact(bout.world, bout.hero, bout.foe) for _ in range(5000)]
    shares = [rolls.count(roll) / 5000 for roll in ("miss", "blocked", "critical", "hit")]
    assert shares == pytest.approx([0.17, 0.166, 0.332, 0.332], abs=0.02)


@pytest.mark.parametrize(
    ("force", "doing", "pushed"), [(1, None, 60), (2, "swing", 120), (0, None, 0), (1, "art", 0), (1, "draw", 0)]
)
def test_a_hit_knocks_back_and_never_interrupts(force, doing, pushed):
    bout = Bout().engage()
    action = bout.hero.action = doing and actions.Action(doing, 99)
    resolve_hit(bout.world, bout.foe, bout.hero, Attack(1, 999, force))
    bout.play(bout.hero, 0.15)
    assert bout.hero.pos == pytest.approx(-pushed)
    assert bout.hero.action is action
    assert bout.hero.hp < bout.hero.max_hp


def test_a_block_does_no_damage_and_its_recoil_ends_an_art():
    bout = Bout().engage()
    change(bout.foe, block_chance=1)
    actions.cast(bout.world, bout.hero, bout.art("SilverDance"), bout.foe)
    bout.play(bout.hero, 0.4)
    assert bout.hero.stunned_until == pytest.approx(bout.world.now + 0.65)
    assert bout.foe.has("guard", bout.world.now)
    bout.play(bout.hero, 2)
    assert [(hit.roll, hit.damage) for hit in bout.of(ev.Hit)] == [("blocked", 0)]
    assert bout.foe.push_left == 0


def test_a_miss_makes_the_target_dodge_and_carries_nothing():
    bout = Bout(tuning={"damage": {"miss_chance": 1, "most_miss_chance": 1}}).engage()
    resolve_hit(bout.world, bout.hero, bout.foe, rider("break"))
    assert (set(bout.foe.tags), bout.hero.tags, bout.hero.talent) == ({"dodge"}, {}, 0)


@pytest.mark.parametrize("tag", ["guard", "recoil", "dodge"])
def test_defence_stops_movement_arts_and_a_swing_in_flight(tag):
    bout = Bout().engage()
    actions.swing(bout.world, bout.hero, bout.foe, bout.hero.kind.weapon.swings[0])
    bout.hero.put_tag(tag, 0.65)
    bout.hero.go(-900 + 0j)
    bout.play(bout.hero, 0.6)
    assert (bout.hero.pos, bout.of(ev.Hit)) == (0, [])
    assert actions.why_cannot_cast(bout.world, bout.hero, bout.hero.arts[0], bout.foe) == "busy"


def test_break_topple_and_daze_land_only_in_order_and_topple_interrupts():
    bout = Bout().engage()
    actions.cast(bout.world, bout.foe, bout.art("Rend"), bout.hero)
    for tag in ("daze", "topple", "break", "daze", "topple", "daze"):
        resolve_hit(bout.world, bout.hero, bout.foe, rider(tag))
    assert [reaction.kind for reaction in bout.of(ev.Reaction)] == ["break", "topple", "daze"]
    assert bout.foe.action is None


def test_a_blocked_hit_cannot_topple_but_break_still_lands():
    bout = Bout().engage()
    change(bout.foe, block_chance=1)
    for tag in ("break", "topple"):
        resolve_hit(bout.world, bout.hero, bout.foe, rider(tag))
    assert [reaction.kind for reaction in bout.of(ev.Reaction)] == ["break"]


def test_a_full_talent_gauge_is_announced_once_and_spent_by_its_art():
    bout = Bout().pacify().engage()
    for _ in range(12):
        resolve_hit(bout.world, bout.hero, bout.foe, PLAIN)
    assert len(bout.of(ev.TalentReady)) == 1
    actions.cast(bout.world, bout.hero, bout.hero.talent_art, bout.foe)
    assert bout.hero.talent == 0


@pytest.mark.parametrize(("bars", "distance", "revived"), [(1, 110, True), (0.9, 110, False), (3, 111, False)])
def test_a_revive_costs_a_bar_and_needs_the_leader_close(bars, distance, revived):
    bout = Bout(["Kael", "Mira"], gauge=bars).engage()
    bout.world.gauge, mira = bars, bout.members[1]
    resolve_hit(bout.world, bout.foe, mira, DEADLY)
    mira.pos = distance * 1j
    assert bout.controls.revive(mira) == revived == (mira.hp > 0)
    assert bout.world.gauge == bars - revived


def test_victory_comes_with_the_last_fighting_enemy_and_the_party_recovers():
    bout = Bout(["Kael", "Mira", "Angus"], [{"count": 2}]).pacify().engage()
    mira, angus, benched = *bout.members[1:], bout.world.bench[0]
    benched.hp = 1
    resolve_hit(bout.world, bout.foe, mira, DEADLY)
    resolve_hit(bout.world, bout.hero, bout.foes[0], Attack(1e9, 9999))
    assert not bout.run(0.05).of(ev.Won)
    resolve_hit(bout.world, bout.hero, bout.foes[1], Attack(1e9, 9999))
    bout.sim.battle.step()
    won = bout.run(0.8).of(ev.Won)[0].t
    assert (bout.hero.is_doing("emote"), angus.armed, mira.hp, mira.armed) == (True, False, 0, True)
    assert bout.run_until(lambda: mira.hp) - won == pytest.approx(1, abs=0.06)
    assert (mira.hp, mira.armed) == (1, False)
    assert bout.run_until(lambda: mira.hp > 1) - won == pytest.approx(2, abs=0.06)
    bout.run(4.9)
    assert (mira.health, benched.health) == pytest.approx((0.5, 0.5), abs=0.02)
    assert len(bout.of(ev.Won)) == 1


def test_a_retreat_is_no_victory_and_nobody_recovers_while_chased():
    bout = Bout().engage()
    resolve_hit(bout.world, bout.foe, bout.hero, PLAIN)
    bout.controls.exit()
    bout.controls.go(-20_000 + 0j)
    bout.run_until(lambda: bout.of(ev.Disengaged))
    assert not bout.of(ev.Health, id="Kael")
    assert not bout.run(5).of(ev.Won)
    assert bout.hero.health == 1


def test_a_wipe_sends_the_party_to_its_save_point_and_enemies_stand_down():
    bout = Bout(["Kael", "Mira"]).engage()
    bout.sim.battle.save_point = -9000 + 0j
    for member in bout.members:
        resolve_hit(bout.world, bout.foe, member, DEADLY)
    bout.run(4.2)
    assert (len(bout.of(ev.Wiped)), len(bout.of(ev.Disengaged)), bout.hero.pos) == (1, 1, -9000)
    assert [member.health for member in bout.members] == [1, 1]


def test_exp_brings_levels_to_the_bench_too():
    bout = Bout(exp=550).engage()
    before = bout.hero.max_hp
    resolve_hit(bout.world, bout.hero, bout.foe, DEADLY)
    assert [(event.id, event.level) for event in bout.run(9).of(ev.LevelUp)] == [("Kael", 11)]
    assert (bout.hero.exp, bout.hero.max_hp > before, bout.world.bench[0].level) == (10, True, 11)


def test_heal_arts_work_only_in_battle():
    bout = Bout()
    assert actions.why_cannot_cast(bout.world, bout.hero, bout.art("LightHeal"), bout.hero) == "not in battle"
