"""What the Takes view shows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from xeno_cli.studio.spectrogram import spectrogram
from xeno_pipeline.takes.audio.decode import decode
from xeno_pipeline.takes.bake.flags import MEANINGS
from xeno_pipeline.takes.bake.job import take_key
from xeno_pipeline.takes.bake.plan import JobMaker
from xeno_pipeline.takes.bake.project import recording_jobs
from xeno_pipeline.takes.bake.provenance import Fixes, read_stamp
from xeno_pipeline.takes.bake.revising import is_reviewed
from xeno_pipeline.takes.bake.settings import Settings
from xeno_pipeline.takes.names import no_row_for
from xeno_pipeline.takes.review.doubt import FAULT_DOUBT, doubt, flags_in
from xeno_voice import Face, Project, VoiceError
from xeno_voice.audio.files import encode_wav, read_audio
from xeno_voice.files.digests import digest_file
from xeno_voice.present.face import controls_at, flap
from xeno_voice.project.compiling import lip_sync
from xeno_voice.project.config import Config
from xeno_voice.project.keys import Keys
from xeno_voice.project.lines import Line
from xeno_voice.project.locales import shown, versions
from xeno_voice.project.rig import Rig
from xeno_voice.project.takes import Take, rejection_path

Json = dict[str, Any]
_MOTION_RATE = 100
_COLUMNS = 1200  # of a waveform


@dataclass(frozen=True)
class Item:
    """A take with its row; or a row that has no take yet. `locale` is empty for what is in lines/.

    `stray` says why a take is no row's, and its `line` is then made up.
    """

    line: Line
    take: Take | None
    source: Path | None = None
    language: str = ""
    locale: str = ""
    stray: str = ""

    @property
    def id(self) -> str:
        """It stays the same when rows are put in or moved."""
        return f"{self.locale}:{self.line.character}/{self.line.name}/{self.take.name if self.take else ''}"


def project_items(project: Project) -> Iterator[Item]:
    settings = Settings.of(project.config)
    sources = {take_key(job.take): job.source for job in recording_jobs(project, settings, JobMaker(settings, None))}
    language, locale = project.language, project.language if project.original else ""

    def item(line: Line, take: Take | None, stray: str = "") -> Item:
        return Item(line, take, sources.get(take_key(take.path)) if take and sources else None, language, locale, stray)

    for who in project.cast.values():
        yield from (item(line, take) for line in who.lines for take in line.takes or [None])
        used = {take for line in who.lines for take in line.takes}
        strays = {take: no_row_for(who, take.stem) for take in who.takes.all() if take not in used}
        strays |= {hidden: f"is a second file for {playing.path.name}" for hidden, playing in who.takes.doubles}
        for take, why in strays.items():
            yield item(Line(who.name, -1, take.path.name, ""), take, f"{take.path.name} {why}")


def subtitles(project: Project, language: str) -> dict[tuple[str, str], Json]:
    """What a player who reads this language is shown, by character and row."""
    fallbacks, found = project.fallbacks(language), {}
    for key in project.cast:
        for rows in versions(own.cast[key] for own in fallbacks):
            line = shown(rows)
            found[line.character, line.name] = {"text": line.subtitle, "language": fallbacks[rows.index(line)].language}
    return found


def summary(item: Item) -> Json:
    """`doubt` is how likely it is to be wrong."""
    line, take = item.line, item.take
    stamp = read_stamp(take.path) if take else None
    report = stamp.report if stamp else {}
    flags = {flag.value: MEANINGS[flag] for flag in flags_in(report)}
    reviewed = bool(take and stamp and stamp.made.reviewed and is_reviewed(take.path))
    superseded = bool(take and take.name.endswith(".ogg") and take.is_scratch and not take.rejected)
    superseded = superseded and take in line.takes and take not in line.playable
    if item.stray:
        flags = {"unused_take": item.stray} | flags
    if take is None:
        flags = {"missing_take": f"the row has no take in {item.locale}" if item.locale else "the row has no take"}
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
        "superseded": superseded,
        "reviewed": reviewed,
        "corrected": bool(stamp and (report.get("keyed_by") == "hand" or stamp.made.fixes != Fixes())),
        "stray": bool(item.stray),
        "problems": flags,
        "doubt": doubt(report, reviewed=reviewed) if take and not item.stray else FAULT_DOUBT,
    }


def detail(item: Item, config: Config, rig: Rig, keys: Keys | None = None) -> Json:
    """Times are seconds into the take, so the part of the recording that was trimmed off the front is before 0."""
    take, line = item.take, item.line
    if take is None or not take.duration:
        raise VoiceError(f"{take.name} {take.fault}" if take else "the row has no take")
    keys = keys or take.keys
    shown, recording = keys or flap(take.duration), None
    if item.source and keys and item.source != take.path:
        with suppress(VoiceError):
            recording = _picture(item.source, -keys.trim_start)
    return {
        "duration": take.duration,
        "sound": digest_file(take.path),
        "recording": bool(recording),
        "picture": recording or _picture(take.path, 0.0),
        "report": shown.notes.get("report", {}),
        "expression": [line.expression, line.expression_weight],
        "motion": motion(line, keys, take.duration, config, rig),
        "state": {
            "track": msgspec.to_builtins(shown.track),
            "trim": [0, shown.duration or take.duration],
            "spans": shown.notes.get("words", []),
            "words": line.words,
        },
    }


def motion(line: Line, keys: Keys | None, duration: float, config: Config, rig: Rig) -> Json:
    """Each control in hundredths, as the runtime gives it. One that never moves has no values."""
    settings, expression = lip_sync(config.for_face(line.character)), (line.expression, line.expression_weight)
    times = (frame / _MOTION_RATE for frame in range(round(duration * _MOTION_RATE) + 1))
    frames = [controls_at(rig, keys, duration, time, settings, *expression) for time in times]
    columns = {name: [round(100 * frame[name]) for frame in frames] for name in frames[0]}
    return {"rate": _MOTION_RATE, "controls": {name: values if any(values) else [] for name, values in columns.items()}}


def face_row(face: Face) -> list[float | str]:
    return [*(round(weight, 2) or 0 for weight in face.mouth.values()), face.expression, face.expression_weight]


def _picture(path: Path, start: float) -> Json:
    sound = decode(path).sound
    edges = np.linspace(0, len(sound.samples), min(_COLUMNS, len(sound.samples)), endpoint=False).astype(int)
    peaks = np.maximum.reduceat(np.abs(sound.samples), edges)
    heights = np.rint(100 * peaks / max(peaks.max(), 1e-3)).astype(int).tolist()
    return {"start": start, "end": start + sound.duration, "peaks": heights, "spectrogram": spectrogram(sound)}


def recording_as_wav(source: Path, take: Take) -> bytes:
    """Turned up or down as its take was, as far as that does not clip."""
    sound, report = decode(source).sound, stamp.report if (stamp := read_stamp(take.path)) else {}
    gain = 10 ** ((report.get("loudness", 0) - report.get("loudness_before", 0)) / 20)
    return encode_wav(sound.samples * min(gain, 1 / max(np.abs(sound.samples).max(), 1e-3)), sound.rate)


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
    name = f"{take.parent.name}/{take.name}"
    file = Take(take.parent.parent, name, rejected=rejection_path(take).exists())
    language = project.language if project else ""
    line = replace(line, row=number, subtitle=line.subtitle or subtitle, original=None)
    return Item(line, file, source, language, language if project and project.original else "")
