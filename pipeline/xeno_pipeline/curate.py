"""Rejecting a take, and adding a recording to a row."""

import itertools
from dataclasses import replace
from pathlib import Path

from xeno_pipeline.bake import run
from xeno_pipeline.bake.job import Result
from xeno_pipeline.bake.languages import settings_of
from xeno_pipeline.bake.plan import SUFFIXES, JobMaker, Listing
from xeno_pipeline.bake.project import check_writable, recordings_folder
from xeno_pipeline.bake.provenance import origin_of, rejection_standing
from xeno_pipeline.line_table import Table
from xeno_pipeline.take_names import file_places, is_safe, is_safe_place, numbered_stems
from xeno_voice import Project, VoiceError
from xeno_voice.core.names import fold
from xeno_voice.files.ownership import remove
from xeno_voice.files.writing import writing_to
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.loading import child
from xeno_voice.project.takes import Take, rejection_path


def reject(project: Project, take: Take, *, rejected: bool) -> None:
    """The take and its keys stay where they are."""
    check_writable(project)
    path = rejection_path(take.path)
    if rejected:
        with writing_to(path):
            path.touch()
    else:
        for name in Listing().spellings(str(path.parent), path.name):
            remove(path.with_name(name), rejection_standing(path.with_name(name)), "a rejection")


def recording_folder(project: Project, character: Character) -> Path:
    return child(recordings_folder(project), character.name)


def free_place(character: Character, line: Line, folder: Path) -> str:
    """A path in `folder` for a new recording of the row, less the extension, that no recording and no real take has."""
    recordings = (path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*") if path.is_file())
    scratch = {take for take in line.takes if origin_of(take.path) == "scratch"}
    takes = (character.takes.place_of(take) for take in character.takes.all() if take not in scratch)
    taken = set(map(fold, itertools.chain(recordings, takes)))
    stems = {place.rpartition("/")[2] for place in taken}
    listed = (place for place in file_places(character, line, 0) if fold(place) not in taken)
    numbered = (stem for stem in numbered_stems(character, line) if fold(stem) not in stems)
    place = next(itertools.chain(listed, numbered))
    if not (is_safe_place(place) if line.listed else is_safe(place)):
        raise VoiceError(f"the row's name, {line.name}, cannot be a file name; rename it in {character.table.name}")
    return place


def add_recording(project: Project, who: str, name: str, file_name: str, data: bytes) -> Result:
    """Keep it under recordings/, and bake it. One that cannot be baked is not kept, and raises VoiceError."""
    check_writable(project)
    character, suffix = project.select([who])[0], Path(file_name).suffix.lower()
    line = next((line for line in character.lines if line.name == name), None)
    if line is None or suffix not in SUFFIXES:
        raise VoiceError(f"{file_name} is not a recording" if line else f"{who} no longer has a row {name}")
    folder, settings = recording_folder(project, character), settings_of(project)
    place = free_place(character, line, folder)
    source = folder / f"{place}{suffix}"
    source.parent.mkdir(parents=True, exist_ok=True)
    with source.open("xb") as file:
        file.write(data)
    try:
        job = JobMaker(settings, project).job(source, character.folder / f"{place}.{settings.take_format}")
        (result,) = run.bake([replace(job, subtitle=line.words)], workers=1)
        if result.status == "refused":
            raise VoiceError(f"{file_name}: {result.cause}")
    except VoiceError:
        source.unlink()
        raise
    if line.listed and character.line_for(place) is not line:
        table, takes = Table(project, character.table), "|".join((*line.listed, f"{place}{job.take.suffix}"))
        if line.row:
            table.change(line.row, {"Takes": takes})
        else:  # a row that this locale has not translated
            table.add({"Name": line.name, "Takes": takes})
        table.save()
    return result
