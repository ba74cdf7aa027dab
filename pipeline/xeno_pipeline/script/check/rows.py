"""Rows that can never play, and names that look mistyped."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.scenes import answerers, is_a_kind, triggers_of
from xeno_voice import Project
from xeno_voice.core.bank import ID, PARTY_CHANNEL, TARGET
from xeno_voice.core.names import ROOT, art_key, category_key, fold, is_within
from xeno_voice.project.categories import ALL_CATEGORIES, CATEGORIES, FOE_CATEGORIES, built_in
from xeno_voice.project.choosing import is_for_art
from xeno_voice.project.lines import EXPRESSIONS, Line
from xeno_voice.suggestions import Names, nearest, suggest

_LIKE = 0.84
_USUAL_CHANNELS = (PARTY_CHANNEL, "enemies")
_RANK = re.compile(r"(\d+|[ivx]+|plus)$")  # Fire II is not a slip for Fire I
_WORD_BREAK = re.compile(r"[\s._-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_BUILT_IN = [category.name for category in CATEGORIES.values()]
_BRANCHES = sorted({name.rsplit(".", depth)[0] for name in _BUILT_IN for depth in range(3)})
_FOE_BRANCHES = ["Foe", *(category.name for category in FOE_CATEGORIES.values())]


def check_rows(project: Project, known_arts: Collection[str]) -> Iterator[Finding]:
    arts = Counter(art_key(line.art) for line in project.lines if line.art)
    spelt = {art_key(line.art): line.art for line in project.lines if line.art} | {art_key(a): a for a in known_arts}
    arts.update(dict.fromkeys(map(art_key, known_arts), len(project.lines) + 1))
    for rule in project.rules.all():
        if rule.art:
            arts[art_key(rule.art)] += 0  # so that any row's spelling is the commoner
    art_slips = _slips(arts, {art_key(rule.art): rule.art for rule in project.rules.all()} | spelt)
    own = Counter(
        category_key(line.category) for line in project.lines if line.category and not built_in(line.category)
    )
    own.update(own.keys() & {category_key(rule.category) for rule in project.rules.all()})
    asked = {category_key(trigger.category) for trigger in project.triggers.asking}
    own.update(own.keys() & asked)
    own_slips = _slips(own, {category_key(line.category): line.category for line in project.lines})
    members = {line.character for line in project.lines if category_key(line.category) in CATEGORIES}
    for line in (line for line in project.lines if line.category):
        faults = [*_rule_faults(project, line), *_addressee_faults(project, line)]
        if category_key(line.category) not in asked and (close := _slip_for(line.category)):
            faults.append(("typo", f"the category {line.category} looks like {close}"))
        elif not is_within(line.category, "Foe") and not _slip_for(line.category, _FOE_BRANCHES):
            faults += _category_faults(project, line)
        else:
            notes = _foe_notes(project, line, is_member=line.character in members)
            yield from (Finding.at(project, line, kind, message, is_fault=False) for kind, message in notes)
        if close := own_slips.get(category_key(line.category)):
            faults.append(("typo", f"the category {line.category} looks like {close}"))
        if close := art_slips.get(art_key(line.art)):
            faults.append(("typo", f"the art {line.art} looks like {close}"))
        if line.expression and line.expression not in EXPRESSIONS:
            if like := nearest(line.expression, EXPRESSIONS, cutoff=0.66):
                faults.append(("typo", f"the expression {line.expression} looks like {like[0]}"))
            else:
                yield Finding.at(project, line, "own_expression", f"{line.expression} is not a VRM preset")
        yield from (Finding.at(project, line, kind, message) for kind, message in faults)
    table = project.rules_path.relative_to(project.root).as_posix()
    channel_slips = _channel_slips(project)
    for row in project.rules.rows.values():
        category, art, faults = row["Category"], row["Art"], []
        if category_key(category) not in ("", *asked) and (close := _slip_for(category)):
            faults.append(("typo", f"the category {category} looks like {close}"))
        if close := art_slips.get(art_key(art)):
            faults.append(("typo", f"the art {art} looks like {close}"))
        if close := channel_slips.get(fold(row["Channel"])):
            faults.append(("typo", f"the channel {row['Channel']} looks like {close}"))
        has_own = any(is_within(trigger.category, category) for trigger in project.triggers.asking)
        if art and (known := built_in(category)) and not known.has_art and not has_own:
            faults.append(("never_plays", f"{category} is never asked for with an art; empty the Art cell"))
        yield from (Finding(kind, message, table, row.number, about=(category, art)) for kind, message in faults)


def _channel_slips(project: Project) -> dict[str, str]:
    """For each channel, one very like it that has a row, is usual, or is named by more rules or an earlier one."""
    uses = Counter(fold(row["Channel"]) for row in project.rules.rows.values() if row["Channel"])
    trusted, found = [*project.channels.rows, *_USUAL_CHANNELS], {}
    for name, _ in uses.most_common():
        like = (other for other in trusted if _RANK.sub("", other) != _RANK.sub("", name) and is_slip(name, other))
        if name not in trusted and (close := next((it for it in like if not _is_another_name(name, it)), None)):
            found[name] = close
        else:
            trusted.append(name)
    return found


def _slips(counts: Counter[str], spelt: Mapping[str, str]) -> dict[str, str]:
    """For each key, a name very like it that is used more."""
    commoner = {uses: Names(key for key in counts if counts[key] > uses) for uses in set(counts.values())}
    found: dict[str, str] = {}
    for key, uses in counts.items():
        for other in commoner[uses].nearest(key, cutoff=_LIKE):
            if _RANK.sub("", other) != _RANK.sub("", key) and not _is_another_name(spelt[key], spelt[other]):
                found.setdefault(key, spelt[other])
    return found


def _is_another_name(one: str, other: str) -> bool:
    """Whether they differ by a whole word, as `HQ.Spotted` does from `Spotted` and from `AI.Spotted`."""
    ours, theirs = (Counter(map(fold, _WORD_BREAK.split(name))) for name in (one, other))
    own, rest = "".join((ours - theirs).elements()), "".join((theirs - ours).elements())
    return sorted(own) != sorted(rest) and not nearest(own, [rest])


def _slip_for(category: str, branches: list[str] = _BRANCHES) -> str | None:
    """The built-in category that this one is a letter or two from, in any of its parts."""
    key = category_key(category)
    if key in map(category_key, branches):
        return None
    for name in nearest(category, branches, cutoff=0.66):
        ours, theirs = key.split("."), category_key(name).split(".")
        if "".join(ours) == "".join(theirs):
            return name
        if len(ours) == len(theirs) and all(is_slip(a, b) for a, b in zip(ours, theirs, strict=True)):
            return name
    return None


def is_slip(typed: str, meant: str) -> bool:
    return sorted(typed) == sorted(meant) or bool(nearest(typed, [meant], cutoff=0.8))


def _rule_faults(project: Project, line: Line) -> Iterator[tuple[str, str]]:
    """A row also plays under the rule of a child category that falls back to it, and of any art that it fits."""
    rule = project.rules.find(line.category, line.art)
    others = (
        other
        for other in project.rules.all()
        if is_within(other.category, line.category) and (other.art or not is_within(line.category, other.category))
    )
    if (rule and not rule.off) or any(
        not other.off and (not other.art or is_for_art(line, other.art)) for other in others
    ):
        return
    if rule is None:
        yield "no_rule", f"no rule covers {line.category}; add a row for it, or one for {ROOT}"
    else:
        covered = f"{rule.category} with {rule.art}" if rule.art else rule.category
        yield "never_plays", f"both chances are 0 in the rule for {covered}"


def _category_faults(project: Project, line: Line) -> Iterator[tuple[str, str]]:
    served = [known for known in ALL_CATEGORIES.values() if is_within(known.name, line.category)]
    if not served or triggers_of(line, project.triggers.asking):
        return
    if line.art and not any(known.has_art for known in served):
        yield "never_plays", f"{line.category} is never asked for with an art; empty the Art cell"
    elif line.addressee and not any(known.has_addressee for known in served) and not _is_an_answer(project, line):
        yield "never_plays", f"{line.category} is never said to anyone; empty the Addressee cell"
    elif category_key(line.category) == "field.reply" and line.weight and not _is_an_answer(project, line):
        opener = f"line of {line.addressee}" if line.addressee else "line"
        yield "never_plays", f"no {opener} has it as its Reply"


def _foe_notes(project: Project, line: Line, *, is_member: bool) -> Iterator[tuple[str, str]]:
    """Never faults, since a game may ask for these by name, as categories of its own."""
    if close := _slip_for(line.category, _FOE_BRANCHES):
        yield "typo", f"the category {line.category} looks like {close}"
    elif is_member:
        yield "foe_row", f"{line.category} makes this an enemy's table, so {line.character} is not in the party"
    else:
        yield from _category_faults(project, line)


def _is_an_answer(project: Project, line: Line) -> bool:
    asker = project.character(line.addressee) if line.addressee else None
    return any(
        who.name == line.character
        for opener in (asker.lines if asker else project.lines)
        if opener.reply and is_within(opener.reply, line.category)
        for who in answerers(project, opener)
    )


def _addressee_faults(project: Project, line: Line) -> Iterator[tuple[str, str]]:
    """An event may name someone who has no table, as the scorer whom a commentator speaks of."""
    if line.addressee and not project.character(line.addressee):
        is_named = any(trigger.to in (ID, TARGET) for trigger in triggers_of(line, project.triggers.asking))
        if not is_named or nearest(line.addressee, project.names, cutoff=_LIKE):
            yield "unknown_addressee", f"{line.addressee} is not in the cast. {suggest(line.addressee, project.names)}"
    elif fold(line.addressee) == fold(line.character) and not is_a_kind(project, project.cast[fold(line.character)]):
        yield "never_plays", "it is addressed to its own speaker"
