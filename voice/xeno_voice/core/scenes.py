"""Who would give a row's Reply, and whether everyone that a conversation needs is there."""

from collections.abc import Iterator

from xeno_voice.core.bank import ANYONE, Bank, Line, is_positional
from xeno_voice.core.names import category_key, parent_of
from xeno_voice.core.state import Actor, State
from xeno_voice.core.world import actor, apart, can_be_heard, everyone, spelling, voice_alone

_LOOK_AHEAD = 64  # rows; a conversation with more ways to go than this is taken to have one that works


def fitting(bank: Bank, who: Actor, category: str, art: str, addressee: tuple[str, ...]) -> Iterator[list[Line]]:
    """The rows for this art and addressee in the category, then those in its parent, and so on up."""
    table, key = bank.tables.get(who.table), category_key(category)
    while table and key:
        lines = [table.lines[name] for name in table.categories.get(key, ())]
        yield [
            line
            for line in lines
            if line.weight
            and fits_art(line.art_key, art)
            and (not line.addressee_key or line.addressee_key in addressee)
        ]
        key = parent_of(key)


def fits_art(own: str, asked: str) -> bool:
    """Both are keys. A row that names no art is for any."""
    return own in ("", asked)


def answerers(bank: Bank, state: State, speaker: Actor, addressee: str | None, line: Line) -> list[Actor]:
    """Those present who may give the row's Reply. Reply From may name a kind, and then the nearest of it answers."""
    world, name = state.world, line.reply_from or addressee or ""
    if named := actor(world, name):
        among = [named]
    else:
        among = [who for who in everyone(world) if line.reply_from in (ANYONE, who.table)] if line.reply_from else []
    if not among and (voice := voice_alone(bank, world, name, line.reply)):
        among = [voice]
    present = [who for who in among if who is not speaker and not who.down]
    if is_positional(bank, line.reply):
        present = [who for who in present if can_be_heard(bank, world, who)]
    if line.reply_from == ANYONE:
        return [who for who in present if any(fitting(bank, who, line.reply, "", (speaker.key, speaker.table)))]
    return sorted(present, key=lambda who: apart(world, who, speaker))[:1]


def absentee(bank: Bank, state: State, speaker: Actor, addressee: str | None, line: Line) -> str | None:
    """Who is missing, if every way that the conversation could go from this row needs someone who is not there."""
    return _absentee(bank, state, speaker, addressee, line, {})


def _absentee(
    bank: Bank, state: State, speaker: Actor, addressee: str | None, line: Line, seen: dict[tuple[str, ...], str | None]
) -> str | None:
    turn, wanted = (speaker.key, line.key, addressee or ""), line.reply_from or addressee
    if not line.reply or not wanted or actor(state.world, wanted) is speaker:
        return None
    if turn in seen or len(seen) >= _LOOK_AHEAD:
        return seen.get(turn)
    seen[turn], missing = None, spelling(bank, state.world, wanted)
    for who in answerers(bank, state, speaker, addressee, line):
        rows = next(filter(None, fitting(bank, who, line.reply, "", (speaker.key, speaker.table))), [])
        further = [_absentee(bank, state, who, speaker.name, row, seen) for row in most_specific(rows)]
        if not further or None in further:
            return None
        missing = further[0] or missing
    seen[turn] = missing
    return missing


def most_specific(lines: list[Line]) -> list[Line]:
    """Those that name the art and the addressee, else the art, else the addressee, else neither."""
    lines = [line for line in lines if line.art_key] or lines
    return [line for line in lines if line.addressee_key] or lines
