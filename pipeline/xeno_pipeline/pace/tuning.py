"""From wishes to a proposal: the change, its figures on seeds that were not searched, and what stands in the way."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any, NamedTuple

from xeno_combat.project_fights import library_of
from xeno_pipeline.pace.bench import Bench, Watch
from xeno_pipeline.pace.changes import Changes, Edit, Leeway, RulesFile, applied
from xeno_pipeline.pace.measures import Reading, Runs, Wish, figure, outcomes, reading
from xeno_pipeline.pace.search import Search
from xeno_pipeline.pace.tally import Asked, Call, Tally
from xeno_pipeline.pace.variants import Variant
from xeno_pipeline.pace.wishes import Lock
from xeno_pipeline.pace.writing import lines_to_write
from xeno_voice import Project
from xeno_voice.project.loading import OWN_LANGUAGE, Languages
from xeno_voice.project.rules import Rules

Json = dict[str, Any]
SECONDS = 90.0  # that a search may take
_FOR_CLIMBING, _FOR_SHRINKING = 0.65, 0.85  # the shares of that by which each stops; the rest is to find conflicts
_ENOUGH_LINES = 10  # of a category, before the loss of half of them means anything


@dataclass(frozen=True)
class Outcome:
    wish: Wish
    before: Reading
    after: Reading

    @property
    def is_met(self) -> bool:
        return self.wish.is_met(self.after.value)

    def as_dict(self) -> Json:
        def numbers(figures: Reading) -> Json:
            return {name: None if value == math.inf else value for name, value in figures._asdict().items()}

        return {
            "wish": self.wish.text,
            "met": self.is_met,
            "before": numbers(self.before),
            "after": numbers(self.after),
        }


class Loss(NamedTuple):
    """A category that would lose over half of its lines."""

    category: str
    before: int
    after: int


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
    others: list[Outcome] = field(default_factory=list)  # of wishes that were set aside
    losses: list[Loss] = field(default_factory=list)
    ran_out: bool = False  # of time

    @property
    def is_met(self) -> bool:
        return all(outcome.is_met for outcome in self.outcomes)

    @property
    def edits(self) -> list[Edit]:
        return self.file.edits(self.changes)

    def as_dict(self) -> Json:
        """`cells` are the row, column and text of all that must be typed, the names of new rows included."""
        return {
            "met": self.is_met,
            "seeds": list(self.seeds),
            "searched": list(self.searched),
            "changes": [edit._asdict() | {"rule": str(edit.rule)} for edit in self.edits],
            "cells": [[row, column, text] for (row, column), text in self.file.cells(self.changes).items()],
            "wishes": [each.as_dict() for each in self.outcomes],
            "others": [each.as_dict() for each in self.others],
            "losses": [loss._asdict() for loss in self.losses],
            "ran_out": self.ran_out,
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
    others: Sequence[Wish] = (),
    locks: Sequence[Lock] = (),
    priorities: bool = False,
    waits: bool = False,
    seconds: float = SECONDS,
    seeds: range = range(1, 21),
    languages: Languages = OWN_LANGUAGE,
    jobs: int | None = None,
    watch: Watch | None = None,
    cancel: Event | None = None,
) -> Proposal:
    """Writes nothing. `others` are only measured. `seeds` confirm the result, and are never searched.

    `watch` is called after each replay. Setting `cancel`, from any thread, raises `bench.Cancelled` here.
    """
    file = RulesFile(project)

    def played(bench: Bench, changes: Changes) -> Runs:
        return Runs(bench.tallies([Variant(applied(project.rules, changes), languages)], seeds)[0])

    def compared(some: Sequence[Wish], before: Runs, after: Runs) -> list[Outcome]:
        return [Outcome(wish, reading(project, wish, before), reading(project, wish, after)) for wish in some]

    with Bench(project, sources, jobs=jobs, watch=watch, cancel=cancel) as bench:
        before = after = played(bench, {})
        live = [wish for wish in wishes if not _never_comes_up(project, wish, before.of(wish))]
        never = f"is about something that never happens in {', '.join(sources)}."
        obstacles = [Obstacle(wish, f"'{wish.text}' {never}") for wish in wishes if wish not in live]
        held = [wish for wish in live if wish.is_met(before.figure(project, wish))]
        changes: Changes = {}
        searched, ran_out = range(0), False
        if held != live:
            search, began = (
                Search(bench, languages, Leeway(locks, priorities, waits), held, seeds, before),
                time.monotonic(),
            )
            bench.stage = "Searching"
            changes = search.climb(live, began + _FOR_CLIMBING * seconds)
            bench.stage = "Making the change smaller"
            changes = search.shrink(live, changes, began + _FOR_SHRINKING * seconds)
            bench.stage, searched, ran_out = "Confirming", search.seeds, search.ran_out
            after = played(bench, changes)
            bench.stage = "Looking for conflicts"
            unmet = [wish for wish in live if not wish.is_met(after.figure(project, wish))]
            for wish in unmet:
                until = time.monotonic() + (1 - _FOR_SHRINKING) * seconds / len(unmet)
                obstacles.append(_obstacle(project, search, wish, live, changes, after.of(wish), until))
    here = [wish for wish in others if any(map(wish.is_for, sources))]
    set_aside, elsewhere = compared(here, before, after), [wish for wish in others if wish not in here]
    if scenarios := [name for name in library_of(project).scenarios if any(wish.is_for(name) for wish in elsewhere)]:
        with Bench(project, scenarios, jobs=jobs, watch=watch, cancel=cancel) as bench:
            bench.stage, was = "Playing the other wishes' scenarios", played(bench, {})
            elsewhere = [wish for wish in elsewhere if any(map(wish.is_for, scenarios))]
            set_aside += compared(elsewhere, was, played(bench, changes) if changes else was)
    losses = _losses(applied(project.rules, changes), before.total, after.total)
    found = compared(wishes, before, after)
    return Proposal(changes, file, found, obstacles, seeds, searched, set_aside, losses, ran_out)


def _never_comes_up(project: Project, wish: Wish, total: Tally) -> bool:
    """A Reply is asked for only once the line before it is heard."""
    if wish.measure in ("talk", "kinds") or wish.is_wait:
        return figure(project, wish, total) is None
    replies = (Call(wish.member, line.reply, "", wish.place) for line in project.lines if line.reply)
    is_reply = wish.category and any(map(wish.covers, replies))
    return wish.measure in ("heard", "cut", "late", "latest") and not is_reply and not outcomes(wish, total)["asked"]


def _losses(rules: Rules, before: Tally, after: Tally) -> list[Loss]:
    def name(call: Call) -> str:
        rule = rules.find(call.category, call.art)
        return str(Asked(call.category, rule.art if rule else ""))

    left = after.by(name)
    said = [Loss(each, had["said"], left[each]["said"] if each in left else 0) for each, had in before.by(name).items()]
    return [loss for loss in said if loss.before >= min(_ENOUGH_LINES, before.runs) and 2 * loss.after < loss.before]


def _obstacle(
    project: Project,
    search: Search,
    wish: Wish,
    wishes: Sequence[Wish],
    changes: Changes,
    confirmed: Tally,
    until: float,
) -> Obstacle:
    """It searches for the wish by itself, and sees which of the others that breaks."""
    reached, write = wish.show(figure(project, wish, confirmed)), list(lines_to_write(project, wish, confirmed))
    unmet = search.unmet(wishes, changes)
    if wish not in unmet:
        text = f"'{wish.text}' held in the search, but is {reached} on other seeds. More --runs make the search surer."
        return Obstacle(wish, text, write=write)
    alone = search.climb([wish], until) if len(wishes) > 1 else changes
    broken = [other for other in search.unmet(wishes, alone) if other not in unmet]
    if not broken or search.unmet([wish], alone):
        return Obstacle(wish, f"No table was found that meets '{wish.text}'. The nearest is {reached}.", write=write)
    names = ", and with ".join(f"'{other.text}'" for other in broken)
    by_itself = wish.show(search.runs(alone).figure(project, wish))
    text = f"'{wish.text}' conflicts with {names}. By itself it reaches {by_itself}; with the rest, {reached}."
    return Obstacle(wish, text, broken, write)
