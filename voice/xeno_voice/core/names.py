"""When two names are the same."""

import re
import unicodedata
from functools import lru_cache

ROOT = "XenoCore.Voice"
_PREFIX = re.compile(r"^\s*xenocore\.voice(\.|\s*$)", re.IGNORECASE)
_ART_PREFIX = re.compile(r"^da_xenocore_")
_PLAIN = str.maketrans(dict.fromkeys(" -‐‒–—−", "_") | dict.fromkeys("‘’‚‛ʼ", "'") | dict.fromkeys("“”„‟«»", '"'))


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A character's or a take's name, without regard to letter case or Unicode form."""
    if name.isascii():
        return name.strip().lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).strip().casefold())


def squash(name: str) -> str:
    """A column's or a setting's name, also without regard to spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


@lru_cache(maxsize=4096)
def event_key(name: str) -> str:
    """It has no dot, so no event of the game's is taken for something that the runtime notices, as `hit.hurt` is."""
    return squash(name)


@lru_cache(maxsize=4096)
def short_category(category: str) -> str:
    """The category as written, less the optional prefix. The root is the empty string."""
    return _PREFIX.sub("", category).strip()


@lru_cache(maxsize=4096)
def category_key(category: str) -> str:
    return "".join(fold(short_category(category)).split())


@lru_cache(maxsize=4096)
def art_key(art: str) -> str:
    return squash(_ART_PREFIX.sub("", fold(art))) or fold(art)


def is_within(category: str, parent: str) -> bool:
    """Whether `category` is `parent` or lies under it."""
    return f"{category_key(category)}.".startswith(f"{category_key(parent)}.")


def parent_of(key: str) -> str:
    """The key of the category above; the root's is empty."""
    return key.rpartition(".")[0]


@lru_cache(maxsize=4096)
def fact_key(name: str) -> str:
    """A fact's name, or a word that one holds: also the same with a space, any dash or `_`, and with curly quotes."""
    return fold(name).translate(_PLAIN)
