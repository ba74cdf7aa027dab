"""What a fact may hold: a switch, a number in millionths, or a word. One that was never set is 0, false and empty."""

import re

from xeno_voice.core.messages import Why
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.units import ONE, as_text, millionths

Value = bool | int | str
Given = bool | float | str | None  # as a game sends one
LARGEST = 4_000_000_000
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMERAL = re.compile(r"-?[0-9]{1,12}(\.[0-9]{1,6})?")


def value_of(given: bool | float | str) -> Value:
    """Text that spells a number or a switch is one."""
    if isinstance(given, str):
        if _NUMERAL.fullmatch(word := fold(given)):
            return value_of(float(word))
        return _SWITCHES.get(word, fact_key(word))
    return given if isinstance(given, bool) else millionths(max(-LARGEST, min(LARGEST, given)))


def as_given(value: Value) -> bool | float | str:
    if isinstance(value, bool | str):
        return value
    return value // ONE if value % ONE == 0 else value / ONE


def comparable(value: Value | None) -> int | str:
    return ONE if value is True else value or 0


def shown(value: Value | None) -> str:
    if value is None or value == "":
        return Why.NOT_SET.value
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else as_text(value)
