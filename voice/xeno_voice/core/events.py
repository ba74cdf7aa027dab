"""What a game tells the core. Positions are centimetres on Unreal's axes, and yaw is degrees."""

from dataclasses import dataclass, field
from typing import Any, Literal

from xeno_voice.core.units import Position
from xeno_voice.core.values import Given


@dataclass(slots=True)
class Event:
    """`t` is for the feed's clock. The core is given the time of a whole moment, and never reads it."""

    t: float | None = field(default=None, kw_only=True)


@dataclass(slots=True)
class About(Event):
    """An event that only names someone."""

    id: str


@dataclass(slots=True)
class PartyMember:
    id: str
    level: int | None = None
    max_hp: float | None = None
    pos: Position | None = None


@dataclass(slots=True)
class Party(Event):
    leader: str
    members: tuple[PartyMember, ...]


@dataclass(slots=True)
class Enemy(Event):
    id: str
    level: int | None = None
    max_hp: float | None = None
    pos: Position | None = None
    kind: str | None = None
    facts: dict[str, Given] | None = None


@dataclass(slots=True)
class Npc(Event):
    id: str
    kind: str | None = None
    pos: Position | None = None
    facts: dict[str, Given] | None = None


@dataclass(slots=True)
class Facts(Event):
    set: dict[str, Given]
    id: str | None = None


@dataclass(slots=True)
class Language(Event):
    """It is for whoever holds the banks, who gives the core the one for these languages."""

    voice: str | None = None
    text: str | None = None


class Save(Event):
    __slots__ = ()


@dataclass(slots=True)
class Load(Event):
    state: dict[str, Any]


@dataclass(slots=True)
class Move(Event):
    id: str
    pos: Position


@dataclass(slots=True)
class Listener(Event):
    pos: Position
    yaw: float


class Draw(About):
    __slots__ = ()


class Swing(About):
    __slots__ = ()


class Jump(About):
    __slots__ = ()


class TalentReady(About):
    __slots__ = ()


class Downed(About):
    __slots__ = ()


class Leader(About):
    __slots__ = ()


class Talk(About):
    __slots__ = ()


class Engaged(About):
    __slots__ = ()


class Disengaged(About):
    __slots__ = ()


class Defeated(About):
    __slots__ = ()


class Removed(About):
    __slots__ = ()


@dataclass(slots=True)
class Art(Event):
    id: str
    art: str
    kind: Literal["attack", "heal", "buff"] | None = None
    targets: tuple[str, ...] = ()


@dataclass(slots=True)
class Hit(Event):
    id: str
    target: str
    roll: Literal["hit", "critical", "blocked", "miss"]
    damage: float | None = None
    hp: float | None = None


@dataclass(slots=True)
class Health(Event):
    id: str
    hp: float


@dataclass(slots=True)
class Reaction(Event):
    target: str
    kind: Literal["break", "topple", "daze"]


@dataclass(slots=True)
class Revive(Event):
    id: str
    target: str


@dataclass(slots=True)
class Gauge(Event):
    bars: int
    full: bool = False


@dataclass(slots=True)
class LevelUp(Event):
    id: str
    level: int


class Won(Event):
    __slots__ = ()


class Wiped(Event):
    __slots__ = ()


@dataclass(slots=True)
class Conversation(Event):
    active: bool


@dataclass(slots=True)
class Pause(Event):
    active: bool


@dataclass(slots=True)
class Stop(Event):
    id: str | None = None


class Reset(Event):
    __slots__ = ()


@dataclass(slots=True)
class Speak(Event):
    id: str
    category: str | None = None
    art: str | None = None
    to: str | None = None
    force: bool = False
    ref: str | None = None
    line: str | None = None
    facts: dict[str, Given] | None = None


class Ping(Event):
    __slots__ = ()


class Describe(Event):
    __slots__ = ()


KINDS: tuple[type[Event], ...] = (
    Party,
    Enemy,
    Npc,
    Facts,
    Language,
    Save,
    Load,
    Move,
    Listener,
    Draw,
    Swing,
    Jump,
    TalentReady,
    Downed,
    Leader,
    Talk,
    Engaged,
    Disengaged,
    Defeated,
    Removed,
    Art,
    Hit,
    Health,
    Reaction,
    Revive,
    Gauge,
    LevelUp,
    Won,
    Wiped,
    Conversation,
    Pause,
    Stop,
    Reset,
    Speak,
    Ping,
    Describe,
)
