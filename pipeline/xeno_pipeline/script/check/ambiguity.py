"""Conditions and Remember cells that have a second reading, each with the way to write either."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from xeno_pipeline.script.check.domains import ROLES, Declared
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.usage import Usage, cells_of, names_after_words, steps_of, tests_of
from xeno_voice import Project
from xeno_voice.core.bank import Change
from xeno_voice.core.names import fold
from xeno_voice.project.story_clauses import EXCEL_SWITCHES, Clause, key_of

_HEALTH = re.compile(r"(?:(?P<owner>.+)[._])?(?:hp|health)")
_SWITCHES = EXCEL_SWITCHES | {"oui": True, "non": False, "nein": False}
_MAYBE_SWITCHES = dict.fromkeys(("ja", "sand", "si", "sí", "да", "y"), True) | {"нет": False, "n": False}
_NUMBERS = re.compile(r"zero|one|two|three|four|five|six|seven|eight|nine|ten|half|full")
_AMOUNTS = {"goal", "target", "max", "maximum", "min", "minimum", "limit", "total", "count", "quota", "needed"}
_RANGE = re.compile(r"0-[1-9]\d*|0\d-\d+|[\d.]+\.\.[\d.]+")
_COMPARISON = re.compile(
    r"(?:at least|at most|equal to|(?:more|less|fewer|greater) than|between|n?either|(?:one|any|none) of) .+"
    r"|(?:over|under|above|below|before|after|past|up to|about|around) (?P<limit>.+)"
)
_THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?:\.\d\d0|,0\d\d|,\d{3}(?=\s*;))(?![\w.%])")


class Doubt(NamedTuple):
    message: str
    about: str
    is_fault: bool = True


def check_ambiguity(project: Project, declared: dict[str, Declared] | None) -> Iterator[Finding]:
    usage = Usage(project, declared)

    @cache
    def doubts(condition: str, remember: str) -> list[Doubt]:
        found = list(_values_or_facts(condition, usage))
        found += [doubt for test in tests_of(condition) for doubt in _unset_facts(test, usage)]
        for cell, clauses in ((condition, tests_of(condition)), (remember, steps_of(remember))):
            for clause in clauses:
                typed = cell[clause.start : clause.end].strip()
                messages = (*_bare_words(clause, usage), *_figures(clause, typed))
                found += [Doubt(f"in {typed}, {message}", key_of(clause.subject)) for message in messages]
        return found

    for line in project.lines:
        for message, about, is_fault in doubts(*cells_of(line)):
            yield Finding.at(project, line, "ambiguous", message, is_fault=is_fault, about=about)
    for trigger in project.triggers.asking:
        for message, about, is_fault in doubts(project.triggers.rows[trigger.row]["Condition"], ""):
            yield Finding.of_trigger(project, trigger, "ambiguous", message, is_fault=is_fault, about=about)


def _values_or_facts(cell: str, usage: Usage) -> Iterator[Doubt]:
    """The `marsh` of `place = swamp or marsh`."""
    for joint in ("or", "and"):
        for head, clause in names_after_words(cell, joint):
            name, typed = key_of(clause.subject), clause.subject
            is_a_value = usage.holds(key_of(head.subject), name) and not usage.is_given(name)
            if is_a_value or (joint == "or" and not usage.is_fact(name)):
                first = head.operands[0].bare or f'"{head.operands[0].values[0]}"'
                listed = f"{head.subject} {'in' if head.sign in ('=', 'is') else 'not in'} ({first}, {typed})"
                yield Doubt(f"{typed} is read as a fact of its own; write {listed}, or {{{typed}}} for the fact", name)
            elif head.operands[0].bare.istitle() and typed.istitle() and not usage.is_given(name):
                whole = f'"{head.operands[0].bare} {joint} {typed}"'
                yield Doubt(f"{typed} is read as a fact of its own; write {whole}, or {{{typed}}} for the fact", name)


def _unset_facts(test: Clause, usage: Usage) -> Iterator[Doubt]:
    """Names that are read as facts, though nothing is known to set them and they look like something else."""
    for typed in (test.subject, *(it.bare for it in test.operands if it.bare and it.tests)):
        if typed.startswith("{") or usage.is_given(name := key_of(typed)):
            continue
        meant = _health(name, usage) or (
            _no_fact(test, usage) if typed == test.subject else _no_limit(name, test, usage)
        )
        if meant or f"speaker.{name}" in usage.facts:  # only a note for `level`, which many games have of their own
            advice = meant or f"write speaker.{typed} for the speaker's own"
            message = (
                f"{typed} is read as a fact that is 0 until the game sets it; {advice}, or {{{typed}}} for that fact"
            )
            yield Doubt(message, name, is_fault=bool(meant))


def _health(name: str, usage: Usage) -> str:
    if found := _HEALTH.fullmatch(name):
        if (owner := {"target": "enemy", "foe": "enemy"}.get(found["owner"], found["owner"])) in ROLES:
            return f"write {owner}.hp for their health"
        if owner in (None, "self", "my", "player") or owner in usage.tables:
            return "write speaker.hp, to.hp or enemy.hp for someone's health"
    return ""


def _no_fact(test: Clause, usage: Usage) -> str:
    name = key_of(test.subject)
    if not test.sign and (name in _SWITCHES or name in ("none", "null", "any", "default") or test.subject == "SAND"):
        return "write TRUE or FALSE for a row that may always or never play"
    other = next((part.other_fact for it in test.operands for part in it.tests if part.op == "="), "")
    return f"write {other} {test.sign} {test.subject} for the word" if other and usage.holds(other, name) else ""


def _no_limit(name: str, test: Clause, usage: Usage) -> str:
    if usage.holds(key_of(test.subject), name):
        return f"words have no order, so list them, as in {test.subject} in ({name}, ...)"
    return "write the number in figures" if _NUMBERS.fullmatch(name) else ""


def _bare_words(clause: Clause, usage: Usage) -> Iterator[str]:
    fact = key_of(clause.subject)
    for typed in (it.bare for it in clause.operands if it.bare and it.values):
        switches = _SWITCHES | _MAYBE_SWITCHES if fact in usage.switches else _SWITCHES
        if usage.is_sure_of(fact, key_of(typed)):
            continue
        if fold(typed) in switches:
            advice = f"write {str(switches[fold(typed)]).lower()} for the switch"
        elif isinstance(clause.meaning, Change):
            advice = _as_arithmetic(typed, clause, usage)
        else:
            advice = _as_comparison(typed, clause, usage) or _as_fact(typed, clause, usage)
        if advice:
            yield f'{typed} is read as a word; {advice}, or "{typed}" for the word'


def _as_arithmetic(typed: str, step: Clause, usage: Usage) -> str:
    fact, word = key_of(step.subject), key_of(typed)
    if (found := re.fullmatch(r"(.+)-([\d.]+)", typed)) and key_of(found[1]) == fact:
        return f"write {step.subject} -= {found[2]} to subtract"
    is_a_copy = word != fact and (word in usage.numbers or ("." in word and usage.is_fact(word)))
    return "Remember cannot copy a fact, so write a number" if is_a_copy or fact in usage.numbers else ""


def _as_comparison(typed: str, test: Clause, usage: Usage) -> str:
    plain, is_worded = fold(typed), test.sign.startswith("is")
    if plain in ("none", "nil", "unset") or (is_worded and plain in ("set", "empty")):
        wants_value = (plain == "set") == (test.sign in ("=", "is", "in"))
        return f"write {test.subject if wants_value else f'not {test.subject}'} to ask whether it has a value"
    if _RANGE.fullmatch(plain):
        return "write a range with two dots and the lower number first, as in 0..2"
    if found := _COMPARISON.fullmatch(plain):
        limit = found["limit"]
        if not limit or limit[0].isdigit() or _NUMBERS.fullmatch(limit) or usage.is_fact(key_of(limit)):
            return "write the comparison with <, > or in (...)"
    found = re.fullmatch(r"an? (.+)", typed)
    return f"write only {found[1]}" if found and is_worded else ""


def _as_fact(typed: str, test: Clause, usage: Usage) -> str:
    fact, word = key_of(test.subject), key_of(typed)
    holds_others = bool(usage.words[fact] - {word})
    if word != fact and (fact, word) not in usage.remembered:
        if usage.holds(word, fact) or (usage.words[word] and not usage.is_given(fact) and usage.is_given(word)):
            return f"write {typed} {test.sign} {test.subject} with the fact first, {{{typed}}} to compare two facts"
        names_an_amount = typed.islower() and not holds_others and not _AMOUNTS.isdisjoint(re.split("[_.]", word))
        is_a_flag = word in usage.switches and holds_others  # `zone = ruins`, beside a flag for having seen them
        if names_an_amount or (usage.is_fact(word) and not is_a_flag):
            return f"write {{{typed}}} for the fact"
    if fact in usage.numbers:
        as_a_fact = "" if typed[0].isdigit() else f", {{{typed}}} for a fact"
        return f"{test.subject} is a number elsewhere, so write a number{as_a_fact}"
    return ""


def _figures(clause: Clause, typed: str) -> Iterator[str]:
    text = re.sub(r"[\"“„].*?[\"”“]", "", typed)
    if found := _THOUSANDS.search(text):
        yield f"{found[0]} is not read as thousands; write {re.sub('[.,]', '', found[0])} for that, or fewer figures"
    elif len(clause.operands) > 1 and re.search(r"\d,\d", text) and re.search(r"\d,\s", text):
        yield "every comma parts two numbers; put a space after each, or write decimals as in (0.5, 1.5)"
    if clause.sign == "=" and isinstance(clause.meaning, Change) and (found := re.search(r"=\s*\+(.+)", text)):
        yield f"nothing is added; write += {found[1]} to add, or = {found[1]} to set"
