"""Which of several equally fitting takes plays next."""

from dataclasses import dataclass, field
from random import Random

from xeno_voice.project.lines import Line
from xeno_voice.project.takes import Take


@dataclass
class _Bag:
    played: set[str] = field(default_factory=set)
    last_take: str = ""
    last_row: str = ""
    last_words: str = ""


class Bags:
    """A shuffle bag for each set of tied rows. Bags hold names, so they outlast a reload of the tables."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._bags: dict[tuple[str, ...], _Bag] = {}

    def draw(self, rows: list[Line]) -> tuple[Line, Take]:
        bag = self._bags.setdefault((rows[0].character, *(row.name for row in rows)), _Bag())
        left = _left(rows, bag.played)
        if not left:
            bag.played.clear()
            left = _left(rows, {bag.last_take}) or _left(rows, set())
        others = [row for row in left if row.name != bag.last_row] or list(left)
        # A row with over half of what is left must go now, or it would have to follow itself later.
        total = sum(map(len, left.values())) + (not bag.played and bool(bag.last_take))
        choices = [row for row in others if 2 * len(left[row]) > total]
        choices = choices or [row for row in others if row.subtitle != bag.last_words] or others
        row, take = self._random.choice([(row, take) for row in choices for take in left[row]])
        bag.played.add(take.name)
        bag.last_take, bag.last_row, bag.last_words = take.name, row.name, row.subtitle
        return row, take


def _left(rows: list[Line], played: set[str]) -> dict[Line, list[Take]]:
    return {row: takes for row in rows if (takes := [take for take in row.playable if take.name not in played])}
