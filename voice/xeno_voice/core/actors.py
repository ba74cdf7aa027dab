"""What the events about who is there, and where, do to the world."""

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.facts import given_facts, set_facts
from xeno_voice.core.fights import note_ranks
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.names import fold
from xeno_voice.core.roster import (
    add_npc,
    enemy_or_new,
    forget_enemy,
    seat_default_party,
    take_off_field,
)
from xeno_voice.core.state import Actor, State
from xeno_voice.core.units import ORIGIN
from xeno_voice.core.world import actor, enemy, is_alive, member, spelling


def on_party(bank: Bank, state: State, happened: Happenings, event: ev.Party) -> None:
    world = state.world
    before, members = world.party, {}
    for entry in event.members:
        key = fold(entry.id)
        members[key] = world.members.get(key) or Actor(spelling(bank, world, entry.id), key, key)
        _describe(members[key], entry, entry.level)
    world.members, world.party = members, list(dict.fromkeys(fold(entry.id) for entry in event.members))
    world.leader = fold(event.leader) if fold(event.leader) in members else next(iter(world.party), "")
    world.party_is_named = happened.moved = True
    happened.silenced += [key for key in before if key not in members]


def on_enemy(bank: Bank, state: State, happened: Happenings, event: ev.Enemy) -> None:
    known = enemy(state.world, event.id)
    if known and not is_alive(known):  # a dead enemy's id is being used again
        forget_enemy(state, known.key)
    foe = enemy_or_new(bank, state, event.id)
    _describe(foe, event, event.level)
    _introduce(bank, state, happened, foe, event)


def on_npc(bank: Bank, state: State, happened: Happenings, event: ev.Npc) -> None:
    world, key = state.world, fold(event.id)
    if key in world.enemies:  # it has stopped fighting for good
        note_ranks(state, happened)
        take_off_field(state, key)
    who = world.npcs.get(key) or add_npc(bank, state, event.id)
    _describe(who, event, None)
    _introduce(bank, state, happened, who, event)


def _introduce(bank: Bank, state: State, happened: Happenings, who: Actor, event: ev.Enemy | ev.Npc) -> None:
    """A table that an enemy or a bystander speaks from is not a party member's."""
    happened.moved = True
    set_facts(bank, state, who.key, given_facts(event.facts))
    if who.table in bank.party and who.table not in state.world.outsiders:
        state.world.outsiders.add(who.table)
        seat_default_party(bank, state.world)


def _describe(who: Actor, entry: ev.PartyMember | ev.Enemy | ev.Npc, level: int | None) -> None:
    """Take what the entry gives, and keep the rest. Someone unhurt stays unhurt when their maximum changes."""
    if entry.max_hp and entry.max_hp > 0:
        unhurt = who.hp is None or who.hp == who.max_hp
        who.max_hp, who.hp = entry.max_hp, entry.max_hp if unhurt else who.hp
    who.level = who.level if level is None else level
    who.table = fold(entry.kind) if entry.kind else who.table
    who.pos = entry.pos or who.pos


def on_move(bank: Bank, state: State, happened: Happenings, event: ev.Move) -> None:
    world, key = state.world, fold(event.id)  # `actor` is written out here, since most events are moves
    who = world.members.get(key) or world.enemies.get(key) or world.npcs.get(key)
    if who and who.pos != event.pos:
        who.came_from, who.pos, who.moved_at = who.pos or ORIGIN, event.pos, state.clock
        happened.moved = True


def on_listener(bank: Bank, state: State, happened: Happenings, event: ev.Listener) -> None:
    state.world.listener = (event.pos, event.yaw)


def on_leader(bank: Bank, state: State, happened: Happenings, event: ev.Leader) -> None:
    world = state.world
    if not member(world, event.id):
        happened.deeds.append(event)
    elif fold(event.id) != world.leader:
        happened.leader_before = happened.leader_before or world.leader
        world.leader, happened.moved = fold(event.id), True


def on_level_up(bank: Bank, state: State, happened: Happenings, event: ev.LevelUp) -> None:
    if who := actor(state.world, event.id):
        who.level = event.level
    happened.deeds.append(event)
