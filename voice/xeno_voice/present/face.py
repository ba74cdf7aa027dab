"""A speaker's face at any moment of a line."""

import math
from dataclasses import dataclass, field

from xeno_voice.present.records import Spoke
from xeno_voice.project.config import Config
from xeno_voice.project.keys import SHAPES

_FLAP_HZ = 4.0  # about the syllable rate
_FLAP_WIDTH = 0.6
_BLEND_STEPS = 12
_BLEND_REACH = 3.0  # time constants looked back over


@dataclass(frozen=True)
class Face:
    """`mouth` has a weight for each of aa, ih, ou, ee and oh. The default is a face at rest."""

    mouth: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SHAPES, 0.0))
    expression: str = ""
    expression_weight: float = 0.0

    @property
    def opening(self) -> float:
        return sum(self.mouth.values())


def face_during(spoke: Spoke, elapsed: float, config: Config) -> Face:
    """The face `elapsed` seconds into a line. It follows the keys alone, never the volume or the pan."""
    if not 0 <= elapsed < spoke.duration:
        return Face()
    config = config.for_face(spoke.speaker)
    mouth = dict.fromkeys(SHAPES, 0.0)
    if config.lip_sync:
        for lag, share in _blend(config.lip_sync_blend_speed):
            for shape, weight in _mouth(spoke, elapsed - lag).items():
                mouth[shape] += max(0.0, weight) * share * config.lip_sync_weight_scale
    total = max(1.0, sum(mouth.values()))
    mouth = {shape: weight / total for shape, weight in mouth.items()}
    return Face(mouth, spoke.line.expression, spoke.line.expression_weight)


def _mouth(spoke: Spoke, time: float) -> dict[str, float]:
    if spoke.keys:
        return spoke.keys.weights(time)
    flaps = max(1, round(spoke.duration * _FLAP_HZ))  # a whole number, so that it starts and ends shut
    return {"aa": _FLAP_WIDTH * math.sin(math.pi * flaps * max(0.0, time) / spoke.duration) ** 2}


def _blend(speed: float) -> list[tuple[float, float]]:
    """Lags and shares of an exponential ease, so that a face depends on the time and not on the frame rate."""
    if not speed:
        return [(0.0, 1.0)]
    steps = [_BLEND_REACH * step / _BLEND_STEPS for step in range(_BLEND_STEPS)]
    total = sum(math.exp(-step) for step in steps)
    return [(step / speed, math.exp(-step) / total) for step in steps]
