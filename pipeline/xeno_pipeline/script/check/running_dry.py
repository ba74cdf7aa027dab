"""Categories that have nothing left to say once their Once lines are spent."""

from collections.abc import Iterator

from xeno_pipeline.script.check.domains import ANYTHING, Declared, domain_of
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.solving import can_hold
from xeno_voice import Project
from xeno_voice.core.bank import Condition
from xeno_voice.core.names import art_key, category_key, is_within
from xeno_voice.project.categories import ALL_CATEGORIES, built_in
from xeno_voice.project.lines import Character, Line


def check_running_dry(project: Project, declared: dict[str, Declared] | None) -> Iterator[Finding]:
    """A fault only where events go on asking. A category of the game's own may be asked for just once."""
    asked_again = {category_key(line.reply) for line in project.lines if line.reply and not _is_once(line)}
    for who in project.cast.values():
        groups: dict[tuple[str, str], list[Line]] = {}
        for line in filter(_is_once, who.lines):
            if line.category and line.weight and line.playable:
                groups.setdefault((category_key(line.category), art_key(line.art)), []).append(line)
        for (key, art), spent in groups.items():
            if key == "field.reply" and key not in asked_again:
                continue
            asked = [c.name for c in ALL_CATEGORIES.values() if is_within(c.name, key)]
            if not asked and key not in asked_again and sum(not _condition(line) for line in spent) < 2:
                continue
            first, lasting = spent[0], _lasting(who, key, art, with_children=not built_in(key))
            group = f"{first.category} for {first.art}" if art else first.category
            what = f"{group} runs dry once its Once lines are spent"
            if not lasting:
                message = f"{what}; add a row without Once to it or to its parent"
                yield Finding.at(project, first, "runs_dry", message, is_fault=bool(asked))
            elif all(conditions := [_condition(line) for line in lasting]):
                needs = [c for c in map(_condition, spent) if c]
                uncovered = Condition("not", parts=(Condition("or", parts=tuple(filter(None, conditions))),))
                if len(needs) == len(spent):
                    uncovered = Condition("and", parts=(uncovered, Condition("or", parts=tuple(needs))))
                if can_hold(uncovered, lambda fact: domain_of(fact, declared) or ANYTHING):
                    message = f"{what}, except while another row's Condition holds"
                    yield Finding.at(project, first, "runs_dry", message, is_fault=False)


def _is_once(line: Line) -> bool:
    return bool(line.story and line.story.once == "ever")


def _condition(line: Line) -> Condition | None:
    return line.story.condition if line.story else None


def _lasting(who: Character, key: str, art: str, *, with_children: bool) -> list[Line]:
    return [
        line
        for line in who.lines
        if line.category and (is_within(key, line.category) or (with_children and is_within(line.category, key)))
        if line.weight and not _is_once(line) and (not art or art_key(line.art) in ("", art)) and line.playable
    ]
