"""Members and enemies as they stand in the world."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from xeno_combat.aggro import AggroTable
from xeno_combat.data import definitions
from xeno_combat.data.definitions import Art, Effect, Fighter
from xeno_combat.data.scenario import Spawn

DEFENCE = ("guard", "recoil", "dodge")
HELPLESS = ("topple", "daze")


@dataclass(slots=True)
class Action:
    """What a body is doing. Each of `marks` runs at its time, as a notify on a montage would."""

    kind: Literal["draw", "sheathe", "swing", "art", "emote"]
    end: float
    marks: list[tuple[float, Callable[[], None]]] = field(default_factory=list)
    after: Callable[[], None] | None = None  # when it ends or is interrupted, but not when a combo cancels it


@dataclass(slots=True, eq=False)
class Body:
    """`armed` is the in-battle tag. `attacking` is whether the auto-attack loop is running."""

    id: str
    kind: Fighter
    arts: list[Art]
    level: int
    pos: complex
    facing: complex
    talent_art: Art | None = None
    hp: int = 1
    max_hp: int = 1
    armed: bool = False
    attacking: bool = False
    target: "Body | None" = None
    action: Action | None = None
    next_swing: float = 0.0
    swings: int = 0
    talent: float = 0.0
    ready_at: dict[str, float] = field(default_factory=dict)
    tags: dict[str, tuple[float, Effect | None]] = field(default_factory=dict)
    stunned_until: float = 0.0  # while it guards, recoils, dodges, or is toppled or dazed
    goal: complex | None = None
    speed: float = 0.0
    velocity: complex = 0j
    watching: "Body | None" = None  # it faces them, not the way it moves
    push: complex = 0j
    push_left: float = 0.0
    reported: complex = 0j

    @property
    def health(self) -> float:
        return self.hp / self.max_hp

    def tag_ends(self, tag: str) -> float:
        return self.tags[tag][0] if tag in self.tags else -math.inf

    def has(self, tag: str, now: float) -> bool:
        return now < self.tag_ends(tag)

    def is_helpless(self, now: float) -> bool:
        return now < self.stunned_until and any(self.has(tag, now) for tag in HELPLESS)

    def put_tag(self, tag: str, until: float, effect: Effect | None = None) -> None:
        self.tags[tag] = (until, effect)
        if tag in DEFENCE or tag in HELPLESS:
            self.stunned_until = max(self.stunned_until, until)

    def effects(self, now: float) -> list[Effect]:
        return [effect for until, effect in self.tags.values() if effect and now < until]

    def is_doing(self, *kinds: str) -> bool:
        return self.action is not None and self.action.kind in kinds

    def interrupt(self) -> None:
        action, self.action = self.action, None
        if action and action.after:
            action.after()

    def go(self, goal: complex | None, speed: float | None = None) -> None:
        self.goal, self.speed = goal, self.kind.run_speed if speed is None else speed

    def stand_down(self) -> None:
        self.attacking, self.target, self.watching, self.goal = False, None, None, None


@dataclass(slots=True, eq=False)
class Member(Body):
    kind: definitions.Member
    exp: float = 0.0
    chat_partner: "Member | None" = None
    chat_until: float = 0.0


@dataclass(slots=True, eq=False)
class Enemy(Body):
    kind: definitions.Enemy
    _: KW_ONLY
    spawn: Spawn
    home: complex
    squad: list["Enemy"]
    aggro: AggroTable[Member] = field(default_factory=AggroTable)
    hostile: bool = True
    provoked: bool = False
    engaged: bool = False
    returning: bool = False
