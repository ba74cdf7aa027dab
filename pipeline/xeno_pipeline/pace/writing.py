"""Which lines to write, where no rule can meet a wish."""

import math
from collections import Counter
from collections.abc import Iterator

from xeno_pipeline.pace.measures import Wish, too_soon
from xeno_pipeline.pace.tally import Asked, Tally
from xeno_voice import Project
from xeno_voice.plain_text import count
from xeno_voice.project.choosing import winning_rows

_LACKS = {
    "no_line": "no row fits",
    "condition": "no row's Condition holds",
    "spent": "every Once row is spent",
    "line_cooldown": "every row is cooling down",
}


def lines_to_write(project: Project, wish: Wish, tally: Tally) -> Iterator[str]:
    """The most needed first."""
    if wish.at_most or wish.measure == "cut":
        return
    if wish.is_wait:
        yield from _wordings(project, wish, tally)
        return
    lacking: Counter[tuple[str, Asked, str]] = Counter()
    for (call, outcome), times in sorted(tally.calls.items()):
        if outcome in _LACKS and wish.covers(call) and not call.is_off:
            lacking[call.table, Asked(call.category, call.art), outcome] += times
    for (table, asked, outcome), times in lacking.most_common():
        file = character.table.name if (character := project.character(table)) else f"lines/{table}.csv"
        yield f"a row for {asked} in {file}: {table} is asked {count(times, 'time')} when {_LACKS[outcome]}"


def _wordings(project: Project, wish: Wish, tally: Tally) -> Iterator[str]:
    """A bag comes round in a time that grows with its wordings."""
    seen = set()
    for (table, name), gaps in sorted(too_soon(project, wish, tally).items(), key=lambda item: (min(item[1]), item[0])):
        character = project.character(table)
        line = character.named.get(name) if character else None
        if character and line and (bag := (table, line.category, line.addressee)) not in seen:
            seen.add(bag)
            have = max(
                1, len(winning_rows(project, character, line.category, line.art, line.addressee, with_takes=True))
            )
            more = max(1, math.ceil(have * wish.limit / max(min(gaps), 1)) - have)
            where = f"{character.table.name}, beside row {line.row}"
            yield f"about {more} more for {table}'s {line.category} ({where}): {name} is back in {min(gaps):.0f} s"
