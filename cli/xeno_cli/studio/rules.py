"""The rules table as the page edits it."""

from dataclasses import replace
from pathlib import Path

import msgspec

from xeno_cli.studio.asking import Json
from xeno_pipeline.takes.bake.project import check_writable
from xeno_voice import InputError, Project, VoiceError
from xeno_voice.files.digests import digest
from xeno_voice.live.description import show_value
from xeno_voice.project.rules import COLUMNS, FIELDS, NUMBERS_AND_SWITCHES, Rules
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import read_sheet
from xeno_voice.tables.text import read_bytes

Edits = list[tuple[int, str, str]]  # row number, column, text
_MOST_NEW_ROWS = 200
_SHOWN = tuple(dict.fromkeys(("Category", "Art", *COLUMNS)))  # the two that name a rule come first


class Changed(InputError):
    """The file is not as the page loaded it."""


class BadEdit(InputError):
    """The fault is in what the page sent, and not in what is on disk."""


class Edited(msgspec.Struct):
    version: str = ""
    edits: Edits = []


class RulesEditor:
    def __init__(self, project: Project) -> None:
        self._project, self._bytes = project, read_bytes(project.rules_path)
        self._sheet = read_sheet(project.rules_path, COLUMNS, "Category", project.config.code_page)
        self.version = digest(self._bytes)

    def expect(self, version: str) -> "RulesEditor":
        if version != self.version:
            raise Changed(self._sheet.path.name, "has changed on disk since this page loaded it")
        return self

    def edited(self, edits: Edits) -> Project:
        """The project as it would be. Raises BadEdit for a cell that cannot be read, or could not be saved."""
        changes = self._changes(edits)
        try:
            rules = Rules(sheet_edit.edited(self._sheet, changes).rows())
            # no figures from a formula's outdated result
            sheet_edit.check(self._sheet, changes, self._bytes, NUMBERS_AND_SWITCHES)
        except InputError as error:
            raise BadEdit(self._sheet.path.name, error.cause, error.place) from error
        return replace(self._project, rules=rules)

    def view(self, edits: Edits) -> Json:
        """Each cell's own text, and the value that is in force there."""
        rules = self.edited(edits).rules
        rows = [
            {
                "number": row.number,
                "key": key,
                "cells": {column: row[column] for column in COLUMNS},
                "effective": {column: show_value(getattr(rule, field)) for column, (field, _) in FIELDS.items()},
            }
            for (key, row), rule in zip(rules.rows.items(), rules.all(), strict=True)
        ]
        shape = {"columns": _SHOWN, "rows": rows, "next_row": len(self._sheet.grid) + 1}
        return shape | {"file": self._sheet.path.name, "version": self.version}

    def save(self, edits: Edits) -> None:
        check_writable(self._project)
        self.edited(edits)
        sheet_edit.save(self._sheet, self._changes(edits), self._bytes, NUMBERS_AND_SWITCHES)

    def copy_into(self, folder: Path, edits: Edits) -> Path:
        (path := folder / self._sheet.path.name).write_bytes(self._bytes)
        sheet_edit.save(replace(self._sheet, path=path), self._changes(edits), self._bytes, NUMBERS_AND_SWITCHES)
        return path

    def _changes(self, edits: Edits) -> sheet_edit.Changes:
        rows = range(self._sheet.header + 2, len(self._sheet.grid) + _MOST_NEW_ROWS)
        if not all(number in rows and column in COLUMNS and len(text) < 300 for number, column, text in edits):
            raise VoiceError("an edit is outside the table")
        return {(number, column): text for number, column, text in edits}
