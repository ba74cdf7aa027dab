"""TOML into dataclasses, with every fault named by its key."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from xeno_voice import InputError
from xeno_voice.core.names import squash
from xeno_voice.suggestions import suggest
from xeno_voice.tables import values
from xeno_voice.tables.documents import read_toml
from xeno_voice.tables.text import ENGLISH, CodePage
from xeno_voice.tables.values import Number

T = TypeVar("T")
Seconds = Annotated[float, values.seconds]
Interval = Annotated[float, dataclasses.replace(values.seconds, low=0.05)]
Length = Annotated[float, dataclasses.replace(values.centimetres, high=1e7)]
Chance = Annotated[float, values.fraction]
Amount = Annotated[float, Number(0, 1e9)]
Positive = Annotated[float, Number(0.001, 1e9)]
Level = Annotated[int, values.whole(Number(1, 999))]
Count = Annotated[int, values.whole(Number(1, 50))]
Span = tuple[Seconds, Seconds]
_ANY_NUMBER = Number(-1e9, 1e9)


class Fault(Exception):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key, self.cause = key, cause

    def in_file(self, path: Path) -> InputError:
        return InputError(path, self.cause, self.key)


class Named(Mapping[str, T]):
    """Things by name, found without regard to case, spaces or punctuation."""

    def __init__(self, items: Iterable[tuple[str, T]] = ()) -> None:
        self._items = {squash(name): (name, item) for name, item in items}

    def __getitem__(self, name: str) -> T:
        return self._items[squash(name)][1]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def require(self, name: str, what: str, key: str) -> T:
        if name not in self:
            raise Fault(key, f"there is no {what} '{name}'. {suggest(name, self)}")
        return self[name]


def read(path: Path, kind: type[T], page: CodePage = ENGLISH) -> T:
    try:
        return cast(T, convert(read_toml(path, page), kind))
    except Fault as fault:
        raise fault.in_file(path) from fault


def convert(value: Any, kind: Any, key: str = "", name: str = "") -> Any:
    """A dataclass in a `Named` table gets the table's key as its `name`. A point is [x, y], and becomes complex."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return convert(value, next(part for part in parts if part is not NoneType), key)
    if dataclasses.is_dataclass(kind):
        return _build(_table(value, key), kind, key, name)
    if origin is Named:
        entries = _table(value, key).items()
        return Named((own, convert(item, parts[0], _join(key, own), own)) for own, item in entries)
    if origin is tuple or kind is complex:
        return _sequence(value, kind, key)
    if isinstance(value, dict | list):
        raise Fault(key, "should be one value, not a list or a table")
    try:
        return _single(str(value), kind)
    except ValueError as error:
        raise Fault(key, str(error)) from error


def _single(text: str, kind: Any) -> Any:
    if get_origin(kind) is Annotated:
        return get_args(kind)[1](text)
    if get_origin(kind) is Literal:
        choices = Named((choice, choice) for choice in get_args(kind))
        if text not in choices:
            raise ValueError(f"'{text}' should be one of {', '.join(choices)}")
        return choices[text]
    if kind is str and not 0 < len(text.strip()) <= 200:
        raise ValueError("should be 1 to 200 characters long")
    return values.switch(text) if kind is bool else _ANY_NUMBER(text) if kind is float else text.strip()


def _sequence(value: Any, kind: Any, key: str) -> Any:
    parts = (float, float) if kind is complex else get_args(kind)
    items = value if isinstance(value, list) else [value]
    if parts[-1] is Ellipsis:
        parts = parts[:1] * len(items)
    elif len(items) != len(parts):
        raise Fault(key, "should be [x, y]" if kind is complex else f"should be a list of {len(parts)} numbers")
    converted = [convert(item, part, f"{key}[{n}]") for n, (item, part) in enumerate(zip(items, parts, strict=True), 1)]
    return complex(*converted) if kind is complex else tuple(converted)


def _table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Fault(key, "should be a table")
    seen: dict[str, str] = {}
    for own in value:
        if (other := seen.setdefault(squash(own), own)) != own:
            raise Fault(_join(key, own), f"the same as {other}")
    return value


@cache
def _hints(kind: Any) -> Named[tuple[str, Any]]:
    return Named((name.rstrip("_"), (name, hint)) for name, hint in get_type_hints(kind, include_extras=True).items())


def _build(table: dict[str, Any], kind: Any, key: str, name: str) -> Any:
    hints = _hints(kind)
    given = {"name": name} if name and "name" in hints else {}
    for own, value in table.items():
        field, hint = hints.require(own, "key", _join(key, own))
        given[field] = convert(value, hint, _join(key, own))
    for wanted in dataclasses.fields(kind):
        if wanted.name not in given and wanted.default is wanted.default_factory is dataclasses.MISSING:
            raise Fault(_join(key, wanted.name.rstrip("_")), "is missing")
    try:
        return kind(**given)
    except Fault as fault:  # from a check of several keys together
        raise Fault(_join(key, fault.key), fault.cause) from fault


def _join(key: str, own: str) -> str:
    return f"{key}.{own}" if key else own
