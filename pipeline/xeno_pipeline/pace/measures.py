"""A wish, and the figure that a tally gives for it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, stdev
from typing import Literal, NamedTuple

from xeno_pipeline.pace.tally import RowKey, Tally, total_of
from xeno_voice.core.names import art_key, is_within
from xeno_voice.project.loading import Project

Measure = Literal["talk", "heard", "cut", "share", "rate", "repeat", "median repeat"]


@dataclass(frozen=True)
class Wish:
    """One limit on one figure. `place`, `member`, `category` and `art` narrow what is counted."""

    text: str
    measure: Measure
    at_most: bool
    limit: float
    place: str = ""
    member: str = ""
    category: str = ""
    art: str = ""
    strict: bool = False

    @property
    def is_wait(self) -> bool:
        return self.measure in ("repeat", "median repeat")

    def covers(self, table: str, category: str, art: str) -> bool:
        return (
            self.member in ("", table)
            and (not self.art or art_key(art) == art_key(self.art))
            and (not self.category or is_within(category, self.category))
        )

    def excess(self, value: float) -> float:
        """How far past the limit; negative within it."""
        return round(value - self.limit if self.at_most else self.limit - value, 9)

    def is_met(self, value: float | None) -> bool:
        return value is not None and (self.excess(value) < 0 if self.strict else self.excess(value) <= 0)

    def show(self, value: float | None) -> str:
        if value is None:
            return "-"
        if self.is_wait:
            return "no repeat" if value == math.inf else f"{round(value, 1):g} s"
        return f"{value:.2f} a minute" if self.measure == "rate" else f"{round(100 * value, 1):g}%"


class Reading(NamedTuple):
    """Over all the runs; then the least and the most in one run, and the standard deviation among runs."""

    value: float | None
    low: float | None
    high: float | None
    deviation: float


def wears_out(project: Project, category: str, art: str = "") -> bool:
    """Art calls and grunts are meant to be the same each time."""
    rule = project.rules.find(category, art)
    return not (is_within(category, "Art") or is_within(category, "Foe.Art")) and not (rule and rule.overlaps)


def outcomes(wish: Wish, tally: Tally) -> Counter[str]:
    counts: Counter[str] = Counter()
    for (table, category, art, outcome), times in tally.calls.items():
        if wish.covers(table, category, art):
            counts[outcome] += times
    return counts


def waits(project: Project, wish: Wish, tally: Tally) -> dict[RowKey, list[float]]:
    """Art calls and grunts count only for a wish that names their category."""
    return {
        row: gaps
        for row, gaps in tally.repeats.items()
        if gaps and wish.covers(row[0], *tally.said_for[row])
        if wears_out(project, *tally.said_for[row]) or (wish.category and not wears_out(project, wish.category))
    }


def lines_by_member(project: Project, tally: Tally) -> dict[str, int]:
    said = dict.fromkeys(project.party, 0)
    for (table, _), times in tally.plays.items():
        if table in said:
            said[table] += times
    return said


def figure(project: Project, wish: Wish, tally: Tally) -> float | None:
    """None if there was nothing to measure. The wait for a repeat that never came is infinite."""
    if wish.is_wait:
        gaps = [gap for own in waits(project, wish, tally).values() for gap in own] or [math.inf]
        return min(gaps) if wish.measure == "repeat" else median(gaps)
    if wish.measure == "talk":
        places = [wish.place] if wish.place else ["battle", "field"]
        return _ratio(sum(tally.talking[at] for at in places), sum(tally.seconds[at] for at in places))
    if wish.measure == "share":
        said = lines_by_member(project, tally)
        extreme = (max if wish.at_most else min)(said.values(), default=0)
        return _ratio(said[wish.member] if wish.member else extreme, sum(said.values()))
    counts = outcomes(wish, tally)
    if wish.measure == "rate":
        lines = counts["said"] if wish.member or wish.category or wish.art else tally.party_lines
        return _ratio(60 * lines, sum(tally.seconds.values()))
    return _ratio(counts["cut"], counts["said"]) if wish.measure == "cut" else _ratio(counts["heard"], counts["asked"])


def reading(project: Project, wish: Wish, runs: Sequence[Tally], total: Tally | None = None) -> Reading:
    each = [value for run in runs if (value := figure(project, wish, run)) is not None]
    finite = list(filter(math.isfinite, each))
    deviation = stdev(finite) if len(finite) > 1 else 0.0
    value = figure(project, wish, total or total_of(runs))
    return Reading(value, min(each, default=None), max(each, default=None), deviation)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
