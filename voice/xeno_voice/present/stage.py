"""What there is to see of the lines: faces, subtitles, the dialogue box, and who looks at whom."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from xeno_voice.core.names import fold, is_within
from xeno_voice.core.world import World
from xeno_voice.present.face import Face, face_during
from xeno_voice.present.records import Ended, Spoke
from xeno_voice.project.config import Config

REMEMBERED = 256  # lines that can still be looked back on


@dataclass(slots=True)
class _Shown:
    spoke: Spoke
    start: float
    end: float
    glancing: tuple[str, ...]


class Stage:
    """Times are on the director's clock."""

    def __init__(self, seed: int | None) -> None:
        self._random = Random(None if seed is None else f"glances {seed}")
        self._shown: deque[_Shown] = deque(maxlen=REMEMBERED)

    def begin(self, spoke: Spoke, clock: float, world: World, config: Config) -> None:
        speaker = world.body(spoke.speaker)
        glancing = tuple(
            fold(member.name)
            for member in (world.standing() if spoke.addressee else ())
            if speaker
            and member is not world.leader  # the player turns their own head
            and member.name not in (spoke.speaker, spoke.addressee)
            and world.distance(member, speaker) <= config.listener_radius
            and self._random.random() < config.listener_glance_chance
        )
        self._shown.appendleft(_Shown(spoke, clock, clock + spoke.duration, glancing))

    def end(self, ended: Ended, clock: float) -> None:
        for shown in self._shown:
            if shown.spoke is ended.spoke:
                shown.end = clock
                return

    def _at(self, clock: float, linger: float = 0.0) -> Iterator[_Shown]:
        """Newest first. It reads a copy, so that a view may look from its own thread."""
        return (shown for shown in tuple(self._shown) if shown.start <= clock < shown.end + linger)

    def speaking(self, clock: float) -> list[Spoke]:
        return [shown.spoke for shown in self._at(clock)][::-1]

    def face(self, name: str, clock: float, config: Config) -> Face:
        shown = next((shown for shown in self._at(clock) if fold(shown.spoke.speaker) == fold(name)), None)
        return face_during(shown.spoke, clock - shown.start, config) if shown else Face()

    def dialogue_box(self, clock: float, config: Config) -> Spoke | None:
        for shown in self._at(clock, config.dialogue_box_linger):
            if any(is_within(shown.spoke.category, category) for category in config.show_in_dialogue_box):
                return shown.spoke
        return None

    def gaze(self, name: str, clock: float, config: Config) -> str | None:
        key = fold(name)
        for shown in self._at(clock, config.attention_linger):
            spoke = shown.spoke
            if spoke.addressee and key == fold(spoke.speaker):
                return spoke.addressee
            if spoke.addressee and key == fold(spoke.addressee):
                return spoke.speaker
            if key in shown.glancing and clock < shown.end:
                return spoke.speaker
        return None
