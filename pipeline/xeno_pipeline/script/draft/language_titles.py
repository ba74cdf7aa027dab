"""The language that a title names: `German`, `Deutsch`, `Allemand`, `de_DE`, `ger` or `Portuguese (Brazil)`."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError, parse_locale
from babel.localedata import locale_identifiers
from langcodes import Language

from xeno_voice.core.names import fold
from xeno_voice.project.matching import distance

# The languages that games are usually translated into. These and the project's are known by every name and code,
# and others only by their English name. `id` and `no` are left out, since those codes title other columns.
_USUAL = "ar bg ca cs da de el en es fa fi fr he hi hr hu it ja ko nb nl pl pt ro ru sk sr sv th tr uk vi zh"
_NICKNAMES = {
    "jp": "ja",
    "kr": "ko",
    "cz": "cs",
    "br": "pt-BR",
    "brazilian": "pt-BR",
    "castilian": "es-ES",
    "latam": "es-419",
    "spanish latam": "es-419",
    "cn": "zh",
    "chs": "zh-Hans",
    "cht": "zh-Hant",
    "tw": "zh-TW",
}
_NOT_CODES = {"cat", "per"}  # as titles, these are English words and not Catalan or Persian
_SAME_PLACE, _SAME_SCRIPT = 4, 9  # CLDR's distances: es-MX is 1 from es-419, 5 from es-ES, and zh-TW is 54 from zh-CN


def words_in(title: str) -> list[str]:
    """`text` and `de` for `Text_DE` or `textDE`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
    return [word for word in re.split(r"[\s_\-.,:;/()\[\]]+", fold(spaced)) if word]


def language_named(words: Iterable[str], known: tuple[str, ...]) -> str:
    """Its tag, or nothing. `known` are the tags of the languages that are expected."""
    return _tags_by_name(known).get(tuple(sorted(words)), "")


def nearest_languages(wanted: str, tags: Collection[str]) -> list[str]:
    """Those that fit best. `pt` fits `pt-PT` and `pt-BR` does not; and no Simplified Chinese fits Traditional."""
    if wanted in tags:
        return [wanted]
    fitting = {tag: distance(wanted, tag) for tag in tags if _fits(wanted, tag)}
    return [tag for tag, own in fitting.items() if own == min(fitting.values())]


def _fits(wanted: str, tag: str) -> bool:
    if wanted.partition("-")[0] != tag.partition("-")[0]:
        return distance(wanted, tag) <= 1  # `no` and `nb`
    return distance(wanted, tag) <= (_SAME_PLACE if "-" in wanted and "-" in tag else _SAME_SCRIPT)


@cache
def _tags_by_name(known: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    """By a name's words, sorted. Of two names that are spelt alike, the later counts."""
    locales = {}
    for code in (*_USUAL.split(), *(tag.partition("-")[0] for tag in known)):
        with suppress(UnknownLocaleError, ValueError):
            locales[code] = Locale(code)
    names = [*_languages(locales), *_regional_forms(locales), *_codes(locales), *_NICKNAMES.items()]
    names += [(tag, tag) for tag in known]
    return {tuple(sorted(words_in(name))): tag for name, tag in names}


def _languages(locales: dict[str, Locale]) -> Iterator[tuple[str, str]]:
    """`German`, `Deutsch` and `allemand`, each with its tag."""
    english = locales["en"]
    for locale in locales.values():
        for code, name in locale.languages.items():
            language = code.partition("_")[0]
            if language in (*locales, "id", "no") or (locale is english and len(language) == 2):
                yield name, code.replace("_", "-")


def _regional_forms(locales: dict[str, Locale]) -> Iterator[tuple[str, str]]:
    """`pt-BR`, `Portuguese BR`, `Portuguese Brazil` and `português Brasil`."""
    english = locales["en"]
    for language, territory, script, *_ in map(parse_locale, locale_identifiers()):
        if language in locales:
            for part in filter(None, (territory, script)):
                tag = f"{language}-{part}"
                yield from ((tag, tag), (f"{english.languages.get(language)} {part}", tag))
                for locale in (english, locales[language]):
                    place = locale.territories.get(part) or locale.scripts.get(part)
                    yield f"{locale.languages.get(language)} {place}", tag
            if script and territory:
                yield f"{language}-{script}-{territory}", f"{language}-{script}-{territory}"


def _codes(languages: Iterable[str]) -> Iterator[tuple[str, str]]:
    """`de`, `deu` and `ger`."""
    for code in languages:
        yield code, code
        with suppress(LookupError):
            long_codes = {Language.get(code).to_alpha3(variant) for variant in "BT"}
            yield from ((name, code) for name in long_codes - _NOT_CODES)
