"""Lip-sync keys: the `<stem>.keys.json` file beside a take."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec

from xeno_voice.core.names import fold
from xeno_voice.errors import InputError
from xeno_voice.tables.documents import parse_json, read_document

VERSION = 1
SUFFIX = ".keys.json"
SHAPES = ("aa", "ih", "ou", "ee", "oh")
VISEMES = ("sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "ih", "oh", "ou")
_JUMP = 0.001  # seconds

Curve = list[tuple[float, float]]
_Finite = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class _Stored(msgspec.Struct):
    curves: dict[str, list[tuple[_Finite, _Finite]]]
    version: int = VERSION
    duration: _Finite = 0.0
    trim_start: _Finite = 0.0
    visemes: list[tuple[_Finite, str]] = []


@dataclass(frozen=True)
class Keys:
    """Times are seconds into the take. `notes` is everything else in the file, kept as it was found."""

    duration: float
    trim_start: float
    visemes: list[tuple[float, str]]
    curves: dict[str, Curve]
    notes: dict[str, Any] = field(default_factory=dict)

    def weights(self, time: float) -> dict[str, float]:
        return {shape: sample(self.curves[shape], time) for shape in SHAPES}

    def motion(self) -> dict[str, Any]:
        """What an engine needs of the file."""
        timing = {"version": VERSION, "duration": self.duration, "trim_start": self.trim_start}
        return timing | {"visemes": self.visemes, "curves": self.curves}

    def encode(self) -> bytes:
        """JSON with a field a line and a curve a line, so that it can be edited and diffed."""

        def member(name: str, value: Any, indent: str) -> str:
            if name == "curves":
                return (
                    ' "curves": {\n' + ",\n".join(member(shape, curve, "  ") for shape, curve in value.items()) + "\n }"
                )
            return f"{indent}{json.dumps(name)}: {json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"

        members = ",\n".join(member(*pair, " ") for pair in (self.motion() | self.notes).items())
        return f"{{\n{members}\n}}\n".encode(errors="replace")


def sample(curve: Curve, time: float) -> float:
    """Linear between keys, zero outside them."""
    if not curve or not curve[0][0] <= time <= curve[-1][0]:
        return 0.0
    after = bisect_right(curve, time, key=itemgetter(0))
    if after == len(curve):
        return curve[-1][1]
    (t0, w0), (t1, w1) = curve[after - 1], curve[after]
    return w0 + (w1 - w0) * (time - t0) / (t1 - t0)


def spanning(curve: Curve, duration: float) -> Curve:
    """The curve from 0 to `duration`, for a format that holds the nearest key where ours falls to zero."""
    edges = [(curve[0][0] - _JUMP, 0.0)] if curve and curve[0][1] else []
    edges += [*curve, (curve[-1][0] + _JUMP, 0.0)] if curve and curve[-1][1] else curve
    return [
        (0.0, sample(curve, 0.0)),
        *(key for key in edges if 0 < key[0] < duration),
        (duration, sample(curve, duration)),
    ]


def keys_path(take: Path) -> Path:
    return take.with_name(take.stem + SUFFIX)


def load_keys(path: Path) -> Keys:
    document = parse_json(path, read_document(path), dict[str, Any], "valid keys")
    if isinstance(document.get("version"), int | float) and document["version"] > VERSION:
        raise InputError(path, f"keys of version {document['version']} need a newer xeno-voice")
    try:
        stored = msgspec.convert(document, _Stored, strict=False)  # some tools write every number as 1.0
    except msgspec.ValidationError as error:
        raise InputError(path, f"not valid keys: {error}") from error
    given = {_named(path, shape, SHAPES, "curves"): curve for shape, curve in stored.curves.items()}
    curves = {shape: sorted(given.get(shape, []), key=itemgetter(0)) for shape in SHAPES}
    visemes = sorted(
        ((time, _named(path, name, VISEMES, "visemes")) for time, name in stored.visemes), key=itemgetter(0)
    )
    notes = {name: value for name, value in document.items() if name not in _Stored.__struct_fields__}
    return Keys(stored.duration, stored.trim_start, visemes, curves, notes)


def _named(path: Path, name: str, known: tuple[str, ...], place: str) -> str:
    found = name if name in known else next((own for own in known if fold(own) == fold(name)), None)
    if found is None:
        raise InputError(path, f"'{name}' is not one of {', '.join(known)}", place)
    return found


def keys_of(take: Path) -> Keys | None:
    """None for a take that has no keys. Raises InputError if they cannot be read."""
    return load_keys(path) if (path := keys_path(take)).exists() else None
