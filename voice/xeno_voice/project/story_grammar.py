"""The parsers of a Condition and of a Remember cell. Text with two readings gets the plainer, and `check` says so."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from parsy import fail, forward_declaration, index, peek, regex, seq, success

from xeno_voice.core.bank import Change, Condition
from xeno_voice.core.units import ONE
from xeno_voice.project import story_tokens as t
from xeno_voice.project.story_clauses import Clause, Operand, Reading, among, excel_switch, joined, key_of, negation_of
from xeno_voice.project.story_tokens import EDGE, ahead, phrase, token

_ORDERS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CONSTANTS = {"true": True, "yes": True, "always": True, "false": False, "no": False, "never": False}

_opening, _closing = token(r"[(\[]", "("), token(r"[)\]]", ")")
_negation = token(rf"not{EDGE}|!(?!=)|¬", "not")
_and, _or = token(rf"and{EDGE}|&&?", "and"), token(rf"or{EDGE}|\|\|?", "or")
_order = token(r"<=|>=|=<|=>|[<>≤≥]", "a comparison", lambda sign: _ORDERS.get(sign, sign))
_equality = (
    token(r"==?(?![<>])", "a comparison").result("=")
    | token(r"!=|<>|≠|~=", "a comparison").result("!=")
    | phrase("is not|isn't|(?:does not|doesn't) equal|not equal to").result("is not")
    | phrase("is|equals|equal to").result("is")
)
_inside = phrase("(?:is )?in", "in").result("in") | phrase("(?:(?:is )?not |isn't |[!¬]\\s*)in", "not").result("not in")


def _constant(text: str) -> bool | None:
    return _CONSTANTS.get(text.lower(), excel_switch(text))


def _alone(parser: Any) -> Any:
    return parser.map(lambda operand: [operand])


def _list() -> Any:
    """Where semicolons part the items, a comma inside a number is a decimal one."""
    other = (t.braced.map(partial(t.fact_test, "=")) | t.quoted | t.words).desc("a word")
    comma = token("[,;]", "a comma") >> _or.optional().desc("a word") | _or.desc("a comma")
    decimals = (t.lone_stretch | t.as_operand(t.lone_number) | other).sep_by(token(";", "a comma"), min=2)
    plain = (t.stretch | t.as_operand(t.number) | other).sep_by(comma, min=1)
    return _opening >> ((decimals << _closing).desc("a number") | plain << _closing)


def _alternatives(numeric: Any) -> Any:
    """`3 or 4`, and `swamp or dark forest`. The names after an `or` are facts, unless one of them cannot be."""
    item = numeric | t.quoted | t.number.should_fail("") >> t.words
    further = _or >> (t.fact >> (_equality | _worded)).should_fail("") >> item << t.ends
    name = _or >> phrase("yes|no|always|never").should_fail("") >> t.fact << t.ends
    has_a_value = peek(name.many() >> further)
    return seq(item << has_a_value, further.at_least(1)).combine(lambda first, rest: [first, *rest])


def _equal_to(sign: str) -> Any:
    return (_values_after_is if sign.startswith("is") else _values).map(lambda it: (sign, it))


def _limit(op: str) -> Any:
    operand = t.lone_number.map(partial(t.number_test, op)) | t.fact.map(partial(t.fact_test, op))
    return operand.map(lambda it: (op, [it]))


_worded = ahead(rf"(?!(?:and|or){EDGE})[a-z]", "") >> _alone(t.over_or_under | t.lone_stretch)
_listed, _other_fact = _list(), (t.kept_fact | t.braced).map(partial(t.fact_test, "=")).desc("a word")
_decimal = t.as_operand(t.comma_number)
_several = _alternatives(t.stretch | t.as_operand(t.number)) | peek(_decimal) >> _alternatives(_decimal)
# For speed, a single word or number is read at once where nothing after it can belong to it.
_is_single = ahead(r"\w+(?:\.\d+)?%?(?:\s*(?:\Z|[)&])|\s+(?:and|or)\s+(?:not\s|\(|[\w.]+\s*[=<>!]))", "a word")
_values = (
    _is_single >> _alone(t.as_operand(t.number) | t.words)
    | _alone(_other_fact)
    | (ahead(r"[^=<>]*?(?:\bor\b|\|)", "") >> _several).desc("a word")
    | (phrase("(?:one|any) of").optional() >> _listed).desc("a word")
    | _alone(t.lone_stretch | t.as_operand(t.lone_number) | t.quoted | t.words)
)
_is_equal_to = phrase(r"equal to(?!.*\d{10})")  # before a number past the limit it is only words, and still loads
_values_after_is = _alone(t.over_or_under) | (_is_equal_to >> _values << t.ends).desc("a word") | _values
_comparison = (  # what follows the fact in a test: its sign, and its operands
    _order.bind(_limit)
    | seq(_inside, _listed | _alone(t.lone_stretch))
    | _equality.bind(_equal_to)
    | seq(_negation.result("is not") | success("is"), _worded).desc("a comparison")
)


def _compared(subject: str, sign: str, operands: list[Operand]) -> Clause:
    meaning = among(key_of(subject), operands, is_negated=sign in ("!=", "is not", "not in"))
    return Clause(meaning, subject, sign, tuple(operands))


def _test(subject: str, comparison: tuple[str, list[Operand]] | None) -> list[Clause]:
    constant = _constant(subject)
    if comparison is None:
        return [Clause(Condition("set", key_of(subject)), subject) if constant is None else Clause(constant)]
    sign, (first, *rest) = comparison
    if subject.lower() in ("true", "false") and first.bare and first.values and not rest:  # `true = met`
        return [_compared(first.bare, sign, [Operand((bool(constant),))])]
    return [_compared(subject, *comparison)]


def _from_the_right(number: int, op: str, subject: str, further: tuple[str, list[Operand]] | None) -> list[Clause]:
    """`4 <= chapter`, and `3 <= chapter < 6`."""
    first = _compared(subject, _MIRRORED[op], [t.number_test(_MIRRORED[op], number)])
    return [first, _compared(subject, *further)] if further else [first]


def _reading(start: int, clauses: list[Any], end: int) -> Reading:
    placed = tuple(replace(clause, start=start, end=end) for clause in clauses)
    return Reading(joined("and", [clause.meaning for clause in clauses]), placed)


def _condition() -> Any:
    test = (
        seq(t.fact, t.ends.result(None) | _comparison.optional()).combine(_test)
        | seq(t.lone_number, _order, t.fact, _order.bind(_limit).optional()).combine(_from_the_right)
        | seq(t.as_operand(t.lone_number) | t.quoted.desc("a fact"), _equality, t.fact).combine(
            lambda operand, sign, subject: [_compared(subject, sign, [operand])]
        )
    )
    either = forward_declaration()
    atom = seq(index, test, index).combine(_reading) | _opening >> either << _closing
    negated = seq(_negation.many(), atom).combine(
        lambda nots, it: replace(it, meaning=negation_of(it.meaning)) if len(nots) % 2 else it
    )
    both = negated.sep_by(_and, min=1).map(partial(_joined, "and"))
    either.become(both.sep_by(_or, min=1).map(partial(_joined, "or")))
    return regex(r"\s*") >> either


def _joined(op: Literal["and", "or"], parts: list[Reading]) -> Reading:
    clauses = tuple(clause for part in parts for clause in part.clauses)
    return Reading(joined(op, [part.meaning for part in parts]), clauses)


def _step(subject: str) -> Any:
    """What follows the fact in one step of a Remember cell."""
    fact = key_of(subject)

    def added(sign: str, amount: int) -> Clause:
        return Clause(Change(fact, -amount if sign[0] == "-" else amount, adds=True), subject, "+=")

    def given(it: Operand) -> Clause:
        return Clause(Change(fact, None if it is t.NULL else it.values[0]), subject, "=", (it,))

    itself = t.fact.bind(lambda name: success(name) if key_of(name) == fact else fail("")).desc("a word")
    value = (
        _nothing.result(Clause(Change(fact, None), subject, "="))
        | seq(itself >> _plus, t.lone_number).combine(added).desc("a word")
        | (t.as_operand(t.lone_number) | t.quoted | t.words).map(given)
    )
    return (
        seq(_adds, t.lone_number).combine(added)
        | _counts.map(lambda signs: added(signs, ONE))
        | _assigns >> value
        | success(Clause(Change(fact, True), subject))
    )


_adds, _counts, _plus = token(r"\+=", "+=") | token("-=", "-="), token(r"\+\+|--", "+="), token("[-+]", "")
_assigns, _nothing = token(":?==?|:", "="), token(r"(?:null|none)(?![\w. -]*\w)", "a word")


def _remember() -> Any:
    unset = (_negation >> t.fact).map(lambda subject: Clause(Change(key_of(subject), False), subject))
    separator = token(rf"[;,]|and{EDGE}", "a semicolon") | regex(r"(?<=\n)(?=\S)").desc("a semicolon")
    step = seq(index, unset | t.fact.bind(_step), index).combine(
        lambda start, it, end: replace(it, start=start, end=end)
    )
    return regex(r"\s*") >> step.sep_by(separator, min=1) << separator.optional()


CONDITION, REMEMBER = _condition(), _remember()
