"""Notices languages that are kept in subfolders of one character, where they would be picked from one bag."""

import locale
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from xeno_voice.core.names import category_key, fold
from xeno_voice.project.lines import Character, Line
from xeno_voice.tables.values import LANGUAGE_NAMES

_ALSO_WORDS = {"hi", "lo", "no", "so", "to", "an", "my", "be", "am", "as", "or"}


@lru_cache(maxsize=1024)
def is_language(folder: str) -> bool:
    """Whether its whole name is a locale in use, as `pt-BR` is and `hi_hp` is not, or a language's English name."""
    from babel import Locale, localedata

    name = fold(folder).replace("-", "_")
    if re.fullmatch(r"[a-z]{2}(_[a-z0-9]{2,4}){0,2}", name):
        return name in LANGUAGE_NAMES or name in locale.locale_alias or localedata.exists(name)
    return any(fold(english) == fold(folder) for code, english in Locale("en").languages.items() if len(code) == 2)


def mixed_bags(character: Character, places: Iterable[str]) -> Iterator[dict[str, Line]]:
    """For each bag with takes of several languages, a row from each language's folder. "" stands for no such folder.

    Folders such as hi/ and lo/ count only beside one that is surely a language.
    """
    bags: dict[str | Line, dict[str, Line]] = defaultdict(dict)
    for place in places:
        if line := character.line_for(place):
            folder = next(filter(is_language, place.split("/")[:-1]), "")
            bags[category_key(line.category) or line].setdefault(folder, line)
    for bag in bags.values():
        if len(bag) > 1 and any(folder and fold(folder) not in _ALSO_WORDS for folder in bag):
            yield bag


def mixed_languages(character: Character, places: Iterable[str]) -> list[str]:
    """The subfolders, named as languages are, whose takes share a bag with those of another."""
    named = (bag.keys() - {""} for bag in mixed_bags(character, places))
    return sorted({folder for folders in named if len(folders) > 1 for folder in folders})
