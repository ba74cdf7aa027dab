"""Wishes and locks as people type them, on a command line or in rules/wishes.csv."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from xeno_pipeline.pace.measures import Measure, Wish, scenario_key
from xeno_voice import Project, VoiceError
from xeno_voice.core.bank import rule_key
from xeno_voice.core.names import ROOT, art_key, category_key, short_category, squash
from xeno_voice.project.categories import ALL_CATEGORIES
from xeno_voice.project.declaring import (
    TEXT,
    Column,
    Kind,
    Layout,
)
from xeno_voice.project.rules import FIELDS
from xeno_voice.suggestions import suggest
from xeno_voice.tables import values
from xeno_voice.tables.sheet import find_sheets

LAYOUT = Layout(
    "rules/wishes.csv",
    "Wish",
    (
        Column("Wish", TEXT, "The pacing must meet this limit, as in `battle talk <= 30%`."),
        Column(
            "Lock",
            TEXT,
            "`tune` may not change this cell, row or column of the rules, as in `Art: AI Chance`, `Art` or `Chance`.",
        ),
        Column(
            "Scenario",
            Kind("names, separated by commas"),
            "The wish is measured only on these scenarios or feeds. If the cell is empty, it is measured on all.",
        ),
    ),
)
EXAMPLES = "'battle talk <= 30%', 'WildDown heard >= 90%', 'Art late <= 0.3s', 'repeat >= 120s', 'share <= 30%'"
_LONGEST = 200  # characters
_SIGNS = {  # the longer first
    "<=": r"<=|=<|≤|\bat most\b|\bnot? more than\b|\bup to\b|\bmax(?:imum)?\b",
    ">=": r">=|=>|≥|\bat least\b|\bnot? (?:less|fewer|sooner) than\b|\bmin(?:imum)?\b",
    "<": r"<|\bunder\b|\bbelow\b|\b(?:less|fewer) than\b",
    ">": r">|\bover\b|\babove\b|\bmore than\b",
}
_AMOUNT = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)\s*(?:%|[a-z]+)?"
_PERCENT = re.compile(r"\s*(?:per ?cent|pct)\b", re.I)
_BETWEEN_WISHES = re.compile(r"[;,](?!\d)")  # but not a decimal comma
_RANGE = re.compile(rf"(.+?)\s+(?:between |from |= ?)?({_AMOUNT}?)\s*(?:-|–|—|\.\.|\bto\b|\band\b)\s*({_AMOUNT})", re.I)
_MEASURES: dict[Measure, str] = {
    "median repeat": r"median repeats?|repeats? median",
    "repeat": r"(?:soonest )?repeats?",
    "rate": r"(?:a|per) min(?:ute)?|rate",
    "share": r"share",
    "kinds": r"kinds(?: of lines?)?(?: heard)?",
    "heard": r"heard(?: on time)?",
    "late": r"late(?:ness)?",
    "cut": r"cut(?: short| off)?",
    "talk": r"talk(?:ing)?|chatter",
}
_FILLER = re.compile(r"['’]s\b|(?<![\w.])(?:is|are|should|must|be|in|of|the|calls?|lines?|time)(?![\w.])", re.I)
_ANY = ("", "all", "any", "anyone", "everyone", "each", "member", "anymember", "eachmember", "party", "overall")
_MINUTES = (("m", 60.0), ("mins", 60.0), ("minute", 60.0), ("minutes", 60.0))
_WAIT = values.Number(0, 86_400, (*values.seconds.units, *_MINUTES), " (such as 120s or 2 min)")
_RATE = values.Number(0, 1000)


class Lock(NamedTuple):
    """A rule's key and a column. None is every one."""

    rule: str | None
    column: str | None


@dataclass
class Wishes:
    wishes: list[Wish] = field(default_factory=list)
    locks: list[Lock] = field(default_factory=list)
    others: list[Wish] = field(default_factory=list)  # on file, but set aside


def wishes_for(
    project: Project, sources: Sequence[str], wanted: Iterable[str], locked: Iterable[str] = (), *, only: bool = False
) -> Wishes:
    """What is typed, with what is on file for these sources. With `only`, the file gives nothing but its locks."""
    typed, filed = parse_wishes(project, wanted, locked), read_wishes(project)
    kept = [] if only else [wish for wish in filed.wishes if any(map(wish.is_for, sources))]
    return Wishes(typed.wishes + kept, typed.locks + filed.locks, [wish for wish in filed.wishes if wish not in kept])


def read_wishes(project: Project) -> Wishes:
    """Those of rules/wishes.csv, if there is one."""
    found = Wishes()
    if path := find_sheets(project.rules_path.parent).get("wishes"):
        for row in LAYOUT.read(path, project.config.code_page).rows():
            scenarios = row.parse("Scenario", _scenarios) or frozenset()
            wishes = row.parse("Wish", lambda text: _wishes(project, text)) or []
            found.wishes += [replace(wish, scenarios=scenarios) for wish in wishes]
            found.locks += filter(None, [row.parse("Lock", lambda text: _lock(project, text))])
    return found


def parse_wishes(project: Project, wishes: Iterable[str], locks: Iterable[str] = ()) -> Wishes:
    """Each text may hold several, between commas. A range gives two."""
    try:
        return Wishes([w for text in wishes for w in _wishes(project, text)], [_lock(project, text) for text in locks])
    except ValueError as error:
        raise VoiceError(str(error)) from error


def _scenarios(cell: str) -> frozenset[str]:
    if re.search("[<>=≤≥%]", cell):
        raise ValueError("this is a wish, and no scenario. Put quotes round a Wish cell that has a comma in it")
    return frozenset(scenario_key(name) for name in re.split("[,;|]", cell) if name.strip())


def _wishes(project: Project, typed: str) -> list[Wish]:
    parts = _BETWEEN_WISHES.split(unicodedata.normalize("NFKC", typed))
    return [wish for part in parts if part.strip() for wish in _wish(project, part)]


def _wish(project: Project, typed: str) -> list[Wish]:
    if len(typed) > _LONGEST:
        raise ValueError(f"a wish has at most {_LONGEST} characters")
    text = _PERCENT.sub("%", " ".join(typed.split()))
    try:
        for sign, pattern in _SIGNS.items():
            if found := re.fullmatch(rf"(.+?)\s*(?:{pattern})\s*({_AMOUNT})", text, re.I):
                return [_limit(project, text, found[1], sign, found[2])]
        if not (found := _RANGE.fullmatch(text)):
            raise ValueError(f"it needs a figure, <= or >=, and a number, as in {EXAMPLES}")
        what, low, high = found[1], found[2].strip(), found[3]
        if low[-1].isdigit():  # in 25-45%, the unit is that of both ends
            low += high.lstrip("0123456789.,")
        pair = [_limit(project, f"{what} {sign} {end}", what, sign, end) for sign, end in ((">=", low), ("<=", high))]
        if pair[0].limit > pair[1].limit:
            raise ValueError("the lower number goes first")
        return pair
    except ValueError as error:
        raise ValueError(f"the wish '{text}': {error}") from error


def _limit(project: Project, text: str, what: str, sign: str, amount: str) -> Wish:
    for measure, pattern in _MEASURES.items():
        subject, named = re.subn(rf"(?<![\w.])(?:{pattern})(?![\w.])", " ", what, count=1, flags=re.I)
        if named:
            if measure == "late" and "%" not in amount:
                measure = "latest"
            parse = {"latest": _WAIT, "repeat": _WAIT, "median repeat": _WAIT, "rate": _RATE}.get(measure)
            limit, about = (parse or values.fraction)(amount), _subject(project, measure, subject.strip(" :"))
            return Wish(text, measure, sign[0] == "<", limit, strict="=" not in sign, **about)
    raise ValueError("the figures are talk, heard, late, cut, repeat, median repeat, share, kinds and lines a minute")


def _subject(project: Project, measure: Measure, typed: str) -> dict[str, Any]:
    """One name, several arts, or two names of different kinds, such as a character and a category."""
    bare, known = " ".join(_FILLER.sub(" ", typed).split()), subjects(project, measure)
    by_key = {art_key(name): about for name, about in known.items()}
    for name in (typed, short_category(bare), bare.removesuffix("s")):
        if art_key(name) in by_key:
            return by_key[art_key(name)]
    if squash(bare) in _ANY:
        return {}
    listed = [by_key.get(art_key(name), {}).get("arts") for name in re.split(r" (?:or|and|\+) ", bare, flags=re.I)]
    if all(listed):
        return {"arts": tuple(art for arts in listed for art in arts or ())}
    words = bare.split()
    for at in range(1, len(words)):
        first, second = (by_key.get(art_key(" ".join(part)), {}) for part in (words[:at], words[at:]))
        both = first | second
        if first and second and first.keys().isdisjoint(second) and not ("arts" in both and "category" in both):
            return both
    raise ValueError(f"{measure.removesuffix('st')} cannot be measured for '{bare}'. {suggest(bare, known)}")


def subjects(project: Project, measure: Measure) -> dict[str, dict[str, Any]]:
    """What the figure may be about, by name. Field is a place for talk and share, and otherwise the category."""
    places = {"battle": {"place": "battle"}, "combat": {"place": "battle"}, "field": {"place": "field"}}
    if measure == "talk":
        return places
    known: dict[str, dict[str, Any]] = {}
    if "repeat" not in measure:
        known |= places | {"other arts": {"category": "Art", "other_arts": True}}
        known |= {art: {"arts": (art,)} for art in _arts(project)}
    known |= {name: {"member": name} for name in (project.party if measure == "share" else project.names)}
    known |= {name: {"category": name} for name in _categories(project) if (measure, name) != ("share", "Field")}
    return known


def _arts(project: Project) -> list[str]:
    named = [*(rule.art for rule in project.rules.all()), *(line.art for line in project.lines)]
    return list({art_key(art): art for art in named if art}.values())


def _categories(project: Project) -> list[str]:
    named = [*(line.category for line in project.lines), *(rule.category for rule in project.rules.all())]
    named += [category.name for category in ALL_CATEGORIES.values()]
    paths = [short_category(name).split(".") for name in dict.fromkeys(named) if category_key(name)]
    names = [".".join(path[: depth + 1]) for path in paths for depth in range(len(path))]
    return list({category_key(name): name for name in names}.values())


def _lock(project: Project, text: str) -> Lock:
    """`Art: AI Chance` is a cell, `Art` a row, and `AI Chance` a column."""
    rows = {art: rule_key("Art", art) for art in _arts(project)} | {ROOT: ""}
    rows |= {name: category_key(name) for name in _categories(project)}
    rows |= {
        f"{rule.category} ({rule.art})": rule_key(rule.category, rule.art) for rule in project.rules.all() if rule.art
    }
    by_key, typed = {squash(name): key for name, key in rows.items()}, squash(text)
    if typed in by_key:
        return Lock(by_key[typed], None)
    for column in sorted(FIELDS, key=len, reverse=True):
        if (row := typed.removesuffix(squash(column))) != typed and (not row or row in by_key):
            return Lock(by_key.get(row), column)
    cells = [*rows, *FIELDS, *(f"{row}: {column}" for row in rows for column in FIELDS)]
    raise ValueError(f"the lock '{text[:_LONGEST]}' names no row, column or cell of the rules. {suggest(text, cells)}")
