"""The feed's events, and how one is checked. Positions are centimetres on Unreal's axes; yaw is degrees."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, Union

import msgspec
from msgspec import Meta, Struct

from xeno_voice.core.names import squash
from xeno_voice.errors import VoiceError

MAX_MEMBERS = 64
MAX_NAME = 256
MAX_TIME = 1e10  # room for Unix time in seconds, while a float still tells microseconds apart

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Real = Annotated[float, Meta(ge=-1e15, le=1e15)]
Position = tuple[Real, Real, Real]


class BadEvent(VoiceError):
    """An event that is not valid."""


class UnknownEvent(BadEvent):
    def __init__(self, name: str) -> None:
        super().__init__(f"unknown event '{name[:40]}'")
        self.name = name[:40]


def _tag(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(
    Struct, tag_field="event", tag=_tag, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    t: Annotated[float, Meta(ge=-MAX_TIME, le=MAX_TIME)] | None = None


class PartyMember(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Name
    level: int | None = None
    max_hp: Real | None = None
    pos: Position | None = None


class Party(Event, frozen=True):
    leader: Name
    members: Annotated[tuple[PartyMember, ...], Meta(min_length=1, max_length=MAX_MEMBERS)]

    def __post_init__(self) -> None:
        if squash(self.leader) not in {squash(member.id) for member in self.members}:
            raise ValueError(f"the leader '{self.leader}' is not among the members")


class Enemy(Event, frozen=True):
    id: Name
    level: int | None = None
    max_hp: Real | None = None
    pos: Position | None = None


class Move(Event, frozen=True):
    id: Name
    pos: Position


class Listener(Event, frozen=True):
    pos: Position
    yaw: Real


class Draw(Event, frozen=True):
    id: Name


class Swing(Event, frozen=True):
    id: Name


class Jump(Event, frozen=True):
    id: Name


class TalentReady(Event, frozen=True):
    id: Name


class Downed(Event, frozen=True):
    id: Name


class Leader(Event, frozen=True):
    id: Name


class Talk(Event, frozen=True):
    id: Name


class Engaged(Event, frozen=True):
    id: Name


class Disengaged(Event, frozen=True):
    id: Name


class Defeated(Event, frozen=True):
    id: Name


class Removed(Event, frozen=True):
    id: Name


class Art(Event, frozen=True):
    id: Name
    art: Name
    kind: Literal["attack", "heal", "buff"] | None = None
    targets: tuple[Name, ...] = ()


class Hit(Event, frozen=True):
    id: Name
    target: Name
    roll: Literal["hit", "critical", "blocked", "miss"]
    damage: Real | None = None
    hp: Real | None = None


class Health(Event, frozen=True):
    id: Name
    hp: Real


class Reaction(Event, frozen=True):
    target: Name
    kind: Literal["break", "topple", "daze"]


class Revive(Event, frozen=True):
    id: Name
    target: Name


class Gauge(Event, frozen=True):
    bars: Annotated[int, Meta(ge=0)]
    full: bool = False


class LevelUp(Event, frozen=True):
    id: Name
    level: int


class Won(Event, frozen=True):
    pass


class Wiped(Event, frozen=True):
    pass


class Conversation(Event, frozen=True):
    active: bool


class Pause(Event, frozen=True):
    active: bool


class Stop(Event, frozen=True):
    id: Name | None = None


class Reset(Event, frozen=True):
    pass


class Speak(Event, frozen=True):
    id: Name
    category: Name
    art: Name | None = None
    to: Name | None = None
    force: bool = False
    ref: Name | None = None


class Ping(Event, frozen=True):
    pass


class Describe(Event, frozen=True):
    pass


EVENTS: dict[str, type[Event]] = {_tag(kind.__name__): kind for kind in Event.__subclasses__()}
_BY_KEY = {squash(name): kind for name, kind in EVENTS.items()}
_ANY_EVENT: Any = Union[tuple(EVENTS.values())]  # noqa: UP007 - the members are only known at run time
_decode = msgspec.json.Decoder(_ANY_EVENT).decode
_NAMES = ("id", "target", "leader", "to", "art", "ref")
_ONE_A_LINE = "a feed has one whole event on each line, not indented over several or in an array"


def parse_event(line: str) -> Event:
    """One line of a feed. A line written exactly to the format takes the quick way."""
    try:
        event: Event = _decode(line)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        try:
            document = msgspec.json.decode(line)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            cause = _ONE_A_LINE if line[-1:] in "[{" else str(error).removeprefix("JSON is malformed: ")
            raise BadEvent(f"not JSON ({cause})") from error
        return make_event(document)
    return event


def make_event(document: object) -> Event:
    """An event from a mapping. Letter case, unknown fields, nulls, numbers as ids and {x, y, z} are all taken."""
    if not isinstance(document, Mapping):
        raise BadEvent(f'should be an object such as {{"event": "draw", "id": "Kael"}}; {_ONE_A_LINE}')
    name = next((value for key, value in document.items() if _field_key(key) == "event"), None)
    if not isinstance(name, str):
        raise BadEvent('has no "event" name')
    kind = _BY_KEY.get(_field_key(name))
    if kind is None:
        raise UnknownEvent(name)
    try:
        return msgspec.convert(_tidy(document, kind), kind, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`").replace("Object missing required", "missing")
        raise BadEvent(f"{_tag(kind.__name__)}: {cause[:200]}") from error


def encode_event(event: Event) -> str:
    """One line of a feed, without its line end."""
    fields = msgspec.to_builtins(event)
    timed = {"t": fields.pop("t")} if "t" in fields else {}
    return msgspec.json.format(msgspec.json.encode(timed | fields), indent=0).decode()


@lru_cache(maxsize=1024)
def _short_field_key(key: str) -> str:
    return squash(key)


def _field_key(key: object) -> str:
    return _short_field_key(str(key)[:64])


@lru_cache(maxsize=64)
def _fields_of(kind: type[Struct]) -> dict[str, str]:
    return {squash(name): name for name in kind.__struct_fields__}


def _tidy(document: Mapping[Any, Any], kind: type[Struct]) -> dict[str, Any]:
    known, tidy = _fields_of(kind), {}
    for key, value in document.items():
        name = known.get(_field_key(key))
        if name and value is not None and not (isinstance(value, str) and not value):
            tidy[name] = _tidy_value(name, value)
    return tidy


def _tidy_value(name: str, value: Any) -> Any:
    if name in _NAMES and type(value) is int:
        return str(value)
    if name in ("roll", "kind") and isinstance(value, str):
        return value.strip().lower()
    if name == "pos" and isinstance(value, Mapping):
        axes = {_field_key(axis): number for axis, number in value.items()}
        return [axes.get("x"), axes.get("y"), axes.get("z", 0)]
    if name == "targets":
        return [_tidy_value("id", item) for item in (value if isinstance(value, list | tuple) else [value])]
    if name == "members" and isinstance(value, list | tuple):
        return [_tidy(item if isinstance(item, Mapping) else {"id": item}, PartyMember) for item in value]
    return value
