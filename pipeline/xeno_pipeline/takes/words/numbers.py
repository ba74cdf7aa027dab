"""The ways in which English reads numbers, money, times and dates aloud. The spelling rules and names are CLDR's."""

import re
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

CURRENCIES = {"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₩": "KRW", "₹": "INR", "₽": "RUB"}
_SIGN, _PLAIN = f"[{''.join(CURRENCIES)}]", r"\d+(?:[.,]\d+)*"
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_SCALE = r"(?i:\ ?(?:thousand|[mb]illion|trillion)|bn|[kmb])\b"
_DATE = r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}"
PATTERN = (
    rf"(?:{_DATE}|\d\d?:\d\d)(?!\d)|{_SIGN}\ ?{_PLAIN}(?:{_SCALE})?|{_PLAIN}\ ?{_SIGN}(?!\d)|\d\d?/\d\d?(?![\d/])"
    rf"|(?:(?<!\S)[-−#.])?{_PLAIN}(?:(?i:st|nd|rd|th|'?s|k)\b)?"
)
_BEFORE = {"-": ["minus", "negative", ""], "−": ["minus"], "#": ["number", ""], ".": ["point", ""]}
_MOST_DIGITS = 12


def readings(written: str) -> list[str]:
    """For text that matches PATTERN. The likeliest comes first."""
    written = written.lower()
    if re.fullmatch(_DATE, written):
        found = _date([int(part) for part in re.split("[-/]", written)])
    elif ":" in written:
        found = _time(*map(int, written.split(":")))
    elif "/" in written:
        found = _fraction(*map(int, written.split("/")))
    elif sign := re.search(_SIGN, written):
        found = _money(written.replace(sign[0], "").strip(), CURRENCIES[sign[0]])
    elif written[0] in _BEFORE:
        found = _join(_BEFORE[written[0]], _plain(written[1:]))
    else:
        found = _plain(written)
        if len(written) <= 2 and written.isdecimal() and 0 < int(written) <= 31:  # "March 5", "5 March"
            found += _join(["the", ""], [_spell(int(written), "ordinal")], ["", "of"])
    return [*dict.fromkeys(found)]


@cache
def _engine() -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language("en")


def _spell(value: int, rules: str = "numbering") -> str:
    spelt = _engine().format_number(value, ruleset_names=[f"spellout-{rules}"]).text
    return " ".join(re.findall("[a-z]+", spelt))


def _join(*parts: list[str]) -> list[str]:
    return [" ".join(filter(None, chosen)) for chosen in product(*parts)]


def _digits(digits: str) -> list[str]:
    spelt = " ".join(_spell(int(digit)) for digit in digits)
    return [spelt, spelt.replace("zero", "oh")]


def _number(written: str, *, may_be_year: bool = True) -> list[str]:
    digits, *decimals = re.split("[.,]", re.sub(r",(?=\d{3})", "", written))
    if decimals:
        return _join(
            _number(digits, may_be_year=False)[:1],
            ["point"],
            _digits(decimals[0]) if len(decimals) == 1 else [_parts(decimals)],
        )
    if len(digits) > _MOST_DIGITS:
        return _digits(digits)
    value = int(digits)
    found = [_spell(value), _spell(value, "numbering-verbose")]
    found += [re.sub("^one ", "a ", reading) for reading in found]
    if len(written) == 4 and written.isdecimal():
        found.insert(0 if may_be_year and 1100 <= value < 2100 else len(found), _spell(value, "numbering-year"))
    if len(written) == 3 and written.isdecimal() and value % 100:  # "room 101"
        found += _time(*divmod(value, 100))[:1]
    if written.isdecimal() and (len(digits) > 2 or not int(digits[0])):
        found = found + _digits(digits) if int(digits[0]) else _digits(digits) + found
    return found


def _parts(numbers: list[str]) -> str:
    return " point ".join(_number(number)[0] for number in numbers)


def _plain(written: str) -> list[str]:
    """A number, with any letters after it."""
    number = written.rstrip("'dhknrst")
    plain, digits, ending = _number(number), number.replace(",", ""), written.removeprefix(number)
    if ending == "k":
        return _join(plain[:1], ["k", "thousand"])
    if ending.endswith("s"):  # "the 90s", "wait 5s"
        return [re.sub("y$", "ie", plain[0]) + "s", f"{plain[0]} seconds"]
    if ending and digits.isdecimal() and len(digits) <= _MOST_DIGITS:
        return [_spell(int(digits), "ordinal"), _spell(int(digits), "ordinal-verbose")]
    return plain


def _time(hours: int, minutes: int) -> list[str]:
    hour, minute = [_spell(hours), _spell(hours % 12 or 12)], _spell(minutes)
    if not minutes:
        return _join(hour, ["o'clock", "", "hundred", "minutes"])
    found = _join(hour, [f"oh {minute}" if minutes < 10 else minute]) + _join(hour[:1], ["minutes", "to"], [minute])
    if minutes <= 30:
        return found + _join([{15: "quarter", 30: "half"}.get(minutes, minute)], ["past"], hour[1:])
    return found + _join(["quarter" if minutes == 45 else _spell(abs(60 - minutes))], ["to"], [_spell(hours % 12 + 1)])


def _fraction(over: int, under: int) -> list[str]:
    part = {2: "half", 4: "quarter"}.get(under, _spell(under, "ordinal"))
    found = _join([_spell(over)], ["", "out of", "of"], [_spell(under)])
    parts = _join(["one", "a", ""], [part]) if over == 1 else [f"{_spell(over)} {part}s"]
    return found + parts + _day(over, under) + _day(under, over)


def _date(parts: list[int]) -> list[str]:
    year, first, second = parts if parts[0] > 99 else (parts[2], *parts[:2])
    days = _day(first, second) + _day(second, first)
    return _join(days, _number(str(year))[:2]) + _join(*(_number(str(part))[:1] for part in parts))


def _day(month: int, day: int) -> list[str]:
    from babel.dates import get_month_names

    if not (1 <= month <= 12 and 1 <= day <= 31):
        return []
    name, nth = get_month_names(locale="en")[month].lower(), _spell(day, "ordinal")
    return [f"{name} {nth}", f"{name} the {nth}", f"the {nth} of {name}"]


def _money(amount: str, currency: str) -> list[str]:
    from babel.numbers import get_currency_name

    def unit(count: int) -> str:
        return get_currency_name(currency, count, "en").split()[-1].lower()

    if scale := re.search("[a-z]+", amount):
        return _join(_number(amount[: scale.start()].strip())[:1], [_SCALES.get(scale[0], scale[0])], [unit(2), ""])
    whole, cents = (amount[:-3], int(amount[-2:])) if re.search(r"[.,]\d\d$", amount) else (amount, 0)
    numbers = _number(whole, may_be_year=False)[:5]
    units = [unit(1 if whole == "1" else 2), *(["bucks"] if currency == "USD" else []), ""]
    if not cents:
        return _join(numbers, units)
    coins = [f"{_spell(cents)} {'pence' if currency == 'GBP' else 'cents'}", _spell(cents)]
    found = _join(numbers[:2], units[:1], ["and", ""], coins) + _join(numbers[:1], coins[1:])
    return coins + found if whole == "0" else found
