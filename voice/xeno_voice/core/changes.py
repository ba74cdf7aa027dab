"""Applies a moment's events to the world. It asks for no line, and only notes what happened for the triggers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from xeno_voice.core import events as ev
from xeno_voice.core import saving
from xeno_voice.core.bank import Bank
from xeno_voice.core.facts import count, given_facts, set_facts
from xeno_voice.core.names import fold
from xeno_voice.core.order import in_order, is_ordered
from xeno_voice.core.roster import (
    MAX_ENEMIES,
    add_enemy,
    count_engaged,
    disengage,
    engage,
    forget_enemy,
    forget_npc,
    seat_default_party,
    take_off_field,
)
from xeno_voice.core.state import Actor, State
from xeno_voice.core.units import LONG_AGO, NEVER, ORIGIN
from xeno_voice.core.world import actor, enemy, health, in_battle, is_alive, member, spelling


@dataclass(slots=True)
class Blow:
    """A hit, with the target's share of health before and after it."""

    hit: ev.Hit
    target: Actor | None
    before: int | None
    after: int | None


@dataclass(slots=True)
class Moment:
    """What happened at one time. It is forgotten once its requests have been judged."""

    deeds: list[ev.Event] = field(default_factory=list)  # the events that may ask for a line by themselves
    blows: list[Blow] = field(default_factory=list)
    fallen: list[Actor] = field(default_factory=list)
    silenced: list[str] = field(default_factory=list)  # keys
    defeated: list[Actor] = field(default_factory=list)
    saved: list[dict[str, Any]] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)  # the keys of enemies that have left
    engaged_before: int | None = None  # how many. Each of these three is None unless an event has touched it
    gauge_before: tuple[int, bool] | None = None
    leader_before: str | None = None
    saves_due: int = 0
    wiped: bool = False
    all_silenced: bool = False
    moved: bool = False
    enemy_left: bool = False
    won: bool = False
    fight_ended: bool = False
    conversation_began: bool = False

    def is_only_movement(self) -> bool:
        return not (
            self.deeds
            or self.blows
            or self.fallen
            or self.engaged_before is not None
            or self.gauge_before
            or self.leader_before
        )


def apply(bank: Bank, state: State, events: Sequence[ev.Event]) -> Moment:
    moment = Moment()
    for event in events if is_ordered(events) else in_order(state, events):
        _CHANGES.get(type(event), _deed)(bank, state, moment, event)
    if moment.enemy_left and in_battle(state) and not state.world.engaged:
        _end_fight(state, moment)
    return moment


def _deed(bank: Bank, state: State, moment: Moment, event: ev.Event) -> None:
    moment.deeds.append(event)


# Who is there, and where


def _party(bank: Bank, state: State, moment: Moment, event: ev.Party) -> None:
    world = state.world
    before, members = world.party, {}
    for entry in event.members:
        key = fold(entry.id)
        members[key] = world.members.get(key) or Actor(spelling(bank, world, entry.id), key, key)
        _describe(members[key], entry)
    world.members, world.party = members, list(dict.fromkeys(fold(entry.id) for entry in event.members))
    world.leader = fold(event.leader) if fold(event.leader) in members else next(iter(world.party), "")
    world.party_is_named = moment.moved = True
    moment.silenced += [key for key in before if key not in members]


def _enemy(bank: Bank, state: State, moment: Moment, event: ev.Enemy) -> None:
    known = enemy(state.world, event.id)
    if known and not is_alive(known):  # a dead enemy's id is being used again
        forget_enemy(state, known.key)
    foe = enemy(state.world, event.id) or add_enemy(bank, state, event.id)
    _describe(foe, event)
    _introduce(bank, state, moment, foe, event)


def _npc(bank: Bank, state: State, moment: Moment, event: ev.Npc) -> None:
    world, key = state.world, fold(event.id)
    if key in world.enemies:  # it has stopped fighting for good
        _note_ranks(state, moment)
        take_off_field(state, key)
    if key not in world.npcs and len(world.npcs) >= MAX_ENEMIES:
        forget_npc(state, next(iter(world.npcs)))
    who = world.npcs.setdefault(key, Actor(spelling(bank, world, event.id), key, key))
    who.pos = event.pos or who.pos
    _introduce(bank, state, moment, who, event)


def _introduce(bank: Bank, state: State, moment: Moment, who: Actor, event: ev.Enemy | ev.Npc) -> None:
    """A table that an enemy or a bystander speaks from is not a party member's."""
    who.table, moment.moved = fold(event.kind) if event.kind else who.table, True
    set_facts(bank, state, who.key, given_facts(event.facts))
    if who.table in bank.party and who.table not in state.world.outsiders:
        state.world.outsiders.add(who.table)
        seat_default_party(bank, state.world)


def _describe(who: Actor, entry: ev.PartyMember | ev.Enemy) -> None:
    """Take what the entry gives, and keep the rest. Someone unhurt stays unhurt when their maximum changes."""
    if entry.max_hp and entry.max_hp > 0:
        unhurt = who.hp is None or who.hp == who.max_hp
        who.max_hp, who.hp = entry.max_hp, entry.max_hp if unhurt else who.hp
    who.level = who.level if entry.level is None else entry.level
    who.pos = entry.pos or who.pos


def _move(bank: Bank, state: State, moment: Moment, event: ev.Move) -> None:
    world, key = state.world, fold(event.id)  # as `actor` does, less a call: most events are moves
    who = world.members.get(key) or world.enemies.get(key) or world.npcs.get(key)
    if who and who.pos != event.pos:
        who.came_from, who.pos, who.moved_at = who.pos or ORIGIN, event.pos, state.clock
        moment.moved = True


def _listener(bank: Bank, state: State, moment: Moment, event: ev.Listener) -> None:
    state.world.listener = (event.pos, event.yaw)


def _leader(bank: Bank, state: State, moment: Moment, event: ev.Leader) -> None:
    world = state.world
    if not member(world, event.id):
        moment.deeds.append(event)
    elif fold(event.id) != world.leader:
        moment.leader_before = moment.leader_before or world.leader
        world.leader, moment.moved = fold(event.id), True


def _level_up(bank: Bank, state: State, moment: Moment, event: ev.LevelUp) -> None:
    if who := actor(state.world, event.id):
        who.level = event.level
    moment.deeds.append(event)


def _gauge(bank: Bank, state: State, moment: Moment, event: ev.Gauge) -> None:
    world = state.world
    moment.gauge_before = moment.gauge_before or (world.gauge_bars, world.gauge_full)
    world.gauge_bars, world.gauge_full = event.bars, event.full


# Wounds


def _hit(bank: Bank, state: State, moment: Moment, hit: ev.Hit) -> None:
    target = actor(state.world, hit.target)
    if target is None:
        moment.blows.append(Blow(hit, None, None, None))
        return
    if target.hp is None and hit.hp is not None and hit.damage is not None:
        target.hp = hit.hp + hit.damage
    before = health(target)
    if hit.hp is not None:
        target.hp = 0.0 if target.down else hit.hp
    elif target.hp is not None and hit.damage and hit.roll != "miss":
        target.hp = max(0.0, target.hp - hit.damage)
    moment.blows.append(Blow(hit, target, before, health(target)))
    if hit.hp is not None and hit.hp <= 0 and member(state.world, hit.target):
        _fall(state, moment, target)


def _health(bank: Bank, state: State, moment: Moment, event: ev.Health) -> None:
    if who := actor(state.world, event.id):
        who.hp = event.hp
        if event.hp > 0:
            who.down = False
        elif member(state.world, event.id):
            _fall(state, moment, who)


def _downed(bank: Bank, state: State, moment: Moment, event: ev.Downed) -> None:
    if who := member(state.world, event.id):
        _fall(state, moment, who)
    else:
        moment.deeds.append(event)


def _fall(state: State, moment: Moment, who: Actor) -> None:
    if not who.down:
        who.down, who.hp, state.fight.someone_fell = True, 0.0, True
        moment.silenced.append(who.key)
        if who not in moment.fallen:
            moment.fallen.append(who)


def _revive(bank: Bank, state: State, moment: Moment, event: ev.Revive) -> None:
    target = member(state.world, event.target)
    if target and target.down:
        target.down, target.hp = False, target.hp or None
    moment.deeds.append(event)


# The fight's course


def _begin_fight(state: State) -> None:
    if not in_battle(state):
        fight = state.fight
        fight.began, fight.start_was_called, fight.victory_due = state.clock, False, NEVER
        state.banter_since, fight.mightiest_beaten = None, ""
        state.memory.fights += 1


def _end_fight(state: State, moment: Moment) -> None:
    if state.fight.began is not None:
        state.fight.lasted, moment.fight_ended = state.clock - state.fight.began, True
    state.fight.began, state.banter_since = None, state.clock
    for key in tuple(state.world.engaged):
        disengage(state.world, key)


def _note_ranks(state: State, moment: Moment) -> None:
    if moment.engaged_before is None:
        moment.engaged_before = count_engaged(state.world)


def _draw(bank: Bank, state: State, moment: Moment, event: ev.Draw) -> None:
    _begin_fight(state)
    moment.deeds.append(event)


def _engaged(bank: Bank, state: State, moment: Moment, event: ev.Engaged) -> None:
    _begin_fight(state)
    _note_ranks(state, moment)
    foe = enemy(state.world, event.id) or add_enemy(bank, state, event.id)
    engage(state.world, foe.key)
    state.world.unsighted.discard(foe.key)


def _disengaged(bank: Bank, state: State, moment: Moment, event: ev.Disengaged) -> None:
    if foe := enemy(state.world, event.id):
        _note_ranks(state, moment)
        disengage(state.world, foe.key)
        moment.enemy_left = True


def _defeated(bank: Bank, state: State, moment: Moment, event: ev.Defeated) -> None:
    if foe := _depart(state, moment, event.id):
        moment.defeated.append(foe)
        rival = state.world.departed.get(state.fight.mightiest_beaten, foe)
        state.fight.mightiest_beaten = max(foe, rival, key=lambda who: (who.max_hp or 0, who.level or 0, who.key)).key


def _removed(bank: Bank, state: State, moment: Moment, event: ev.Removed) -> None:
    if foe := enemy(state.world, event.id):
        moment.enemy_left |= foe.key in state.world.engaged or len(state.world.enemies) == 1
    _depart(state, moment, event.id)


def _depart(state: State, moment: Moment, name: str) -> Actor | None:
    world, key = state.world, fold(name)
    if key in world.npcs:
        forget_npc(state, key)
        moment.silenced.append(key)
    if key not in world.enemies:
        return None
    _note_ranks(state, moment)
    world.departed[key] = foe = take_off_field(state, key)
    foe.down = True
    moment.gone.append(key)
    moment.silenced.append(key)
    return foe


def _won(bank: Bank, state: State, moment: Moment, event: ev.Won) -> None:
    _end_fight(state, moment)
    if not moment.won:
        count(state, "wins")
    moment.won = True


def _wiped(bank: Bank, state: State, moment: Moment, event: ev.Wiped) -> None:
    _end_fight(state, moment)
    if not moment.wiped:
        count(state, "wipes")
    moment.wiped = True


# The game's own controls


def _facts(bank: Bank, state: State, moment: Moment, event: ev.Facts) -> None:
    set_facts(bank, state, fold(event.id or ""), given_facts(event.set))


def _save(bank: Bank, state: State, moment: Moment, event: ev.Save) -> None:
    moment.saves_due += 1


def _load(bank: Bank, state: State, moment: Moment, event: ev.Load) -> None:
    """Nothing that came before it may change the loaded state."""
    answer_saves(state, moment)
    _start_afresh(bank, state, moment)
    state.world.departed.clear()
    saving.load(bank, state, event.state)


def answer_saves(state: State, moment: Moment) -> None:
    """When the moment is over, or before a load would lose what they ask for."""
    moment.saved += [saving.save(state)] * moment.saves_due if moment.saves_due else []
    moment.saves_due = 0


def _conversation(bank: Bank, state: State, moment: Moment, event: ev.Conversation) -> None:
    moment.conversation_began = event.active and (moment.conversation_began or not state.world.in_conversation)
    state.world.in_conversation, moment.moved = event.active, True


def _pause(bank: Bank, state: State, moment: Moment, event: ev.Pause) -> None:
    state.paused = event.active


def _stop(bank: Bank, state: State, moment: Moment, event: ev.Stop) -> None:
    if event.id:
        moment.silenced.append(fold(event.id))
    else:
        moment.all_silenced, state.fight.victory_due = True, NEVER


def _start_afresh(bank: Bank, state: State, moment: Moment) -> None:
    """All speech stops, and what has happened so far in this moment asks for none."""
    _stop(bank, state, moment, ev.Stop())
    moment.deeds, moment.blows, moment.fallen, moment.defeated, moment.won = [], [], [], [], False
    moment.engaged_before = moment.gauge_before = moment.leader_before = None
    state.fight.mightiest_beaten = ""


def _reset(bank: Bank, state: State, moment: Moment, event: ev.Reset) -> None:
    world = state.world
    _end_fight(state, moment)
    _start_afresh(bank, state, moment)
    moment.fight_ended = False
    state.fight.someone_fell = state.paused = world.in_conversation = world.gauge_full = False
    world.gauge_bars = 0
    for key in tuple(world.enemies):
        forget_enemy(state, key)
    for key in tuple(world.npcs):
        forget_npc(state, key)
    for who in world.members.values():
        who.down, who.hp, who.moved_at = False, who.max_hp, LONG_AGO


_CHANGES: dict[type[ev.Event], Callable[[Bank, State, Moment, Any], None]] = {
    ev.Party: _party,
    ev.Enemy: _enemy,
    ev.Npc: _npc,
    ev.Facts: _facts,
    ev.Save: _save,
    ev.Load: _load,
    ev.Move: _move,
    ev.Listener: _listener,
    ev.Leader: _leader,
    ev.LevelUp: _level_up,
    ev.Gauge: _gauge,
    ev.Hit: _hit,
    ev.Health: _health,
    ev.Downed: _downed,
    ev.Revive: _revive,
    ev.Draw: _draw,
    ev.Engaged: _engaged,
    ev.Disengaged: _disengaged,
    ev.Defeated: _defeated,
    ev.Removed: _removed,
    ev.Won: _won,
    ev.Wiped: _wiped,
    ev.Conversation: _conversation,
    ev.Pause: _pause,
    ev.Stop: _stop,
    ev.Reset: _reset,
}
