"""Random numbers from PCG32 (XSH RR; O'Neill, 2014), which any port can repeat exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from xeno_voice.core.units import ONE

T = TypeVar("T")
_MULTIPLIER = 6364136223846793005
_64_BITS, _32_BITS = 2**64 - 1, 2**32 - 1


@dataclass(slots=True)
class Dice:
    state: int
    increment: int


def seeded(seed: int, stream: int) -> Dice:
    dice = Dice(0, 2 * stream + 1)
    next_number(dice)
    dice.state = (dice.state + seed) & _64_BITS
    next_number(dice)
    return dice


def next_number(dice: Dice) -> int:
    """32 random bits."""
    old = dice.state
    dice.state = (old * _MULTIPLIER + dice.increment) & _64_BITS
    bits, turn = (((old >> 18) ^ old) >> 27) & _32_BITS, old >> 59
    return (bits >> turn | bits << (-turn & 31)) & _32_BITS


def below(dice: Dice, count: int) -> int:
    return next_number(dice) * count >> 32


def roll(dice: Dice, chance: int) -> bool:
    return below(dice, ONE) < chance


def pick(dice: Dice, among: Sequence[T]) -> T:
    return among[below(dice, len(among))]
