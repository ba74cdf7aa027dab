"""Cuts a recording where it is marked, and names each piece by its label."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from xeno_pipeline.audio.decode import decode
from xeno_pipeline.audio.sound import BadRecording, Sound
from xeno_pipeline.curate import free_place
from xeno_pipeline.draft.names import family_of, place_in
from xeno_pipeline.split import run
from xeno_pipeline.split.markers import Marker
from xeno_pipeline.split.matching import Match
from xeno_pipeline.split.pauses import excerpt, find_pieces
from xeno_pipeline.take_names import is_safe, is_safe_place
from xeno_voice import InputError
from xeno_voice.core.names import fold, squash
from xeno_voice.files.digests import digest, digest_file
from xeno_voice.files.writing import fresh_path, write_atomically
from xeno_voice.project.lines import Character, Line

_SHORTEST = 0.02  # seconds


def split_marked(
    recording: Path, markers: list[Marker], out: Path, unmatched: Path, script: run.Script | None
) -> Iterator[tuple[Match, Path]]:
    """As `run.split`. A piece whose label names no row is matched by its words."""
    try:
        sound = decode(recording, 60 * run.MAX_MINUTES).sound
    except BadRecording as error:
        raise InputError(recording, str(error)) from error
    if late := next((marker for marker in markers if marker.start > sound.duration + _SHORTEST), None):
        raise InputError(recording, f"ends before the marker '{late.label}' at {late.start:.2f} s")
    matcher = cache(run.matcher_for)
    there = {digest_file(path): path for folder in (out, unmatched) for path in folder.rglob("*.wav") if path.is_file()}
    for number, region in enumerate(_regions(markers, sound), 1):
        span, label = (region.start, region.end), place_in(region.label)
        piece, match = excerpt(sound, span), Match(span, _row_for(script.character, label) if script else None)
        if script and not match.line and any(line.words for line in script.character.lines):
            match = replace(matcher(script).match(piece, [(0.0, piece.duration)])[0], span=span)
        data = run.as_wav(piece)
        path = there.get(digest(data))
        if path is None or (match.line and unmatched != out and unmatched in path.parents):
            if script and match.line:
                path = out / f"{_place_for(script.character, match.line, label, out)}.wav"
            else:
                path = _named(unmatched, label, f"{recording.stem}_{number:03}")
            write_atomically(path, data)
        yield match, path


def _regions(markers: list[Marker], sound: Sound) -> list[Marker]:
    """A point starts a piece that runs to the next marker, unless it is a note inside a region."""
    regions = [marker for marker in markers if marker.end > marker.start]
    points = [m for m in markers if m.end == m.start and not any(r.start <= m.start < r.end for r in regions)]
    if points:
        voiced, starts = find_pieces(sound, run.PAUSE_WITH_SCRIPT), [marker.start for marker in (*regions, *points)]
        for point in points if regions or not min(starts) else (Marker(0.0, 0.0, ""), *points):
            end = min((start for start in starts if start > point.start), default=sound.duration)
            if any(min(end, last) - max(point.start, first) > 5 * _SHORTEST for first, last in voiced):
                regions.append(replace(point, end=end))
    regions = [replace(region, end=min(region.end, sound.duration)) for region in regions]
    return sorted({region for region in regions if region.end - region.start >= _SHORTEST})


def _row_for(character: Character, label: str) -> Line | None:
    """By a take's name, or by the row's Name or words however they are spaced and numbered."""
    if not squash(label) or (line := character.line_for(label)):
        return line if squash(label) else None
    for wanted in (squash(label), squash(family_of(label))):
        named = [line for line in character.lines if squash(line.name) == wanted]
        if len(found := named or [line for line in character.lines if squash(line.words) == wanted]) == 1:
            return found[0]
    return None


def _place_for(character: Character, line: Line, label: str, out: Path) -> str:
    """The label itself, if that is a name for a take of the row that nothing has."""
    taken = {fold(path.stem) for path in out.rglob("*")} | {
        fold(take.stem) for take in line.takes if not take.is_scratch
    }
    is_free = is_safe_place(label) and fold(label.rpartition("/")[2]) not in taken
    return label if is_free and character.line_for(label) is line else free_place(character, line, out)


def _named(folder: Path, label: str, otherwise: str) -> Path:
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', "_", label).strip(" ._")
    wanted = folder / f"{stem if is_safe(stem) else otherwise}.wav"
    twin = next(
        (path for path in folder.glob("*") if fold(path.name) == fold(wanted.name)), wanted
    )  # as Windows sees it
    return fresh_path(twin)
