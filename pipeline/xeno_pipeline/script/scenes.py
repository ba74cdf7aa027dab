"""Who could answer a row, and with what, going by the tables alone."""

from xeno_voice import Project
from xeno_voice.core.bank import ANYONE
from xeno_voice.core.names import category_key, fold, parent_of
from xeno_voice.project.lines import Character, Line


def names_nobody(project: Project, line: Line) -> bool:
    return fold(line.reply_from) not in ("", ANYONE) and not project.character(line.reply_from)


def answerers(project: Project, line: Line) -> list[Character]:
    """A table may answer itself only as a kind, of which there can be two."""
    wanted = fold(line.reply_from or line.addressee)
    return [
        who
        for key, who in project.cast.items()
        if line.reply and (wanted in ("", key) or fold(line.reply_from) == ANYONE)
        if who.name != line.character or is_a_kind(who)
    ]


def is_a_kind(who: Character) -> bool:
    """An enemy's table, or one that names itself in Reply From, as a crowd's does."""
    return who.is_foe or any(line.reply_from and fold(line.reply_from) == fold(who.name) for line in who.lines)


def answers_to(line: Line, who: Character) -> list[Line]:
    """Their rows in its Reply's category, else in the nearest parent that has any. The most specific come first."""
    key = category_key(line.reply)
    while key:
        if rows := [row for row in who.in_category(key) if row.weight and row.fits(None, line.character)]:
            return sorted(rows, key=lambda row: -row.specificity)
        key = parent_of(key)
    return []
