"""What a game tells the core. Positions are centimetres on Unreal's axes.

The manual's reference is made from these docstrings, so each field has a `name: Meaning.` line.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from xeno_voice.core.names import event_key
from xeno_voice.core.units import Position
from xeno_voice.core.values import Given


@dataclass(slots=True)
class Event:
    """`t` is for the feed's clock. The core is given the time of a whole moment, and never reads it.

    `more` holds the fields that a game has added to one of our events, which a Condition tests as `event.NAME`.
    """

    t: float | None = field(default=None, kw_only=True)
    more: dict[str, Given] | None = field(default=None, kw_only=True)


@dataclass(slots=True)
class About(Event):
    """An event that only names someone.

    id: Who the event is about.
    """

    id: str


@dataclass(slots=True)
class PartyMember:
    """Each entry of `members` is one of these objects, or just an id.

    id: The game's name for this member.
    level: Their level, which tells whether an enemy is Weak or Strong.
    max_hp: Their full health, which tells when their health is low.
    pos: Where they stand.
    kind: The table that they speak from, which several members may share. The default is their id.
    """

    id: str
    level: int | None = None
    max_hp: float | None = None
    pos: Position | None = None
    kind: str | None = None


@dataclass(slots=True)
class Party(Event):
    """This names the active party. Until then, the party is the whole cast except enemies and bystanders, led by the
    first in the alphabet.

    leader: The member whom the player controls.
    members: Everyone in the party, including the leader.
    """

    leader: str
    members: tuple[PartyMember, ...]


@dataclass(slots=True)
class Enemy(Event):
    """An enemy is present, though it may not be fighting yet.

    id: The game's name for this one enemy.
    level: Its level.
    max_hp: Its full health.
    pos: Where it stands.
    kind: The table that it speaks from. The default is its id.
    facts: Facts about this enemy.
    """

    id: str
    level: int | None = None
    max_hp: float | None = None
    pos: Position | None = None
    kind: str | None = None
    facts: dict[str, Given] | None = None


@dataclass(slots=True)
class Npc(Event):
    """A bystander is present, who can be asked for lines, can answer, and can be hit and downed.

    id: The game's name for this one bystander.
    kind: The table that they speak from. The default is their id.
    pos: Where they stand.
    facts: Facts about this bystander.
    max_hp: Their full health, which tells when their health is low.
    """

    id: str
    kind: str | None = None
    pos: Position | None = None
    facts: dict[str, Given] | None = None
    max_hp: float | None = None


@dataclass(slots=True)
class Facts(Event):
    """This sets facts that a Condition can test.

    set: The new value of each fact, by name. A value of null forgets the fact.
    id: The character whose facts they are. Without it, they are facts about the world.
    """

    set: dict[str, Given]
    id: str | None = None


# It is for whoever holds the banks, who gives the core the one for these languages.
@dataclass(slots=True)
class Language(Event):
    """This switches languages, from the next line on.

    voice: The language that is heard, such as `ja`. If it is left out, the voices stay as they are.
    text: The language of the subtitles. If it is left out, it follows `voice`.
    """

    voice: str | None = None
    text: str | None = None


class Save(Event):
    """This asks for the facts and the memory of what has been said. A `saved` record answers it."""

    __slots__ = ()


@dataclass(slots=True)
class Load(Event):
    """This stops all speech, and replaces the facts and the memory of what has been said.

    state: The `state` of an earlier `saved` record.
    """

    state: dict[str, Any]


@dataclass(slots=True)
class Move(Event):
    """A member, an enemy or a bystander has moved.

    id: Who moved.
    pos: Where they stand.
    """

    id: str
    pos: Position


@dataclass(slots=True)
class Listener(Event):
    """This says where the voices are heard from. Until then, the listener stands at the leader and faces +X.

    pos: Where the listener is.
    yaw: Which way the listener faces, in degrees. 0 faces +X, and 90 faces +Y.
    """

    pos: Position
    yaw: float


class Draw(About):
    """A member has drawn a weapon. This begins a fight, if none is going on."""

    __slots__ = ()


class Swing(About):
    """A member or an enemy has swung a weapon."""

    __slots__ = ()


class Jump(About):
    """A member has jumped."""

    __slots__ = ()


class TalentReady(About):
    """A member's talent art is ready to use."""

    __slots__ = ()


class Downed(About):
    """A member or a bystander has gone down, which stops whatever they were saying."""

    __slots__ = ()


class Leader(About):
    """A member has become the leader."""

    __slots__ = ()


class Talk(About):
    """The player has stopped to talk to a companion or a bystander. It is ignored in battle."""

    __slots__ = ()


class Engaged(About):
    """An enemy has started to fight. This begins a fight, if none is going on."""

    __slots__ = ()


class Disengaged(About):
    """An enemy has stopped fighting. If no other is fighting, the fight ends without a victory."""

    __slots__ = ()


class Defeated(About):
    """An enemy has been defeated. The fight goes on until `won`, even if this was the last enemy."""

    __slots__ = ()


class Removed(About):
    """A bystander or an undefeated enemy has gone. If it was the last enemy, the fight ends without a victory."""

    __slots__ = ()


@dataclass(slots=True)
class Art(Event):
    """A member or an enemy has used an art, which is a special move that they call by name.

    id: Who used it.
    art: Its name, as in the Art column.
    kind: What it does. An ally may thank the caster for a heal or a buff.
    targets: The id of each character that it reached.
    """

    id: str
    art: str
    kind: Literal["attack", "heal", "buff"] | None = None
    targets: tuple[str, ...] = ()


@dataclass(slots=True)
class Hit(Event):
    """An attack has landed or missed.

    id: Who attacked.
    target: Who was attacked.
    roll: How the attack went.
    damage: The health that the target lost. Damage alone downs nobody.
    hp: The target's health afterwards. At 0, a member or a bystander goes down.
    """

    id: str
    target: str
    roll: Literal["hit", "critical", "blocked", "miss"]
    damage: float | None = None
    hp: float | None = None


@dataclass(slots=True)
class Health(Event):
    """Someone's health has changed for any reason but a hit.

    id: Whose health it is.
    hp: Their new health. At 0 a member or a bystander goes down, and above 0 they stand up.
    """

    id: str
    hp: float


@dataclass(slots=True)
class Reaction(Event):
    """A member or an enemy has had their guard broken, been knocked down, or been stunned.

    target: Who suffered it.
    kind: Which of the three it was.
    """

    target: str
    kind: Literal["break", "topple", "daze"]


@dataclass(slots=True)
class Revive(Event):
    """One member has helped a downed member or bystander up.

    id: Who helped.
    target: Who is standing again.
    """

    id: str
    target: str


@dataclass(slots=True)
class Gauge(Event):
    """The party gauge has changed.

    bars: How many whole bars are filled.
    full: Whether the whole gauge is full.
    """

    bars: int
    full: bool = False


@dataclass(slots=True)
class LevelUp(Event):
    """A member has gained a level.

    id: Who gained it.
    level: Their new level.
    """

    id: str
    level: int


class Won(Event):
    """The party has won, which ends the fight."""

    __slots__ = ()


class Wiped(Event):
    """The whole party is down, which ends the fight."""

    __slots__ = ()


@dataclass(slots=True)
class Conversation(Event):
    """The game's own dialogue has begun or ended. There is no banter while it lasts.

    active: True when it begins, and false when it ends.
    """

    active: bool


@dataclass(slots=True)
class Pause(Event):
    """The game has been paused or resumed. Sound and timers stand still during a pause.

    active: True to pause, and false to resume.
    """

    active: bool


@dataclass(slots=True)
class Stop(Event):
    """This cuts off speech, and any answers that were still to come.

    id: Who is to stop. Without it, everyone stops.
    """

    id: str | None = None


class Reset(Event):
    """A level has been loaded. All speech stops and the fight is forgotten, but facts and memory are kept."""

    __slots__ = ()


@dataclass(slots=True)
class Speak(Event):
    """The game asks for a line. It must give either `category` or `line`.

    id: Who is to speak.
    category: The category to choose a row from.
    art: The art that the line is about.
    to: Who is spoken to.
    force: Whether to play the line whatever the rules say.
    ref: Any text of your own. It comes back in the `spoke` or `dropped` record.
    line: The Name of the one row to say.
    facts: Facts that hold for this request alone.
    """

    id: str
    category: str | None = None
    art: str | None = None
    to: str | None = None
    force: bool = False
    ref: str | None = None
    line: str | None = None
    facts: dict[str, Given] | None = None


class Ping(Event):
    """This does nothing, except to keep a UDP client from being forgotten."""

    __slots__ = ()


class Describe(Event):
    """On a socket, this asks what the narrator has loaded. A `described` record answers it."""

    __slots__ = ()


@dataclass(slots=True)
class Own(Event):
    """An event of the game's own, which only the project's triggers know. In a feed, `event` is its name.

    name: What the On column calls it.
    id: Who did it.
    target: To whom.
    facts: Its other fields, which a Condition tests as `event.NAME`.
    pos: Where it happened. The default is where `id` stands.
    art: A name that the Art column of a row or a rule can match.
    """

    name: str
    id: str | None = None
    target: str | None = None
    facts: dict[str, Given] | None = None
    pos: Position | None = None
    art: str | None = None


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
KEYS = {kind: event_key(kind.__name__) for kind in KINDS}
_NOT_FACTS = ("t", "name", "voice", "text", "ref")


def key_of(event: Event) -> str:
    """As the bank files its triggers."""
    return event_key(event.name) if isinstance(event, Own) else KEYS[type(event)]


def fields_of(event: Event) -> Iterator[tuple[str, Given]]:
    """Those that hold a word, a number or true; and then the fields that the game has added, and its facts."""
    for own in fields(event):
        value = getattr(event, own.name)
        if isinstance(value, str | int | float) and value is not False and own.name not in _NOT_FACTS:
            yield own.name, value
    yield from (event.more or {}).items()
    yield from (getattr(event, "facts", None) or getattr(event, "set", None) or {}).items()
