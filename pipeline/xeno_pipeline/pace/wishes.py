"""Wishes and locks as people type them, on a command line or in rules/wishes.csv."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xeno_pipeline.pace.measures import Measure, Wish
from xeno_voice import Project, VoiceError
from xeno_voice.core.names import ROOT, art_key, category_key, short_category, squash
from xeno_voice.project.categories import CATEGORIES, FOE_CATEGORIES
from xeno_voice.project.rules import FIELDS, rule_key
from xeno_voice.suggestions import suggest
from xeno_voice.tables import values
from xeno_voice.tables.sheet import find_sheets, read_sheet

EXAMPLES = "'battle talk <= 30%', 'WildDown heard >= 90%', 'BattleStart cut <= 10%', 'repeat >= 120s', 'share <= 30%'"
_LONGEST = 200  # characters
_SIGNS = {  # the longer first
    "<=": r"<=|=<|≤|\bat most\b|\bnot? more than\b|\bup to\b|\bmax(?:imum)?\b",
    ">=": r">=|=>|≥|\bat least\b|\bnot? (?:less|fewer|sooner) than\b|\bmin(?:imum)?\b",
    "<": r"<|\bunder\b|\bbelow\b|\b(?:less|fewer) than\b",
    ">": r">|\bover\b|\babove\b|\bmore than\b",
}
_AMOUNT = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)\s*(?:%|[a-z]+)?"
_RANGE = re.compile(rf"(.+?)\s+(?:between |from |= ?)?({_AMOUNT}?)\s*(?:-|–|—|\.\.|\bto\b|\band\b)\s*({_AMOUNT})", re.I)
_MEASURES: dict[Measure, str] = {
    "median repeat": r"median repeats?|repeats? median",
    "repeat": r"(?:soonest )?repeats?",
    "rate": r"(?:a|per) min(?:ute)?|rate",
    "share": r"share",
    "heard": r"heard",
    "cut": r"cut(?: short| off)?",
    "talk": r"talk(?:ing)?|chatter",
}
_FILLER = re.compile(r"['’]s\b|(?<![\w.])(?:is|are|should|must|be|in|of|the|calls?|lines?|time)(?![\w.])", re.I)
_ANY = ("", "all", "any", "anyone", "everyone", "each", "member", "anymember", "eachmember", "party", "overall")
_MINUTES = (("m", 60.0), ("mins", 60.0), ("minute", 60.0), ("minutes", 60.0))
_WAIT = values.Number(0, 86_400, (*values.seconds.units, *_MINUTES), " (such as 120s or 2 min)")


class Lock(NamedTuple):
    """A rule's key and a column. None is every one."""

    rule: str | None
    column: str | None


@dataclass
class Wishes:
    wishes: list[Wish] = field(default_factory=list)
    locks: list[Lock] = field(default_factory=list)


def read_wishes(project: Project, played: Iterable[str] = ()) -> Wishes:
    """Those of rules/wishes.csv, if there is one, less any whose Scenario cell leaves out one of those `played`."""
    found = Wishes()
    if path := find_sheets(project.rules_path.parent).get("wishes"):
        for row in read_sheet(path, ("Wish", "Lock", "Scenario"), "Wish", project.config.code_page).rows():
            wishes = row.parse("Wish", lambda text: _wish(project, text)) or []
            meant_for = {squash(Path(name).stem) for name in re.split("[,;|]", row["Scenario"]) if name.strip()}
            if not meant_for or all(squash(Path(source).stem) in meant_for for source in played):
                found.wishes += wishes
            found.locks += filter(None, [row.parse("Lock", lambda text: _lock(project, text))])
    return found


def parse_wishes(project: Project, wishes: Iterable[str], locks: Iterable[str] = ()) -> Wishes:
    """A range gives two wishes."""
    try:
        return Wishes([w for text in wishes for w in _wish(project, text)], [_lock(project, text) for text in locks])
    except ValueError as error:
        raise VoiceError(str(error)) from error


def _wish(project: Project, typed: str) -> list[Wish]:
    if len(typed) > _LONGEST:
        raise ValueError(f"a wish has at most {_LONGEST} characters")
    text = " ".join(unicodedata.normalize("NFKC", typed).split())
    try:
        for sign, pattern in _SIGNS.items():
            if found := re.fullmatch(rf"(.+?)\s*(?:{pattern})\s*({_AMOUNT})", text, re.I):
                return [_limit(project, text, found[1], sign, found[2])]
        if not (found := _RANGE.fullmatch(text)):
            raise ValueError(f"it needs a figure, <= or >=, and a number, as in {EXAMPLES}")
        what, low, high = found[1], found[2].strip(), found[3]
        low += high.lstrip("0123456789.,") * low[-1].isdigit()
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
            parse = _WAIT if "repeat" in measure else values.Number(0, 1000) if measure == "rate" else values.fraction
            about = _subject(project, measure, subject.strip(" :"))
            return Wish(text, measure, sign[0] == "<", parse(amount), strict="=" not in sign, **about)
    raise ValueError("the figures are talk, heard, cut, repeat, median repeat, share and lines a minute")


def _subject(project: Project, measure: Measure, typed: str) -> dict[str, str]:
    bare = " ".join(_FILLER.sub(" ", typed).split())
    known: dict[str, dict[str, str]] = {}
    if measure == "talk":
        known = {name: {"place": place} for name, place in (("battle",) * 2, ("combat", "battle"), ("field",) * 2)}
    elif measure == "share":
        known = {name: {"member": name} for name in project.party}
    else:
        known |= {art: {"art": art} for art in _arts(project) if "repeat" not in measure}
        known |= {name: {"member": name} for name in project.names}
        known |= {name: {"category": name} for name in _categories(project)}
    by_key = {art_key(name): about for name, about in known.items()}
    for name in (typed, short_category(bare), bare.removesuffix("s")):
        if art_key(name) in by_key:
            return by_key[art_key(name)]
    if squash(bare) in _ANY:
        return {}
    first, _, rest = bare.partition(" ")
    if "member" in (who := by_key.get(art_key(first), {})) and "member" not in by_key.get(art_key(rest), who):
        return who | by_key[art_key(rest)]
    raise ValueError(f"{measure} cannot be measured for '{bare}'. {suggest(bare, known)}")


def _arts(project: Project) -> list[str]:
    named = [*(rule.art for rule in project.rules.all()), *(line.art for line in project.lines)]
    return list({art_key(art): art for art in named if art}.values())


def _categories(project: Project) -> list[str]:
    named = [*(line.category for line in project.lines), *(rule.category for rule in project.rules.all())]
    named += [category.name for category in (CATEGORIES | FOE_CATEGORIES).values()]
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
