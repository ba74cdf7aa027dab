"""A wish, and the figure that a tally gives for it."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, stdev
from typing import Literal, NamedTuple

from xeno_pipeline.pace.tally import Call, RowKey, Tally, total_of
from xeno_voice.core.names import art_key, is_within, squash
from xeno_voice.project.loading import Project

Measure = Literal["talk", "heard", "cut", "late", "latest", "share", "kinds", "rate", "repeat", "median repeat"]
_COMMON, _SELDOM = 10, 0.03  # requests before a category counts as a kind; the least share of them that is said


@dataclass(frozen=True)
class Wish:
    """One limit on one figure. `place`, `member`, `category` and `arts` narrow what is counted, and so does
    `other_arts`, to those with no rule of their own. It is for the `scenarios`, or for all if there are none."""

    text: str
    measure: Measure
    at_most: bool
    limit: float
    place: str = ""
    member: str = ""
    category: str = ""
    arts: tuple[str, ...] = ()
    other_arts: bool = False
    strict: bool = False
    scenarios: frozenset[str] = frozenset()

    @property
    def is_wait(self) -> bool:
        return self.measure in ("repeat", "median repeat")

    @property
    def is_share(self) -> bool:
        return not self.is_wait and self.measure not in ("rate", "latest")

    @property
    def is_extreme(self) -> bool:
        """Its figure is the worst case, and no mean."""
        return self.measure in ("repeat", "latest", "kinds")

    @property
    def scale(self) -> float:
        """What a miss is measured against."""
        return max(self.limit, 0.2)

    def is_for(self, source: str) -> bool:
        return not self.scenarios or scenario_key(source) in self.scenarios

    def is_other_end_of(self, other: "Wish") -> bool:
        return replace(other, text=self.text, at_most=not other.at_most, limit=self.limit, strict=self.strict) == self

    def covers(self, call: Call) -> bool:
        """Grunts count as talk and as lines a minute, and otherwise only if they are named. Other channels than the
        party's count only if they are named."""
        if self.member not in ("", call.table) or self.place not in ("", call.place):
            return False
        if self.arts:
            return art_key(call.art) in map(art_key, self.arts)
        if self.category:
            return is_within(call.category, self.category) and not (self.other_arts and call.rule_art)
        takes_grunts = self.measure in ("talk", "rate", "kinds")
        return (takes_grunts or not call.is_grunt) and bool(self.member or call.is_party)

    def excess(self, value: float) -> float:
        """How far past the limit; negative within it."""
        return round(value - self.limit if self.at_most else self.limit - value, 9)

    def is_met(self, value: float | None) -> bool:
        return value is not None and (self.excess(value) < 0 if self.strict else self.excess(value) <= 0)

    def show(self, value: float | None) -> str:
        """With more digits, if rounding would put it on the wrong side of the limit."""
        if value is None:
            return "-"
        if value == math.inf:
            return "no repeat"
        digits = 3 if self.is_share else 1 if self.is_wait else 2
        while self.is_met(round(value, digits)) != self.is_met(value):
            digits += 1
        if self.measure == "rate":
            return f"{value:.{digits}f}"
        return f"{100 * round(value, digits):g}%" if self.is_share else f"{round(value, digits):g} s"


def scenario_key(source: str) -> str:
    return squash(Path(source).stem)


class Runs:
    """Tallies, each of one source, of which a wish counts those that it is for."""

    def __init__(self, tallies: Iterable[Tally]) -> None:
        self.tallies, self._totals = list(tallies), dict[frozenset[str], Tally]()

    @property
    def total(self) -> Tally:
        return self.of(Wish("", "talk", True, 0))

    def of(self, wish: Wish) -> Tally:
        if wish.scenarios not in self._totals:
            self._totals[wish.scenarios] = total_of(run for run in self.tallies if wish.is_for(run.source))
        return self._totals[wish.scenarios]

    def figure(self, project: Project, wish: Wish) -> float | None:
        return figure(project, wish, self.of(wish))


class Reading(NamedTuple):
    """Over all the runs; then the least and the most in one run, and the standard deviation among runs."""

    value: float | None
    low: float | None
    high: float | None
    deviation: float


def reading(project: Project, wish: Wish, runs: Runs) -> Reading:
    figures = (figure(project, wish, run) for run in runs.tallies if wish.is_for(run.source))
    each = [value for value in figures if value is not None and wish.measure != "kinds"]  # one run has too few kinds
    finite = list(filter(math.isfinite, each))
    deviation = stdev(finite) if len(finite) > 1 else 0.0
    return Reading(runs.figure(project, wish), min(each, default=None), max(each, default=None), deviation)


def figure(project: Project, wish: Wish, tally: Tally) -> float | None:
    """None if there was nothing to measure. The wait for a repeat that never came is infinite."""
    counts = outcomes(wish, tally)
    match wish.measure:
        case "repeat" | "median repeat":
            gaps = [gap for own in _waits(project, wish, tally).values() for gap in own] or [math.inf]
            return (min(gaps) if wish.measure == "repeat" else median(gaps)) if counts["asked"] else None
        case "talk":
            places = [wish.place] if wish.place else ["battle", "field"]
            return _ratio(sum(tally.talking[at] for at in places), sum(tally.seconds[at] for at in places))
        case "share":
            return _ratio(
                _lines_by_member(project, narrowed(project, wish, tally), tally).total(),
                _lines_by_member(project, replace(wish, member="", category="", arts=()), tally).total(),
            )
        case "kinds":
            kinds = _kinds(wish, tally)
            return _ratio(sum(share >= _SELDOM for share in kinds.values()), len(kinds))
        case "rate":
            seconds = tally.seconds[wish.place] if wish.place else sum(tally.seconds.values())
            return _ratio(60 * counts["said"], seconds)
        case "latest":
            return max((late for call, late in tally.latest.items() if wish.covers(call)), default=None)
        case "heard":
            return _ratio(counts["heard"], counts["asked"])
        case "cut" | "late":
            return _ratio(counts[wish.measure], counts["said"])


def miss(project: Project, wish: Wish, tally: Tally) -> float:
    """How far the wish is from being met, as a share of its limit; above 0 only if it is not met."""
    if wish.measure == "repeat" and not wish.at_most:  # the soonest hides all progress until the last is mended
        soon = sum(map(len, too_soon(project, wish, tally).values()))
        return 0.05 + 0.2 * soon / tally.runs if soon else 0.0
    if (value := figure(project, wish, tally)) is None:
        return 3.0
    share = max(-3.0, min(20.0, wish.excess(value) / wish.scale))
    return share if wish.is_met(value) else share + 0.01


def outcomes(wish: Wish, tally: Tally) -> Counter[str]:
    counts: Counter[str] = Counter()
    for (call, outcome), times in tally.calls.items():
        if wish.covers(call):
            counts[outcome] += times
    return counts


def is_for_fewer(wish: Wish) -> bool:
    """Whether fewer of the lines that it is about would help."""
    return wish.at_most != wish.is_wait


def narrowed(project: Project, wish: Wish, tally: Tally) -> Wish:
    """A wish about everyone's share, or about every kind, as one about the member or the kind to begin with."""
    if wish.measure == "share" and not (wish.member or wish.category or wish.arts):
        said = _lines_by_member(project, wish, tally)
        return replace(wish, member=(max if wish.at_most else min)(project.party, key=said.__getitem__, default=""))
    if wish.measure == "kinds" and (kinds := _kinds(wish, tally)):
        unheard = sorted(name for name, share in kinds.items() if share < _SELDOM)
        return replace(wish, category=max(unheard, key=kinds.__getitem__, default=wish.category))
    return wish


def wears_out(call: Call) -> bool:
    """Art calls and grunts are meant to be the same each time."""
    return not (call.is_grunt or _is_art(call.category))


def too_soon(project: Project, wish: Wish, tally: Tally) -> dict[RowKey, list[float]]:
    found = {row: [gap for gap in gaps if not wish.is_met(gap)] for row, gaps in _waits(project, wish, tally).items()}
    return {row: gaps for row, gaps in found.items() if gaps}


def _waits(project: Project, wish: Wish, tally: Tally) -> dict[RowKey, list[float]]:
    """Of every channel. Art calls and grunts count only for a wish that names their category."""
    rule = project.rules.find(wish.category)
    names_them = bool(wish.category) and (_is_art(wish.category) or bool(rule and rule.overlaps))

    def counts(call: Call) -> bool:
        return wish.covers(call._replace(is_party=True)) and (names_them or wears_out(call))

    return {row: gaps for row, gaps in tally.repeats.items() if gaps and counts(tally.said_for[row])}


def _is_art(category: str) -> bool:
    return is_within(category, "Art") or is_within(category, "Foe.Art")


def _lines_by_member(project: Project, wish: Wish, tally: Tally) -> Counter[str]:
    party, said = set(project.party), Counter[str]()
    for (call, outcome), times in tally.calls.items():
        if outcome == "said" and call.table in party and not call.is_grunt and wish.covers(call):
            said[call.table] += times
    return said


def _kinds(wish: Wish, tally: Tally) -> dict[str, float]:
    """For each category that is often asked for, and is not turned off, the share of its requests that are said."""
    counts: Counter[tuple[str, str]] = Counter()
    for (call, outcome), times in tally.calls.items():
        if wish.covers(call) and not call.is_off:
            counts[call.category, outcome] += times
    common = {name: times for (name, outcome), times in counts.items() if outcome == "asked" and times >= _COMMON}
    return {name: counts[name, "said"] / asked for name, asked in common.items()}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
