"""What the game's own controls do: facts, saving and loading, conversations, pause, stop and reset."""

from xeno_voice.core import events as ev
from xeno_voice.core import saving
from xeno_voice.core.bank import Bank
from xeno_voice.core.facts import given_facts, set_facts
from xeno_voice.core.fights import end_fight
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.names import fold
from xeno_voice.core.roster import (
    forget_enemy,
    forget_npc,
)
from xeno_voice.core.state import State
from xeno_voice.core.units import LONG_AGO, NEVER


def on_facts(bank: Bank, state: State, happened: Happenings, event: ev.Facts) -> None:
    set_facts(bank, state, fold(event.id or ""), given_facts(event.set))


def on_save(bank: Bank, state: State, happened: Happenings, event: ev.Save) -> None:
    happened.saves_due += 1


def on_load(bank: Bank, state: State, happened: Happenings, event: ev.Load) -> None:
    """Nothing that came before it may change the loaded state."""
    answer_saves(state, happened)
    _start_afresh(bank, state, happened)
    state.world.departed.clear()
    saving.load(bank, state, event.state)


def answer_saves(state: State, happened: Happenings) -> None:
    """When the moment is over, or before a load would lose what they ask for."""
    if happened.saves_due:
        happened.saved += [saving.save(state)] * happened.saves_due
    happened.saves_due = 0


def on_conversation(bank: Bank, state: State, happened: Happenings, event: ev.Conversation) -> None:
    happened.conversation_began = event.active and (happened.conversation_began or not state.world.in_conversation)
    state.world.in_conversation, happened.moved = event.active, True


def on_pause(bank: Bank, state: State, happened: Happenings, event: ev.Pause) -> None:
    state.paused = event.active


def on_stop(bank: Bank, state: State, happened: Happenings, event: ev.Stop) -> None:
    if event.id:
        happened.silenced.append(fold(event.id))
    else:
        happened.all_silenced, state.fight.victory_due = True, NEVER


def _start_afresh(bank: Bank, state: State, happened: Happenings) -> None:
    """All speech stops, and what has happened so far in this moment asks for none."""
    on_stop(bank, state, happened, ev.Stop())
    happened.deeds, happened.blows, happened.fallen, happened.defeated, happened.won = [], [], [], [], False
    happened.engaged_before = happened.gauge_before = happened.leader_before = None
    happened.sent, happened.falls, state.streaks, state.fight.mightiest_beaten = [], [], {}, ""


def on_reset(bank: Bank, state: State, happened: Happenings, event: ev.Reset) -> None:
    world = state.world
    end_fight(state, happened)
    _start_afresh(bank, state, happened)
    happened.fight_ended = False
    state.fight.someone_fell = state.paused = world.in_conversation = world.gauge_full = False
    world.gauge_bars = 0
    for key in tuple(world.enemies):
        forget_enemy(state, key)
    for key in tuple(world.npcs):
        forget_npc(state, key)
    for who in world.members.values():
        who.down, who.hp, who.moved_at = False, who.max_hp, LONG_AGO
