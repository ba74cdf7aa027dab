"""Dubs that change the pacing, and takes of several languages in one bag."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from xeno_pipeline.bake.mixed import is_language
from xeno_pipeline.check.finding import Finding
from xeno_voice import Project
from xeno_voice.core.names import category_key, fold
from xeno_voice.project.lines import Line

_LEAST, _SHARE, _MOST = 0.5, 0.5, 2.0  # a dub may run over by this share of the original, within these seconds
_ALSO_WORDS = {"hi", "lo", "no", "so", "to", "an", "my", "be", "am", "as", "or"}


def check_lengths(locale: Project) -> Iterator[Finding]:
    for line in locale.lines:
        if line.original and line.playable and (originals := line.original.playable):
            dub, usual = max(line.playable, key=lambda take: take.duration), max(take.duration for take in originals)
            if dub.duration - usual > min(max(_LEAST, _SHARE * usual), _MOST):
                message = (
                    f"{dub.path.name} lasts {dub.duration:.1f} s to the original's {usual:.1f} s; "
                    f"xeno-voice pace --voice {locale.language} shows what that does"
                )
                yield Finding.at(locale, line, "long_dub", message, dub.name, is_fault=False)


def check_mixed_languages(project: Project) -> Iterator[Finding]:
    """One finding a character. Folders such as hi/ and lo/ count only beside one that is surely a language."""
    for who in project.cast.values():
        bags: dict[str, dict[str, Line]] = defaultdict(dict)
        for line in who.lines:
            for take in line.playable:
                folder = next(filter(_is_language, who.takes.place_of(take).split("/")[:-1]), "")
                bags[category_key(line.category) or f"/{line.name}"].setdefault(folder, line)
        for bag in bags.values():
            if len(bag) > 1 and (sure := [folder for folder in bag if folder and fold(folder) not in _ALSO_WORDS]):
                folders = " and ".join(f"{folder or who.folder.name}/" for folder in sorted(bag))
                message = (
                    f"takes in {folders} share one bag, so the language changes from line to line; "
                    f"put each other language's in locales/LANG/lines/{who.name}/"
                )
                yield Finding.at(project, bag[sure[0]], "mixed_languages", message)
                break


@cache
def _is_language(folder: str) -> bool:
    """By its code or its English name."""
    from babel import Locale

    names = (fold(name) for code, name in Locale("en").languages.items() if len(code) == 2)
    return is_language(folder) or fold(folder) in names
