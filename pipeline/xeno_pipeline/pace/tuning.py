"""From wishes to a proposal: the change, its figures on seeds that were not searched, and what stands in the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any

from xeno_pipeline.pace.bench import Bench, Watch
from xeno_pipeline.pace.changes import Changes, Edit, RulesFile, applied
from xeno_pipeline.pace.measures import Reading, Wish, figure, outcomes, reading
from xeno_pipeline.pace.search import Search
from xeno_pipeline.pace.tally import Tally, total_of
from xeno_pipeline.pace.variants import Variant
from xeno_pipeline.pace.wishes import Lock
from xeno_pipeline.pace.writing import lines_to_write
from xeno_voice import Project
from xeno_voice.project.loading import OWN_LANGUAGE, Languages

Json = dict[str, Any]
_ENOUGH_PLAY = 4800  # seconds, in which to see what a move does
_FEWEST_SEEDS, _MOST_SEEDS, _SEEDS_APART = 4, 32, 1_000_000


@dataclass(frozen=True)
class Outcome:
    wish: Wish
    before: Reading
    after: Reading

    @property
    def is_met(self) -> bool:
        return self.wish.is_met(self.after.value)


@dataclass(frozen=True)
class Obstacle:
    """Why a wish is not met. `against` are those that it conflicts with, and `write` the lines that would help."""

    wish: Wish
    text: str
    against: Sequence[Wish] = ()
    write: Sequence[str] = ()


@dataclass(frozen=True)
class Proposal:
    changes: Changes
    file: RulesFile
    outcomes: list[Outcome]
    obstacles: list[Obstacle]
    seeds: range  # those of the outcomes
    searched: range

    @property
    def is_met(self) -> bool:
        return all(outcome.is_met for outcome in self.outcomes)

    @property
    def edits(self) -> list[Edit]:
        return self.file.edits(self.changes)

    def as_dict(self) -> Json:
        """`cells` are the row, column and text of all that must be typed, the names of new rows included."""

        def numbers(figures: Reading) -> Json:
            return {name: None if value == math.inf else value for name, value in figures._asdict().items()}

        return {
            "met": self.is_met,
            "seeds": list(self.seeds),
            "searched": list(self.searched),
            "changes": [edit._asdict() | {"rule": str(edit.rule)} for edit in self.edits],
            "cells": [[row, column, text] for (row, column), text in self.file.cells(self.changes).items()],
            "wishes": [
                {
                    "wish": each.wish.text,
                    "met": each.is_met,
                    "before": numbers(each.before),
                    "after": numbers(each.after),
                }
                for each in self.outcomes
            ],
            "obstacles": [
                {
                    "wish": it.wish.text,
                    "text": it.text,
                    "against": [w.text for w in it.against],
                    "write": list(it.write),
                }
                for it in self.obstacles
            ],
        }


def propose(
    project: Project,
    sources: Sequence[str],
    wishes: Sequence[Wish],
    *,
    locks: Sequence[Lock] = (),
    priorities: bool = False,
    seeds: range = range(1, 21),
    languages: Languages = OWN_LANGUAGE,
    jobs: int | None = None,
    watch: Watch | None = None,
    cancel: Event | None = None,
) -> Proposal:
    """Writes nothing. `seeds` confirm the result, and are never searched.

    `watch` is called after each replay. Setting `cancel`, from any thread, raises `bench.Cancelled` here.
    """
    file, changes, obstacles, searched = RulesFile(project), dict[Any, float](), [], range(0)
    with Bench(project, sources, jobs=jobs, watch=watch, cancel=cancel) as bench:

        def readings(runs: list[Tally]) -> list[Reading]:
            return [reading(project, wish, runs) for wish in wishes]

        total = total_of(runs := bench.tallies([Variant(project.rules, languages)], seeds)[0])
        before = after = readings(runs)
        absent = [wish for wish in wishes if _never_comes_up(project, wish, total)]
        obstacles += [
            Obstacle(wish, f"'{wish.text}' is about something that never happens in {', '.join(sources)}.")
            for wish in absent
        ]
        live = [wish for wish in wishes if wish not in absent]
        if not all(wish.is_met(figure(project, wish, total)) for wish in live):
            each = max(1.0, sum(total.seconds.values()) / len(seeds))
            few = max(_FEWEST_SEEDS, min(_MOST_SEEDS, len(seeds), round(_ENOUGH_PLAY / each)))
            searched = range(first := seeds.stop + _SEEDS_APART, first + max(2 * few, len(seeds)))
            search = Search(bench, languages, locks, priorities, searched[:few], searched)
            changes = dict(search.solve(live))
            bench.stage = "Confirming"
            total = total_of(runs := bench.tallies([Variant(applied(project.rules, changes), languages)], seeds)[0])
            after, bench.stage = readings(runs), "Looking for conflicts"
            for wish in live:
                if not wish.is_met(figure(project, wish, total)):
                    obstacles.append(_obstacle(project, search, wish, live, changes, total))
    return Proposal(changes, file, list(map(Outcome, wishes, before, after)), obstacles, seeds, searched)


def _never_comes_up(project: Project, wish: Wish, total: Tally) -> bool:
    if wish.measure == "talk":
        return figure(project, wish, total) is None
    is_usual = wish.category and any(line.reply and wish.covers(wish.member, line.reply, "") for line in project.lines)
    return wish.measure in ("heard", "cut") and not is_usual and not outcomes(wish, total)["asked"]


def _obstacle(
    project: Project, search: Search, wish: Wish, wishes: Sequence[Wish], changes: Changes, confirmed: Tally
) -> Obstacle:
    def can_meet(*some: Wish) -> bool:
        return search.meets(some, search.climb(some), search.few)

    reached, write = wish.show(figure(project, wish, confirmed)), list(lines_to_write(project, wish, confirmed))
    if search.meets([wish], changes, search.few):
        text = f"'{wish.text}' held in the search, but is {reached} on other seeds. More --runs make the search surer."
        return Obstacle(wish, text, write=write)
    others = [other for other in wishes if other != wish]
    alone = wish.show(figure(project, wish, search.total(search.climb([wish]), search.few)))
    if not others or not can_meet(wish):
        nearest = alone if others else reached
        text = f"No table was found that meets '{wish.text}', even by itself. The nearest is {nearest}."
        return Obstacle(wish, text, write=write)
    others = [other for other in others if can_meet(other)] or others
    against = next(([other] for other in others if not can_meet(wish, other)), others)
    names = " and ".join(f"'{other.text}'" for other in against)
    text = (
        f"'{wish.text}' conflicts with {names}. By itself it reaches {alone}; with the rest, the nearest is {reached}."
    )
    return Obstacle(wish, text, against, write)
