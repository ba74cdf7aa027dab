"""Where a voice sits between the speakers, and how loud it is from there."""

import math

from xeno_voice.core.units import Position

_SAME_SPOT = 1.0  # centimetres


def place(speaker: Position, ear: Position, yaw: float, full_volume_distance: float) -> tuple[float, float]:
    """The pan, from -1 (left) to 1 (right), which is the sine of the bearing; and the gain for the distance."""
    dx, dy = speaker[0] - ear[0], speaker[1] - ear[1]
    pan = math.sin(math.atan2(dy, dx) - math.radians(yaw)) if math.hypot(dx, dy) >= _SAME_SPOT else 0.0
    return pan, full_volume_distance / max(full_volume_distance, math.dist(speaker, ear))
