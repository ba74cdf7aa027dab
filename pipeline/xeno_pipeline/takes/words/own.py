"""A project's own pronunciations, in rules/pronunciations.csv."""

import re
from collections.abc import Iterator, Mapping

from xeno_pipeline.takes.words.phones import PHONES
from xeno_voice import Project
from xeno_voice.project.declaring import TEXT, Column, Layout
from xeno_voice.project.loading import child
from xeno_voice.project.locales import are_akin
from xeno_voice.tables.sheet import find_sheets

LAYOUT = Layout(
    "rules/pronunciations.csv",
    "Word",
    (
        Column("Word", TEXT, "This is the word as your lines spell it."),
        Column(
            "Say",
            TEXT,
            "It is said like this: a respelling such as `kale`, or phones of the CMU dictionary such as `K EY L`.",
        ),
    ),
)


def load_pronunciations(project: Project | None) -> dict[str, str]:
    """A locale has its own, over those of its parent language. It never has those of another language."""
    if not project:
        return {}
    kin = project.original.fallbacks(project.language) if project.original else [project]
    kin = [other for other in kin if are_akin(other.language, project.language)]
    return {word: said for other in reversed(kin) for word, said in _read(other).items()}


def _read(project: Project) -> dict[str, str]:
    rules = child(project.home, "rules")
    if not rules.is_dir() or not (path := find_sheets(rules).get("pronunciations")):
        return {}
    own = {}
    for row in LAYOUT.read(path, project.config.code_page).rows():
        if not row["Word"] or not re.search(r"\w", row["Say"]):
            raise row.fault("needs a Word, and in Say a respelling (kale) or phones (K EY L)")
        if row["Say"].startswith("/") and not is_phones(row["Say"]):
            raise row.fault("phones are those of the CMU dictionary, such as /K EY L/", "Say")
        own[row["Word"].lower().replace("’", "'")] = row["Say"]
    return own


def is_phones(said: str) -> bool:
    return all(phone.rstrip("012") in PHONES for phone in said.strip("/").split())


def used_in(text: str, own: Mapping[str, str]) -> dict[str, str]:
    """The entries that a line may need, so that changing one bakes only its lines again."""
    lowered = text.lower()
    return {word: said for word, said in own.items() if word in lowered}


def split_own(text: str, own: Mapping[str, str]) -> Iterator[tuple[str, str | None]]:
    """The text in pieces, each with the project's pronunciation if it has one."""
    if not (own := used_in(text, own)):
        yield text, None
        return
    letter = "[a-z\u00c0-\u052f]"  # scripts that put spaces between their words
    words = "|".join(map(re.escape, sorted(own, key=len, reverse=True)))
    for index, piece in enumerate(re.split(f"(?<!{letter})({words})(?:'s)?(?!{letter})", text, flags=re.IGNORECASE)):
        yield piece, own.get(piece.lower()) if index % 2 else None
