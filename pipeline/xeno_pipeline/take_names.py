"""What a row's takes are called, when they do not exist yet."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache

from xeno_voice.core.names import fold, squash
from xeno_voice.files.writing import is_litter
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.takes import stem_of

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_LOOSELY_NUMBERED = re.compile(r"(.+?)(?:[\W_]+(?:take|tk|t|v))?[\W_]*(\d{1,4})\)?", re.IGNORECASE)


def is_safe(stem: str) -> bool:
    """Whether it can be a file's name on every system, and names no other folder."""
    return 0 < len(stem.encode(errors="replace")) <= 200 and not _UNSAFE.search(stem) and not is_litter(stem)


def numbered_stems(character: Character, line: Line) -> Iterator[str]:
    """`name_1`, `name_2`, ..., less any that another row has a claim to."""
    stems = (f"{line.name}_{number}" for number in itertools.count(1))
    return (stem for stem in stems if character.line_for(stem) in (line, None))


def file_places(character: Character, line: Line, count: int) -> list[str]:
    """Paths in the character's folder, less the extension: those in the Takes cell, else `count` numbered ones."""
    listed = [_place_for(character, entry) for entry in line.listed]
    return listed or list(itertools.islice(numbered_stems(character, line), count))


def _place_for(character: Character, entry: str) -> str:
    if take := character.listed(entry):
        return character.takes.place_of(take)
    parts = [part for part in stem_of(entry).replace("\\", "/").split("/") if part != "."]
    outside = (at + 1 for at, part in enumerate(parts[:-1]) if fold(part) == fold(character.name))
    inside = parts[max(outside, default=0) :]
    return "/".join(inside) if all(map(is_safe, inside)) else parts[-1] if parts else ""


def is_safe_place(place: str) -> bool:
    return all(map(is_safe, place.split("/")))


def no_row_for(character: Character, stem: str) -> str:
    """Says that no row has this take, and what to call it if it is only numbered or spaced in another way."""
    found = _LOOSELY_NUMBERED.fullmatch(stem)
    meant = {squash(stem): "", **({squash(found[1]): f"_{int(found[2])}"} if found else {})}
    rows = _loosely_named(character)
    line = min((rows[name] for name in meant if name in rows), key=lambda line: line.row, default=None)
    hint = f"; for row {(line.original or line).row}, call it {line.name}{meant[squash(line.name)]}" if line else ""
    return f"belongs to no row of {character.table.name}{hint}"


@lru_cache(maxsize=1)
def _loosely_named(character: Character) -> dict[str, Line]:
    """The first row of each squashed name, of those that find their takes by name."""
    return {squash(line.name): line for line in reversed(character.lines) if not line.listed}
