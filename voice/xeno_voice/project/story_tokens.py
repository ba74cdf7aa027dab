"""What stands on either side of a sign in a Condition or a Remember cell: facts, words, numbers and ranges."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from parsy import alt, fail, regex, seq, success

from xeno_voice.core.bank import Condition
from xeno_voice.core.facts import ROLES
from xeno_voice.core.values import LARGEST, Value, value_of
from xeno_voice.project.story_clauses import Operand, excel_switch, key_of

NULL = Operand(("", "null"), is_also_text=True)
EDGE = r"(?![\w.-])"
# To `re`, the vowel signs of Hindi and Thai are not part of a word; nor are the joiners, or the dot in a Japanese name.
_MARKS = "".join(sign for sign in map(chr, range(0x300, 0x10000)) if unicodedata.category(sign)[0] == "M")
_WORD = rf"(?!(?:and|or|not|in|is){EDGE})\w(?:[\w.'{_MARKS}\u200c\u200d·・]|-(?=\w))*"
_ENDS = rf"\s*(?:\Z|[)\],;&|]|(?<![\w.])(?:and|or){EDGE})"
_ORDERS: dict[Any, str] = {
    ">=": "at least|(?:no|not) (?:less|fewer|lower) than|(?:more|greater|higher) than or equal to",
    "<=": "at most|(?:no|not) (?:more|greater|higher) than|(?:less|fewer|lower) than or equal to",
    ">": "(?:more|greater|higher|bigger|larger) than",
    "<": "(?:less|fewer|lower|smaller) than",
}
# These compare only in `age is under 18`, since `zone is under bridge` and `league = under 18` may name things.
_PREPOSITIONS: dict[Any, str] = {">": "over|above|after|past", "<": "under|below|before", "<=": "up to"}
_OPEN_ENDS: dict[Any, str] = {
    ">=": "(?:or|and) (?:more|greater|higher|above|over|later|up)",
    "<=": "(?:or|and) (?:less|fewer|lower|below|under|earlier)",
}


def token(pattern: str, name: str, read: Callable[[str], Any] = str) -> Any:
    return regex(rf"({pattern})\s*", re.IGNORECASE, group=1).map(read).desc(name)


def phrase(words: str, name: str = "a comparison") -> Any:
    return token("(?:" + words.replace(" ", r"\s+") + ")" + EDGE, name)


def ahead(pattern: str, name: str) -> Any:
    return regex(f"(?={pattern})", re.IGNORECASE).desc(name)


def _number(text: str) -> int:
    digits = re.sub(r"[^\d.,+-]", "", text)
    number = float(digits.replace(",", ".")) / (1 if digits == text else 100)
    if abs(number) > LARGEST:
        raise ValueError(f"{text[:20]} is past the limit of {LARGEST:,}")
    return int(value_of(number))


def _word(text: str) -> Operand:
    if (switch := excel_switch(text)) is not None:
        return Operand((switch, value_of(text)), is_also_text=True)
    if text.lower() == "null":
        return NULL
    return Operand((value_of(text),), bare=text if isinstance(value_of(text), str) else "")


def fact_test(op: Any, name: str) -> Operand:
    return Operand(tests=(Condition(op, other_fact=key_of(name)),), bare="" if name.startswith("{") else name)


def number_test(op: Any, limit: Value) -> Operand:
    return Operand(tests=(Condition(op, values=(limit,)),))


_SHARE = r"(?:\s*(?:%|per\s?cent\b))?"
_POINT, _COMMA = r"(?:\d+(?:\.\d*)?|\.\d+)", r"\d+,(?:\d{1,2}|\d{4,})"
_SMALL = r"(?:\d{1,9}(?:\.\d+)?|\.\d+)"  # and so within the limit, which a word that looks like a range need not be
_SMALL_COMMA = r"\d{1,9},(?:\d{1,2}|\d{4,})"
ends = ahead(_ENDS, "the end")
_name = token(rf"(?!\d){_WORD}", "a fact")
braced = (token(r"\{", "a fact") >> _name << token(r"\}", "}")).map("{{{}}}".format)
fact = _name | braced
number = token(rf"[-+]?{_POINT}{_SHARE}{EDGE}", "a number", _number)
comma_number = token(rf"[-+]?{_COMMA}{_SHARE}{EDGE}", "a number", _number)
lone_number = comma_number | number
quoted = token(
    r""""[^"]*"|'[^']*(?:(?<=\w)'(?!and\b|or\b)\w[^']*)*'""", "a word", lambda text: Operand((value_of(text[1:-1]),))
)
words = token(rf"{_WORD}(?:[ ]+{_WORD})*", "a word", _word)
kept_fact = ahead(rf"(?:{'|'.join(ROLES)}|party|said|fight)\.\w", "a word") >> token(_WORD, "a word")


def as_operand(numbers: Any) -> Any:
    return numbers.map(lambda value: Operand((value,)))


def _range(low: str | None, high: str | None) -> Any:
    """Fails for one that runs backwards. `20..50%` is from 20%."""
    if low and high and high.endswith("%") and not low.endswith("%"):
        low += "%"
    if not (low or high) or (low and high and _number(low) > _number(high)):
        return fail("a number")
    limits: dict[Any, str | None] = {">=": low, "<=": high}
    return success(Operand(tests=tuple(Condition(op, values=(_number(it),)) for op, it in limits.items() if it)))


def _pair(low: str, high: str) -> Any:
    """`3-5` is a range to a game that sends numbers, and the name of a stage to one that sends that text.

    `1-1`, `5-3` and `1-02` are only names. So is `0-2`, since as a range it would hold while the fact is not set.
    """
    if not 0 < float(low) < float(high) or any(re.match(r"0\d", end) for end in (low, high)):
        return fail("a number")
    return _range(low, high).map(lambda it: Operand((f"{low}_{high}",), it.tests, is_also_text=True))


def _ranges(digits: str) -> Any:
    """Those whose ends are both written so. In `1,3-5` the comma may part a list, and so it is no range."""
    end = token(rf"[-+]?{digits}{_SHARE}", "a number")
    dots, to = token(r"\.{2,3}|…", "a number"), token(r"to\b|through\b|[-~〜～]", "a number")
    limits = (
        seq(end.optional() << dots, end.optional())
        | seq(phrase("between|from").optional() >> end << to, end)
        | seq(phrase("between") >> end << phrase("and"), end)
    )
    return limits.bind(lambda it: _range(*it))


def _one_of(phrases: dict[Any, str]) -> Any:
    return alt(*(phrase(said).result(op) for op, said in phrases.items()))


def _compared(phrases: dict[Any, str], limit: Any, other: Any) -> Any:
    return seq(_one_of(phrases), limit).combine(number_test) | seq(_one_of(phrases), other).combine(fact_test)


def _stretch(*ways: str) -> Any:
    """A range, or a comparison in words, whose numbers are written in one of these ways."""
    limit = token(rf"[-+]?(?:{'|'.join(ways)}){_SHARE}{EDGE}", "a number", _number)
    open_end = token(r"\+", "a number").result(">=") | _one_of(_OPEN_ENDS)
    others = (
        *map(_ranges, ways),
        _compared(_ORDERS, limit, kept_fact | braced),  # `quest = More Than Words` is a name
        phrase("exactly") >> as_operand(limit),
        seq(limit, open_end).combine(lambda value, op: number_test(op, value)),
    )
    either = _dashed.bind(lambda it: _pair(*it)) << ends | _dashed.should_fail("") >> alt(
        *(it << ends for it in others)
    )
    return (_may_stretch >> either).desc("a number")


_dashed = regex(rf"({_SMALL})-({_SMALL}){EDGE}(?!\s*%)\s*", group=(1, 2))
_may_stretch = ahead(r"[-+]?[\d.…]|[a-z]+\s+(?!and\b|or\b)\S", "a number")  # for speed: a single word is none
stretch, lone_stretch = _stretch(_SMALL), _stretch(_SMALL_COMMA, _SMALL)
_lone_limit = token(rf"[-+]?(?:{_SMALL_COMMA}|{_SMALL}){_SHARE}{EDGE}", "a number", _number)
_in_small_letters = regex(r"(?=[a-z]+\s+[a-z])")
_after_is = _compared(_PREPOSITIONS, _lone_limit, kept_fact | braced) | (
    _in_small_letters >> _compared(_ORDERS, _lone_limit, fact)
)
over_or_under = (_after_is << ends).desc("a number")
