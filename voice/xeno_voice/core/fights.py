"""What the events of a fight's course do to the world: its start, its enemies, its gauge and its end."""

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.facts import count
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.names import fold
from xeno_voice.core.roster import (
    count_engaged,
    disengage,
    enemy_or_new,
    engage,
    forget_npc,
    take_off_field,
)
from xeno_voice.core.state import Actor, State
from xeno_voice.core.units import NEVER
from xeno_voice.core.world import enemy, in_battle


def _begin_fight(state: State) -> None:
    if not in_battle(state):
        fight = state.fight
        fight.began, fight.start_was_called, fight.victory_due = state.clock, False, NEVER
        state.banter_since, fight.mightiest_beaten = None, ""
        state.memory.fights += 1


def end_fight(state: State, happened: Happenings) -> None:
    if state.fight.began is not None:
        state.fight.lasted, happened.fight_ended = state.clock - state.fight.began, True
    state.fight.began, state.banter_since = None, state.clock
    for key in tuple(state.world.engaged):
        disengage(state.world, key)


def note_ranks(state: State, happened: Happenings) -> None:
    if happened.engaged_before is None:
        happened.engaged_before = count_engaged(state.world)


def on_draw(bank: Bank, state: State, happened: Happenings, event: ev.Draw) -> None:
    _begin_fight(state)
    happened.deeds.append(event)


def on_engaged(bank: Bank, state: State, happened: Happenings, event: ev.Engaged) -> None:
    _begin_fight(state)
    note_ranks(state, happened)
    foe = enemy_or_new(bank, state, event.id)
    engage(state.world, foe.key)
    state.world.unsighted.discard(foe.key)


def on_disengaged(bank: Bank, state: State, happened: Happenings, event: ev.Disengaged) -> None:
    if foe := enemy(state.world, event.id):
        note_ranks(state, happened)
        disengage(state.world, foe.key)
        happened.enemy_left = True


def on_defeated(bank: Bank, state: State, happened: Happenings, event: ev.Defeated) -> None:
    if foe := _depart(state, happened, event.id):
        happened.defeated.append(foe)
        rival = state.world.departed.get(state.fight.mightiest_beaten, foe)
        state.fight.mightiest_beaten = max(foe, rival, key=lambda who: (who.max_hp or 0, who.level or 0, who.key)).key


def on_removed(bank: Bank, state: State, happened: Happenings, event: ev.Removed) -> None:
    if foe := enemy(state.world, event.id):
        happened.enemy_left |= foe.key in state.world.engaged or len(state.world.enemies) == 1
    _depart(state, happened, event.id)


def _depart(state: State, happened: Happenings, name: str) -> Actor | None:
    world, key = state.world, fold(name)
    if key in world.npcs:
        forget_npc(state, key)
        happened.silenced.append(key)
    if key not in world.enemies:
        return None
    note_ranks(state, happened)
    world.departed[key] = foe = take_off_field(state, key)
    foe.down = True
    happened.gone.append(key)
    happened.silenced.append(key)
    return foe


def on_won(bank: Bank, state: State, happened: Happenings, event: ev.Won) -> None:
    end_fight(state, happened)
    if not happened.won:
        count(state, "wins")
    happened.won = True


def on_wiped(bank: Bank, state: State, happened: Happenings, event: ev.Wiped) -> None:
    end_fight(state, happened)
    if not happened.wiped:
        count(state, "wipes")
    happened.wiped = True


def on_gauge(bank: Bank, state: State, happened: Happenings, event: ev.Gauge) -> None:
    world = state.world
    happened.gauge_before = happened.gauge_before or (world.gauge_bars, world.gauge_full)
    world.gauge_bars, world.gauge_full = event.bars, event.full
