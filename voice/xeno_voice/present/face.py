"""A speaker's face at any moment of a line."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

from xeno_voice.core.bank import LipSync
from xeno_voice.project.keys import SHAPES, Keys
from xeno_voice.project.rig import Rig

_FLAP_HZ = 4.0  # about the syllable rate
_FLAP = (0.0, 0.3, 0.6, 0.3)  # the weight of aa at each quarter of one
_BLEND_STEPS = 12
_BLEND_REACH = 3.0  # time constants looked back over


@dataclass(frozen=True)
class Face:
    """`mouth` has a weight for each of aa, ih, ou, ee and oh. The default is a face at rest.

    Asked for in a rig, it has that rig's `controls`, and `nod` is how far the head dips, from 0 to 1.
    """

    mouth: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SHAPES, 0.0))
    expression: str = ""
    expression_weight: float = 0.0
    controls: dict[str, float] = field(default_factory=dict)
    nod: float = 0.0

    @property
    def opening(self) -> float:
        return sum(self.mouth.values())


def mouth_at(keys: Keys | None, duration: float, elapsed: float, settings: LipSync) -> dict[str, float]:
    """The mouth `elapsed` seconds into a take. It follows the keys alone, never the volume or the pan."""
    mouth = dict.fromkeys(SHAPES, 0.0)
    if settings.on and 0 <= elapsed < duration:
        for lag, share in _blend(settings.blend_speed):
            for shape, weight in (keys or flap(duration)).weights(elapsed - lag).items():
                mouth[shape] += max(0.0, weight) * share * settings.weight_scale
    total = max(1.0, sum(mouth.values()))
    return {shape: weight / total for shape, weight in mouth.items()}


def controls_at(
    rig: Rig, keys: Keys | None, duration: float, elapsed: float, settings: LipSync, expression: str, weight: float
) -> dict[str, float]:
    """A rig's controls `elapsed` seconds into a take. The settings reach the mouth alone."""
    if rig.is_vrm:
        return mouth_at(keys, duration, elapsed, settings)
    if not 0 <= elapsed < duration:
        return rig.at_rest()
    track, blend = (keys or flap(duration)).track, _blend(settings.blend_speed) if settings.on else ()
    poses = [
        (viseme, share * part, strength * settings.weight_scale, jaw * settings.weight_scale)
        for lag, part in blend
        for viseme, share, strength, jaw in track.poses(elapsed - lag)
    ]
    return rig.mix(poses, track.gestures(elapsed), expression, weight * track.presence(elapsed))


@lru_cache(maxsize=64)
def flap(duration: float) -> Keys:
    """Keys for a take that has none. It flaps a whole number of times, so that it starts and ends shut."""
    steps = len(_FLAP) * max(1, round(duration * _FLAP_HZ))
    curve = [(round(duration * step / steps, 4), _FLAP[step % len(_FLAP)]) for step in range(steps + 1)]
    return Keys(duration, 0.0, [], {shape: curve if shape == "aa" else [] for shape in SHAPES})


@lru_cache(maxsize=8)
def _blend(speed: float) -> list[tuple[float, float]]:
    """Lags and shares of an exponential ease, so that a face depends on the time and not on the frame rate."""
    if not speed:
        return [(0.0, 1.0)]
    steps = [_BLEND_REACH * step / _BLEND_STEPS for step in range(_BLEND_STEPS)]
    total = sum(math.exp(-step) for step in steps)
    return [(step / speed, math.exp(-step) / total) for step in steps]
