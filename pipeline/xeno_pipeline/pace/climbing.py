"""Two plain steps on a table of rules: keep each move that helps, and take back what is not needed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from xeno_pipeline.pace.changes import Cell, Changes, Leeway, applied, between, value_of
from xeno_pipeline.pace.moves import Move
from xeno_voice.project.rules import Rules

_LEAST_GAIN = 0.002  # of a wish's limit, for each cell that a move adds


@dataclass(frozen=True)
class Climber:
    """`cost` is how far a table is from what is wished, and 0 when it is there. `guess` is a cheaper estimate of it,
    given a table near by. Both replay fights, so they are asked only while `may_go_on`."""

    rules: Rules
    leeway: Leeway
    cost: Callable[[Changes], float]
    may_go_on: Callable[[], bool]
    guess: Callable[[Changes, Changes], float]

    def climb(self, changes: Changes, moves: Iterable[Move]) -> Changes:
        """A move is made for as long as it seems to help, and is then kept if it does."""
        for move in moves:
            if not (cost := self.cost(changes)):
                break
            best, guess = changes, cost
            while guess and (tried := self._moved(best, move)) != best and self.may_go_on():
                if (lower := self.guess(tried, changes)) > _worthwhile(guess, tried, best):
                    break
                best, guess = tried, lower
            if best != changes and self.cost(best) <= _worthwhile(cost, best, changes):
                changes = best
        return changes

    def shrink(self, changes: Changes) -> Changes:
        """Each cell goes back to its old value if it can, and otherwise as near to it as it can."""
        most = self.cost(changes)
        for cell in reversed(list(changes)):
            without = {other: value for other, value in changes.items() if other != cell}
            if self._costs_at_most(most + _LEAST_GAIN if most else 0, without, changes):
                changes = without
        for cell in list(changes):
            steps = between(cell.column, value_of(self.rules, cell), changes[cell])
            while steps:
                middle = len(steps) // 2
                if self._costs_at_most(most, nearer := {**changes, cell: steps[middle]}, changes):
                    changes, steps = nearer, steps[:middle]
                else:
                    steps = steps[middle + 1 :]
        return changes

    def _costs_at_most(self, most: float, changes: Changes, near: Changes) -> bool:
        may_try = self.leeway.allows(self.rules, changes) and self.may_go_on()
        return may_try and self.guess(changes, near) <= most and self.cost(changes) <= most

    def _moved(self, changes: Changes, move: Move) -> Changes:
        """Less any of its steps that is not allowed."""
        now = applied(self.rules, changes)
        for column, step in move.steps.items():
            old = value_of(now, cell := Cell(move.row, column))
            tried = {**changes, cell: step(column, old)}
            if tried[cell] != old and self.leeway.allows(self.rules, tried):
                changes = tried
        return changes


def _worthwhile(cost: float, changes: Changes, before: Changes) -> float:
    """The most that a table may cost, to be better than the one before it."""
    return max(0, cost - _LEAST_GAIN * max(0.5, len(changes) - len(before)))
