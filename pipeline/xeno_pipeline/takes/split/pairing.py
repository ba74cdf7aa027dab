"""Which of a session's earlier pieces is the same reading as which of today's."""

import re
from dataclasses import replace

import msgspec

from xeno_pipeline.takes.split.matching import Match
from xeno_pipeline.takes.split.naming import Shelves
from xeno_pipeline.takes.split.pauses import Span
from xeno_pipeline.takes.split.record import Earlier
from xeno_voice.files.ownership import Standing

_SAME_READING = 0.5  # of the shorter piece, which the two must share
_NUMBERED = re.compile(r".*_\d{3,}(-\d+)?")  # a piece that had neither a row nor a label


def row_of(match: Match) -> str:
    return match.line.name if match.line else ""


def pair(matches: list[Match], digests: list[str], earlier: list[Earlier], shelves: Shelves) -> dict[int, Earlier]:
    """By the index of today's piece. Of several, it is the one under the same row, and then the closest."""
    ranked = []
    for number, old in enumerate(earlier):
        row = shelves.row_of(old.path)
        for at, match in enumerate(matches):
            shared, is_same = _shared(match.span, old.entry.span), digests[at] == old.entry.digest
            if is_same or shared > _SAME_READING * min(_length(match.span), _length(old.entry.span)):
                apart = _length(match.span) + _length(old.entry.span) - 2 * shared
                ranked.append((row != row_of(match), apart, old.standing is not Standing.KEEP, at, number))
    pairs, used = {}, set()
    for *_, at, number in sorted(ranked):
        if at not in pairs and number not in used:
            pairs[at] = _judged(earlier[number], matches[at], shelves)
            used.add(number)
    return pairs


def stands_for(old: Earlier, match: Match, shelves: Shelves) -> bool:
    """Whether someone's own version of the piece makes a new one a twin. It does until the piece's row changes."""
    if old.standing is Standing.KEEP:
        return False
    return row_of(match) in (shelves.row_of(old.path), old.entry.row)


def _judged(old: Earlier, match: Match, shelves: Shelves) -> Earlier:
    """A piece with no record was moved by hand if it has a row or a name that no label could have given it."""
    if old.is_recorded or match.by_label:
        return old
    if row := shelves.row_of(old.path):
        is_moved = row != row_of(match)
    else:
        is_moved = not match.line and not match.label and not _NUMBERED.fullmatch(old.path.stem)
    return replace(old, entry=msgspec.structs.replace(old.entry, row=row_of(match), moved=True)) if is_moved else old


def _shared(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _length(span: Span) -> float:
    return span[1] - span[0]
