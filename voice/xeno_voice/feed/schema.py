"""The core's events with the feed's limits on them, as types that msgspec can check and tell apart by their tag."""

import re
from dataclasses import MISSING, fields
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import NODEFAULT, Meta, Struct, defstruct

from xeno_voice.core.events import KINDS, Event, Own, PartyMember

MAX_MEMBERS = 64
MAX_NAME = 256
MAX_NUMBER = 1e15
MAX_TIME = 1e10  # room for Unix time in seconds
_LIMITED: dict[Any, Any] = {
    str: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)],
    float: Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)],
    int: Annotated[int, Meta(ge=-(10**15), le=10**15)],
}
_FACTS: Any = dict[_LIMITED[str], bool | _LIMITED[float] | Annotated[str, Meta(max_length=MAX_NAME)] | None]  # type: ignore[valid-type]
_OWN_LIMITS: dict[str, Any] = {
    "t": Annotated[float, Meta(ge=-MAX_TIME, le=MAX_TIME)] | None,
    "set": _FACTS,
    "facts": _FACTS | None,
    "bars": Annotated[int, Meta(ge=0, le=10**15)],
}


def tag_of(kind: type[Any]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


def _limited(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        return Union[tuple(NoneType if part is NoneType else _limited(part) for part in get_args(kind))]  # noqa: UP007
    if get_origin(kind) is tuple:
        return tuple[tuple(map(_limited, get_args(kind)))]  # type: ignore[misc]
    return _LIMITED.get(kind, kind)


def _struct(kind: type[Any], **options: Any) -> type[Struct]:
    """Its fields are in the order in which the dataclass takes them, with `t` last and no `more`."""
    checked = [
        (
            own.name,
            _OWN_LIMITS.get(own.name) or _limited(own.type),
            NODEFAULT if own.default is MISSING else own.default,
        )
        for own in sorted(fields(kind), key=lambda own: own.name == "t")
        if own.name != "more"
    ]
    return defstruct(kind.__name__, checked, forbid_unknown_fields=True, gc=False, **options)


MEMBER: Any = _struct(PartyMember)
OWN: Any = _struct(Own)
_OWN_LIMITS["members"] = Annotated[tuple[MEMBER, ...], Meta(min_length=1, max_length=MAX_MEMBERS)]
KIND_OF: dict[type[Struct], type[Event]] = {_struct(kind, tag_field="event", tag=tag_of(kind)): kind for kind in KINDS}
