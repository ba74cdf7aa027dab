"""The parts of a Condition or a Remember cell, and how they come to the few tests that the core has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from xeno_voice.core.bank import Change, Condition
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.values import Value

# What Excel calls TRUE and FALSE in other languages. The Danish SAND is not here, since it is a word in many games.
_TRUE = "wahr vrai verdadero verdadeiro vero waar sant sann tosi prawda pravda igaz doğru истина"
_FALSE = "falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş yanlış ложь"
EXCEL_SWITCHES = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
# The core has no constant, so this contradiction stands for FALSE.
NEVER = Condition("and", parts=(Condition("set", "false"), Condition("not", parts=(Condition("set", "false"),))))


@dataclass(frozen=True)
class Operand:
    """What a fact may be: any of `values`, or else whatever passes all of `tests`, which do not yet name the fact."""

    values: tuple[Value, ...] = ()
    tests: tuple[Condition, ...] = ()
    bare: str = ""  # as it was typed, if that was with no quotes or braces and it is taken for a word or a fact
    is_also_text: bool = False  # whether the last of `values` is only its own text, which a game may send as it is


@dataclass(frozen=True)
class Clause:
    """One test or one step, with how it was typed, which is what `check` needs to find a second reading."""

    meaning: Condition | Change | bool
    subject: str = ""  # the fact, as it was typed
    sign: str = ""
    operands: tuple[Operand, ...] = ()
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Reading:
    """A Condition cell, or a part of one."""

    meaning: Condition | bool
    clauses: tuple[Clause, ...]

    @property
    def condition(self) -> Condition | None:
        if isinstance(self.meaning, bool):
            return None if self.meaning else NEVER
        return self.meaning


def key_of(name: str) -> str:
    """Of a fact as it was typed, with or without braces."""
    return fact_key(name.strip("{}"))


def excel_switch(text: str) -> bool | None:
    """Only in capitals, as Excel writes it: `faux` and `Vero` may well be words."""
    return EXCEL_SWITCHES.get(fold(text)) if text.isupper() else None


def joined(op: Literal["and", "or"], parts: Sequence[Condition | bool]) -> Condition | bool:
    decisive = op == "or"
    if any(part is decisive for part in parts):
        return decisive
    left = tuple(part for part in parts if isinstance(part, Condition))
    if not left:
        return not decisive
    return left[0] if len(left) == 1 else Condition(op, parts=left)


def negation_of(meaning: Condition | bool) -> Condition | bool:
    return not meaning if isinstance(meaning, bool) else Condition("not", parts=(meaning,))


def among(fact: str, operands: Sequence[Operand], *, is_negated: bool) -> Condition | bool:
    values = tuple(value for operand in operands for value in operand.values)
    parts = [joined("and", [replace(test, fact=fact) for test in it.tests]) for it in operands if it.tests]
    either = joined("or", [Condition("=", fact, values), *parts] if values else parts)
    if not is_negated:
        return either
    return replace(either, op="!=") if isinstance(either, Condition) and either.op == "=" else negation_of(either)
