"""Numbers and switches as people type them. Each parser raises ValueError with the cause."""

import codecs
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from xeno_voice.core.names import fold

_YES = {"true", "yes", "y", "on", "1", "1.0", "x", "✓", "✔", "wahr", "vrai", "verdadero", "ja", "oui", "истина"}
_NO = {"false", "no", "n", "off", "0", "0.0", "falsch", "faux", "falso", "nein", "non", "ложь"}
_NUMBER = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*(\D*)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def switch(text: str) -> bool:
    word = text.strip().casefold()
    if word not in _YES and word not in _NO:
        raise ValueError(f"'{text}' should be true or false")
    return word in _YES


@dataclass(frozen=True)
class Number:
    """A parser for one kind of quantity. `units` gives the factor of each suffix that it may carry.

    `1,200` may be over a thousand or under two. So may `1.200`, `among_decimal_commas`.
    """

    low: float
    high: float
    units: tuple[tuple[str, float], ...] = ()
    hint: str = ""
    among_decimal_commas: bool = False

    @property
    def limits(self) -> str:
        return f"from {self.low:g} to {self.high:g}{self.hint}"

    def __call__(self, text: str) -> float:
        if not self.low <= (value := self.read(text)) <= self.high or not math.isfinite(value):
            raise ValueError(f"'{text}' should be {self.limits}")
        return value

    def read(self, text: str) -> float:
        """The quantity, whether or not it is within the limits."""
        match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip().casefold().replace("−", "-"))
        factor = {"": 1.0, **dict(self.units)}.get(match[2]) if match else None
        if match is None or factor is None:
            raise ValueError(f"'{text}' is not a number{self.hint}")
        if _THOUSANDS.fullmatch(match[1]) and ("," in match[1] or self.among_decimal_commas):
            self._refuse_two_readings(text, match[1], factor)
        return round(float(match[1].replace(",", ".")) * factor, 12)

    def _refuse_two_readings(self, text: str, digits: str, factor: float) -> None:
        whole, decimal, where = re.sub("[.,]", "", digits), digits.replace(",", "."), ""
        if self.among_decimal_commas:
            decimal = f"{float(decimal):g}" if decimal.endswith("0") else f"{decimal}0"  # so not three digits
            decimal, where = decimal.replace(".", ","), " in a table with semicolons or decimal commas"
        if self.low <= float(whole) * factor <= self.high:
            raise ValueError(f"'{text}' could be {whole} or {decimal}{where}; write it as one of those")


def whole(number: Number) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (value := number(text)).is_integer():
            raise ValueError(f"'{text}' should be a whole number")
        return int(value)

    return parse


fraction = Number(0, 1, (("%", 0.01),), " (write eighty percent as 0.8 or 80%)")
seconds = Number(0, 86_400, (("s", 1), ("sec", 1), ("secs", 1), ("seconds", 1), ("ms", 0.001), ("min", 60)))
centimetres = Number(0, 1e9, (("cm", 1), ("m", 100)))
decibels = Number(-96, 24, (("db", 1),), " (a gain in dB)")

LANGUAGE_NAMES = {"english": "en", "japanese": "ja", "jp": "ja", "russian": "ru", "german": "de", "french": "fr"}
LANGUAGE_NAMES |= {
    "spanish": "es",
    "italian": "it",
    "polish": "pl",
    "portuguese": "pt",
    "korean": "ko",
    "chinese": "zh",
}


def language(text: str) -> str:
    code = fold(text).replace("_", "-")
    code = LANGUAGE_NAMES.get(code, code)
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,12})*", code):
        raise ValueError(f"'{text}' should be a language code such as en, ja or pt-BR")
    return code


def encoding(text: str) -> str:
    """Python's name for a code page such as `1251`, `windows-1251` or `Shift_JIS`. It may be empty."""
    name = re.sub(r"^(?:windows|cp)?[-_ ]?(?=\d{3,4}$)", "cp", text.strip().lower())
    try:
        name = name and codecs.lookup(name).name
        "".encode(name or "ascii")  # some codecs are not for text
    except (LookupError, ValueError) as error:
        raise ValueError(f"'{text}' should be a code page such as cp1251, cp932 or gbk") from error
    return {"shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950", "gb2312": "gbk"}.get(
        name, name
    )  # as Windows means


def take_format(text: str) -> str:
    if (name := text.strip().lower().removeprefix(".")) not in ("wav", "flac", "ogg"):
        raise ValueError(f"'{text}' should be wav, flac or ogg")
    return name


def lip_model(text: str) -> str:
    if (name := text.strip().lower()) not in ("small", "large"):
        raise ValueError(f"'{text}' should be small or large")
    return name


def sample_rate(text: str) -> int:
    rate = whole(Number(0, 192_000, (("hz", 1), ("khz", 1000), ("k", 1000))))(text)
    if 0 < rate < 8000:
        raise ValueError(f"'{text}' should be from 8000 to 192000, or 0 to keep each recording's own")
    return rate


def is_english(code: str) -> bool:
    return code.partition("-")[0] == "en"
