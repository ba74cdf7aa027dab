"""Runs a narrator, and notes frame by frame what a game would show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from xeno_pipeline.preview.movie import FPS
from xeno_pipeline.preview.posing import Pose, Poser
from xeno_voice import Dropped, Narrator, Spoke, VoiceError
from xeno_voice.events import Event
from xeno_voice.feed.reader import Moment

MAX_MINUTES = 30
LEAD_IN, LEAD_OUT = 0.4, 0.8  # seconds round a single line
_LINGER = 0.7  # seconds for which a subtitle and its speaker stay after the line, so that a bark can be read


@dataclass(frozen=True)
class Shot:
    """`poses` are of those who are speaking, by table. `featured` is the line whose speaker is shown large."""

    poses: dict[str, Pose]
    featured: Spoke
    subtitled: tuple[Spoke, ...]


def shoot_line(narrator: Narrator, moment: list[Event], poser: Poser) -> list[Shot]:
    """The line that `moment` asks for, and no answer to it."""
    camera = _Camera(narrator, poser, 0.0)
    camera.roll_to(LEAD_IN)
    verdict = next(told for told in narrator.timeline.step(LEAD_IN, moment) if isinstance(told, Spoke | Dropped))
    if isinstance(verdict, Dropped):
        raise VoiceError(f"the line cannot be said: {verdict.detail}")
    camera.roll_to(LEAD_IN + verdict.duration)
    narrator.timeline.advance(LEAD_IN + verdict.duration - 1e-5)
    poses = [poses for poses, _ in camera.frames] + [{}] * round(LEAD_OUT * FPS)
    return [Shot(own, verdict, (verdict,)) for own in poses]


def shoot_fight(narrator: Narrator, moments: Iterable[Moment], poser: Poser) -> list[Shot]:
    camera = None
    for t, events in moments:
        camera = camera or _Camera(narrator, poser, t)
        camera.roll_to(t)
        narrator.timeline.step(t, events)
    if camera:
        narrator.timeline.end_feed()
        while (due := narrator.timeline.next_due) < math.inf:
            camera.roll_to(due)
            narrator.timeline.advance(due)
        camera.roll_to(narrator.timeline.now + _LINGER)
    featured = next((speaking[0] for _, speaking in camera.frames if speaking), None) if camera else None
    if not (camera and featured):
        raise VoiceError("nobody speaks in it, so there is nothing to show; xeno-voice demo -v gives the reasons")
    shots, last_heard = [], dict[Spoke, int]()
    for frame, (poses, speaking) in enumerate(camera.frames):
        last_heard |= dict.fromkeys(speaking, frame)
        last_heard = {spoke: at for spoke, at in last_heard.items() if frame - at <= _LINGER * FPS}
        lines = [spoke for spoke in last_heard if not spoke.overlaps]  # a grunt does not take the picture from these
        featured = ([spoke for spoke in lines if spoke in speaking] or lines or [featured, *speaking])[-1]
        newest = {spoke.speaker: spoke for spoke in last_heard if spoke.subtitle}.values()
        shots.append(Shot(poses, featured, tuple(sorted(newest, key=lambda spoke: spoke.overlaps))))
    return shots


class _Camera:
    def __init__(self, narrator: Narrator, poser: Poser, start: float) -> None:
        self._narrator, self._poser, self._start = narrator, poser, start
        self.frames: list[tuple[dict[str, Pose], list[Spoke]]] = []

    def roll_to(self, t: float) -> None:
        if t - self._start > 60 * MAX_MINUTES:
            raise VoiceError(f"a preview lasts up to {MAX_MINUTES} minutes")
        narrator, poser = self._narrator, self._poser
        while (now := self._start + len(self.frames) / FPS) < t:
            narrator.timeline.advance(now)
            speaking, middle = narrator.speaking(), now + 0.5 / FPS  # of the time for which the frame is seen
            poses = {spoke.table: poser.pose(narrator.face(spoke.speaker, middle, rig=poser.rig)) for spoke in speaking}
            self.frames.append((poses, speaking))
