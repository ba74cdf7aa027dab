"""Who could answer a row or a trigger, and with what, going by the tables alone."""

from collections import defaultdict
from collections.abc import Iterable

from xeno_voice import Project
from xeno_voice.core.bank import ANY_ALLY, ANYONE, NEAREST_ALLY
from xeno_voice.core.names import fold, is_within
from xeno_voice.project.choosing import possible_rows
from xeno_voice.project.config import head_count
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.triggers import SPEAKER_WORDS, Trigger

_SQUAD = 3


def names_nobody(project: Project, line: Line) -> bool:
    return fold(line.reply_from) not in ("", ANYONE) and not project.character(line.reply_from)


def answerers(project: Project, line: Line) -> list[Character]:
    """A table may answer itself only as a kind, of which there can be two."""
    wanted = fold(line.reply_from or line.addressee)
    return [
        who
        for key, who in project.cast.items()
        if line.reply and (wanted in ("", key) or fold(line.reply_from) == ANYONE)
        if who.name != line.character or is_a_kind(project, who)
    ]


def is_a_kind(project: Project, who: Character) -> bool:
    """An enemy's table, one that several share, or one that names itself in Reply From, as a crowd's does."""
    return who.is_foe or _answers_itself(who) or how_many(project, who) > 1


def _answers_itself(who: Character) -> bool:
    return any(line.reply_from and fold(line.reply_from) == fold(who.name) for line in who.lines)


def how_many(project: Project, who: Character) -> int:
    """As `rehearsal_cast` says. Without that, a table is shared if it answers itself, or alone speaks as an ally."""
    if project.config.rehearsal_cast:
        return sum(
            count for name, count in map(head_count, project.config.rehearsal_cast) if fold(name) == fold(who.name)
        )
    of_allies = (it for it in project.triggers.asking if it.speaker in (NEAREST_ALLY, ANY_ALLY))
    is_sole_ally = any({line.character for line in rows_for(project, it)} == {who.name} for it in of_allies)
    return _SQUAD if is_sole_ally or _answers_itself(who) else 1


def rows_for(project: Project, trigger: Trigger) -> list[Line]:
    """Those that its Speaker may have for its Category, or for a parent."""
    named = None if trigger.speaker in SPEAKER_WORDS else fold(trigger.speaker)
    return [
        line
        for key, who in project.cast.items()
        if named in (None, key)
        for category in _with_parents(trigger.category)
        for line in who.in_category(category)
        if line.weight
    ]


def _with_parents(category: str) -> list[str]:
    return [category.rsplit(".", depth)[0] for depth in range(category.count(".") + 1)]


def triggers_of(line: Line, among: Iterable[Trigger]) -> list[Trigger]:
    """Those that may ask for it."""
    return [
        trigger
        for trigger in among
        if line.category and is_within(trigger.category, line.category)
        if trigger.speaker in SPEAKER_WORDS or fold(trigger.speaker) == fold(line.character)
    ]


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
