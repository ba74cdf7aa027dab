"""Puts one moment's events in a fixed order, so that the order in which a game sends them changes nothing.

Actors arrive, then a fight begins, blows land, the beaten leave, the fight ends, and last everyone moves. The game's
order is kept only where it is the meaning: round a `reset` or a `load`, among `speak` events and the game's own,
and between two that set one thing.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from xeno_voice.core import events as ev
from xeno_voice.core.names import fold
from xeno_voice.core.state import State
from xeno_voice.core.world import friend, in_battle

_STEPS: tuple[tuple[type[ev.Event], ...], ...] = (
    (ev.Stop,),
    (ev.Party,),
    (ev.Enemy, ev.Npc),
    (ev.Leader,),
    (ev.Engaged, ev.Draw),
    (ev.Hit, ev.Health),
    (ev.Downed,),
    (ev.Revive,),
    (ev.Art, ev.Swing, ev.Jump, ev.TalentReady, ev.Reaction, ev.LevelUp, ev.Gauge, ev.Talk, ev.Speak),
    (ev.Disengaged,),
    (ev.Defeated,),
    (ev.Removed,),
    (ev.Wiped,),
    (ev.Won,),
)
_STEP = {kind: number for number, kinds in enumerate(_STEPS) for kind in kinds}
_AGAIN, _LAST = len(_STEPS), 2 * len(_STEPS)
_DIVIDERS = (ev.Reset, ev.Load)


def in_order(state: State, events: Sequence[ev.Event]) -> Iterator[ev.Event]:
    """Each stretch between dividers is sorted only when it is reached, by the state as it then is."""
    for is_divider, group in groupby(events, lambda event: type(event) in _DIVIDERS):
        stretch = list(group)
        if not is_divider and len(stretch) > 1:
            stretch = _sorted(state, stretch)
        yield from stretch


def is_ordered(events: Sequence[ev.Event]) -> bool:
    """True of most moments, which only move people about."""
    return len(events) < 2 or _STEP.keys().isdisjoint(map(type, events))


def _sorted(state: State, events: list[ev.Event]) -> list[ev.Event]:
    sequels = _sequels(state, events)
    hit_from = {(fold(e.target), _hp_before(e)) for e in events if type(e) is ev.Hit and e.damage}

    def rank(numbered: tuple[int, ev.Event]) -> tuple[int, float, int]:
        at, event = numbered
        step = _STEP.get(type(event), _LAST) + (_AGAIN if at in sequels else 0)
        if type(event) is ev.Hit:  # blows land from the highest health down
            return step, -_hp_before(event), 1
        if type(event) is ev.Health:  # it is the last word, unless a blow starts from it
            return step, -event.hp if (fold(event.id), event.hp) in hit_from else 1e300, 0
        return step, 0, 0

    return [event for _, event in sorted(enumerate(events), key=rank)]


def _hp_before(hit: ev.Hit) -> float:
    return 1e299 if hit.hp is None else hit.hp + (hit.damage or 0)


def _sequels(state: State, events: list[ev.Event]) -> set[int]:
    """The events that make sense only after their opposite: a new enemy under a beaten one's id, say."""
    world = state.world
    gone = {fold(e.id) for e in events if isinstance(e, ev.Defeated | ev.Removed)}
    reborn = {key for e in events if type(e) is ev.Enemy and (key := fold(e.id)) in gone and key in world.enemies}
    back = {fold(e.id) for e in events if type(e) is ev.Disengaged} & world.engaged
    revived = {fold(e.target) for e in events if type(e) is ev.Revive}
    is_over = in_battle(state) and any(isinstance(e, ev.Won | ev.Wiped) for e in events)

    def is_sequel(event: ev.Event) -> bool:
        if type(event) is ev.Engaged:
            key = fold(event.id)
            return key in reborn or key in back or (is_over and key not in gone and key not in world.engaged)
        if type(event) is ev.Downed:
            who = friend(world, event.id)
            return bool(who and who.down and who.key in revived)
        return type(event) is ev.Enemy and fold(event.id) in reborn

    sequels = {at for at, event in enumerate(events) if is_sequel(event)}
    if is_over and any(type(events[at]) is ev.Engaged for at in sequels):  # one fight runs into the next
        sequels |= {at for at, event in enumerate(events) if type(event) is ev.Draw}
    return sequels
