"""One line of a feed to an event, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, Union, cast

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from xeno_voice.core import saving
from xeno_voice.core.events import KINDS, Event, Language, Load, Move, Own, Party, PartyMember, Speak
from xeno_voice.core.names import event_key, squash
from xeno_voice.errors import VoiceError
from xeno_voice.feed.schema import KIND_OF, MAX_NAME, MAX_NUMBER, MEMBER, OWN, tag_of
from xeno_voice.tables import values


class BadEvent(VoiceError):
    """An event that is not valid."""


class UnknownEvent(BadEvent):
    def __init__(self, name: str) -> None:
        super().__init__(f"unknown event '{name[:40]}'")
        self.name = name[:40]


_BY_KEY = {squash(kind.__name__): struct for struct, kind in KIND_OF.items()}
_ANY_EVENT: Any = Union[tuple(KIND_OF)]  # noqa: UP007 - the members are only known at run time
_TAGS = {kind: tag_of(kind) for kind in KINDS}
_DEFAULTS = {
    kind: [(own.name, own.default) for own in fields(kind) if own.name != "more"] for kind in (*KINDS, Own, PartyMember)
}
_DECODER = msgspec.json.Decoder(_ANY_EVENT)
_CHECKED_WHOLE = {Party, Speak, Load, Language}
_NAMES = ("id", "kind", "line", "target", "leader", "to", "art", "ref")
_OWN_FIELDS = ("t", "id", "target", "art")
_ONE_A_LINE = "a feed has one whole event on each line, not indented over several or in an array"


def parse_event(line: str, *, own: bool = True) -> Event:
    """One line of a feed, as `make_event` takes it. A line written exactly to the format takes the quick way."""
    try:
        checked = _DECODER.decode(line)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        try:
            document = msgspec.json.decode(line)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            cause = _ONE_A_LINE if line[-1:] in "[{" else str(error).removeprefix("JSON is malformed: ")
            raise BadEvent(f"not JSON ({cause})") from error
        return make_event(document, own=own)
    return _as_event(checked)


def parse_exact_lines(lines: list[str]) -> list[Event] | None:
    """Many lines at once, as a program writes them. None unless each is one event, written exactly to the format."""
    try:
        checked = _DECODER.decode_lines("\n".join(lines))
        return list(map(_as_event, checked)) if len(checked) == len(lines) else None
    except (msgspec.DecodeError, RecursionError, UnicodeError, BadEvent):
        return None


def _as_event(checked: Any) -> Event:
    kind = KIND_OF[type(checked)]
    if kind is Move:  # four events in five, and this takes half the time
        return Move(checked.id, checked.pos, t=checked.t)
    given = astuple(checked)
    event = kind(*given[:-1], t=given[-1])
    if kind in _CHECKED_WHOLE:
        _check(event)
    return event


def _check(event: Event) -> None:
    if isinstance(event, Speak) and not (event.category or event.line):
        raise BadEvent("speak: missing field `category`, or `line`")
    if isinstance(event, Language):
        try:
            event.voice, event.text = (tag and values.language(tag) for tag in (event.voice, event.text))
        except ValueError as error:
            raise BadEvent(f"language: {error}") from error
    if isinstance(event, Load):
        try:
            saving.read(event.state)
        except ValueError as error:
            raise BadEvent(f"load: {error}") from error
    if isinstance(event, Party):
        event.members = tuple(PartyMember(*astuple(member)) for member in cast(Any, event.members))
        if squash(event.leader) not in {squash(member.id) for member in event.members}:
            raise BadEvent(f"party: the leader '{event.leader}' is not among the members")


def make_event(document: object, *, own: bool = True) -> Event:
    """An event from a mapping. Letter case, other fields, nulls, numbers as ids and {x, y, z} are all taken.

    With `own`, a name that is none of ours is the game's own event. Without it, that raises UnknownEvent.
    """
    if not isinstance(document, Mapping):
        raise BadEvent(f'should be an object such as {{"event": "draw", "id": "Kael"}}; {_ONE_A_LINE}')
    name = next((value for key, value in document.items() if _field_key(key) == "event"), None)
    if not isinstance(name, str):
        raise BadEvent('has no "event" name')
    kind = _BY_KEY.get(_field_key(name))
    if kind is None and not (own and len(name) <= MAX_NAME and event_key(name)):
        raise UnknownEvent(name)
    try:
        if kind is None:
            return _own_event(name, document)
        known = _tidy(document, kind)
        event = _as_event(msgspec.convert(known, kind, strict=False))
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`").replace("Object missing required", "missing")
        raise BadEvent(f"{tag_of(kind) if kind else name}: {cause[:200]}") from error
    if len(document) > len(known) + 1:  # most have only their name and their own fields
        event.more = _other_fields(document, kind) or None
    return event


def _other_fields(document: Mapping[Any, Any], kind: type[Struct]) -> dict[str, Any]:
    """Those that this kind of event does not have, and that could be facts."""
    known = _fields_of(kind)
    others = (key for key in document if (field := _field_key(key)) not in known and field != "event")
    return {key: _plain(document[key]) for key in others if _is_a_fact(key, document[key])}


def _own_event(name: str, document: Mapping[Any, Any]) -> Own:
    """Any field that could be a fact is one, and the rest are passed over. A `pos` that is a number is a fact too."""
    known, facts = dict[str, Any](), dict[Any, Any]()
    for key, value in document.items():
        field, is_compound = _field_key(key), isinstance(value, Mapping | list | tuple)
        if field in (("t", "id", "pos") if is_compound else _OWN_FIELDS):
            known[field] = value
        elif field == "facts" and isinstance(value, Mapping):
            facts.update(value)
        elif field != "event":
            facts[key] = value
    facts = {key: value for key, value in facts.items() if _is_a_fact(key, value)}
    given = astuple(msgspec.convert(_tidy(known, OWN) | {"name": name, "facts": facts or None}, OWN, strict=False))
    return Own(*given[:-1], t=given[-1])


def _is_a_fact(name: object, value: object) -> bool:
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME:
        return False
    if isinstance(value, str):
        return len(value) <= MAX_NAME
    return isinstance(value, int | float) and abs(value) <= MAX_NUMBER


def as_mapping(event: Event) -> dict[str, Any]:
    """An event object as `make_event` takes it, so that it is checked as any other is."""
    more = _plain(event.more or {})
    if isinstance(event, Own):
        given = {name: _plain(getattr(event, name)) for name in (*_OWN_FIELDS, "pos", "facts")}
        return dict(more | {"event": event.name} | given)
    if (kind := next((kind for kind in type(event).__mro__ if kind in _TAGS), None)) is None:
        raise UnknownEvent(type(event).__name__)
    return dict(more | {"event": _TAGS[kind]} | {name: _plain(getattr(event, name)) for name, _ in _DEFAULTS[kind]})


def _plain(value: Any) -> Any:
    """A game's own kinds of number and vector, such as NumPy's, as Python's."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {name: _plain(own) for name, own in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, PartyMember):
        return {name: _plain(getattr(value, name)) for name, _ in _DEFAULTS[PartyMember]}
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return list(map(_plain, value)) if isinstance(value, Iterable) else value


def encode_event(event: Event) -> str:
    """One line of a feed, without its line end."""
    given = _given(event)
    timed = {"t": given.pop("t")} if "t" in given else {}
    if isinstance(event, Party):
        given["members"] = list(map(_given, event.members))
    name = given.pop("name") if isinstance(event, Own) else _TAGS[type(event)]
    line = timed | {"event": name} | given | (event.more or {})
    return msgspec.json.format(msgspec.json.encode(line), indent=0).decode()


def _given(entry: Event | PartyMember) -> dict[str, Any]:
    return {name: value for name, default in _DEFAULTS[type(entry)] if (value := getattr(entry, name)) != default}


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
        return [_tidy(item if isinstance(item, Mapping) else {"id": item}, MEMBER) for item in value]
    return value
