"""Whole numbers for time, shares and distance, so that no decision rests on a float's last digit."""

import math

ONE = 1_000_000  # a second in microseconds; and a certainty, full health or a priority of 1, in millionths
NEVER = 2**62  # a time that does not come
LONG_AGO = -(2**61)

Position = tuple[float, float, float]
ORIGIN: Position = (0.0, 0.0, 0.0)


def millionths(value: float) -> int:
    return math.floor(value * ONE + 0.5)


def distance(a: Position, b: Position) -> int:
    """In whole centimetres."""
    x, y, z = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    return int(math.sqrt(x * x + y * y + z * z) + 0.5)


def is_near(a: Position, b: Position, centimetres: int) -> bool:
    """As `distance(a, b) <= centimetres`, in half the time: this is asked of everyone whenever anyone moves."""
    x, limit = a[0] - b[0], centimetres + 0.5
    if not -limit < x < limit:
        return False
    y, z = a[1] - b[1], a[2] - b[2]
    return x * x + y * y + z * z < limit * limit


def as_text(amount: int, decimals: int | None = None) -> str:
    """Millionths as a person writes them: with so many decimals, or with no more than are needed."""
    places = 6 if decimals is None else decimals
    step = 10 ** (6 - places)
    whole, part = divmod((abs(amount) + step // 2) // step, 10**places)
    digits = f"{part:0{places}}" if decimals else f"{part:06}".rstrip("0")
    sign = "-" if amount < 0 else ""
    return f"{sign}{whole}.{digits}" if digits else f"{sign}{whole}"
