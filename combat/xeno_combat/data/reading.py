"""TOML into dataclasses. msgspec checks the shape and builds them; its errors are put into a designer's words."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import msgspec

from xeno_combat.data.facts import Facts
from xeno_combat.data.named import Fault, Named
from xeno_combat.data.spelling import distinct_items, faults_under, respell
from xeno_voice.tables.documents import read_toml
from xeno_voice.tables.text import ENGLISH, CodePage

T = TypeVar("T")
_type_info = cache(msgspec.inspect.type_info)


def read(path: Path, kind: type[T], page: CodePage = ENGLISH) -> T:
    try:
        return cast(T, convert(read_toml(path, page), kind))
    except Fault as fault:
        raise fault.in_file(path) from fault


def convert(value: Any, kind: Any, name: str = "") -> Any:
    """`name` is the heading that the value stood under, which a dataclass with a `name` field is given."""
    strict = respell(value, _type_info(kind))
    if name and isinstance(strict, dict):
        strict = {"name": name} | strict
    try:
        return msgspec.convert(strict, kind, dec_hook=_convert_own_type)
    except msgspec.ValidationError as error:
        raise _as_fault(error) from error


def _convert_own_type(kind: Any, value: Any) -> Any:
    """A point, which is [x, y], a table of facts, or a `Named` table."""
    if kind is complex:
        if not isinstance(value, list) or len(value) != 2:
            raise Fault("", "should be [x, y]")
        return complex(*convert(value, tuple[float, float]))
    if not isinstance(value, dict):
        raise Fault("", "should be a table")
    if kind is Facts:
        return Facts(value)
    entries = []
    for name, item in distinct_items(value):
        with faults_under(name):
            entries.append((name, convert(item, get_args(kind)[0], name)))
    return Named(entries)


def _as_fault(error: msgspec.ValidationError) -> Fault:
    """msgspec's `$.spawns[0]` is a designer's `spawns[1]`."""
    found = re.search(r" - at `\$\.?([\w.\[\]]*)`\Z", message := str(error))
    key = re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", found[1].rstrip("_") if found else "")
    if isinstance(error.__cause__, Fault):
        return error.__cause__.under(key)
    if missing := re.match(r"Object missing required field `(\w+?)_?`", message):
        return Fault(missing[1], "is missing").under(key)
    if length := re.match(r"Expected `array[^`]*` of length (\d+)", message):
        return Fault(key, f"should be a list of {length[1]} numbers")
    is_table = message.startswith("Expected `object")
    return Fault(key, "should be a table" if is_table else "should be one value, not a list or a table")
