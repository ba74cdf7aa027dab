"""Which of a session's earlier pieces is the same reading as which of its new ones."""

import re
from dataclasses import replace

import msgspec

from xeno_pipeline.takes.split.matching import Match
from xeno_pipeline.takes.split.naming import Shelves
from xeno_pipeline.takes.split.pauses import Span
from xeno_pipeline.takes.split.register import Cut, Earlier

_SAME_READING = 0.5  # of the shorter piece, which the two must share
_NUMBERED = re.compile(r".*_\d{3,}(-\d+)?")  # a piece that had neither a row nor a label


def pair(cuts: list[Cut], earlier: list[Earlier], shelves: Shelves) -> dict[Cut, Earlier]:
    """Where several could be paired, those in the same row go first, then the closest, then the untouched."""
    candidates = []
    for old in earlier:
        row = shelves.row_of(old.path)
        for cut in cuts:
            shared = _shared(cut.match.span, old.entry.span)
            lengths = _length(cut.match.span), _length(old.entry.span)
            if cut.digest == old.entry.digest or shared > _SAME_READING * min(lengths):
                rank = (row != cut.match.row, sum(lengths) - 2 * shared, not old.is_untouched, cut.number)
                candidates.append((rank, cut, old))
    pairs, used = {}, set()
    for _, cut, old in sorted(candidates, key=lambda candidate: candidate[0]):
        if cut not in pairs and old not in used:
            pairs[cut] = _marked_if_moved(old, cut.match, shelves)
            used.add(old)
    return pairs


def stands_for(old: Earlier, match: Match, shelves: Shelves) -> bool:
    """A piece that someone has worked on is kept in place of the new one, unless the reading's row has changed."""
    return not old.is_untouched and match.row in (shelves.row_of(old.path), old.entry.row)


def _marked_if_moved(old: Earlier, match: Match, shelves: Shelves) -> Earlier:
    """A piece with no entry was moved by hand if it has a row or a name that no label could have given it."""
    if old.is_registered or match.by_label:
        return old
    if row := shelves.row_of(old.path):
        is_moved = row != match.row
    else:
        is_moved = not match.line and not match.label and not _NUMBERED.fullmatch(old.path.stem)
    return replace(old, entry=msgspec.structs.replace(old.entry, row=match.row, moved=True)) if is_moved else old


def _shared(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _length(span: Span) -> float:
    return span[1] - span[0]
