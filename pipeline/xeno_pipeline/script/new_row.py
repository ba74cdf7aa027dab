"""Adds one line to a character's table."""

import itertools
import re

from xeno_voice import Project, VoiceError
from xeno_voice.core.names import fold
from xeno_voice.project.editing import TableEdit

_MOST_CHARACTERS = 1000


def add_row(project: Project, who: str, category: str, art: str, subtitle: str) -> str:
    """Returns the row's Name, which is made from its category and its art."""
    if not 0 < len(subtitle := subtitle.strip()) <= _MOST_CHARACTERS:
        raise VoiceError(f"a line needs its words, in up to {_MOST_CHARACTERS:,} characters")
    character = project.select([who])[0]
    stem, taken = "_".join(re.findall(r"\w+", f"{category} {art}".lower())), set(map(fold, character.named))
    names = itertools.chain([stem], (f"{stem}_new{number}" for number in itertools.count(1)))
    name = next(name for name in names if fold(name) not in taken and not character.line_for(f"{name}_1"))
    table = TableEdit(project, character.table)
    table.add({"Name": name, "Category": category, "Art": art, "Subtitle": subtitle})
    table.save()
    return name
