"""What a moment's events did, as noted for the triggers."""

from dataclasses import dataclass, field
from typing import Any

from xeno_voice.core import events as ev
from xeno_voice.core.state import Actor


@dataclass(slots=True)
class Blow:
    """A hit, with the target's share of health before and after it."""

    hit: ev.Hit
    target: Actor | None
    before: int | None
    after: int | None


@dataclass(slots=True)
class Happenings:
    """What happened in one moment. It is forgotten once its requests have been judged."""

    deeds: list[ev.Event] = field(default_factory=list)  # the events that may ask for a line by themselves
    sent: list[ev.Event] = field(default_factory=list)  # those on which the project has a trigger of its own
    blows: list[Blow] = field(default_factory=list)
    fallen: list[Actor] = field(default_factory=list)
    falls: list[tuple[Actor, ev.Event]] = field(default_factory=list)  # each `downed`, or `health` of 0
    silenced: list[str] = field(default_factory=list)  # keys
    defeated: list[Actor] = field(default_factory=list)
    saved: list[dict[str, Any]] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)  # the keys of enemies that have left
    engaged_before: int | None = None  # how many. Each of these three is None unless an event has touched it
    gauge_before: tuple[int, bool] | None = None
    leader_before: str | None = None
    saves_due: int = 0
    wiped: bool = False
    all_silenced: bool = False
    moved: bool = False
    enemy_left: bool = False
    won: bool = False
    fight_ended: bool = False
    conversation_began: bool = False

    def is_only_movement(self) -> bool:
        return not (
            self.deeds
            or self.sent
            or self.blows
            or self.fallen
            or self.engaged_before is not None
            or self.gauge_before
            or self.leader_before
        )
