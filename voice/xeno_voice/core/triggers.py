"""From something that has happened to the requests that the bank's triggers make of it."""

from collections.abc import Iterable, Iterator

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.casting import cast
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.state import Notice, Request, State
from xeno_voice.core.values import Value, value_of
from xeno_voice.core.world import spelling


def fire(bank: Bank, state: State, notice: Notice, *events: ev.Event) -> list[Request]:
    """In the table's order. `events` are those that it was noticed in."""
    triggers, requests = bank.triggers.get(notice.on, ()), list[Request]()
    facts = event_facts(bank, state, notice, events) if triggers and bank.tests_events else {}
    for trigger in triggers:
        if request := cast(bank, state, trigger, notice, facts, requests[-1] if requests else None):
            requests.append(request)
    return requests


def as_sent(bank: Bank, state: State, happened: Happenings) -> Iterator[Request]:
    """For the triggers whose On is an event's own name. `downed` is noticed instead, since a blow can also do it."""
    world = state.world
    for event in happened.sent:
        if type(event) is ev.Downed:
            continue
        doer = getattr(event, "id", None) or ""
        target = getattr(event, "target", None) or next(iter(getattr(event, "targets", ())), "")
        beaten = world.departed.get(fold(doer)) if type(event) is ev.Defeated else None
        foes = (key for key in (fold(target), fold(doer)) if key and (key in world.enemies or key in happened.gone))
        notice = Notice(
            ev.key_of(event),
            spelling(bank, world, doer),
            spelling(bank, world, target),
            next(foes, ""),
            getattr(event, "art", None),
            getattr(event, "pos", None),
            beaten.table if beaten else None,
        )
        yield from fire(bank, state, notice, event)


def event_facts(bank: Bank, state: State, notice: Notice, events: Iterable[ev.Event]) -> dict[str, Value | None]:
    """A field of the game's own that is called `streak` is left as it is."""
    given = [("streak", streak(bank, state, notice)), *(field for event in events for field in ev.fields_of(event))]
    given += [(name, who) for name, who in (("id", notice.id), ("target", notice.target)) if who]
    return {f"event.{fact_key(name)}": None if value is None else value_of(value) for name, value in given}


def streak(bank: Bank, state: State, notice: Notice) -> int:
    """How many times running this has happened to its id, this time included."""
    oldest, key = state.clock - bank.settings.streak_seconds, (notice.on, fold(notice.id))
    if state.streaks_swept < oldest:
        state.streaks = {other: run for other, run in state.streaks.items() if run[1] >= oldest}
        state.streaks_swept = state.clock
    count, last = state.streaks.get(key, (0, oldest))
    state.streaks[key] = count + 1 if last >= oldest else 1, state.clock
    return state.streaks[key][0]
