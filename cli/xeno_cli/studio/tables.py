"""The rules, the triggers and the channels, as the page edits them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import msgspec

from xeno_cli.studio.asking import Json
from xeno_combat.project_fights import library_of
from xeno_pipeline.script.check.rule_names import doubtful_rules
from xeno_pipeline.script.check.triggers import doubtful_channels, doubtful_triggers
from xeno_pipeline.takes.bake.project import check_writable
from xeno_voice import InputError, Project, VoiceError
from xeno_voice.core.bank import PARTY_CHANNEL
from xeno_voice.core.names import category_key, fold
from xeno_voice.files.digests import digest
from xeno_voice.files.locking import write_if_unchanged
from xeno_voice.live.description import show_value
from xeno_voice.project import channels, rules, triggers
from xeno_voice.project.declaring import SECONDS, SWITCH, Layout
from xeno_voice.project.notices import NOTICES
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import Row, Sheet, encode_sheet, unguard
from xeno_voice.tables.text import read_bytes

Name = Literal["rules", "triggers", "channels"]
Edits = list[tuple[int, str, str]]  # row number, column, text
_MOST_NEW_ROWS, _LONGEST_CELL = 200, 1000


class Changed(InputError):
    """The file is not as the page loaded it."""


class BadEdit(InputError):
    """The fault is in what the page sent for this table, and not in what is on disk."""

    def __init__(self, table: Name, file: str, error: InputError) -> None:
        super().__init__(file, error.cause, error.place)
        self.table = table


class EditedTable(msgspec.Struct):
    version: str = ""
    edits: Edits = []


class Edited(msgspec.Struct):
    tables: dict[Name, EditedTable] = {}

    @property
    def edits(self) -> dict[Name, Edits]:
        """Of the tables that have any."""
        return {name: table.edits for name, table in self.tables.items() if table.edits}


class Entry(NamedTuple):
    """`key` stays the same when the row moves, and two triggers may share one.

    `effective` is what is in force where a cell is empty.
    """

    row: Row
    key: str
    effective: dict[str, str]


class Editor(ABC):
    """One table, as it is on disk. A file that the project lacks is an empty table until it is saved."""

    name: ClassVar[Name]
    layout: ClassVar[Layout]
    naming: ClassVar[tuple[str, ...]]  # the columns that say which row it is; they are shown first
    parsers: ClassVar[sheet_edit.Parsers]

    def __init__(self, project: Project) -> None:
        path, titles = self.path_in(project), self.layout.titles
        self._bytes = read_bytes(path) if path.exists() else None
        if self._bytes is None:
            self._sheet = Sheet(path, [list(titles)], 0, {title: at for at, title in enumerate(titles)})
        else:
            self._sheet = self.layout.read(path, project.config.code_page)
        self.version = digest(self._bytes or b"")

    @abstractmethod
    def path_in(self, project: Project) -> Path: ...

    @abstractmethod
    def put_into(self, project: Project, rows: Iterable[Row]) -> Project: ...

    @abstractmethod
    def entries(self, project: Project) -> Iterator[Entry]: ...

    @abstractmethod
    def doubts(self, project: Project) -> dict[int, str]:
        """What is odd about each row, by its number."""

    def expect(self, version: str) -> None:
        if version != self.version:
            raise Changed(self._sheet.path.name, "has changed on disk since this page loaded it")

    def applied_to(self, project: Project, edits: Edits) -> Project:
        """Raises BadEdit for a cell that cannot be read, or could not be saved."""
        changes = self._changes(edits)
        try:
            edited = self.put_into(project, sheet_edit.edited(self._sheet, changes).rows())
            if changes and self._bytes is not None:  # no figures from a formula's outdated result
                sheet_edit.check(self._sheet, changes, self._bytes, self.parsers)
        except InputError as error:
            raise BadEdit(self.name, self._sheet.path.name, error) from error
        return edited

    def view(self, project: Project) -> Json:
        """Each cell's own text, and the value that is in force there."""
        titles = self.layout.titles
        rows = [
            {"number": row.number, "key": key, "cells": {title: row[title] for title in titles}, "effective": effective}
            for row, key, effective in self.entries(project)
        ]
        return {
            "name": self.name,
            "file": self._sheet.path.name,
            "version": self.version,
            "naming": self.naming,
            "columns": list(dict.fromkeys((*self.naming, *titles))),
            "meanings": {column.title: column.meaning.replace("`", "") for column in self.layout.columns},
            "rows": rows,
            "next_row": len(self._sheet.grid) + 1,
        }

    def save(self, edits: Edits, folder: Path | None = None) -> Path:
        """With a `folder`, a copy is saved there, and the project's own is left as it is."""
        sheet, changes = self._sheet, self._changes(edits)
        if folder:
            sheet = replace(sheet, path=folder / sheet.path.name)
        if self._bytes is None:
            grid = sheet_edit.edited(sheet, changes).grid
            write_if_unchanged(sheet.path, encode_sheet([unguard(cell) for cell in row] for row in grid), None)
            return sheet.path
        if folder:
            sheet.path.write_bytes(self._bytes)
        sheet_edit.save(sheet, changes, self._bytes, self.parsers)
        return sheet.path

    def _changes(self, edits: Edits) -> sheet_edit.Changes:
        rows = range(self._sheet.header + 2, len(self._sheet.grid) + _MOST_NEW_ROWS)
        if not all(number in rows and column in self.layout.titles for number, column, _ in edits):
            raise VoiceError("an edit is outside the table")
        if any(len(text) > _LONGEST_CELL for _, _, text in edits):
            raise VoiceError(f"a cell may have at most {_LONGEST_CELL:,} letters")
        return {(number, column): text for number, column, text in edits}


class RulesEditor(Editor):
    name, layout, naming, parsers = "rules", rules.LAYOUT, ("Category", "Art"), rules.NUMBERS_AND_SWITCHES

    def path_in(self, project: Project) -> Path:
        return project.rules_path

    def put_into(self, project: Project, rows: Iterable[Row]) -> Project:
        return replace(project, rules=rules.Rules(rows))

    def entries(self, project: Project) -> Iterator[Entry]:
        for (key, row), rule in zip(project.rules.rows.items(), project.rules.all(), strict=True):
            effective = {column: show_value(getattr(rule, field)) for column, (field, _) in rules.FIELDS.items()}
            yield Entry(row, key, effective)

    def doubts(self, project: Project) -> dict[int, str]:
        return doubtful_rules(project, list(library_of(project).arts))


class TriggersEditor(Editor):
    name, layout, naming = "triggers", triggers.LAYOUT, ("On", "Condition", "Speaker", "Category")
    parsers: ClassVar[sheet_edit.Parsers] = {"Delay": SECONDS.read}

    def path_in(self, project: Project) -> Path:
        return project.triggers_path

    def put_into(self, project: Project, rows: Iterable[Row]) -> Project:
        return replace(project, triggers=triggers.Triggers(rows))

    def entries(self, project: Project) -> Iterator[Entry]:
        for row, own in zip(project.triggers.rows.values(), project.triggers.own, strict=True):
            key = "\n".join((own.key, row["Condition"], fold(own.speaker), category_key(own.category)))
            yield Entry(row, key, {"Delay": "0"} if own.speaker else {})

    def doubts(self, project: Project) -> dict[int, str]:
        return doubtful_triggers(project)

    def view(self, project: Project) -> Json:
        """With the built-in ones, and the row, if there is one, that changes each or turns it off."""
        built_in = []
        for trigger in triggers.BUILT_IN:
            own, meaning = project.triggers.replacing(trigger), NOTICES[trigger.on].meaning.replace("`", "")
            replaced = own and {"row": own.row, "is_off": not own.speaker}
            built_in.append({"cells": triggers.cells_of(trigger), "meaning": meaning, "replaced": replaced})
        return super().view(project) | {"built_in": built_in}


class ChannelsEditor(Editor):
    name, layout, naming = "channels", channels.LAYOUT, ("Channel",)
    parsers: ClassVar[sheet_edit.Parsers] = {"Gap": SECONDS.read, "Positional": SWITCH.read}

    def path_in(self, project: Project) -> Path:
        return project.channels_path

    def put_into(self, project: Project, rows: Iterable[Row]) -> Project:
        return replace(project, channels=channels.Channels(rows))

    def entries(self, project: Project) -> Iterator[Entry]:
        for name, row in project.channels.rows.items():
            usual = channels.Channel(name)
            effective = {
                "Gap": show_value(project.config.gap_seconds),
                "Ties": usual.ties,
                "Ducks": "the others" if name == PARTY_CHANNEL else "none",
                "Positional": show_value(usual.positional),
            }
            yield Entry(row, name, effective)

    def doubts(self, project: Project) -> dict[int, str]:
        return doubtful_channels(project)


class Tables:
    """All three, on one reading of the project. Raises Changed if one is not as `asked` has it."""

    def __init__(self, project: Project, asked: Edited | None = None) -> None:
        self._project = project
        self.editors = {kind.name: kind(project) for kind in (RulesEditor, TriggersEditor, ChannelsEditor)}
        for name, table in asked.tables.items() if asked else ():
            self.editors[name].expect(table.version)

    def edited(self, edits: Mapping[Name, Edits]) -> Project:
        """The project as it would be."""
        project = self._project
        for name, editor in self.editors.items():
            project = editor.applied_to(project, edits.get(name, []))
        return project

    def view(self, edited: Project) -> Json:
        return {name: editor.view(edited) for name, editor in self.editors.items()}

    def doubts(self, edited: Project) -> Json:
        return {name: list(editor.doubts(edited).items()) for name, editor in self.editors.items()}

    def save(self, edits: Mapping[Name, Edits]) -> None:
        """Nothing is written unless every table can be read with its edits."""
        check_writable(self._project)
        self.edited(edits)
        saved = list[str]()
        for name, cells in edits.items():
            try:
                saved.append(self.editors[name].save(cells).name)
            except (VoiceError, OSError) as error:
                if saved:
                    raise VoiceError(f"{error}. Your edits to {' and '.join(saved)} were saved") from error
                raise
