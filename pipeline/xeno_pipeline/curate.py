"""Rejecting a take, and adding a recording to a row."""

import itertools
from dataclasses import replace
from pathlib import Path

from xeno_pipeline.bake import run
from xeno_pipeline.bake.job import Result
from xeno_pipeline.bake.plan import SUFFIXES, JobMaker
from xeno_pipeline.bake.project import check_writable, origin_of, recordings_folder
from xeno_pipeline.bake.settings import Settings
from xeno_pipeline.take_names import file_stems, is_safe, numbered_stems
from xeno_voice import Project, VoiceError, sheet_edit
from xeno_voice.lines import COLUMNS, Character, Line
from xeno_voice.names import fold
from xeno_voice.project import child
from xeno_voice.sheet import read_sheet
from xeno_voice.takes import Take, rejection_path
from xeno_voice.text import read_bytes


def reject(project: Project, take: Take, *, rejected: bool) -> None:
    """The take and its keys stay where they are."""
    check_writable(project)
    if rejected:
        rejection_path(take.path).touch()
    else:
        rejection_path(take.path).unlink(missing_ok=True)


def recording_folder(project: Project, character: Character) -> Path:
    return child(recordings_folder(project), character.name)


def free_stem(character: Character, line: Line, folder: Path) -> str:
    """A name for a new recording of the row, that no recording in `folder` and no real take has."""
    taken = {fold(path.stem) for path in folder.rglob("*")}
    taken |= {fold(take.stem) for take in line.takes if origin_of(take.path) != "scratch"}
    others = set(character.takes.by_stem) - {fold(take.stem) for take in line.takes}
    stems = itertools.chain(file_stems(character, line, 0), numbered_stems(character, line))
    stem = next(stem for stem in stems if fold(stem) not in taken | others)
    if not is_safe(stem):
        raise VoiceError(f"the row's name, {line.name}, cannot be a file name; rename it in {character.table.name}")
    return stem


def add_recording(project: Project, who: str, name: str, file_name: str, data: bytes) -> Result:
    """Keep it under recordings/, and bake it. One that cannot be baked is not kept, and raises VoiceError."""
    check_writable(project)
    character, suffix = project.select([who])[0], Path(file_name).suffix.lower()
    line = next((line for line in character.lines if line.name == name), None)
    if line is None or suffix not in SUFFIXES:
        raise VoiceError(f"{file_name} is not a recording" if line else f"{who} no longer has a row {name}")
    folder, settings = recording_folder(project, character), Settings.of(project.config)
    source = folder / f"{free_stem(character, line, folder)}{suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    with source.open("xb") as file:
        file.write(data)
    try:
        job = JobMaker(settings, project).job(source, character.folder / f"{source.stem}.{settings.take_format}")
        (result,) = run.bake([replace(job, subtitle=line.subtitle)], workers=1)
        if result.status == "refused":
            raise VoiceError(f"{file_name}: {result.cause}")
    except VoiceError:
        source.unlink()
        raise
    if line.listed and character.line_for(source.stem) is not line:
        as_loaded = read_bytes(character.table)
        sheet = read_sheet(character.table, COLUMNS, "Category", project.config.code_page)
        sheet_edit.save(sheet, {(line.row, "Takes"): "|".join((*line.listed, job.take.name))}, as_loaded)
    return result
