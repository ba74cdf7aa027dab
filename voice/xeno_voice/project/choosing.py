"""Which rows would play, for the tools. The core decides, and rows that have no take yet count too."""

from collections.abc import Iterator

from xeno_voice.core.names import art_key, fold
from xeno_voice.core.scenes import fits_art, fitting, most_specific
from xeno_voice.core.state import Actor
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.loading import Project


def winning_rows(
    project: Project, who: Character, category: str, art: str = "", addressee: str = "", *, with_takes: bool = False
) -> list[Line]:
    """The rows that share the bag while none is held back. `with_takes` passes over those that have none to play."""
    for rank in _ranks(project, who, category, art, addressee):
        if rows := [row for row in rank if not with_takes or row.playable]:
            return rows
    return []


def possible_rows(project: Project, who: Character, category: str, art: str = "", addressee: str = "") -> list[Line]:
    """The winning rows, and then those that would stand in while they are held back."""
    found = []
    for rank in _ranks(project, who, category, art, addressee):
        found += rank
        if not all(map(_can_be_held_back, rank)):
            break
    return found


def is_for_art(row: Line, art: str) -> bool:
    return fits_art(art_key(row.art), art_key(art))


def _ranks(project: Project, who: Character, category: str, art: str, addressee: str) -> Iterator[list[Line]]:
    """The rows that fit, in groups. A group is heard only when no row of an earlier one may be said."""
    speaker = Actor(who.name, fold(who.name), fold(who.name))
    for left in fitting(project.outline, speaker, category, art_key(art), (fold(addressee),)):
        while left:
            best = dict.fromkeys(line.name for line in most_specific(left))
            yield [who.named[name] for name in best]
            left = [line for line in left if line.name not in best]


def _can_be_held_back(row: Line) -> bool:
    """By its own cells, or because whoever is to answer it is away."""
    return bool(row.reply_from or (row.story and (row.story.condition or row.story.once or row.story.cooldown)))
