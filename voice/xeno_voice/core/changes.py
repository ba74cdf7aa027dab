"""Applies a moment's events to the world. It asks for no line, and only notes what happened for the triggers."""

from collections.abc import Callable, Sequence
from typing import Any

from xeno_voice.core import actors, controls, fights, wounds
from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.order import in_order, is_ordered
from xeno_voice.core.state import State
from xeno_voice.core.world import in_battle


def apply(bank: Bank, state: State, events: Sequence[ev.Event]) -> Happenings:
    happened = Happenings()
    for event in events if is_ordered(events) else in_order(state, events):
        _CHANGES.get(type(event), _deed)(bank, state, happened, event)
        if bank.has_own_triggers and ev.key_of(event) in bank.triggers:
            happened.sent.append(event)
    if happened.enemy_left and in_battle(state) and not state.world.engaged:
        fights.end_fight(state, happened)
    return happened


def _deed(bank: Bank, state: State, happened: Happenings, event: ev.Event) -> None:
    happened.deeds.append(event)


def _nothing(bank: Bank, state: State, happened: Happenings, event: ev.Event) -> None:
    """An event of the game's own is only for the triggers."""


_CHANGES: dict[type[ev.Event], Callable[[Bank, State, Happenings, Any], None]] = {
    ev.Party: actors.on_party,
    ev.Enemy: actors.on_enemy,
    ev.Npc: actors.on_npc,
    ev.Move: actors.on_move,
    ev.Listener: actors.on_listener,
    ev.Leader: actors.on_leader,
    ev.LevelUp: actors.on_level_up,
    ev.Hit: wounds.on_hit,
    ev.Health: wounds.on_health,
    ev.Downed: wounds.on_downed,
    ev.Revive: wounds.on_revive,
    ev.Draw: fights.on_draw,
    ev.Engaged: fights.on_engaged,
    ev.Disengaged: fights.on_disengaged,
    ev.Defeated: fights.on_defeated,
    ev.Removed: fights.on_removed,
    ev.Won: fights.on_won,
    ev.Wiped: fights.on_wiped,
    ev.Gauge: fights.on_gauge,
    ev.Facts: controls.on_facts,
    ev.Save: controls.on_save,
    ev.Load: controls.on_load,
    ev.Conversation: controls.on_conversation,
    ev.Pause: controls.on_pause,
    ev.Stop: controls.on_stop,
    ev.Reset: controls.on_reset,
    ev.Own: _nothing,
}
