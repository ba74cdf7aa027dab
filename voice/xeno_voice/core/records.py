"""What the core decides. `t` is in seconds on the feed's clock.

The manual's reference is made from these docstrings, so a record's lists the fields of its JSON.
"""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from xeno_voice.core.bank import Line, LipSync, Take
from xeno_voice.core.messages import Message, Why


class Reason(StrEnum):
    """Why a request was dropped. Except for the last two, they are tested in this order.

    unknown_speaker: The speaker is not in the active party, and is not a living enemy or a bystander. Or a
        trigger found nobody to be its Speaker.
    no_rule: No rule covers the category.
    no_line: The speaker has no row that fits and has a take to play.
    condition: The rows that fit are held back by a Condition, or because someone who must answer is absent.
    spent: The rows that fit are held back by their Once.
    line_cooldown: The rows that fit are held back by their Cooldown.
    too_far: The speaker is further than `hearing_distance` from the listener.
    downed: The speaker is down.
    busy: The speaker is already talking, and this is an Overlaps line or their line on another channel is at least as
        urgent. `Field.Talk` in battle is also dropped as `busy`.
    priority: A line of equal or higher priority is playing on the same channel.
    gap: A line of equal or higher priority has ended, and its channel's gap has not.
    speaker_cooldown: This speaker began a line of this category too recently.
    category_cooldown: Someone began a line of this category too recently.
    chance: The request lost its roll, or both of its rule's chances are 0.
    expired: The request waited, and its turn did not come.
    stale: The request waited, was delayed or was an answer, and its cause has gone or its trigger's Condition fails.
    """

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


def refuse(reason: Reason, why: Why, **arguments: str | int | Message) -> Refusal:
    return reason, (Message(why, arguments),)


@dataclass(frozen=True, slots=True)
class Look:
    """`who` looks `at` someone for as long as the line lasts, and `linger` seconds more."""

    who: str
    at: str
    linger: float


@dataclass(frozen=True, slots=True)
class Casting:
    """Which row of the project's triggers asked for a line; and, if it had a choice, among whom, and why this one."""

    trigger: int
    candidates: tuple[str, ...] = ()
    choice: Message | None = None

    def as_dict(self) -> dict[str, Any]:
        chosen = {"candidates": list(self.candidates), "choice": str(self.choice)} if self.candidates else {}
        return {"trigger": self.trigger} | chosen


@dataclass(eq=False)
class Spoke:
    """A line has started.

    speaker (text): Who speaks.
    category (text): The category that was asked for. The row may be of a parent category.
    art (text or null): The art that the request named.
    addressee (text or null): Who is spoken to.
    line (text): The Name of the row.
    take (text): The path of the sound file in the project, which is also its path in a JSON export.
    duration (number): The length of the take, in seconds.
    late (number): The seconds since the line was asked for. It is 0 unless the line had to wait.
    subtitle (text): The words that the player reads.
    expression (text): The row's Expression, which is empty if it has none.
    expression_weight (number): How strongly to show the expression, from 0 to 1.
    overlaps (true or false): Whether the line plays over other speakers, as a grunt does.
    volume (number): The row's Volume and the rule's added together, in dB.
    gaze (list): Whose heads turn. `{"who": "Mira", "at": "Kael", "linger": 1.5}` has Mira look at Kael until 1.5
        seconds after the line ends.
    dialogue_box (number or null): The seconds for which the box stays open after the line. It is null if the line does
        not open the box.
    table (text): The table that the row is in. For a speaker who has a `kind`, this is that kind.
    channel (text): The Channel of the rule.
    voice (text): The language of the take. It differs from the chosen language if the line is not dubbed.
    text (text): The language of the subtitle. It differs from the chosen language if the line is not translated.
    passed_over (list): Why other rows were held back, in words. It is left out if none was.
    ref (text): The `ref` of the `speak` event. It is left out if there was none.
    again (true): The line was cut off, waited, and is starting over. It is left out otherwise.
    trigger (whole number): The row of `rules/triggers.csv` that asked for the line. It is left out if none did.
    candidates (list): Who could have spoken for that row, the chosen one first, and at most 8. It is left out unless
        the row's Speaker is a choice among several.
    choice (text): Why this one was chosen, in words. It is left out with `candidates`.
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
    messages: tuple[Message, ...]  # what `passed_over` puts into words
    ref: str | None = None
    late: float = 0.0
    again: bool = False
    casting: Casting | None = None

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
        fields = _opening(self, "spoke", self.ref, self.again, self.casting) | {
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
    """A line is over.

    speaker (text): Who spoke.
    category (text): The category that was asked for.
    line (text): The Name of the row.
    cut (true or false): Whether the line was cut off before its end.
    """

    t: float
    speaker: str
    category: str
    line_name: str
    cut: bool

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        return _opening(self, "ended") | {"line": self.line_name, "cut": self.cut}


@dataclass(slots=True)
class Dropped:
    """A line was asked for, and will not be said.

    speaker (text): Who was asked.
    category (text): The category that was asked for.
    art (text or null): The art that the request named.
    addressee (text or null): Who was to be spoken to.
    reason (text): One of the reasons for a drop, such as `priority`.
    detail (text): The reason in words.
    ref (text): The `ref` of the `speak` event. It is left out if there was none.
    again (true): The line began, was cut off, and will not start over. It is left out otherwise.
    trigger (whole number): The row of `rules/triggers.csv` that asked for the line. It is left out if none did.
    candidates (list): Who could have spoken for that row, the chosen one first, and at most 8. It is left out unless
        the row's Speaker is a choice among several.
    choice (text): Why this one was chosen, in words. It is left out with `candidates`.
    """

    t: float
    speaker: str
    category: str
    art: str | None
    addressee: str | None
    reason: Reason
    messages: tuple[Message, ...]  # one, or one for each row that was held back
    ref: str | None = None
    again: bool = False
    casting: Casting | None = None

    @property
    def detail(self) -> str:
        return "; ".join(map(str, self.messages))

    def __bool__(self) -> bool:
        """It is false, so that `if narrator.speak(...)` reads as it should."""
        return False

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        cause = {"art": self.art, "addressee": self.addressee, "reason": self.reason.value, "detail": self.detail}
        return _opening(self, "dropped", self.ref, self.again, self.casting) | cause


@dataclass(slots=True)
class Saved:
    """This answers a `save` event.

    state (object): The facts and the memory of what has been said. Keep it in your save file, and send it in `load`.
    """

    t: float
    state: dict[str, Any]

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        return {"t": self.t, "event": "saved", "state": self.state}


Record = Spoke | Ended | Dropped | Saved


def _opening(
    record: Spoke | Ended | Dropped,
    event: str,
    ref: str | None = None,
    again: bool = False,
    casting: Casting | None = None,
) -> dict[str, Any]:
    fields = {"t": record.t, "event": event, "speaker": record.speaker, "category": record.category}
    fields |= {name: value for name, value in (("ref", ref), ("again", again)) if value}
    return fields | casting.as_dict() if casting else fields
