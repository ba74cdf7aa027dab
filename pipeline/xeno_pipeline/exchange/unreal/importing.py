"""Puts imported tables into a project."""

import logging
from collections.abc import Sequence
from pathlib import Path

from xeno_pipeline.exchange.unreal.reading import character_of, is_data_table, read_table
from xeno_voice import InputError, VoiceError
from xeno_voice.core.names import fold
from xeno_voice.errors import refuse
from xeno_voice.files.writing import fresh_path, is_litter, write_atomically
from xeno_voice.project.loading import child, code_page_of
from xeno_voice.tables.sheet import encode_sheet, find_sheets

log = logging.getLogger(__name__)


def import_tables(
    sources: Sequence[Path], root: Path, *, character: str | None, overwrite: bool
) -> list[tuple[Path, int]]:
    """Each table written, with its number of rows. All are read before any is written, and one that is replaced is
    kept beside it as .bak."""
    paths = [path for source in sources for path in _tables_in(source)]
    if not paths or (character and len(paths) > 1):
        raise VoiceError("--as names the character of one table" if paths else "no DataTables were found there")
    folders = {name: child(root, name) for name in ("lines", "rules")}
    existing = {name: find_sheets(folder) if folder.is_dir() else {} for name, folder in folders.items()}
    cast = [*(path.stem for path in existing["lines"].values()), *map(character_of, paths)]
    plan, faults = dict[tuple[str, str], tuple[Path, Path | None, bytes, int]](), []
    for table in [read_table(path, cast, character, code_page_of(root)) for path in paths]:
        kind = "lines" if table.character else "rules"
        name, data = table.character or "rules", encode_sheet(table.grid())
        old = existing[kind].get(fold(name))
        if (kind, fold(name)) in plan:
            faults.append(f"{table.source} is a second table for {name}")
        elif old and old.samefile(table.source):
            faults.append(f"{old} would be replaced by its own import; move it out of the project first")
        elif old and not overwrite and old.read_bytes() != data:
            faults.append(f"{old} exists; add --overwrite to replace it")
        plan[kind, fold(name)] = (folders[kind] / f"{old.stem if old else name}.csv", old, data, len(table.rows))
    refuse("imported", faults)
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)
    for path, old, data, _ in plan.values():
        if old and old.read_bytes() != data:
            kept = old.rename(fresh_path(old.with_name(f"{old.name}.bak")))
            log.warning("%s is replaced whole; what it held is kept as %s", old, kept.name)
        write_atomically(path, data)
    return [(path, rows) for path, _, _, rows in plan.values()]


def has_tables(source: Path) -> bool:
    return bool(_tables_in(source))


def _tables_in(source: Path) -> list[Path]:
    if not source.exists():
        raise InputError(source, "no such file or folder")
    if not source.is_dir():
        return [source]
    return [
        path
        for path in sorted(source.rglob("*"))
        if "L10N" not in path.relative_to(source).parts  # a culture's copy of a table differs only in its takes
        if path.is_file() and not is_litter(path.name) and is_data_table(path)
    ]
