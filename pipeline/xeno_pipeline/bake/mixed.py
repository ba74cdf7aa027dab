"""Notices languages that are kept in subfolders of one character, where they would be picked from one bag."""

import locale
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from xeno_voice.core.names import category_key
from xeno_voice.project.lines import Character


@lru_cache(maxsize=1024)
def is_language(folder: str) -> bool:
    found = re.fullmatch(r"([a-z]{2})([-_][a-z0-9]{2,4})?", folder.lower())
    return bool(found and found[1] in locale.locale_alias)


def mixed_languages(character: Character, places: Iterable[str]) -> list[str]:
    """The subfolders, named as languages are, whose takes share a bag with those of another."""
    bags = defaultdict(set)
    for place in places:
        folder = next(filter(is_language, place.split("/")[:-1]), None)
        if folder and (line := character.line_for(place)):
            bags[category_key(line.category) or line].add(folder)
    return sorted({folder for folders in bags.values() if len(folders) > 1 for folder in folders})
