"""What is baked and edited of a face: timed visemes with their strengths, the jaw, stresses and blinks.

docs/reference/files.md gives this arithmetic in full, for a port to follow.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from xeno_voice.project.curves import Curve, sample


class Manner(NamedTuple):
    """How a viseme moves. At full strength it keeps the jaw between `least` and `most`.

    It fades in over `lead` seconds before it begins, and out over `lag` after it ends. `grip` is how much of the lips
    it takes from an expression.
    """

    least: float
    most: float
    lead: float
    lag: float
    grip: float


MANNERS = {
    "sil": Manner(0.0, 0.0, 0.0, 0.0, 0.0),
    "PP": Manner(0.2, 0.35, 0.035, 0.03, 1.0),
    "FF": Manner(0.08, 0.14, 0.04, 0.03, 1.0),
    "TH": Manner(0.18, 0.4, 0.03, 0.02, 0.4),
    "DD": Manner(0.16, 0.45, 0.03, 0.02, 0.3),
    "kk": Manner(0.2, 0.55, 0.02, 0.02, 0.3),
    "CH": Manner(0.2, 0.42, 0.04, 0.03, 0.8),
    "SS": Manner(0.16, 0.36, 0.03, 0.02, 0.3),
    "nn": Manner(0.18, 0.5, 0.02, 0.02, 0.3),
    "RR": Manner(0.22, 0.55, 0.04, 0.03, 0.7),
    "aa": Manner(0.55, 0.97, 0.04, 0.04, 0.4),
    "E": Manner(0.45, 0.8, 0.04, 0.04, 0.3),
    "ih": Manner(0.38, 0.66, 0.04, 0.04, 0.3),
    "oh": Manner(0.48, 0.86, 0.06, 0.04, 1.0),
    "ou": Manner(0.38, 0.66, 0.07, 0.04, 1.0),
}
VISEMES = tuple(MANNERS)
VOWELS = ("aa", "E", "ih", "oh", "ou")
SHORTEST = 0.01  # seconds that an edit leaves of a viseme
_FIRMNESS = {"PP": 2, "FF": 1}  # a softer neighbour does not fade into these
_SILENCE_FADE = 0.06  # a mouth opens before it speaks, and closes after
_EDGE = 0.02  # over which the mouth comes from rest at the take's start, and returns at its end
_EXPRESSION_EDGE = 0.12
# Seconds before its time that each gesture starts, and after it that it ends.
GESTURES = {"brow": (0.16, 0.34), "nod": (0.12, 0.26), "blink": (0.06, 0.12)}

Pose = tuple[str, float, float, float]  # a viseme, its share of the mouth, its strength, and the jaw under it


class Cue(NamedTuple):
    """It lasts until the next one begins."""

    time: float
    viseme: str
    strength: float = 1.0


@dataclass(frozen=True)
class Track:
    """Times are seconds into the take. Each edit gives a new track, or raises ValueError with the cause."""

    duration: float
    cues: list[Cue]
    jaw: Curve
    stresses: Curve = field(default_factory=list)
    blinks: list[float] = field(default_factory=list)

    def end_of(self, index: int) -> float:
        return self.cues[index + 1].time if index + 1 < len(self.cues) else max(self.duration, self.cues[index].time)

    def poses(self, time: float) -> list[Pose]:
        """The one or two visemes that have the mouth. What their shares leave of 1 is at rest."""
        edge = min(1.0, time / _EDGE, (self.duration - time) / _EDGE)
        starts, ends = self._fades
        if edge <= 0 or (at := bisect_right(starts, time) - 1) < 0:
            return []
        jaw = sample(self.jaw, time)
        if at and time < ends[at]:
            share = _eased((time - starts[at]) / (ends[at] - starts[at]))
            return [_pose(self.cues[at - 1], edge * (1 - share), jaw), _pose(self.cues[at], edge * share, jaw)]
        return [_pose(self.cues[at], edge, jaw)]

    def gestures(self, time: float) -> dict[str, float]:
        """`brow`, `nod` and `blink`, each from 0 to 1."""
        found = dict.fromkeys(GESTURES, 0.0)
        if not 0 < time < self.duration:
            return found
        for name, (rise, fall) in GESTURES.items():
            beats = self._blinks if name == "blink" else self.stresses
            for at in range(bisect_left(beats, time - fall, key=itemgetter(0)), len(beats)):
                peak, size = beats[at]
                if peak - rise >= time:
                    break
                way = 1 - (peak - time) / rise if time < peak else 1 - (time - peak) / fall
                room = time / min(rise, peak) if time < peak else 1.0  # it starts and ends within the take
                room = (self.duration - time) / min(fall, self.duration - peak) if peak < time else room
                found[name] = max(found[name], size * _eased(min(way, room)))
        return found

    def presence(self, time: float) -> float:
        """How much of the row's expression shows: it comes as the take starts, and goes as it ends."""
        return _eased(max(0.0, min(1.0, time / _EXPRESSION_EDGE, (self.duration - time) / _EXPRESSION_EDGE)))

    @cached_property
    def _blinks(self) -> Curve:
        return [(time, 1.0) for time in self.blinks]

    @cached_property
    def _fades(self) -> tuple[list[float], list[float]]:
        """When each cue starts to take over from the one before, and when it has done so."""
        starts = [cue.time for cue in self.cues[:1]]
        ends = starts.copy()
        for at in range(1, len(self.cues)):
            (began, old, _), (time, new, _) = self.cues[at - 1 : at + 1]
            early = _SILENCE_FADE if old == "sil" else MANNERS[new].lead
            late = _SILENCE_FADE if new == "sil" else MANNERS[old].lag
            firmer = _FIRMNESS.get(new, 0) - _FIRMNESS.get(old, 0)
            starts.append(time if firmer < 0 else time - min(early, (time - began) / 2))
            ends.append(time if firmer > 0 else time + min(late, (self.end_of(at) - time) / 2))
        return starts, ends

    # Edits

    def changed(self, index: int, viseme: str) -> "Track":
        return self._with(index, index + 1, [self.cues[index]._replace(viseme=viseme)])

    def with_strength(self, index: int, strength: float) -> "Track":
        """The jaw under it opens or closes in proportion."""
        cue, end = self.cues[index], self.end_of(index)
        track = self._with(index, index + 1, [cue._replace(strength=strength)])
        ratio = strength / cue.strength if cue.strength and strength else 1.0
        jaw = [(time, round(min(1.0, way * ratio), 3) if cue.time <= time < end else way) for time, way in self.jaw]
        return replace(track, jaw=jaw)

    def moved(self, index: int, time: float) -> "Track":
        """Move a cue's start, as far as its neighbours allow. The jaw stretches with it."""
        low, was, high = self.cues[index - 1].time if index else 0.0, self.cues[index].time, self.end_of(index)
        if high - low < 2 * SHORTEST:
            return self
        now = round(max(low + SHORTEST if index else low, min(high - SHORTEST, time)), 6)

        def stretched(at: float) -> float:
            if not low < at < high:
                return at
            fixed = low if at <= was else high
            return round(fixed + (at - fixed) * (now - fixed) / (was - fixed), 4)

        return self._with(index, index + 1, [self.cues[index]._replace(time=now)])._jaw_at(stretched)

    def added(self, time: float, viseme: str, strength: float = 1.0, end: float | None = None) -> "Track":
        """From `time` until `end`, after which what was there goes on; or else until the next cue."""
        if end is not None and not end > time:
            raise ValueError(f"a viseme that starts at {time:g} s cannot end at {end:g} s")
        times = [cue.time for cue in self.cues]
        first, last = bisect_left(times, time), bisect_right(times, time if end is None else end)
        cues = [Cue(time, viseme, strength)]
        if end is not None and end < self.duration:
            cues.append(self.cues[last - 1]._replace(time=end) if last else Cue(end, "sil"))
        return self._with(first, last, cues)

    def removed(self, index: int) -> "Track":
        """The cue before it goes on in its place. The first gives way to silence."""
        return self._with(index, index + 1, [] if index else [Cue(self.cues[0].time, "sil")])

    def check(self) -> None:
        """For a track that was put together elsewhere."""
        for cue in self.cues:
            if cue.viseme not in MANNERS:
                raise ValueError(f"'{cue.viseme}' is not one of {', '.join(VISEMES)}")
        weighted = {"a viseme": [(cue.time, cue.strength) for cue in self.cues], "the jaw": self.jaw}
        for name, curve in (weighted | {"a stress": self.stresses, "a blink": self._blinks}).items():
            for at, (time, weight) in enumerate(curve):
                if not (curve[at - 1][0] if at else -1e9) <= time <= 1e9:
                    raise ValueError(f"{name} at {time:g} s is out of order")
                if not 0 <= weight <= 1:
                    raise ValueError(f"{name} at {time:g} s has the weight {weight:g}, which should be from 0 to 1")

    def _with(self, first: int, last: int, cues: list[Cue]) -> "Track":
        track = replace(self, cues=[*self.cues[:first], *cues, *self.cues[last:]])
        track.check()
        return track

    def _jaw_at(self, moved: Callable[[float], float]) -> "Track":
        return replace(self, jaw=sorted(((moved(time), way) for time, way in self.jaw), key=itemgetter(0)))


def _pose(cue: Cue, share: float, jaw: float) -> Pose:
    manner, strength = MANNERS[cue.viseme], cue.strength
    return cue.viseme, share, strength, max(manner.least * strength, min(manner.most * strength, jaw))


def _eased(way: float) -> float:
    return way * way * (3 - 2 * way)
