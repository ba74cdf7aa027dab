"""Who could answer a row, and with what, going by the tables alone."""

from collections import defaultdict

from xeno_voice import Project
from xeno_voice.core.bank import ANYONE
from xeno_voice.core.names import fold
from xeno_voice.project.choosing import possible_rows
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


def answers_to(project: Project, line: Line, who: Character) -> list[Line]:
    """The rows with which they could give its Reply, the likeliest first."""
    return possible_rows(project, who, line.reply, addressee=line.character)


def openers_of(project: Project, who: Character) -> dict[Line, list[Line]]:
    """For each of their rows that could be an answer, the rows that it could answer."""
    openers = defaultdict(list)
    for line in project.lines:
        if line.reply and who in answerers(project, line):
            for answer in answers_to(project, line, who):
                openers[answer].append(line)
    return dict(openers)
