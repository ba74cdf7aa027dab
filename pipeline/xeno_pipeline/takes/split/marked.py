"""Cuts a recording where it is marked, and finds the voice that this leaves out."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.deliveries import family_of, place_in
from xeno_pipeline.takes.split.markers import Marker
from xeno_pipeline.takes.split.matching import Match
from xeno_pipeline.takes.split.pauses import PAUSE_WITH_SCRIPT, Span, excerpt, find_pieces
from xeno_pipeline.takes.split.script import Script, matcher_for
from xeno_voice import VoiceError
from xeno_voice.core.names import squash
from xeno_voice.project.lines import Character, Line

SHORTEST = 0.02  # seconds
_LEAST_VOICE, _LEAST_LEFT_OUT = 0.1, 0.15  # seconds; a region may well end a little before its last sound has


def cut_marked(sound: Sound, markers: list[Marker], script: Script | None) -> tuple[list[Match], list[Match]]:
    """The pieces, and the voice that is in none. A piece whose label names no row is matched by its words."""
    voiced, matcher, pieces = find_pieces(sound, PAUSE_WITH_SCRIPT), cache(matcher_for), []
    has_words = script is not None and any(line.words for line in script.character.lines)
    for region in _regions(markers, voiced, sound.duration):
        span, label = (region.start, region.end), place_in(region.label)
        line = _row_for(script.character, label) if script else None
        match = Match(span, line, by_label=line is not None)
        if script and has_words and not line and _holds_voice(span, voiced):
            piece = excerpt(sound, span)
            match = matcher(script).match(piece, [(0.0, piece.duration)])[0]
        pieces.append(replace(match, span=span, label=label))
    outside = _outside(voiced, [piece.span for piece in pieces])
    if script and has_words and outside:
        with suppress(VoiceError):  # labels alone need neither the languages extra nor a model
            return pieces, matcher(script).match(sound, outside)
    return pieces, [Match(span) for span in outside]


def _regions(markers: list[Marker], voiced: list[Span], duration: float) -> list[Marker]:
    """A point starts a piece that runs to the next marker, unless it is a note inside a region."""
    regions = [marker for marker in markers if marker.end > marker.start]
    points = [m for m in markers if m.end == m.start and not any(r.start <= m.start < r.end for r in regions)]
    starts = [marker.start for marker in (*regions, *points)]
    if not regions and min(starts) > 0:  # the voice before the first point is a piece too
        points.insert(0, Marker(0.0, 0.0, ""))
    for point in points:
        end = min((start for start in starts if start > point.start), default=duration)
        if _holds_voice((point.start, end), voiced):
            regions.append(replace(point, end=end))
    regions = [replace(region, end=min(region.end, duration)) for region in regions]
    return sorted({region for region in regions if region.end - region.start >= SHORTEST})


def _holds_voice(span: Span, voiced: list[Span]) -> bool:
    return any(min(span[1], last) - max(span[0], first) > _LEAST_VOICE for first, last in voiced)


def _outside(voiced: list[Span], kept: list[Span]) -> list[Span]:
    """`kept` is in order."""
    spans = []
    for start, end in voiced:
        for first, last in kept:
            if first < end and start < last:
                spans.append((start, first))
                start = last
        spans.append((start, end))
    return [(start, end) for start, end in spans if end - start > _LEAST_LEFT_OUT]


def _row_for(character: Character, label: str) -> Line | None:
    """By a take's name, or by the row's Name or words however they are spaced and numbered."""
    if not squash(label):
        return None
    if line := character.line_for(label):
        return line
    for wanted in (squash(label), squash(family_of(label))):
        named = [line for line in character.lines if squash(line.name) == wanted]
        if len(found := named or [line for line in character.lines if squash(line.words) == wanted]) == 1:
            return found[0]
    return None
