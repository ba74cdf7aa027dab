"""A project as it would be under other rules, or with rows that nobody has written yet."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from xeno_pipeline.pace.tally import Asked
from xeno_voice import Project
from xeno_voice.core.names import fold
from xeno_voice.project.lines import Line
from xeno_voice.project.loading import OWN_LANGUAGE, Languages
from xeno_voice.project.rules import Rules

StandIn = tuple[str, Asked]  # a character, and what a new row of theirs is for


class Variant(NamedTuple):
    rules: Rules
    languages: Languages = OWN_LANGUAGE
    stand_ins: Sequence[StandIn] = ()
    has_steady_dice: bool = False  # to compare tables by; the figures are then not those of `pace`


@dataclass(frozen=True, eq=False, kw_only=True)
class _UnderRules(Project):
    """It shares the locales of `base`, which would otherwise be read again for every replay."""

    base: Project

    def in_locale(self, language: str) -> Project:
        return self.base.in_locale(language)


def varied(project: Project, rules: Rules, stand_ins: Sequence[StandIn] = ()) -> Project:
    """A stand-in borrows its character's take of middle length."""
    if not stand_ins:
        own = {field.name: getattr(project, field.name) for field in fields(Project) if field.name != "rules"}
        return _UnderRules(**own, rules=rules, base=project)
    cast = dict(project.cast)
    for name, asked in stand_ins:
        who = cast[fold(name)]
        takes = sorted((take for line in who.lines for take in line.playable), key=lambda take: take.duration)
        line = Line(
            who.name, 0, stand_in_name(asked), asked.category, asked.art, takes=tuple(takes[len(takes) // 2 :][:1])
        )
        cast[fold(name)] = replace(who, lines=[*who.lines, line])
    return replace(project, rules=rules, cast=cast)


def stand_in_name(asked: Asked) -> str:
    return f"stand-in for {asked}"
