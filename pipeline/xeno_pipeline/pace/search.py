"""Finds a small change to the rules that meets some wishes."""

import math
import time
from collections.abc import Callable, Collection, Sequence

from xeno_pipeline.pace.bench import Bench
from xeno_pipeline.pace.changes import Cell, Changes, Leeway, applied
from xeno_pipeline.pace.climbing import Climber
from xeno_pipeline.pace.measures import Runs, Wish, miss, reading
from xeno_pipeline.pace.moves import moves
from xeno_pipeline.pace.variants import Variant
from xeno_voice.project.loading import Languages

_MARGIN = 2  # standard errors of the runs that confirm the result
_ENOUGH_PLAY = 3600  # seconds, in which to see what a move does
_FEWEST_SEEDS, _MOST_SEEDS, _SEEDS_APART = 4, 32, 1_000_000
_HELD_WEIGHT = 3  # how much worse it is to break a wish that was met than to miss a new one


class Search:
    """A move is tried on a few seeds, and if it helps there, on more. None of them is among those that will confirm
    the result. Those are `seeds`, on which the project's own table gave `before` and met the wishes `held`."""

    def __init__(
        self, bench: Bench, languages: Languages, leeway: Leeway, held: Collection[Wish], seeds: range, before: Runs
    ) -> None:
        self._bench, self._project, self._rules = bench, bench.project, bench.project.rules
        self._languages, self._leeway, self._held = languages, leeway, held
        each = max(1.0, sum(before.total.seconds.values()) / len(seeds))
        few = max(_FEWEST_SEEDS, min(_MOST_SEEDS, round(_ENOUGH_PLAY / each)))
        self.seeds = range(first := seeds.stop + _SEEDS_APART, first + max(2 * few, len(seeds)))
        self._few, self._error = self.seeds[:few], len(seeds) ** -0.5
        self._played: dict[tuple[frozenset[tuple[Cell, float]], range], Runs] = {}
        self.ran_out = False

    def climb(self, wishes: Sequence[Wish], until: float) -> Changes:
        """The nearest table that is found by then, on `time.monotonic`."""
        changes: Changes = {}
        while True:
            margins = self._margins(wishes, changes)
            unmet = [wish for wish in wishes if self._miss(wish, changes, self.seeds) + margins[wish] > 0]
            offered = moves(self._project, applied(self._rules, changes), self.runs(changes).total, unmet)
            if (climbed := self._climber(margins, until).climb(changes, offered)) == changes:
                return changes
            changes = climbed

    def shrink(self, wishes: Sequence[Wish], changes: Changes, until: float) -> Changes:
        return self._climber(self._margins(wishes, changes), until).shrink(changes)

    def unmet(self, wishes: Sequence[Wish], changes: Changes) -> list[Wish]:
        return [wish for wish in wishes if not wish.is_met(self.runs(changes).figure(self._project, wish))]

    def runs(self, changes: Changes, seeds: range | None = None) -> Runs:
        """By default on every seed. No table is played twice."""
        key = frozenset(changes.items()), seeds or self.seeds
        if key not in self._played:
            variant = Variant(applied(self._rules, changes), self._languages, has_steady_dice=True)
            first = self.runs(changes, self._few).tallies if key[1] != self._few else []
            rest = key[1][len(self._few) :] if first else key[1]
            self._played[key] = Runs(first + self._bench.tallies([variant], rest)[0])
        return self._played[key]

    def _climber(self, margins: dict[Wish, float], until: float) -> Climber:
        def weighed(miss_of: Callable[[Wish], float]) -> float:
            misses = {wish: max(0, round(miss_of(wish) + margin, 9)) for wish, margin in margins.items()}
            return sum(each * (_HELD_WEIGHT if wish in self._held else 1) for wish, each in misses.items())

        def cost(changes: Changes) -> float:
            return weighed(lambda wish: self._miss(wish, changes, self.seeds))

        def guess(changes: Changes, near: Changes) -> float:
            """The few seeds show what the step changes. They may not show a worst case at all."""

            def offset(wish: Wish) -> float:
                return 0 if wish.is_extreme else self._miss(wish, near, self.seeds) - self._miss(wish, near, self._few)

            return weighed(lambda wish: self._miss(wish, changes, self._few) + offset(wish))

        def may_go_on() -> bool:
            has_time = time.monotonic() < until
            self.ran_out |= not has_time
            return has_time

        return Climber(self._rules, self._leeway, cost, may_go_on, guess)

    def _miss(self, wish: Wish, changes: Changes, seeds: range) -> float:
        return miss(self._project, wish, self.runs(changes, seeds).of(wish))

    def _margins(self, wishes: Sequence[Wish], changes: Changes) -> dict[Wish, float]:
        """How far within its limit each wish should be, to hold on other seeds too. One that was met is only asked to
        keep half of the room that it had."""
        margins = {}
        for wish in wishes:
            room = [wish.limit if wish.at_most else 1 - wish.limit if wish.is_share else math.inf]
            room += [abs(other.limit - wish.limit) / 2 for other in wishes if wish.is_other_end_of(other)]
            deviation = 0 if wish.is_extreme else reading(self._project, wish, self.runs(changes)).deviation
            margins[wish] = min(_MARGIN * self._error * deviation, min(room) / 2) / wish.scale
            if wish in self._held:
                slack = -self._miss(wish, {}, self.seeds)
                margins[wish] = min(margins[wish], slack / 2, slack)
        return margins
