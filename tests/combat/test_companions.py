"""Aggro, and companions in a fight."""

from itertools import combinations

import pytest

from fights import Bout, change, sample
from xeno_combat import actions, hits
from xeno_combat.aggro import AggroTable
from xeno_combat.ai.arts import best_art, passes, score
from xeno_combat.data.definitions import Condition
from xeno_combat.hits import Attack, resolve_hit
from xeno_voice import events as ev

SEVEN = list(sample().party)


@pytest.fixture
def duo():
    bout = Bout(["Kael", "Mira"]).pacify().engage()
    bout.mira = bout.members[1]
    bout.mira.pos = 100 + 0j
    return bout


def test_the_aggro_table(duo):
    world, aggro, mira = duo.world, duo.foe.aggro, duo.mira
    assert (aggro[duo.hero], aggro[mira], duo.foe.target) == (1, 1, duo.hero)
    resolve_hit(world, mira, duo.foe, Attack(10, 999))
    dealt = duo.of(ev.Hit)[-1].damage
    assert aggro[mira] == 1 + 0.5 * dealt
    resolve_hit(world, duo.foe, mira, Attack(1, 999))
    assert aggro[mira] == 1 + 0.5 * dealt - 2 * duo.of(ev.Hit)[-1].damage
    actions.cast(world, duo.hero, duo.art("LightHeal", power=2), duo.hero)  # at full health
    duo.play(duo.hero, 1)
    assert aggro[duo.hero] == 1 + 1.25 * 2 * 57


def test_threat_is_scaled_by_level_and_drains_at_75_a_second(duo):
    duo.world.tactics, duo.mira.next_swing = type(duo.world.tactics)(use_arts=False), 99
    actions.cast(duo.world, duo.mira, duo.art("StandFirm", threat=10), duo.mira)
    assert duo.foe.aggro[duo.mira] == 1 + 10 * (10 + 14)
    assert (duo.run(2).foe.aggro[duo.mira], duo.foe.target) == (241 - 150, duo.mira)
    assert duo.run(2).foe.aggro[duo.mira] == 1


def test_a_tie_never_changes_the_target():
    table = AggroTable()
    table.open(["a", "b"], "b", 1)
    assert table.choose() == "b"
    table.add("a", 1)
    assert table.choose() == "a"
    table.add("b", 1)
    assert table.choose() == "a"


def test_a_dazed_enemy_gains_no_aggro_and_a_downed_member_is_forgotten(duo):
    duo.foe.put_tag("daze", 1)
    resolve_hit(duo.world, duo.mira, duo.foe, Attack(10, 999))
    assert duo.foe.aggro[duo.mira] == 1
    resolve_hit(duo.world, duo.foe, duo.hero, Attack(1000, 999))
    assert (duo.run(0.1).foe.aggro[duo.hero], duo.foe.target) == (0, duo.mira)


def test_companions_draw_where_they_stand_and_then_fan_out():
    bout = Bout(SEVEN, [{"at": [900, 0]}], tactics={"use_arts": False}).pacify()
    bout.lock.switch(1)
    bout.controls.attack()
    began, places = bout.run_until(lambda: bout.world.in_battle), [member.pos for member in bout.members]
    delays = [draw.t - began for draw in bout.run(0.7).of(ev.Draw)[1:]]
    assert len(delays) == 6
    assert 0.15 <= min(delays) < max(delays) <= 0.7
    assert [member.pos for member in bout.members] == places
    companions = bout.run(6).members[1:]
    assert min(abs(a.pos - b.pos) for a, b in combinations(companions, 2)) > 150
    assert {hit.id for hit in bout.of(ev.Hit)} == set(SEVEN[1:])


def test_stay_back_keeps_750_cm():
    bout = Bout(["Kael", "Mira"], tactics={"stay_back": True, "use_arts": False}).pacify().engage().run(5)
    assert abs(bout.members[1].pos - bout.foe.pos) == pytest.approx(750, abs=20)
    assert not bout.of(ev.Art)


@pytest.mark.parametrize(("attack", "chosen"), [("focus", 0), ("at_will", 1)])
def test_tactics_choose_the_target_among_those_already_fighting(attack, chosen):
    foes = [{"at": [1400, 0], "provoked": True}, {"at": [500, 0], "provoked": True}, {"at": [100, 100]}]
    bout = Bout(["Kael", "Mira"], foes, tactics={"attack": attack}).pacify()
    bout.hero.armed, bout.hero.target, bout.members[1].target = True, bout.foe, None
    assert bout.run(2).members[1].target is bout.foes[chosen]
    assert not bout.foes[2].provoked


def test_companions_join_when_an_enemy_attacks_and_sheathe_when_it_is_over():
    bout = Bout(["Kael", "Mira"], [{"provoked": True}]).pacify().run(2)
    assert (bout.world.in_battle, bout.members[1].armed) == (False, True)
    bout.foe.home = 99_999
    ended = bout.run_until(lambda: not bout.foe.engaged)
    assert bout.run_until(lambda: not bout.members[1].armed) - ended == pytest.approx(1.5, abs=0.11)


def test_scores_and_the_earlier_slot_on_a_tie(duo):
    duo.hero.talent, duo.hero.arts = 1, [duo.art("BackSlash"), duo.art("SlitEdge")]
    assert best_art(duo.world, duo.hero).name == "TurnStrike"
    assert duo.noted("BackSlash=1.0 SlitEdge=1.0 TurnStrike=4.0")
    duo.hero.talent = 0
    assert best_art(duo.world, duo.hero).name == "BackSlash"
    duo.hero.ready_at["BackSlash"] = 9
    assert best_art(duo.world, duo.hero).name == "SlitEdge"
    duo.foe.pos = 421
    assert best_art(duo.world, duo.hero) is None


@pytest.mark.parametrize(
    ("when", "fields", "expected"),
    [
        ("target_has_tag", {"tag": "Status.XenoCore.Reaction.Break"}, True),
        ("target_has_tag", {"tag": "break", "still_active_on_impact": True}, False),
        ("target_lacks_tag", {"tag": "break"}, False),
        ("target_health_below", {"percent": 41}, True),
        ("target_health_above", {"percent": 41}, False),
        ("holding_aggro", {}, True),
        ("not_holding_aggro", {}, False),
        ("target_facing_me", {}, True),
        ("target_not_facing_me", {}, False),
        ("ally_needs_healing", {}, False),
        ("recipient_lacks_tag", {"tag": "topple"}, True),
    ],
)
def test_each_condition_as_a_bonus_and_as_a_gate(duo, when, fields, expected):
    duo.foe.put_tag("break", 0.5)
    duo.foe.hp = 400_000
    assert passes(duo.world, duo.hero, duo.art("BackSlash"), Condition(when, **fields)) == expected
    bonus, gate = (
        duo.art("BackSlash", conditions=(Condition(when, required=r, bonus=2, **fields),)) for r in (False, True)
    )
    assert (score(duo.world, duo.hero, bonus), score(duo.world, duo.hero, gate)) == ((3, 1) if expected else (1, None))


def test_a_healthy_party_is_never_healed(duo):
    assert score(duo.world, duo.hero, duo.art("LightHeal")) is None
    duo.mira.hp = 1
    assert score(duo.world, duo.hero, duo.art("LightHeal")) == 5


@pytest.mark.parametrize(
    ("broken_for", "waits", "expected"), [(0, True, None), (0.5, True, None), (5, True, 4), (0, False, 1)]
)
def test_wild_down_is_held_until_break_will_last_to_its_hit(duo, broken_for, waits, expected):
    duo.foe.put_tag("break", broken_for)
    assert score(duo.world, duo.mira, duo.art("WildDown", wait_for_reaction=waits)) == expected


def test_anyones_break_lets_mira_topple_and_daze(duo):
    duo.mira.arts = duo.mira.arts[:2]
    change(duo.mira, post_art_cooldown=0.5)
    assert not duo.run(6).of(ev.Art)
    actions.cast(duo.world, duo.hero, duo.art("StreamEdge"), duo.foe)
    assert [reaction.kind for reaction in duo.run(7).of(ev.Reaction)] == ["break", "topple", "daze"]


def test_a_minion_that_breaks_you_topples_you():
    bout = Bout(foes=[{"enemy": "Minion"}]).run(10)
    assert [(art.art) for art in bout.of(ev.Art)] == ["Rend", "Sweep"]
    assert [reaction.kind for reaction in bout.of(ev.Reaction, target="Kael")] == ["break", "topple"]


def test_decisions_come_at_their_interval_and_wait_after_an_art(duo):
    duo.mira.arts, duo.mira.talent_art = [duo.art("FrozenNeedle", cooldown=0)], None
    change(duo.mira, decision_interval=1.5, post_art_cooldown=3)
    times = [art.t for art in duo.run(12).of(ev.Art)]
    assert 1.05 <= times[0] <= 2.05
    assert times[1] - times[0] == pytest.approx(1.3 + 3, abs=0.06)


@pytest.mark.parametrize(
    ("changes", "hated", "side", "wait"),
    [
        ({}, False, "back", None),
        ({"seek_positional_bonus": False}, False, "front", 0),
        ({}, True, "front", 0),
        ({"run_speed": 1}, False, "front", 2),
    ],
)
def test_walking_round_for_back_slash(duo, changes, hated, side, wait):
    duo.mira.arts, duo.mira.next_swing = [duo.art("BackSlash")], 99
    duo.hero.pos, duo.mira.pos = 0 - 150j, 60 + 0j
    change(duo.mira, **changes)
    duo.foe.aggro.add(duo.mira if hated else duo.hero, 1e6)
    decided = duo.run_until(lambda: duo.noted("decision: Mira"))
    used = duo.run_until(lambda: duo.of(ev.Art))
    assert (hits.side(duo.world, duo.mira, duo.foe) == "back") == (side == "back")
    assert used - decided < 2 if wait is None else used - decided == pytest.approx(wait, abs=0.06)
