"""What the core decides. `t` and `duration` are seconds, `t` on the feed's clock, and `category` is as requested."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from xeno_voice.core.bank import Line, LipSync, Take
from xeno_voice.core.messages import Message, Why


class Reason(StrEnum):
    """Why a request was dropped. They are tested in this order."""

    UNKNOWN_SPEAKER = "unknown_speaker"
    NO_RULE = "no_rule"
    NO_LINE = "no_line"
    CONDITION = "condition"
    SPENT = "spent"
    LINE_COOLDOWN = "line_cooldown"
    TOO_FAR = "too_far"
    DOWNED = "downed"
    BUSY = "busy"
    PRIORITY = "priority"
    GAP = "gap"
    SPEAKER_COOLDOWN = "speaker_cooldown"
    CATEGORY_COOLDOWN = "category_cooldown"
    CHANCE = "chance"
    EXPIRED = "expired"
    STALE = "stale"


Refusal = tuple[Reason, tuple[Message, ...]]


def refuse(reason: Reason, why: Why, **arguments: str | int) -> Refusal:
    return reason, (Message(why, arguments),)


@dataclass(frozen=True, slots=True)
class Look:
    """`who` looks `at` someone for as long as the line lasts, and `linger` seconds more."""

    who: str
    at: str
    linger: float


@dataclass(eq=False)
class Spoke:
    """A line has started. `volume` is the row's and the rule's gain together, in dB.

    `late` is the seconds since it was asked for, and `again` marks a line that was cut and is now said once more.
    `dialogue_box` is how long the box stays open after the line, or None if the line does not open it.
    `messages` say why some other rows could not be said, and `passed_over` is their words.
    """

    t: float
    speaker: str
    category: str
    art: str | None
    addressee: str | None
    line: Line
    take: Take
    duration: float
    overlaps: bool
    volume: float
    gaze: tuple[Look, ...]
    dialogue_box: float | None
    lip_sync: LipSync
    table: str
    channel: str
    messages: tuple[Message, ...]
    ref: str | None = None
    late: float = 0.0
    again: bool = False

    @property
    def passed_over(self) -> tuple[str, ...]:
        return tuple(map(str, self.messages))

    @property
    def subtitle(self) -> str:
        return self.line.subtitle

    @property
    def voice(self) -> str:
        """The language that is heard."""
        return self.line.voice

    @property
    def text(self) -> str:
        """The language of the subtitle."""
        return self.line.text

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        """With `keys`, also what is needed to move the speaker's mouth."""
        fields = _opening(self, "spoke", self.ref, self.again) | {
            "art": self.art,
            "addressee": self.addressee,
            "line": self.line.name,
            "take": self.take.name,
            "duration": self.duration,
            "late": self.late,
            "subtitle": self.subtitle,
            "expression": self.line.expression,
            "expression_weight": self.line.expression_weight,
            "overlaps": self.overlaps,
            "volume": self.volume,
            "gaze": [{"who": look.who, "at": look.at, "linger": look.linger} for look in self.gaze],
            "dialogue_box": self.dialogue_box,
            "table": self.table,
            "channel": self.channel,
            "voice": self.voice,
            "text": self.text,
        }
        if self.messages:
            fields["passed_over"] = list(self.passed_over)
        return fields | {"lip_sync": asdict(self.lip_sync)} if keys else fields


@dataclass(eq=False)
class Ended:
    t: float
    speaker: str
    category: str
    line_name: str
    cut: bool

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        return _opening(self, "ended") | {"line": self.line_name, "cut": self.cut}


@dataclass(slots=True)
class Dropped:
    """A request that was not said. It is false, so that `if narrator.speak(...)` reads as it should."""

    t: float
    speaker: str
    category: str
    art: str | None
    addressee: str | None
    reason: Reason
    messages: tuple[Message, ...]  # one, or one for each row that was held back
    ref: str | None = None
    again: bool = False  # its line began, was cut, and will not be said once more

    @property
    def detail(self) -> str:
        return "; ".join(map(str, self.messages))

    def __bool__(self) -> bool:
        return False

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        cause = {"art": self.art, "addressee": self.addressee, "reason": self.reason.value, "detail": self.detail}
        return _opening(self, "dropped", self.ref, self.again) | cause


@dataclass(slots=True)
class Saved:
    """The answer to a `save` event."""

    t: float
    state: dict[str, Any]

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        return {"t": self.t, "event": "saved", "state": self.state}


Record = Spoke | Ended | Dropped | Saved


def _opening(
    record: Spoke | Ended | Dropped, event: str, ref: str | None = None, again: bool = False
) -> dict[str, Any]:
    fields = {"t": record.t, "event": event, "speaker": record.speaker, "category": record.category}
    return fields | {name: value for name, value in (("ref", ref), ("again", again)) if value}
