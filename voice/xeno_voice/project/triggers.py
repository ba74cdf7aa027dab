"""The table of what each event asks for, which adds to the built-in triggers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from xeno_voice.core.bank import ANY_ALLY, ANYONE, ID, IN_TURN, LEADER, NEAREST_ALLY, SAME, TARGET, Condition
from xeno_voice.core.names import category_key, event_key, fact_key, is_within, squash
from xeno_voice.project.declaring import CATEGORY, NAME, SECONDS, Kind, Layout, column
from xeno_voice.project.notices import NOTICES
from xeno_voice.project.story import parse_condition
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import ENGLISH, CodePage

SPEAKER_WORDS = (ID, TARGET, LEADER, NEAREST_ALLY, ANY_ALLY, ANYONE, IN_TURN, SAME)
_WORDS = {squash(word): word for word in SPEAKER_WORDS}
# What the runtime notices, and the starts of those names, such as `draw.leader`.
_NOTICED = {on.rsplit(".", depth)[0] for on in NOTICES for depth in range(on.count("."))}
_RANGE = re.compile(r"(.+?)\s*(?:[-–—~]|\.{2,3}|…|\bto\b)\s*(.+)", re.IGNORECASE)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+[-/. ]+[^\W\d]{3,}\.?|[^\W\d]{3,}[-/. ]+\d+|\d+月\d+日")
_SHORTEST_EVERY = 0.1  # seconds


def on_key(on: str) -> str:
    return fact_key(on) if fact_key(on) in _NOTICED else event_key(on)


def _speaker(text: str) -> str:
    return _WORDS.get(squash(text), text)


def _addressee(text: str) -> str:
    if (word := _speaker(text)) in (ANYONE, IN_TURN, SAME):
        raise ValueError(f"'{text}' can only be a Speaker; leave the cell empty, or write any ally")
    return word


def _every(text: str) -> tuple[float, float]:
    """In `1-2 min`, the unit is that of both ends."""
    ends = list(found.groups()) if (found := _RANGE.fullmatch(text)) else [text, text]
    if ends[0][-1].isdigit():
        ends[0] += ends[1].lstrip("0123456789.,")
    try:
        low, high = map(values.seconds, ends)
    except ValueError as error:
        if _DATE.fullmatch(text):
            raise ValueError(f"'{text}' is a date, as a spreadsheet makes of 8-20; write it as 8-20 s") from error
        raise ValueError(f"'{text}' should be seconds, such as 10 or 8-20 s") from error
    if not _SHORTEST_EVERY <= low <= high:
        raise ValueError(f"'{text}' should be at least {_SHORTEST_EVERY:g} s, with the lower number first")
    return low, high


@dataclass(frozen=True)
class Trigger:
    """One row. `row` is its number, and 0 for a built-in trigger."""

    row: int
    on: str = column(
        "On",
        "",
        NAME,
        "The row applies when this happens. It is an event of the feed, an event that your game names itself, or "
        "something that the runtime notices, such as `hit.low_health`.",
    )
    condition: Condition | None = column(  # noqa: RUF009 - it makes a field
        "Condition",
        None,
        Kind("a condition", parse_condition),
        "The row applies only if this holds when the event comes, as in `event.streak >= 3`. It is tested again when "
        "a delayed or waiting request's turn comes.",
    )
    speaker: str = column(
        "Speaker",
        "",
        Kind("a speaker", _speaker),
        "This is who is asked: `id`, `target`, `leader`, `nearest ally`, `any ally`, `anyone`, `next in turn`, "
        "`same speaker` or the name of a table. If the cell is empty, the row asks for nothing, and turns off the "
        "built-in trigger that has its On and Category.",
    )
    category: str = column("Category", "", CATEGORY, "This is what they are asked to say.")
    to: str = column(
        "To",
        "",
        Kind("a speaker", _addressee),
        "This is who the line is said to, or of. It is `id`, `target`, `leader`, an ally or the name of a table.",
    )
    delay: float = column("Delay", 0.0, SECONDS, "The request is made this long after the event.")
    every: tuple[float, float] | None = column(
        "Every",
        None,
        Kind("seconds, or a range", _every),
        "A rehearsal sends the event this often, as in `8-20 s`. It changes nothing in the game.",
    )

    @property
    def key(self) -> str:
        return on_key(self.on)

    def replaces(self, built_in: "Trigger") -> bool:
        """`hit` also stands for `hit.hurt`. A row that only turns things off may name a parent category.

        One with an On alone changes nothing, since it may be a heading, such as Banter.
        """
        if self.key not in (built_in.on, *_starts(built_in.on)):
            return False
        if self.speaker:
            return category_key(self.category) == category_key(built_in.category)
        return bool(self.category) and is_within(built_in.category, self.category)


def _starts(on: str) -> list[str]:
    return [on_key(on.rsplit(".", depth)[0]) for depth in range(1, on.count(".") + 1)]


LAYOUT = Layout.of(Trigger, "rules/triggers.csv", key="On")
COLUMNS = LAYOUT.titles
BUILT_IN = tuple(Trigger(0, it.on, None, it.speaker, it.category, it.to) for it in NOTICES.values() if it.speaker)


def cells_of(built_in: Trigger) -> dict[str, str]:
    """A built-in trigger as the row that would be typed for it."""
    typed = {"On": built_in.on, "Speaker": built_in.speaker, "Category": built_in.category, "To": built_in.to}
    return {title: typed.get(title, "") for title in COLUMNS}


class Triggers:
    """`rows` are the project's own, by number, and `own` is what they say."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows = {row.number: row for row in rows}
        self.own = [_read_trigger(row) for row in self.rows.values()]

    def replacing(self, built_in: Trigger) -> Trigger | None:
        """The first row that takes its place, or turns it off."""
        return next((own for own in self.own if own.replaces(built_in)), None)

    @property
    def asking(self) -> list[Trigger]:
        """The project's own rows that ask for a line."""
        return [own for own in self.own if own.speaker]

    @cached_property
    def in_force(self) -> list[Trigger]:
        """The built-in ones that are left, then the project's. A row on `draw.leader` is on each name under it."""
        found = [built_in for built_in in BUILT_IN if not self.replacing(built_in)]
        for own in self.asking:
            under = [on for on in NOTICES if "." in own.key and on.startswith(f"{own.key}.")]
            found += [replace(own, on=on) for on in under] or [own]
        return found


def _read_trigger(row: Row) -> Trigger:
    trigger = Trigger(row.number, **LAYOUT.fields_in(row))
    if not trigger.key:
        raise row.fault("needs the name of an event, such as downed or reloading", "On")
    if trigger.speaker and not trigger.category:
        raise row.fault(f"needs the category that {trigger.speaker} is to be asked for", "Category")
    return trigger


def load_triggers(path: Path, page: CodePage = ENGLISH) -> Triggers:
    """A project need not have the file."""
    return Triggers(LAYOUT.read(path, page).rows() if path.exists() else ())
