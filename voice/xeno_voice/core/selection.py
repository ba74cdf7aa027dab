"""Which rows fit a request, and who is asked when any of several could be."""

from collections.abc import Sequence

from xeno_voice.core.bank import Bank, Line
from xeno_voice.core.dice import pick
from xeno_voice.core.names import art_key, category_key, fold
from xeno_voice.core.state import Actor, Request, State
from xeno_voice.core.world import leader, standing


def candidates(bank: Bank, state: State, request: Request) -> list[Line]:
    """The most specific rows that fit. A chain of replies uses no row twice."""
    speaker = fold(request.speaker)
    table = bank.tables.get(speaker)
    art, addressee = art_key(request.art or ""), fold(request.addressee or "")
    fitting = [
        line
        for line in (table.categories.get(category_key(request.category), ()) if table else ())
        if line.art_key in ("", art) and line.addressee_key in ("", addressee)
        if (speaker, line.key) not in request.said_so_far
    ]
    return most_specific(fitting)


def most_specific(lines: list[Line]) -> list[Line]:
    """Those that name the art and the addressee, else the art, else the addressee, else neither."""
    lines = [line for line in lines if line.art_key] or lines
    return [line for line in lines if line.addressee_key] or lines


def can_say(bank: Bank, state: State, who: Actor, category: str, to: Actor | None = None) -> bool:
    return bool(candidates(bank, state, Request(who.name, category, addressee=to.name if to else None)))


def anyone_of(bank: Bank, state: State, among: Sequence[Actor], category: str, to: Actor | None = None) -> Actor | None:
    """One of them at random, and one who has such a line if any has."""
    able = [who for who in among if can_say(bank, state, who, category, to)] or among
    return pick(state.speaker_dice, able) if able else None


def call_for_party(bank: Bank, state: State, category: str) -> list[Request]:
    """The leader speaks, or a standing member when the leader is down."""
    first = leader(state.world)
    who = first if first and not first.down else anyone_of(bank, state, standing(state.world), category)
    return [Request(who.name, category)] if who else []
