"""What the Takes view shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from xeno_pipeline.audio.decode import decode
from xeno_pipeline.bake.flags import MEANINGS
from xeno_pipeline.bake.plan import JobMaker, take_key
from xeno_pipeline.bake.project import recording_jobs
from xeno_pipeline.bake.provenance import read_stamp
from xeno_pipeline.bake.settings import Settings
from xeno_pipeline.review.doubt import FAULT_DOUBT, doubt, flags_in
from xeno_voice import Face, Project, VoiceError
from xeno_voice.audio.files import encode_wav, read_audio
from xeno_voice.present.face import mouth_at
from xeno_voice.project.compiling import lip_sync
from xeno_voice.project.config import Config
from xeno_voice.project.lines import Line
from xeno_voice.project.takes import Take

Json = dict[str, Any]
FACE_RATE = 60
_COLUMNS = 900  # of a waveform


@dataclass(frozen=True)
class Item:
    """A take with its row; or a row that has no take yet. `locale` is empty for what is in lines/."""

    line: Line
    take: Take | None
    source: Path | None = None
    language: str = ""
    locale: str = ""

    @property
    def id(self) -> str:
        line = self.line.original or self.line
        return f"{self.locale and self.locale + ':'}{line.character}/{line.row}/{self.take.name if self.take else ''}"


def project_items(project: Project) -> Iterator[Item]:
    settings = Settings.of(project.config)
    sources = {take_key(job.take): job.source for job in recording_jobs(project, settings, JobMaker(settings, None))}
    language = project.language
    for line in project.lines:
        for take in line.takes or [None]:
            source = sources.get(take_key(take.path)) if take and sources else None
            yield Item(line, take, source, language, language if project.original else "")


def subtitles(project: Project, language: str) -> dict[tuple[str, str], Json]:
    """What a player who reads this language is shown, by character and row."""
    return {
        (line.character, line.name): {"text": line.subtitle, "language": found.language}
        for found in reversed(project.fallbacks(language))
        for line in found.lines
        if line.is_translated or not found.original
    }


def summary(item: Item) -> Json:
    """`doubt` is how likely it is to be wrong."""
    line, take = item.line, item.take
    stamp = read_stamp(take.path) if take else None
    report = stamp.report if stamp else {}
    flags = {flag.value: MEANINGS[flag] for flag in flags_in(report)}
    return {
        "id": item.id,
        "character": line.character,
        "row": line.row,
        "line": line.name,
        "category": line.category,
        "subtitle": line.subtitle,
        "spoken": line.spoken,
        "language": item.language,
        "locale": item.locale,
        "direction": line.direction,
        "take": take and take.name,
        "origin": stamp and stamp.made.origin,
        "rejected": bool(take and take.rejected),
        "problems": flags
        if take
        else {"missing_take": "the row has no take" + f" in {item.locale}" * bool(item.locale)},
        "doubt": doubt(report) if take else FAULT_DOUBT,
    }


def detail(item: Item, config: Config) -> Json:
    """Times are seconds into the take, so the part of the recording that was trimmed off the front is before 0."""
    take, line = item.take, item.line
    if take is None or not take.duration:
        raise VoiceError(f"{take.name} {take.fault}" if take else "the row has no take")
    keys, settings = take.keys, lip_sync(config.for_face(line.character))
    notes = keys.notes if keys else {}
    times = (frame / FACE_RATE for frame in range(round(take.duration * FACE_RATE) + 1))
    faces = (
        Face(mouth_at(keys, take.duration, t, settings), line.expression, line.expression_weight)
        if t < take.duration
        else Face()
        for t in times
    )
    return {
        "duration": take.duration,
        "wave": _wave(take.path, 0.0),
        "recording": _wave(item.source, -keys.trim_start)
        if item.source and keys and item.source != take.path
        else None,
        "words": notes.get("words", []),
        "visemes": keys.visemes if keys else [],
        "curves": keys.curves if keys else {},
        "report": notes.get("report", {}),
        "faces": list(map(face_row, faces)),
        "face_rate": FACE_RATE,
    }


def face_row(face: Face) -> list[float | str]:
    return [*(round(weight, 2) or 0 for weight in face.mouth.values()), face.expression, face.expression_weight]


def _wave(path: Path, start: float) -> Json | None:
    try:
        sound = decode(path).sound
    except VoiceError:
        return None
    edges = np.linspace(0, len(sound.samples), min(_COLUMNS, len(sound.samples)), endpoint=False).astype(int)
    peaks = np.maximum.reduceat(np.abs(sound.samples), edges)
    return {"start": start, "end": start + sound.duration, "peaks": np.rint(100 * peaks).astype(int).tolist()}


def as_wav(take: Take) -> bytes:
    """Which every browser plays."""
    samples, rate = read_audio(take.path)
    return encode_wav(samples.clip(-1, 1), rate)


def loose_item(take: Path, source: Path, subtitle: str, number: int, project: Project | None) -> Item:
    """For a take that was just baked, which may belong to no project."""
    if project:
        project = project.original or project
        homes = (tag for tag, folder in project.locales.items() if take.is_relative_to(folder.absolute()))
        project = project.in_locale(tag) if (tag := next(homes, None)) else project
    character = project.character(take.parent.name) if project else None
    line = (character and character.line_for(take.stem)) or Line(
        take.parent.name, number, take.stem, "", subtitle=subtitle
    )
    file, language = Take(take.parent.parent, f"{take.parent.name}/{take.name}"), project.language if project else ""
    return Item(
        replace(line, row=number, original=None), file, source, language, language * bool(project and project.original)
    )
