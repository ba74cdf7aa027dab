"""Finds a small change to the rules that meets some wishes.

Replays are the cost, and there are too many cells to try blindly. So each round replays a few likely moves one at a
time, has an integer program choose the cheapest set whose effects add up to enough, and replays that. At the end, each
changed cell is taken back as far as it will go.
"""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from xeno_pipeline.pace.bench import Bench
from xeno_pipeline.pace.changes import Cell, Changes, applied, between, keeps, size, value_of
from xeno_pipeline.pace.levers import Levers, in_turns
from xeno_pipeline.pace.measures import Wish, figure, reading, waits
from xeno_pipeline.pace.tally import Tally, total_of
from xeno_pipeline.pace.variants import Variant
from xeno_pipeline.pace.wishes import Lock
from xeno_voice.project.loading import Languages

_MARGIN = 0.42  # standard deviations of one run: about two standard errors of 20 runs
_KEEP = (0.4, 0.75, 0.15)  # how hard moves are: the next is used when a round gains nothing
_LEAST_GAIN = 0.01
_HALVINGS = 8  # of the way back to a cell's old value, over all the cells
_REQUESTS_A_TRY = 12_000  # about as many as 80 minutes of the sample's travel make
_CELLS_A_MISS = 200  # a wish missed by its whole limit is as bad as changing this many cells


class Search:
    """Moves are tried on the `few` seeds, and the result must hold on `all`, which begin with those."""

    def __init__(
        self, bench: Bench, languages: Languages, locks: Sequence[Lock], priorities: bool, few: range, every: range
    ) -> None:
        self._bench, self._project, self._rules = bench, bench.project, bench.project.rules
        self._languages, self._locks, self._priorities = languages, locks, priorities
        self.few, self.all = few, every
        self._played: dict[frozenset[tuple[Cell, float]], list[Tally]] = {}

    def solve(self, wishes: Sequence[Wish]) -> Changes:
        """Or the nearest that was found."""
        self._bench.stage = "Searching"
        changes = self.climb(wishes)
        if self.meets(wishes, changes, self.few):
            self._bench.stage = "Checking on more seeds"
            changes = self._climb(wishes, changes, self.all, rounds=3, width=4)
        self._bench.stage = "Making the change smaller"
        return self._shrink(wishes, changes)

    def climb(self, wishes: Sequence[Wish]) -> Changes:
        return self._climb(wishes, {}, self.few, rounds=10, width=min(16, 4 + 2 * len(wishes)))

    def meets(self, wishes: Sequence[Wish], changes: Changes, seeds: range) -> bool:
        total = self.total(changes, seeds)
        return all(wish.is_met(figure(self._project, wish, total)) for wish in wishes)

    def total(self, changes: Changes, seeds: range) -> Tally:
        return total_of(self._runs([changes], seeds)[0])

    def _runs(self, tables: Sequence[Changes], seeds: range) -> list[list[Tally]]:
        """No table is played twice on one seed."""
        keys, sources = [frozenset(changes.items()) for changes in tables], len(self._bench.sources)
        for done in (0, len(self.few)):
            due = [key for key in dict.fromkeys(keys) if len(self._played.setdefault(key, [])) == done * sources]
            if due and (more := seeds[done:] if done else self.few):
                variants = [Variant(applied(self._rules, dict(sorted(key))), self._languages) for key in due]
                for key, runs in zip(due, self._bench.tallies(variants, more), strict=True):
                    self._played[key] += runs
        return [self._played[key][: len(seeds) * sources] for key in keys]

    def _misses(self, wishes: Sequence[Wish], changes: Changes, seeds: range) -> list[float]:
        """How far each wish is from being safely met, as a share of its limit. Not above 0 if it is."""
        total = total_of(runs := self._runs([changes], seeds)[0])
        return [self._miss_of(wish, wishes, runs, total) for wish in wishes]

    def _miss_of(self, wish: Wish, wishes: Sequence[Wish], runs: Sequence[Tally], total: Tally) -> float:
        if wish.measure == "repeat" and not wish.at_most:  # the soonest hides all progress until the last is mended
            soon = sum(not wish.is_met(gap) for gaps in waits(self._project, wish, total).values() for gap in gaps)
            return soon and 0.05 + 0.2 * soon / total.runs
        value, _, _, deviation = reading(self._project, wish, runs, total)
        if value is None:
            return 3.0
        is_share = not wish.is_wait and wish.measure != "rate"
        room = [wish.limit if wish.at_most else 1 - wish.limit if is_share else math.inf]
        room += [abs(other.limit - wish.limit) / 2 for other in wishes if _is_other_end(wish, other)]
        miss = (wish.excess(value) + min(_MARGIN * deviation, min(room) / 2)) / max(wish.limit, 0.2)
        return max(-3.0, min(20.0, miss)) if wish.is_met(value) else min(20.0, miss) + _LEAST_GAIN

    def _miss(self, wishes: Sequence[Wish], changes: Changes, seeds: range) -> float:
        return sum(max(0.0, miss) for miss in self._misses(wishes, changes, seeds))

    def _joined(self, changes: Changes, *moves: Changes) -> Changes:
        joined = dict(changes)
        for move in moves:
            for cell, value in move.items():
                if keeps(self._rules, joined | {cell: value}, self._locks):
                    joined[cell] = value
        return joined

    def _climb(self, wishes: Sequence[Wish], changes: Changes, seeds: range, rounds: int, width: int) -> Changes:
        def cost(table: Changes) -> tuple[bool, float]:
            miss = self._miss(wishes, table, seeds)
            return miss > 0, _CELLS_A_MISS * miss + size(self._rules, table)

        failures = 0
        for _ in range(rounds):
            misses = self._misses(wishes, changes, seeds)
            if max(misses) <= 0 or failures == len(_KEEP):
                break
            rules, total = applied(self._rules, changes), self.total(changes, seeds)
            levers = Levers(self._project, rules, total, priorities=self._priorities, keep=_KEEP[failures])
            unmet = [wish for wish, miss in zip(wishes, misses, strict=True) if miss > 0]
            offered = in_turns(_harmless_first(levers.moves(wish), wish, wishes) for wish in unmet)
            unique = {
                frozenset(table.items()): table for move in offered if (table := self._joined(changes, move)) != changes
            }
            tables = list(islice(unique.values(), width * self._plenty()))
            self._runs(tables, seeds)
            tables += self._combinations(wishes, changes, tables, seeds) if tables else []
            self._runs(tables, seeds)
            best = min(tables, key=cost, default=changes)
            if cost(best) < cost(changes):
                changes = best
            else:
                failures += 1
        return changes

    def _combinations(self, wishes: Sequence[Wish], now: Changes, tables: list[Changes], seeds: range) -> list[Changes]:
        """The cheapest sets of moves, no two on one cell, that would meet the wishes if their effects added up; and if
        they added up to only two thirds, since one line's silence is often filled by another."""
        moves = [{cell: value for cell, value in table.items() if now.get(cell) != value} for table in tables]
        misses = np.array(self._misses(wishes, now, seeds))
        effects = np.array([self._misses(wishes, table, seeds) for table in tables]).T - misses[:, None]
        cells = sorted({cell for move in moves for cell in move})
        clashes = np.array([[cell in move for move in moves] + [0] * len(wishes) for cell in cells])
        is_move = np.array([1] * len(moves) + [0] * len(wishes))
        combined = []
        for trust in (1, 2 / 3):
            enough = LinearConstraint(np.hstack([trust * effects, -np.eye(len(wishes))]), ub=-misses)
            result = milp(
                [size(self._rules, move) for move in moves] + [_CELLS_A_MISS / 4] * len(wishes),
                constraints=[enough, LinearConstraint(clashes, ub=1)],
                integrality=is_move,
                bounds=Bounds(0, np.where(is_move, 1, np.inf)),
            )
            combined.append(self._joined(now, *(move for move, x in zip(moves, result.x, strict=False) if x > 0.5)))
        return combined

    def _shrink(self, wishes: Sequence[Wish], changes: Changes) -> Changes:
        stages = (self.few, self.all) if self.meets(wishes, changes, self.few) else (self.few,)
        allowed = [[max(0.0, miss) for miss in self._misses(wishes, changes, seeds)] for seeds in stages]

        def will_do(table: Changes) -> bool:
            return keeps(self._rules, table, self._locks) and all(
                miss <= most
                for seeds, limits in zip(stages, allowed, strict=True)
                for miss, most in zip(self._misses(wishes, table, seeds), limits, strict=True)
            )

        for cell in reversed(list(changes)):
            if will_do(without := {other: value for other, value in changes.items() if other != cell}):
                changes = without
        ways = {cell: between(cell.column, value_of(self._rules, cell), value) for cell, value in changes.items()}
        for _ in range(_HALVINGS * self._plenty()):
            if not any(ways.values()):
                break
            steps = ways[cell := max(ways, key=lambda cell: len(ways[cell]))]
            middle = len(steps) // 2
            if will_do(nearer := {**changes, cell: steps[middle]}):
                changes, ways[cell] = nearer, steps[:middle]
            else:
                ways[cell] = steps[middle + 1 :]
        return changes

    def _plenty(self) -> int:
        """How many times over the search may try, where a table is cheap to play."""
        return max(1, min(8, _REQUESTS_A_TRY // max(1, self.total({}, self.few).outcomes.total())))


def _harmless_first(moves: list[Changes], wish: Wish, wishes: Sequence[Wish]) -> list[Changes]:
    """Last come the moves on a rule whose lines another wish wants heard."""
    wanted = [
        it for it in wishes if it != wish and it.measure == "heard" and not it.at_most and (it.art or it.category)
    ]
    return sorted(moves, key=lambda move: any(it.covers(it.member, *cell.rule) for it in wanted for cell in move))


def _is_other_end(one: Wish, other: Wish) -> bool:
    same = all(getattr(one, name) == getattr(other, name) for name in ("measure", "place", "member", "category", "art"))
    return same and one.at_most != other.at_most
