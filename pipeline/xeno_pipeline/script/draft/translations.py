"""Holds a sheet's translations against the project's own words."""

from collections.abc import Mapping
from pathlib import Path

from xeno_pipeline.script.draft.words import Entry
from xeno_pipeline.script.originals import Originals, same_text, source_text
from xeno_voice import InputError, Project, load_project
from xeno_voice.core.names import squash
from xeno_voice.project.lines import Line

Matched = Mapping[Line, list[Entry]]  # a locale's rows, each with those of the sheet that name it


def untranslated(locale: Project, matched: Matched) -> list[Line]:
    """The rows whose words in the sheet are the original's. Between `en` and `en-GB` that is as it should be."""
    if not locale.original or locale.language.partition("-")[0] == locale.original.language.partition("-")[0]:
        return []
    return [
        line
        for line, entries in matched.items()
        if any(squash(entry.words) in {*map(squash, _originals(line))} - {""} for entry in entries)
    ]


def check_translated(sheet: Path, locale: Project, matched: Matched) -> None:
    """For a sheet that does not say what language it is in. A few names and cries are the same in any."""
    worded = [line for line, entries in matched.items() if source_text(line) and any(entry.words for entry in entries)]
    same = untranslated(locale, matched)
    if 2 * len(same) > len(worded):
        cause = f"{len(same)} of {len(worded)} rows have the original's own words, such as '{source_text(same[0])}'"
        raise InputError(sheet, f"{cause}; give the column of translations the title '{locale.language}'")


def note_sources(locale: Project, added: Matched) -> None:
    """Once the rows are saved. Each was made from the original that the sheet has beside it, or else from today's."""
    sources = {(line.character, line.name): _source(line, entries) for line, entries in added.items()}
    record = Originals(load_project(locale.root).in_locale(locale.language))
    for line in record.locale.lines:
        if source := sources.get((line.character, line.name)):
            record.note(line, source)
    record.save()


def _source(line: Line, entries: list[Entry]) -> str:
    given = [entry.original for entry in entries if entry.original and entry.words]
    is_current = any(same_text(text, own) for text in given for own in _originals(line))
    return given[0] if given and not is_current else source_text(line)


def _originals(line: Line) -> tuple[str, str]:
    return source_text(line), (line.original or line).words
