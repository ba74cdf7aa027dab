"""What is on screen at any recent time: faces, subtitles, the dialogue box, and who looks at whom."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from xeno_voice.core.names import fold
from xeno_voice.core.units import ONE, millionths
from xeno_voice.present.face import Face, controls_at, mouth_at
from xeno_voice.present.records import Spoke
from xeno_voice.project.rig import Rig

REMEMBERED = 256  # lines that can still be looked back on


@dataclass(slots=True)
class _Shown:
    spoke: Spoke
    start: int
    end: int

    def lasts_to(self, clock: int, linger: float = 0.0) -> bool:
        return clock < self.end + (millionths(linger) if linger else 0)


class Screen:
    """It follows the records alone. Times are on the core's clock."""

    def __init__(self) -> None:
        self._shown: deque[_Shown] = deque(maxlen=REMEMBERED)

    def begin(self, spoke: Spoke, clock: int) -> None:
        self._shown.appendleft(_Shown(spoke, clock, clock + spoke.take.length))

    def end(self, spoke: Spoke, clock: int) -> None:
        for shown in self._shown:
            if shown.spoke is spoke:
                shown.end = clock
                return

    def _begun_by(self, clock: int) -> Iterator[_Shown]:
        """Newest first. It reads a copy, so that a view may look from its own thread."""
        return (shown for shown in tuple(self._shown) if shown.start <= clock)

    def _playing(self, clock: int) -> list[_Shown]:
        return [shown for shown in tuple(self._shown) if shown.start <= clock < shown.end]

    def speaking(self, clock: int) -> list[Spoke]:
        return [shown.spoke for shown in reversed(self._playing(clock))]

    def face(self, name: str, clock: int, rig: Rig | None = None) -> Face:
        name = fold(name)
        for shown in self._playing(clock):
            if fold((spoke := shown.spoke).speaker) == name:
                elapsed, mood = (clock - shown.start) / ONE, (spoke.line.expression, spoke.line.expression_weight)
                mouth = mouth_at(spoke.keys, spoke.duration, elapsed, spoke.lip_sync)
                if rig is None:
                    return Face(mouth, *mood)
                controls = controls_at(rig, spoke.keys, spoke.duration, elapsed, spoke.lip_sync, *mood)
                return Face(mouth, *mood, controls, spoke.keys.track.gestures(elapsed)["nod"] if spoke.keys else 0.0)
        return Face(controls=rig.at_rest()) if rig else Face()

    def dialogue_box(self, clock: int) -> Spoke | None:
        for shown in self._begun_by(clock):
            if (linger := shown.spoke.dialogue_box) is not None and shown.lasts_to(clock, linger):
                return shown.spoke
        return None

    def gaze(self, name: str, clock: int) -> str | None:
        for shown in self._begun_by(clock):
            for look in shown.spoke.gaze:
                if fold(look.who) == fold(name) and shown.lasts_to(clock, look.linger):
                    return look.at
        return None
