"""Opens what the Fight and Pacing views play, and keeps the lines of a feed that were skipped."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from xeno_combat.data.library import Library
from xeno_combat.simulation import Simulation
from xeno_pipeline.pace.runs import open_fight
from xeno_voice import InputError
from xeno_voice.feed.reader import FeedReader, Moment, moments

MOST_LISTED = 1000


class Skipped:
    def __init__(self) -> None:
        self._lines, self._count = list[str](), 0

    def note(self, fault: InputError) -> None:
        self._count += 1
        if self._count <= MOST_LISTED:
            self._lines.append(f"{fault.place}: {fault.cause}")

    def as_dict(self) -> dict[str, Any]:
        return {"lines": self._lines, "count": self._count}


class NoEvents(InputError):
    def __init__(self, name: str, skipped: Skipped) -> None:
        first = skipped.as_dict()["lines"][:1]
        super().__init__(name, "; ".join(["holds no events", *first]))
        self.skipped = skipped


def named(source: str, library: Library, seed: int, skipped: Skipped) -> Simulation | Iterator[Moment]:
    """A scenario, or a feed by its path."""
    fight = open_fight(source, library, seed, skipped.note)
    return fight if isinstance(fight, Simulation) else _not_empty(Path(source).name, fight, skipped)


def uploaded(name: str, data: bytes, skipped: Skipped) -> Iterator[Moment]:
    return _not_empty(name, moments(FeedReader(name, skipped.note).read(data, final=True)), skipped)


def _not_empty(name: str, feed: Iterable[Moment], skipped: Skipped) -> Iterator[Moment]:
    if (first := next(rest := iter(feed), None)) is None:
        raise NoEvents(name, skipped)
    return chain([first], rest)
