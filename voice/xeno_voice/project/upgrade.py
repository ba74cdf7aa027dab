"""All that is known of the files that earlier releases wrote. It is applied as each file is read."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from xeno_voice.files.digests import digest
from xeno_voice.files.seal import Tag
from xeno_voice.project.fitting import LONGEST, opening_at
from xeno_voice.project.redrawing import redrawn_curves, redrawn_jaw

if TYPE_CHECKING:
    from xeno_voice.project.keys import Keys

# Logs and reports. Version 0.1 listed none in a ledger, so its own are known by how they begin.

LOG_OPENING = rb'\{"t": [^,]+, "event": "(spoke|ended|dropped|saved)"'
REPORT_OPENINGS = {
    ".json": rb'\{"bake_report"',
    ".csv": rb"Take,Status,LUFS before",
    ".html": rb"<!doctype html>\n<!-- xeno-voice takes -->",
}

# Takes

TRUE_METER = 2  # the first revision whose figures for loudness follow BS.1770
UNKNOWN_RECIPE = "?"
# How `synth` has called an art's name, as changes to a plain delivery.
EARLIER_CALLS: list[dict[str, float]] = [{}, {"pitch": 0.0, "fall": 0.0, "pace": 1.0}]


def upgraded_made(made: Any) -> Any:
    """`made` is the pipeline's `Made`. Only a scratch take's needs a change.

    Version 0.1 made its recipe by other rules, so that recipe cannot be compared with a new one.
    """
    if made.origin != "scratch" or made.revision > 1:
        return made
    return msgspec.structs.replace(made, source=UNKNOWN_RECIPE)


def unsealed_samples(tag: Tag | None) -> str:
    """Version 0.1 tagged a take with a hash of its own samples, and no seal. Empty for any other tag."""
    return tag.source if tag and tag.kind == "take" else ""


def unsealed_origin(take: Path, take_format: str) -> Literal["scratch", "recording"]:
    """Such a tag does not say. Only `synth` writes Ogg whatever the settings are."""
    return "scratch" if take.suffix == ".ogg" and take_format != "ogg" else "recording"


# Keys

_STRETCH = 0.2  # seconds. The `checks` of version 0.2 sum the track, and then the curves, in stretches of this length
_DIGITS = 5  # of each sum
_REACH = 0.11  # seconds beyond an edited stretch that are drawn again


def upgraded_keys(keys: Keys, checks: str) -> Keys:
    """Keys that have no `checksums`: an earlier release's, or another tool's.

    Their curves override their track, unless the bake's own hash shows that nobody has edited either.
    """
    made = keys.notes.get("made")
    if isinstance(made, dict) and made.get("keys") in (motion := keys.digest_motion(), _first_digest_motion(keys)):
        return replace(keys, notes=keys.notes | {"made": made | {"keys": motion}})
    return replace(_following_checks(keys, checks), override=True)


def _first_digest_motion(keys: Keys) -> str:
    """The keys of version 0.1 hold only visemes and curves."""
    if keys.strengths or keys.jaw or keys.stresses or keys.blinks:
        return keys.digest_motion()
    return digest(msgspec.json.encode([keys.visemes, keys.curves]))


def _following_checks(keys: Keys, checks: str) -> Keys:
    """Where only the track has been edited the curves follow it, and where only the curves have, the jaw does."""
    of_track, _, of_curves = checks.partition(" ")
    in_track = _edited_stretches(of_track, keys.duration, [keys.visemes, keys.strengths, keys.jaw])
    in_curves = _edited_stretches(of_curves, keys.duration, list(keys.curves.values()))
    keys = replace(keys, keep_jaw=bool(in_track & in_curves))
    if keys.jaw:
        spans = [
            (round(first * _STRETCH, 2), min(keys.duration, round((last + 1) * _STRETCH, 2)))
            for first, last in _runs(in_curves - in_track)
        ]
        keys = replace(keys, jaw=redrawn_jaw(keys.jaw, partial(opening_at, keys.curves), spans))
    spans = []
    for first, last in _runs(in_track - in_curves):
        start = first * _STRETCH - (0 if first - 1 in in_curves else _REACH)
        end = (last + 1) * _STRETCH + (0 if last + 1 in in_curves else _REACH)
        spans.append((max(0.0, round(start, 2)), min(keys.track.duration, round(end, 2))))
    return replace(keys, curves=redrawn_curves(keys.curves, keys.track, spans)) if spans else keys


def _edited_stretches(sums: str, duration: float, lists: Sequence[Sequence[tuple[float, float | str]]]) -> set[int]:
    """A viseme counts in every stretch that it lasts into, and a key in its own."""
    count = max(1, math.ceil(min(duration, LONGEST) / _STRETCH))
    written = [sums[at : at + _DIGITS] for at in range(0, len(sums), _DIGITS)]
    if len(written) != count:  # there are no sums, or the duration has been edited
        return set()
    stretches: list[list[object]] = [[] for _ in range(count)]
    for number, timed in enumerate(lists):
        places = [min(count - 1, max(0, int(time / _STRETCH))) for time, _ in timed]
        for (time, value), first, last in zip(timed, places, [*places[1:], count - 1], strict=False):
            for place in range(first, last + 1 if isinstance(value, str) else first + 1):
                stretches[place].append((number, time, value))
    found = [f"{zlib.crc32(msgspec.json.encode(stretch)):08x}"[:_DIGITS] for stretch in stretches]
    return {at for at in range(count) if found[at] != written[at]}


def _runs(stretches: set[int]) -> list[tuple[int, int]]:
    """The first and last of each run."""
    firsts = sorted(at for at in stretches if at - 1 not in stretches)
    return list(zip(firsts, sorted(at for at in stretches if at + 1 not in stretches), strict=True))
