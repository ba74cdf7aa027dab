"""A row's Condition, Remember, Once and Cooldown cells, as people type them. Each is parsed once, and never run."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, Literal, TypeVar

from xeno_voice.core.bank import Change, Condition, Story
from xeno_voice.core.conditions import tests_in
from xeno_voice.core.facts import ROLES
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.units import millionths
from xeno_voice.core.values import LARGEST, Value, value_of
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row

T = TypeVar("T")
MAX_LENGTH, MAX_DEPTH = 1000, 16
_KEPT = re.compile(r"(?:speaker|to|enemy)\.(?:hp|level|kind)|enemies|in_battle|fight\.seconds|(?:party|said)\..+")
# One character for one, so that an error's place is right.
_TYPOGRAPHY = str.maketrans("“”„‟«»‘’‚‛−–\xa0\u202f\u3000（）＝＜＞！，；％＆｜＋", '""""""\'\'\'\'--   ()=<>!,;%&|+')
_COMPARISONS = {
    "==": "=",
    "is": "=",
    "<>": "!=",
    "≠": "!=",
    "~=": "!=",
    "is not": "!=",
    "≤": "<=",
    "=<": "<=",
    "≥": ">=",
    "=>": ">=",
}
_MIRRORED: dict[Any, Any] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_WORD = r"(?!(?:and|or|not|in|is)(?![\w.-]))[\w](?:[\w.]|[-'](?=\w))*"


def read_story(row: Row) -> Story | None:
    if not (row["Condition"] or row["Once"] or row["Remember"] or row["Cooldown"]):
        return None
    condition = row.parse("Condition", parse_condition)
    return Story(
        condition,
        sum(1 for _ in tests_in(condition)) if condition else 0,
        row.parse("Once", _once) or "",
        row.parse("Remember", parse_remember) or (),
        millionths(row.parse("Cooldown", values.seconds) or 0),
    )


def facts_in(story: Story) -> set[str]:
    """Those that it tests or sets."""
    tests = tests_in(story.condition) if story.condition else ()
    return {name for test in tests for name in (test.fact, test.other_fact) if name} | {c.fact for c in story.remember}


def is_kept_by_runtime(fact: str) -> bool:
    return bool(_KEPT.fullmatch(fact))


def _once(text: str) -> Literal["", "fight", "ever"]:
    word = re.sub(r"^(once )?(per |a |each |every )?", "", fold(text))
    if word in ("fight", "battle"):
        return "fight"
    try:
        return "ever" if word in ("ever", "once") or values.switch(word) else ""
    except ValueError:
        raise ValueError(f"'{text}' should be fight or ever, or be left empty") from None


@lru_cache(maxsize=16_384)
def parse_condition(text: str) -> Condition:
    """Raises ValueError with the place in the cell."""
    condition: Condition = _parse(_grammar()[0], text)
    return condition


@lru_cache(maxsize=16_384)
def parse_remember(text: str) -> tuple[Change, ...]:
    changes = tuple(_parse(_grammar()[1], text))
    for change in changes:
        if is_kept_by_runtime(change.fact):
            raise ValueError(f"{change.fact} is kept by the runtime, and cannot be set")
    return changes


def parse_fact(text: str) -> tuple[str, Value | None]:
    """`zone=swamp` or `night`, from a command line."""
    changes = _parse(_grammar()[1], text)
    if len(changes) != 1 or changes[0].adds:
        raise ValueError(f"'{text}' should be one fact, such as zone=swamp")
    return changes[0].fact, changes[0].value


def _parse(parser: Any, text: str) -> Any:
    from parsy import ParseError

    if len(text) > MAX_LENGTH:
        raise ValueError(f"longer than the limit of {MAX_LENGTH} characters")
    plain = text.translate(_TYPOGRAPHY)
    if (
        max(accumulate((sign == "(") - (sign == ")") for sign in re.sub(r"\"[^\"]*\"", "", plain)), default=0)
        > MAX_DEPTH
    ):
        raise ValueError(f"its brackets are deeper than the limit of {MAX_DEPTH}")
    try:
        return parser.parse(plain.strip() if plain.isspace() else plain)
    except ParseError as error:
        wanted = sorted(name.replace("EOF", "the end") for name in error.expected)
        found = (
            f"at character {error.index + 1}, '{text[error.index :][:20]}'"
            if text[error.index :]
            else f"at character {error.index + 1}, its end"
        )
        raise ValueError(
            f"{found}: expected {', '.join(wanted[:-1])}{' or ' * (len(wanted) > 1)}{wanted[-1]}"
        ) from None
    except RecursionError:
        raise ValueError(f"its brackets are deeper than the limit of {MAX_DEPTH}") from None


@cache
def _grammar() -> tuple[Any, Any]:
    """The parsers of a Condition and of a Remember cell."""
    from parsy import forward_declaration, regex, seq, success

    def token(pattern: str, name: str, read: Callable[[str], Any] = str) -> Any:
        return regex(rf"({pattern})\s*", re.IGNORECASE, group=1).map(read).desc(name)

    fact = token(rf"(?!\d){_WORD}", "a fact", fact_key)
    number = token(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:\s*%)?(?![\w.-])", "a number", _number)
    lone_number = token(r"[-+]?\d+,(?:\d{1,2}|\d{4,})(?:\s*%)?(?![\w.-])", "a number", _number) | number
    quoted = token(r""""[^"]*"|'[^']*'""", "a word", lambda text: value_of(text[1:-1]))
    words = token(rf"{_WORD}(?:[ ]+{_WORD})*", "a word", value_of)
    opening, closing, comma = token(r"[(\[]", "("), token(r"[)\]]", ")"), token("[,;]", "a comma")
    negation = token(r"not(?![\w.-])|!(?!=)|¬", "not")
    equality = token(r"==?(?![<>])|!=|<>|≠|~=|is\s+not(?![\w.-])|is(?![\w.-])", "a comparison", _comparison)
    order = token(r"<=|>=|=<|=>|[<>≤≥]", "a comparison", _comparison)
    kept_fact = token(rf"(?:{'|'.join(ROLES)}|party|said|fight)\.{_WORD}", "a word", fact_key)

    def against(op: Any, operand: Any, field: str) -> Any:
        return seq(op, operand).combine(lambda op, it: {"op": op, field: (it,) if field == "values" else it})

    listed = opening >> (number | quoted | words).sep_by(comma, min=1) << closing
    membership = seq(negation.optional() << token(r"in(?![\w.-])", "in"), listed)
    test = (
        against(equality, kept_fact, "other_fact")
        | against(equality, lone_number | quoted | words, "values")
        | against(order, lone_number, "values")
        | against(order, fact, "other_fact")
        | membership.combine(lambda negated, among: {"op": "!=" if negated else "=", "values": tuple(among)})
        | success({"op": "set"})
    )
    mirrored = seq(number, equality | order, fact).combine(lambda n, op, name: Condition(_MIRRORED[op], name, (n,)))
    either = forward_declaration()
    atom = (
        seq(fact, test).combine(lambda name, how: Condition(fact=name, **how)) | mirrored | opening >> either << closing
    )
    negated = seq(negation.many(), atom).combine(
        lambda nots, it: Condition("not", parts=(it,)) if len(nots) % 2 else it
    )
    both = negated.sep_by(token(r"and(?![\w.-])|&&?", "and"), min=1).map(lambda parts: _joined("and", parts))
    either.become(both.sep_by(token(r"or(?![\w.-])|\|\|?", "or"), min=1).map(lambda parts: _joined("or", parts)))

    step = token(r"\+=", "+=", lambda _: 1) | token("-=", "-=", lambda _: -1)
    nothing = token(r"(?:null|none)(?![\w. -]*\w)", "a word", lambda _: None)
    how = (
        seq(step, lone_number).combine(lambda sign, amount: (sign * amount, True))
        | token(r"\+\+|--", "+=", lambda signs: (millionths(1 if signs == "++" else -1), True))
        | (token(":?==?|:", "=") >> (nothing | lone_number | quoted | words)).map(lambda value: (value, False))
        | success((True, False))
    )
    change = (negation >> fact).map(lambda name: Change(name, False)) | seq(fact, how).combine(
        lambda name, it: Change(name, *it)
    )
    separator = token(r"[;,]|and(?![\w.-])", "a semicolon") | regex(r"(?<=\n)(?=\S)").desc("a semicolon")
    space = regex(r"\s*")
    return space >> either, space >> change.sep_by(separator, min=1) << separator.optional()


def _joined(op: Literal["and", "or"], parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Condition(op, parts=tuple(parts))


def _comparison(text: str) -> str:
    written = " ".join(text.lower().split())
    return _COMPARISONS.get(written, written)


def _number(text: str) -> Value:
    number = float(text.rstrip("% ").replace(",", ".")) / (100 if text.endswith("%") else 1)
    if abs(number) > LARGEST:
        raise ValueError(f"{text[:20]} is past the limit of {LARGEST:,}")
    return value_of(number)
