"""Who has the floor: the lines playing, the gap after them and the cooldowns."""

from dataclasses import dataclass

from xeno_voice.core.names import category_key, is_within
from xeno_voice.core.request import TALK, Request
from xeno_voice.present.records import Reason, Spoke
from xeno_voice.project.rules import Rule

Refusal = tuple[Reason, str]


def later(now: float, seconds: float) -> float:
    """Times are kept to the microsecond, so that a gap of 0.8 s after 1.0 is over at exactly 1.8."""
    return round(now + seconds, 6)


@dataclass(slots=True, eq=False)
class Playing:
    spoke: Spoke
    request: Request
    priority: float
    start: float
    end: float
    in_field: bool
    may_be_answered: bool = True


@dataclass(frozen=True, slots=True)
class Gap:
    until: float
    priority: float
    after: str


def is_talk(category: str) -> bool:
    return category_key(category) == category_key(TALK)


class Floor:
    def __init__(self) -> None:
        self.playing: dict[str, Playing] = {}  # by speaker, since each has one mouth
        self.line: Playing | None = None  # the one that is not an Overlaps line
        self.gaps: list[Gap] = []
        self.said_by: dict[tuple[str, str], Playing] = {}
        self._said: dict[str, float] = {}

    def refusal(self, request: Request, rule: Rule, now: float) -> Refusal | None:
        """The first pacing rule, short of chance, that holds the request back."""
        talk = is_talk(request.category)
        if rule.overlaps:
            if own := self.playing.get(request.speaker):
                return Reason.BUSY, f"{request.speaker} is still saying {own.spoke.category}"
        elif not talk:
            if (line := self.line) and rule.priority <= line.priority:
                rival = f"{line.spoke.speaker}'s {line.spoke.category} ({line.priority:g})"
                return Reason.PRIORITY, f"priority {rule.priority:g} does not beat {rival}"
            for gap in self.gaps:
                if now < gap.until and rule.priority <= gap.priority:
                    return Reason.GAP, f"{gap.until - now:.2f} s left of the gap after {gap.after}"
        return None if talk or request.assured else self._cooldown(request, rule, now)

    def _cooldown(self, request: Request, rule: Rule, now: float) -> Refusal | None:
        key = category_key(request.category)
        own = self.said_by.get((request.speaker, key))
        if own and now < (until := later(own.start, rule.speaker_cooldown)):
            return Reason.SPEAKER_COOLDOWN, f"{request.speaker} may say it again in {until - now:.1f} s"
        if key in self._said and now < (until := later(self._said[key], rule.category_cooldown)):
            return Reason.CATEGORY_COOLDOWN, f"anyone may say it again in {until - now:.1f} s"
        return None

    def outranks_talk(self, priority: float) -> bool:
        """Whether the line playing is more urgent than talk. Field banter never is."""
        return bool(self.line and self.line.priority > priority and not is_within(self.line.spoke.category, "Field"))

    def begin(self, playing: Playing) -> None:
        spoke = playing.spoke
        self.playing[spoke.speaker] = self.said_by[spoke.speaker, category_key(spoke.category)] = playing
        self._said[category_key(spoke.category)] = playing.start
        if not spoke.overlaps:
            self.line = playing

    def end(self, playing: Playing, gap: float) -> None:
        del self.playing[playing.spoke.speaker]
        if playing is self.line:
            self.line = None
        if gap:
            self.gaps = [running for running in self.gaps if running.until > playing.end]
            self.gaps.append(Gap(later(playing.end, gap), playing.priority, playing.spoke.category))
