"""Text for a person to read, on a terminal here or at the far end of a socket."""

import re
from collections.abc import Iterable, Iterator, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

_LTR_ISOLATE, _RTL_ISOLATE, END_ISOLATE = "\u2066\u2067\u2069"
_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\U00010800-\U00010fff\U0001e800-\U0001efff"
_HAS_RTL = re.compile(f"[{_RTL}]")
_RTL_RUN = re.compile(f"[{_RTL}](?:[^A-Za-z]*[{_RTL}])?[.!?…]*")
_ISOLATED = re.compile("([\u2066\u2067][^\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]*\u2069)")
_EMBEDDING = re.compile("[\u202a-\u202c\u2066-\u2069]")


def is_right_to_left(text: str) -> bool:
    """By most of its words, since an Arabic sentence may begin with a name in Latin letters."""
    words = [word for word in text.split() if any(map(str.isalpha, word))] if _HAS_RTL.search(text) else []
    return bool(words) and 2 * sum(bool(_HAS_RTL.search(word)) for word in words) >= len(words)


def plain(text: object) -> str:
    """One line of text, with no control characters for a terminal to act on.

    Right-to-left words are put in an isolate if they are not in one, so that they cannot reorder what is round them.
    """
    parts = _ISOLATED.split(str(text))
    parts[::2] = (_RTL_RUN.sub(f"{_RTL_ISOLATE}\\g<0>{END_ISOLATE}", _without_controls(part)) for part in parts[::2])
    return "".join(parts)


def isolated(text: object) -> str:
    """A name or a sentence that is to stand in a longer line, and keep its own direction and punctuation there."""
    words = _without_controls(_EMBEDDING.sub("", str(text)))
    if not _HAS_RTL.search(words):
        return words
    return f"{_RTL_ISOLATE if is_right_to_left(words) else _LTR_ISOLATE}{words}{END_ISOLATE}"


def close_isolate(start: str) -> str:
    """For the start of a plain line, which may have been cut inside an isolate."""
    is_open = max(start.rfind(_LTR_ISOLATE), start.rfind(_RTL_ISOLATE)) > start.rfind(END_ISOLATE)
    return start + END_ISOLATE * is_open


def _without_controls(text: str) -> str:
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Columns as wide as their content, and never cut, so that the output can be searched."""
    from rich.cells import cell_len

    cells = [list(header), *([isolated(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(header))]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], most: int) -> str:
    """The first of them, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
