"""Rewrites what people type ("Run Speed", "2 m", "yes", one item for a list) as the strict form that msgspec reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import inspect

from xeno_combat.data.named import Fault, Named
from xeno_voice.core.names import squash
from xeno_voice.tables import values

_ANY_NUMBER = values.Number(-1e9, 1e9)


def respell(value: Any, kind: inspect.Type) -> Any:
    """A value of the wrong shape is left as it is, for msgspec to refuse."""
    match kind, value:
        case inspect.UnionType(types=[first, _]), _:  # every union is `X | None`, and TOML has no None
            return respell(value, first)
        case inspect.DataclassType(fields=fields), dict():
            return dict(_respell_keys(value, Named((field.name.rstrip("_"), field) for field in fields)))
        case inspect.VarTupleType(item_type=item), _:
            return list(_respell_items(value if isinstance(value, list) else [value], item))
        case inspect.TupleType(item_types=[item, *_]), _:  # a pair of numbers of one kind
            return list(_respell_items(value, item)) if isinstance(value, list) else [value]
        case inspect.CustomType() | inspect.DataclassType(), _:
            return value
    try:
        return value if isinstance(value, dict | list) else _respell_text(str(value), kind)
    except ValueError as error:
        raise Fault("", str(error)) from error


def distinct_items(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Two spellings of one key are a fault."""
    seen: dict[str, str] = {}
    for key, value in table.items():
        if (other := seen.setdefault(squash(key), key)) != key:
            raise Fault(key, f"the same as {other}")
        yield key, value


@contextmanager
def faults_under(key: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise fault.under(key) from fault


def _respell_keys(table: dict[str, Any], fields: Named[inspect.Field]) -> Iterator[tuple[str, Any]]:
    for key, value in distinct_items(table):
        field = fields.require(key, "key", key)
        with faults_under(key):
            yield field.name, respell(value, field.type)


def _respell_items(items: list[Any], kind: inspect.Type) -> Iterator[Any]:
    for number, item in enumerate(items, 1):
        with faults_under(f"[{number}]"):
            yield respell(item, kind)


def _respell_text(text: str, kind: inspect.Type) -> Any:
    match kind:
        case inspect.Metadata(extra={"parse": parse}):
            return parse(text)
        case inspect.LiteralType(values=words):
            choices = Named((str(word), word) for word in words)
            if text not in choices:
                raise ValueError(f"'{text}' should be one of {', '.join(choices)}")
            return choices[text]
        case inspect.BoolType():
            return values.switch(text)
        case inspect.FloatType():
            return _ANY_NUMBER(text)
    if not 0 < len(text.strip()) <= 200:
        raise ValueError("should be 1 to 200 characters long")
    return text.strip()
