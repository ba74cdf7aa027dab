"""What the runtime decides. `t` is on the feed's clock, and `category` is as it was requested."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from xeno_voice.project.keys import Keys
from xeno_voice.project.lines import Line
from xeno_voice.project.takes import Take


class Reason(StrEnum):
    """Why a request was dropped. They are tested in this order."""

    UNKNOWN_SPEAKER = "unknown_speaker"
    NO_RULE = "no_rule"
    NO_LINE = "no_line"
    DOWNED = "downed"
    BUSY = "busy"
    PRIORITY = "priority"
    GAP = "gap"
    SPEAKER_COOLDOWN = "speaker_cooldown"
    CATEGORY_COOLDOWN = "category_cooldown"
    CHANCE = "chance"


@dataclass(frozen=True, eq=False)
class Spoke:
    """A line has started. `volume` is the row's and the rule's gain together, in dB."""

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
    ref: str | None = None

    @property
    def subtitle(self) -> str:
        return self.line.subtitle

    @cached_property
    def keys(self) -> Keys | None:
        return self.take.keys

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        fields = _common(self, "spoke") | {
            "art": self.art,
            "addressee": self.addressee,
            "line": self.line.name,
            "take": self.take.name,
            "duration": round(self.duration, 6),
            "subtitle": self.subtitle,
            "expression": self.line.expression,
            "expression_weight": self.line.expression_weight,
            "overlaps": self.overlaps,
            "volume": self.volume,
        }
        return fields | {"keys": self.keys.motion() if self.keys else None} if keys else fields


@dataclass(frozen=True)
class Ended:
    t: float
    spoke: Spoke
    cut: bool

    @property
    def speaker(self) -> str:
        return self.spoke.speaker

    @property
    def category(self) -> str:
        return self.spoke.category

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        return _common(self, "ended") | {"line": self.spoke.line.name, "cut": self.cut}


@dataclass(frozen=True)
class Dropped:
    """A request that was not said. It is false, so that `if narrator.speak(...)` reads as it should."""

    t: float
    speaker: str
    category: str
    art: str | None
    addressee: str | None
    reason: Reason
    detail: str
    ref: str | None = None

    def __bool__(self) -> bool:
        return False

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        cause = {"art": self.art, "addressee": self.addressee, "reason": self.reason.value, "detail": self.detail}
        return _common(self, "dropped") | cause


Record = Spoke | Ended | Dropped


def _common(record: Record, event: str) -> dict[str, Any]:
    fields = {"t": round(record.t, 6), "event": event, "speaker": record.speaker, "category": record.category}
    return fields | {"ref": record.ref} if not isinstance(record, Ended) and record.ref else fields
