"""Which names a mistyped one is near."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from xeno_voice.core.names import squash

_SHORTLIST, _MOST_VOTES = 12, 400


def nearest(name: str, known: Iterable[str], *, cutoff: float = 0.6) -> list[str]:
    by_key = {squash(candidate): candidate for candidate in known}
    return [by_key[key] for key in difflib.get_close_matches(squash(name)[:80], by_key, n=3, cutoff=cutoff)]


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest names, or some of those there are."""
    names = sorted(set(known))
    if close := nearest(name, names):
        return f"Did you mean {' or '.join(close)}?"
    return f"There are: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}" if names else "There are none."


class Names:
    """For asking many times: the cost of an answer does not grow with the number of names."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = list(known)

    @cached_property
    def _by_piece(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._known:
            for piece in _pieces(name):
                found[piece].append(name)
        return found

    def nearest(self, name: str, *, cutoff: float = 0.6) -> list[str]:
        return nearest(name, self._shortlist(name), cutoff=cutoff)

    def suggest(self, name: str) -> str:
        return suggest(name, self.nearest(name) or self._known[: _SHORTLIST + 1])

    def _shortlist(self, name: str) -> list[str]:
        """Those that share most of its rarest pieces: its numbers, and its runs of three letters."""
        if len(self._known) <= _SHORTLIST:
            return self._known
        votes: Counter[str] = Counter()
        left = _MOST_VOTES
        for names in sorted((self._by_piece.get(piece, []) for piece in _pieces(name)), key=len):
            votes.update(names[:left])
            left = max(0, left - len(names))
        return [other for other, _ in votes.most_common(_SHORTLIST)]


def _pieces(name: str) -> list[str]:
    key = f"  {squash(name)[:80]} "
    runs = [key[at : at + 3] for at in range(len(key) - 2)]
    return list(dict.fromkeys([*runs, *(f"#{number}" for number in re.findall(r"\d+", key))]))
