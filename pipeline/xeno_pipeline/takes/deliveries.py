"""Finds a file among names that were written down elsewhere, with more folders or fewer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from xeno_pipeline.takes.bake.mixed import is_language
from xeno_pipeline.takes.bake.plan import SUFFIXES
from xeno_voice.project.take_lists import Parts, parts_of

T = TypeVar("T")
_NUMBERED = re.compile(r"(.*?[^\W_])(?:[ _.-]+(?:take|tk))?[ _.(-]*(?<!\d)\d+\)?", re.IGNORECASE)


def place_in(name: str) -> str:
    """A file's name or path, less its audio extension."""
    return name.rpartition(".")[0] if name.lower().endswith(SUFFIXES) else name


def family_of(place: str) -> str:
    """`hurt/Ow` for `hurt/Ow1`, `hurt/Ow_02` and `hurt/Ow (3)`. A name that is only a number has no siblings."""
    folder, slash, stem = place.rpartition("/")
    found = _NUMBERED.fullmatch(stem)
    return folder + slash + found[1] if found else place


def names_language(language: str, folder: str) -> bool:
    return folder.lower().replace("_", "-") == language.lower()


def without(language: str, place: str) -> str:
    """`cave/01` for `cave/cs/01`, so that a take has one place in every language."""
    *folders, stem = place.split("/")
    return "/".join([*(folder for folder in folders if not names_language(language, folder)), stem])


def in_order(place: str) -> list[int | str]:
    """`Ow2` before `Ow10`."""
    return [int(part) if at % 2 else part.lower() for at, part in enumerate(re.split(r"(\d+)", place))]


class Index(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._by_stem: dict[str, list[tuple[Parts, T]]] = defaultdict(list)
        for place, value in entries:
            parts = parts_of(place)
            self._by_stem[parts[-1]].append((parts, value))

    def find(self, place: str) -> list[T]:
        """Those that agree best with its folders. `cave/cs/01` is `cave/nl/01` and `01`, but is not `reef/01`."""
        parts, ranked = parts_of(place), defaultdict(list)
        own = _folders(parts)
        for other, value in self._by_stem.get(parts[-1], ()):
            theirs = _folders(other)
            if own <= theirs or theirs <= own:
                ranked[other == parts, len(own & theirs), own == theirs].append(value)
        return list(dict.fromkeys(ranked[max(ranked)])) if ranked else []


def _folders(parts: Parts) -> set[str]:
    return {folder for folder in parts[:-1] if not is_language(folder)}
