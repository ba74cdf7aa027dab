"""A template, and one PO file for each language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

import polib

from xeno_pipeline.exchange.export.writer import File
from xeno_pipeline.script.originals import Originals, mark_of, orphans, same_text, source_text
from xeno_pipeline.script.scenes import openers_of
from xeno_voice import Project
from xeno_voice.plain_text import plain
from xeno_voice.project.categories import built_in
from xeno_voice.project.lines import Line

SPOKEN = "spoken:"  # before the context of a Spoken cell's entry
SENT = "Sent as: "  # the comment by which an import knows what the cell held when the file went out


def files(project: Project, locales: Sequence[Project]) -> list[File]:
    notes = dict(_notes(project))
    return [
        ("template.pot", partial(_template, project, notes)),
        *((f"{gettext_code(own.language)}.po", partial(_translated, project, own, notes)) for own in locales),
    ]


def gettext_code(tag: str) -> str:
    return tag.replace("-", "_")


def encode(project: Project, language: str, entries: Iterable[polib.POEntry]) -> bytes:
    """It is dated as its tables are, so that exporting again changes nothing."""
    tables = [who.table for own in (project, project.original) if own for who in own.cast.values()]
    changed = max((path.stat().st_mtime for path in tables if path.exists()), default=0)
    date = datetime.fromtimestamp(changed, UTC).strftime("%Y-%m-%d %H:%M%z")
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {
        "Project-Id-Version": plain(project.root.resolve().name),
        "POT-Creation-Date": date,
        "PO-Revision-Date": date,
        "Last-Translator": "",
        "Language-Team": "",
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "X-Source-Language": gettext_code((project.original or project).language),
    }
    catalogue.extend(entries)
    return str(catalogue).encode(errors="replace")


def _notes(project: Project) -> Iterator[tuple[Line, list[str]]]:
    """What a translator needs to know of each row."""
    openers = {line: own for who in project.cast.values() for line, own in openers_of(project, who).items()}
    for line in project.lines:
        known = built_in(line.category)
        before = openers.get(line, [])
        notes = [
            ("Speaker", line.character),
            ("Addressee", line.addressee),
            ("Direction", line.direction),
            ("When", known.context if known else line.category),
            ("Art", line.art),
            ("Only if", line.story_cells.get("Condition", "")),
            *(("Line before", f"{opener.character}: {source_text(opener)}") for opener in before[:3]),
        ]
        yield line, [f"{title}: {plain(text)}" for title, text in notes if text]


def _entries(project: Project, line: Line, notes: list[str], own: Line | None, was: str) -> Iterator[polib.POEntry]:
    """`own` is the row in the locale, and `was` its old original if it is stale."""
    subtitle = own.subtitle if own and own.is_translated else ""
    spoken = own.spoken if own and own.row and (own.is_translated or not own.subtitle) else ""
    table = project.select([line.character])[0].table.relative_to(project.root).as_posix()
    parts = [("", line.subtitle, subtitle, notes)] if line.subtitle else []
    if line.words and (line.spoken or spoken):
        advice = "What the actor says. Leave it empty if that is the subtitle."
        parts.append((SPOKEN, line.words, spoken, [advice, *notes]))
    for prefix, original, text, comments in parts:
        is_stale = bool(was and text)
        yield polib.POEntry(
            msgctxt=f"{prefix}{line.character}/{line.name}",
            msgid=original,
            msgstr=text,
            comment="\n".join([*comments, SENT + mark_of(text)] if own else comments),
            occurrences=[(re.sub(r"\s", "_", table), str(line.row))],
            flags=["fuzzy"] if is_stale else [],
            previous_msgid=was if is_stale and not same_text(was, original) else None,
        )


def _template(project: Project, notes: dict[Line, list[str]]) -> bytes:
    return encode(project, "", (entry for line in notes for entry in _entries(project, line, notes[line], None, "")))


def _translated(project: Project, locale: Project, notes: dict[Line, list[str]]) -> bytes:
    record = Originals(locale)
    stale = record.stale()
    entries = [
        entry
        for line, own in zip(project.lines, locale.lines, strict=True)
        for entry in _entries(project, line, notes[line], own, stale.get(own, ""))
    ]
    entries += [
        polib.POEntry(msgctxt=f"{o.character}/{o.name}", msgid=o.original or o.name, msgstr=o.subtitle, obsolete=True)
        for o in orphans(record)
        if o.subtitle
    ]
    return encode(locale, gettext_code(locale.language), entries)
