"""Rows that can never play, and names that look mistyped."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from xeno_pipeline.check.finding import Finding
from xeno_voice import Project
from xeno_voice.core.names import ROOT, art_key, category_key, fold, is_within
from xeno_voice.project.categories import CATEGORIES, built_in
from xeno_voice.project.lines import EXPRESSIONS, Line
from xeno_voice.suggestions import nearest, suggest

_LIKE = 0.84
_RANK = re.compile(r"(\d+|[ivx]+|plus)$")  # Fire II is not a slip for Fire I
_BUILT_IN = [category.name for category in CATEGORIES.values()]
_BRANCHES = sorted({name.rsplit(".", depth)[0] for name in _BUILT_IN for depth in range(3)})


def check_rows(project: Project, known_arts: Collection[str]) -> Iterator[Finding]:
    arts = Counter(art_key(line.art) for line in project.lines if line.art)
    spelt = {art_key(line.art): line.art for line in project.lines if line.art} | {art_key(a): a for a in known_arts}
    arts.update(dict.fromkeys(map(art_key, known_arts), len(project.lines) + 1))
    art_slips = {key: spelt[close] for key in arts if (close := _commoner(key, arts))}
    own = Counter(category_key(line.category) for line in project.lines if not built_in(line.category))
    own.update(key for key in project.rules.rows if key in own)
    own_slips = {key: close for key in own if (close := _commoner(key, own))}
    for line in project.lines:
        faults = [*_category_faults(project, line), *_addressee_faults(project, line)]
        if close := own_slips.get(category_key(line.category)):
            faults.append(("typo", f"the category {line.category} looks like {close}"))
        if close := art_slips.get(art_key(line.art)):
            faults.append(("typo", f"the art {line.art} looks like {close}"))
        if line.expression and line.expression not in EXPRESSIONS:
            if like := nearest(line.expression, EXPRESSIONS, cutoff=0.66):
                faults.append(("typo", f"the expression {line.expression} looks like {like[0]}"))
            else:
                yield Finding.at(
                    project, line, "own_expression", f"{line.expression} is not a VRM preset", is_fault=False
                )
        yield from (Finding.at(project, line, kind, message) for kind, message in faults)
    for row in project.rules.rows.values():
        if (close := _slip_for(row["Category"])) and category_key(row["Category"]):
            table = project.rules_path.relative_to(project.root).as_posix()
            yield Finding("typo", f"the category {row['Category']} looks like {close}", table, row.number)


def _commoner(key: str, counts: Counter[str]) -> str | None:
    """A name very like this one that is used more."""
    rivals = [other for other in counts if counts[other] > counts[key] and _RANK.sub("", other) != _RANK.sub("", key)]
    return next(iter(nearest(key, rivals, cutoff=_LIKE)), None)


def _slip_for(category: str) -> str | None:
    """The built-in category that this one is a letter or two from, in any of its parts."""
    key = category_key(category)
    if key in map(category_key, _BRANCHES):
        return None
    for name in nearest(category, _BRANCHES, cutoff=0.66):
        ours, theirs = key.split("."), category_key(name).split(".")
        if "".join(ours) == "".join(theirs):
            return name
        if len(ours) == len(theirs) and all(_is_slip(a, b) for a, b in zip(ours, theirs, strict=True)):
            return name
    return None


def _is_slip(typed: str, meant: str) -> bool:
    return sorted(typed) == sorted(meant) or bool(nearest(typed, [meant], cutoff=0.8))


def _category_faults(project: Project, line: Line) -> Iterator[tuple[str, str]]:
    rule, known = project.rules.find(line.category), built_in(line.category)
    if rule is None:
        yield "no_rule", f"no rule covers {line.category}; add a row for it, or one for {ROOT}"
    elif rule.off:
        yield "never_plays", f"both chances are 0 in the rule for {rule.category}"
    if close := _slip_for(line.category):
        yield "typo", f"the category {line.category} looks like {close}"
    elif not known and (under := [name for name in _BUILT_IN if is_within(name, line.category)]):
        yield "never_plays", f"{line.category} is never asked for, only {', '.join(under)}"
    elif known and line.art and not known.has_art:
        yield "never_plays", f"{line.category} is never asked for with an art; empty the Art cell"
    elif known and line.addressee and not known.has_addressee and not _is_an_answer(project, line):
        yield "never_plays", f"{line.category} is never said to anyone; empty the Addressee cell"
    elif known and known.name == "Field.Reply" and not _is_an_answer(project, line):
        yield "never_plays", f"no line {f'of {line.addressee} ' * bool(line.addressee)}has it as its Reply"


def _is_an_answer(project: Project, line: Line) -> bool:
    asker = project.character(line.addressee) if line.addressee else None
    return any(
        category_key(opener.reply) == category_key(line.category) and opener.fits(opener.art, line.character)
        for opener in (asker.lines if asker else project.lines)
        if opener.reply and opener.character != line.character
    )


def _addressee_faults(project: Project, line: Line) -> Iterator[tuple[str, str]]:
    if line.addressee and not project.character(line.addressee):
        yield "unknown_addressee", f"{line.addressee} is not in the cast. {suggest(line.addressee, project.names)}"
    elif fold(line.addressee) == fold(line.character):
        yield "never_plays", "it is addressed to its own speaker"
