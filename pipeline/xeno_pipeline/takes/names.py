"""What a row's takes are called, when they do not exist yet."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache

from xeno_voice import VoiceError
from xeno_voice.core.names import fold, squash
from xeno_voice.files.writing import is_litter
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.takes import stem_of

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_LONGEST = 200  # bytes, which leaves room for a number and an extension
_LOOSELY_NUMBERED = re.compile(r"(.+?)(?:[\W_]+(?:take|tk|t|v))?[\W_]*(\d{1,4})\)?", re.IGNORECASE)


def is_safe(stem: str) -> bool:
    """Whether it can be a file's name on every system, and names no other folder."""
    return not why_unsafe(stem)


def why_unsafe(name: str, *, is_folder: bool = False) -> str:
    """Why it cannot be a folder's name, or a file's before its extension, on every system. Empty if it can."""
    if found := _FORBIDDEN.search(name):
        return f"Windows cannot store a name with {found[0]!r} in it"
    if found := _DEVICE.match(name):
        return f"Windows cannot store the name {found[1]}, which it keeps for a device"
    if is_folder and name.endswith((".", " ")):
        return "Windows cannot store a folder whose name ends in a dot or a space"
    if is_litter(name):
        return f"a file called {name} is taken for a hidden one"
    if not 0 < len(name.encode(errors="replace")) <= _LONGEST:
        return f"a file's name needs from 1 to {_LONGEST} bytes"
    return ""


def next_place(character: Character, line: Line, places: set[str], stems: set[str]) -> str:
    """Where a new recording of the row goes, less its extension. `places` and `stems` are those in use, folded."""
    listed = (place for place in file_places(character, line, 0) if fold(place) not in places)
    numbered = (stem for stem in numbered_stems(character, line) if fold(stem) not in stems)
    place = next(itertools.chain(listed, numbered))
    if not (is_safe_place(place) if line.listed else is_safe(place)):
        raise VoiceError(f"the row's name, {line.name}, cannot be a file name; rename it in {character.table.name}")
    return place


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
    return "/".join(inside) if all(map(is_safe, inside)) else parts[-1]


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
