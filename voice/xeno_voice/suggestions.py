"""Which names a mistyped one is near."""

import difflib
from collections.abc import Iterable

from xeno_voice.core.names import squash


def nearest(name: str, known: Iterable[str], *, cutoff: float = 0.6) -> list[str]:
    by_key = {squash(candidate): candidate for candidate in known}
    return [by_key[key] for key in difflib.get_close_matches(squash(name)[:80], by_key, n=3, cutoff=cutoff)]


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest names, or some of those there are."""
    names = sorted(set(known))
    if close := nearest(name, names):
        return f"Did you mean {' or '.join(close)}?"
    return f"There are: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}" if names else "There are none."
