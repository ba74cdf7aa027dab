"""Lip-sync keys: the `<stem>.keys.json` file beside a take."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec

from xeno_voice.core.names import fold
from xeno_voice.errors import InputError
from xeno_voice.project import agreement
from xeno_voice.project.curves import Curve, sample, spanning
from xeno_voice.project.fitting import fitted_track
from xeno_voice.project.rig import SHAPES, Rig
from xeno_voice.project.track import VISEMES, Track
from xeno_voice.tables.documents import parse_json, read_document

__all__ = ["SHAPES", "SUFFIX", "VISEMES", "Curve", "Keys", "keys_of", "keys_path", "load_keys", "sample", "spanning"]

VERSION = 1
SUFFIX = ".keys.json"
_OPTIONAL = ("strengths", "jaw", "stresses", "blinks")

_Finite = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
_Weight = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Stored(msgspec.Struct):
    curves: dict[str, list[tuple[_Finite, _Finite]]]
    version: int = VERSION
    duration: _Finite = 0.0
    trim_start: _Finite = 0.0
    visemes: list[tuple[_Finite, str]] = []
    strengths: list[tuple[_Finite, _Weight]] = []
    jaw: list[tuple[_Finite, _Weight]] = []
    stresses: list[tuple[_Finite, _Weight]] = []
    blinks: list[_Finite] = []
    checks: str = ""


@dataclass(frozen=True)
class Keys:
    """Times are seconds into the take. `notes` is everything else in the file, kept as it was found.

    `curves` are those of the `vrm` rig. Change the mouth through `with_track`, which keeps them in step.
    """

    duration: float
    trim_start: float
    visemes: list[tuple[float, str]]
    curves: dict[str, Curve]
    notes: dict[str, Any] = field(default_factory=dict)
    strengths: Curve = field(default_factory=list)
    jaw: Curve = field(default_factory=list)
    stresses: Curve = field(default_factory=list)
    blinks: list[float] = field(default_factory=list)

    @cached_property
    def track(self) -> Track:
        """What the file leaves out of it is read from the curves."""
        track = fitted_track(self.duration, self.visemes, self.strengths, self.jaw, self.curves)
        return replace(track, stresses=self.stresses, blinks=self.blinks)

    def with_track(self, track: Track, *, ends_shut: bool = False) -> "Keys":
        """The curves are derived afresh wherever the track differs, and with `ends_shut` at both ends of the take."""
        old, new = self.holding(self.track), self.holding(track)
        changed = agreement.differing(old.track_checks(), new.track_checks())
        changed |= {0, len(new.track_checks()) - 1} if ends_shut else set()
        return replace(new, curves=agreement.curves_following(track, self.curves, changed))

    def holding(self, track: Track) -> "Keys":
        """With this track written out in full, and the curves untouched."""
        visemes, strengths = [cue[:2] for cue in track.cues], [(cue.time, cue.strength) for cue in track.cues]
        gestures = replace(self, stresses=track.stresses, blinks=track.blinks)
        return replace(gestures, visemes=visemes, strengths=strengths, jaw=track.jaw)

    def track_checks(self) -> list[str]:
        return agreement.checks(self.duration, [self.visemes, self.strengths, self.jaw])

    def curve_checks(self) -> list[str]:
        return agreement.checks(self.duration, list(self.curves.values()))

    def weights_for(self, rig: Rig, time: float, expression: str = "", weight: float = 1.0) -> dict[str, float]:
        """Each of the rig's controls at one time, under a row's Expression and Expression Weight."""
        return self.weights(time) if rig.is_vrm else rig.weights(self.track, time, expression, weight)

    def curves_for(self, rig: Rig, expression: str = "", weight: float = 1.0) -> dict[str, Curve]:
        """A curve for each of the rig's controls. One that never moves has no keys."""
        return self.curves if rig.is_vrm else rig.curves(self.track, expression, weight)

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

        track = {name: value for name in _OPTIONAL if (value := getattr(self, name))}
        fields = self.motion() | track | {"checks": agreement.joined(self.track_checks(), self.curve_checks())}
        members = ",\n".join(member(*pair, " ") for pair in (fields | self.notes).items())
        return f"{{\n{members}\n}}\n".encode(errors="replace")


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
    strengths, jaw, stresses = (
        sorted(own, key=itemgetter(0)) for own in (stored.strengths, stored.jaw, stored.stresses)
    )
    keys = Keys(
        stored.duration, stored.trim_start, visemes, curves, notes, strengths, jaw, stresses, sorted(stored.blinks)
    )
    return _following_edits(keys, stored.checks) if stored.checks else keys


def _following_edits(keys: Keys, checks: str) -> Keys:
    """Where the track has been edited in the file the curves follow it, and where the curves have, the jaw does."""
    of_track, of_curves = agreement.parted(checks)
    in_track = agreement.differing(of_track, keys.track_checks())
    in_curves = agreement.differing(of_curves, keys.curve_checks())
    if keys.jaw and (drawn := in_curves - in_track):
        keys = replace(keys, jaw=agreement.jaw_following(keys.curves, keys.jaw, drawn, keys.duration))
    if changed := in_track - in_curves:
        return replace(keys, curves=agreement.curves_following(keys.track, keys.curves, changed, sparing=in_curves))
    return keys


def _named(path: Path, name: str, known: tuple[str, ...], place: str) -> str:
    found = name if name in known else next((own for own in known if fold(own) == fold(name)), None)
    if found is None:
        raise InputError(path, f"'{name}' is not one of {', '.join(known)}", place)
    return found


def keys_of(take: Path) -> Keys | None:
    """None for a take that has no keys. Raises InputError if they cannot be read."""
    return load_keys(path) if (path := keys_path(take)).exists() else None
