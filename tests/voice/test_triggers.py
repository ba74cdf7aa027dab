from dataclasses import replace
from itertools import permutations

import pytest

from projects import asked, at, narrate, party, said

WOLF = at(0, "enemy", id="wolf", level=10, max_hp=100, pos=[5000, 0, 0])


def hit(t, attacker, target, roll="hit", **fields):
    return at(t, "hit", id=attacker, target=target, roll=roll, **fields)


def tuned(project, **settings):
    return replace(project, config=replace(project.config, **settings))


def in_fight(project, *events):
    return asked(narrate(project, [party(), WOLF, at(0, "engaged", id="wolf"), *events]))


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (at(1, "art", id="mira", art="WildDown"), [("Mira", "Art")]),
        (at(1, "art", id="wolf", art="Rend"), []),
        (at(1, "swing", id="Ash"), [("Ash", "Effort.Attack")]),
        (at(1, "swing", id="wolf"), []),
        (at(1, "jump", id="Ash"), [("Ash", "Effort.Jump")]),
        (at(1, "talent_ready", id="Ash"), [("Ash", "TalentReady")]),
        (at(1, "leader", id="Ash"), [("Ash", "TakeControl")]),
        (at(1, "leader", id="Kael"), []),
        (at(1, "talk", id="Ash"), []),
        (hit(1, "Kael", "wolf", hp=90), []),
        (hit(1, "Kael", "wolf", "critical", hp=90), [("Kael", "Critical")]),
        (hit(1, "Kael", "wolf", "miss"), [("Kael", "Miss")]),
        (hit(1, "Mira", "wolf", hp=15), [("Mira", "Enemy.Low")]),
        (hit(1, "Mira", "wolf", damage=85), [("Mira", "Enemy.Low")]),
        (hit(1, "Mira", "wolf", hp=0), []),
        (hit(1, "wolf", "Mira", "miss"), [("Mira", "Evade")]),
        (hit(1, "wolf", "Mira", "critical", damage=10), [("Mira", "Hurt.Light")]),
        (hit(1, "wolf", "Mira", damage=0), []),
        (hit(1, "wolf", "Mira", hp=20), [("Mira", "LowHP"), ("Mira", "Hurt.Light")]),
        (hit(1, "wolf", "Mira", "blocked", hp=20), [("Mira", "Effort.Block")]),
        (hit(1, "wolf", "Mira", "blocked", hp=0), [("Mira", "Downed")]),
        (at(1, "health", id="Mira", hp=5), []),
        (at(1, "reaction", target="Mira", kind="break"), []),
        (at(1, "reaction", target="Mira", kind="daze"), [("Mira", "Hurt.Heavy")]),
        (at(1, "reaction", target="wolf", kind="topple"), [("Kael", "Reaction.Topple")]),
        (at(4.9, "engaged", id="bear"), []),
        (at(5, "engaged", id="bear"), [("Kael", "Enemy.Reinforcement")]),
        (at(9, "engaged", id="wolf"), []),
    ],
)
def test_one_event_in_a_fight(trio, event, expected):
    assert in_fight(trio, event) == expected


@pytest.mark.parametrize(("level", "strength"), [(7, "Weak"), (8, "Even"), (12, "Even"), (13, "Strong")])
def test_battle_start_is_asked_once_against_the_nearest_enemy(trio, level, strength):
    near = at(1, "enemy", id="near", level=level, pos=[3000, 0, 0])
    events = [at(1, "draw", id="Mira"), near, at(3, "draw", id="Kael")]
    assert in_fight(trio, *events) == [("Mira", f"BattleStart.Follower.{strength}")]


@pytest.mark.parametrize("end", [at(3, "wiped"), at(3, "disengaged", id="wolf"), at(3, "removed", id="wolf")])
def test_a_fight_can_end_without_a_victory(trio, end):
    start = ("Kael", "BattleStart.Leader.Even")
    assert in_fight(trio, at(0, "draw", id="Kael"), end, at(9, "draw", id="Kael")) == [start, start]


def test_low_health_is_called_only_when_it_is_crossed(trio):
    events = [hit(1, "wolf", "Mira", hp=25), hit(4, "wolf", "Mira", hp=20), at(5, "health", id="Mira", hp=90)]
    assert in_fight(trio, *events, hit(8, "wolf", "Mira", hp=10)).count(("Mira", "LowHP")) == 2


def test_a_downing_blow_in_any_order_gives_only_the_downed_line(trio):
    blow = [hit(1, "wolf", "Mira", "critical", damage=100, hp=0), at(1, "downed", id="Mira")]
    blow += [at(1, "reaction", target="Mira", kind="topple"), at(1, "health", id="Mira", hp=0)]
    for events in permutations(blow):
        assert in_fight(trio, *events, at(3, "downed", id="Mira")) == [("Mira", "Downed")]


@pytest.mark.parametrize("blow", [{"hp": 20}, {"damage": 80}, {"hp": 20, "damage": 80}])
def test_health_reported_beside_its_hit_does_not_hide_the_fall(trio, blow):
    for events in permutations([at(1, "health", id="Mira", hp=20), hit(1, "wolf", "Mira", **blow)]):
        assert in_fight(trio, *events)[0] == ("Mira", "LowHP")


def test_a_standing_member_calls_for_a_downed_leader(trio):
    events = [at(1, "engaged", id="bear"), at(2, "downed", id="Kael"), at(6, "defeated", id="bear")]
    speaker, category = in_fight(trio, *events)[-1]
    assert category == "Enemy.Last"
    assert speaker != "Kael"


def test_an_enemy_that_acts_as_it_dies_is_not_taken_for_a_stranger(trio):
    assert not in_fight(trio, at(1, "art", id="wolf", art="Rend"), at(1, "defeated", id="wolf"))


def test_two_enemies_falling_together_leave_no_last_one(trio):
    assert not in_fight(trio, at(1, "engaged", id="b"), at(6, "defeated", id="b"), at(6, "defeated", id="wolf"))


def test_the_gauge_is_called_as_it_fills_not_as_it_drains(trio):
    steps = [(1, False), (1, False), (3, True), (3, True), (2, False)]
    events = [at(3 * i + 1, "gauge", bars=bars, full=full) for i, (bars, full) in enumerate(steps)]
    assert in_fight(trio, *events) == [("Kael", "Gauge.Bar"), ("Kael", "Gauge.Full")]


def test_level_ups_come_in_bursts(trio):
    events = [at(t, "level_up", id=who, level=11) for t, who in [(1, "Kael"), (1, "Mira"), (3, "Ash"), (6, "Mira")]]
    assert in_fight(trio, *events) == [("Kael", "LevelUp"), ("Mira", "LevelUp")]


def test_switching_leader_in_the_field_is_silent(trio):
    assert not narrate(trio, [party(), at(1, "leader", id="Mira")])


def test_victories_are_delayed_answered_and_taken_in_turns(trio):
    feed = [party(), *(event for t in (0, 10, 20, 30) for event in (at(t, "engaged", id="w"), at(t + 1, "won")))]
    lines = said(narrate(trio, feed))
    assert lines[::2] == [
        (t + 2.2, who, "Victory.Clean") for t, who in [(0, "Kael"), (10, "Mira"), (20, "Ash"), (30, "Kael")]
    ]
    for (t, victor, _), (when, ally, category) in zip(lines[::2], lines[1::2], strict=True):
        assert (when, category) == (pytest.approx(t + 1.8), "Victory.Reply")
        assert ally != victor


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([at(1, "downed", id="Ash"), at(2, "health", id="Ash", hp=100)], "Victory.Close"),
        ([at(1, "health", id="Kael", hp=29)], "Victory.Close"),
        ([at(1, "health", id="Mira", hp=5)], "Victory.Clean"),
    ],
)
def test_a_victory_is_judged_at_the_win(trio, events, expected):
    assert in_fight(trio, *events, at(5, "won"), at(5.5, "health", id="Kael", hp=100))[-2] == ("Kael", expected)


@pytest.mark.parametrize("event", [at(2, "engaged", id="bear"), at(2, "stop"), at(2, "reset")])
def test_a_pending_victory_is_cancelled(trio, event):
    assert not in_fight(trio, at(1, "won"), event)


@pytest.mark.parametrize(("chance", "opener"), [(0, "Art"), (1, "Aid.Given")])
def test_a_heal_is_thanked_for(trio, chance, opener):
    heal = at(1, "art", id="Mira", art="LightHeal", kind="heal", targets=["Mira", "Ash"])
    assert in_fight(tuned(trio, aid_given_chance=chance), heal) == [("Mira", opener), ("Ash", "Aid.Received")]


def test_healing_oneself_is_only_an_art(trio):
    heal = at(1, "art", id="Mira", art="LightHeal", kind="heal", targets=["Mira"])
    assert in_fight(tuned(trio, aid_given_chance=1), heal) == [("Mira", "Art")]


def test_banter_ticks_from_the_start_and_from_the_last_fight(trio):
    project = tuned(trio, field_exchange_chance=0, field_scenery_chance=0)
    feed = [
        party(),
        at(65, "engaged", id="w"),
        at(100, "disengaged", id="w"),
        at(159.5, "move", id="Kael", pos=[9, 0, 0]),
    ]
    feed += [at(170, "conversation", active=True), at(200, "conversation", active=False), at(221, "jump", id="x")]
    heard = [(t, category) for t, _, category in said(narrate(project, feed))]
    assert heard == [
        (30, "Field.Idle"),
        (60, "Field.Idle"),
        (130, "Field.Idle"),
        (160, "Field.Travel"),
        (220, "Field.Idle"),
    ]


def test_scenery_is_a_share_of_idle_ticks(trio):
    records = narrate(tuned(trio, field_exchange_chance=0, field_banter_interval=3), [party(), at(3000, "stop")])
    categories = [category for _, _, category in said(records)]
    assert categories.count("Field.Scenery") / len(categories) == pytest.approx(0.3, abs=0.05)


def test_an_exchange_pairs_only_members_who_are_close(trio):
    feed = [party(), at(0, "move", id="Ash", pos=[501, 0, 0]), at(599, "stop")]
    lines = asked(narrate(tuned(trio, field_exchange_chance=1), feed))
    assert {category for _, category in lines[1::2]} == {"Field.Reply"}
    assert {who for who, _ in lines} == {"Kael", "Mira"}


def test_an_enemy_is_sighted_once(trio):
    walk = [at(t, "move", id="wolf", pos=[x, 0, 0]) for t, x in [(1, 2501), (4, 2500), (7, 3000), (10, 100)]]
    assert said(narrate(trio, [party(), WOLF, *walk])) == [(4, "Kael", "Field.EnemySighted")]


def test_wait_up_is_asked_each_time_a_companion_falls_behind(trio):
    steps = [(1, "Kael", 1400), (2, "Kael", 1600), (5, "Kael", 1700), (6, "Mira", 1700), (9, "Kael", 3300)]
    steps += [(12, "Mira", 3300), (15, "Mira", 9000), (16, "Kael", 3400)]  # ahead is not behind
    feed = [party("Kael", "Mira"), *(at(t, "move", id=who, pos=[x, 0, 0]) for t, who, x in steps)]
    assert said(narrate(trio, feed)) == [(2, "Mira", "Field.WaitUp"), (9, "Mira", "Field.WaitUp")]


def test_a_reset_forgets_the_fight(trio):
    events = [at(1, "downed", id="Mira"), at(1.5, "reset"), at(2, "draw", id="Mira"), at(5, "won")]
    assert in_fight(trio, *events)[1:3] == [("Mira", "BattleStart.Follower.Even"), ("Kael", "Victory.Clean")]
