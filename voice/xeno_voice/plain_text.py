"""Text for a person to read, on a terminal here or at the far end of a socket."""

import re
from collections.abc import Iterable, Iterator, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """One line of text, with no control characters for a terminal to act on."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", str(text))


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Columns as wide as their content, and never cut, so that the output can be searched."""
    from rich.cells import cell_len

    cells = [list(header), *([plain(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(header))]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
