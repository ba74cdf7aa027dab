"""The editor's side of a take: what the page sends, as calls on its track and on the pipeline."""

from pathlib import Path
from typing import Literal

import msgspec

from xeno_cli.studio.asking import Json
from xeno_cli.studio.takes.detail import detail, motion
from xeno_cli.studio.takes.items import Item
from xeno_pipeline.takes.bake import corrections, revising
from xeno_voice import Project, VoiceError
from xeno_voice.project.lines import Line
from xeno_voice.project.rig import Rig
from xeno_voice.project.takes import MAX_SECONDS, Take
from xeno_voice.project.track import SHORTEST, Track

_NEW_VISEME = 0.08  # seconds


class Edit(msgspec.Struct):
    do: Literal["change", "strength", "move", "add", "remove"]
    index: int = 0
    time: float = 0.0
    viseme: str = "aa"
    strength: float = 1.0


class Trial(msgspec.Struct):
    track: Track
    edit: Edit


class Draft(msgspec.Struct):
    """`trim` is in seconds into the take as it was opened. There are `words` only if they have been changed."""

    track: Track
    trim: tuple[float, float]
    words: str | None


def opened(project: Project, item: Item) -> Json:
    """A take that has no keys can be played, and not edited."""
    if item.take is None or not item.take.duration or item.take.keys is None:
        return detail(item)
    take = revising.open_take(project, item.take.path)
    shown = detail(item, take.keys)
    shown["step"]["words"] = " ".join(take.words.split())
    shown["editing"] = {
        "version": take.version,
        "origin": take.keys.trim_start,
        "corrected": take.is_corrected,
        "fixes": msgspec.to_builtins(take.fixes),
        "by_hand": corrections.is_edited(take.keys),
        "override": take.keys.override,
        "trimmable": bool(take.recording and shown["recording"]),
        "shortest": revising.SHORTEST_TAKE,
    }
    return shown


def tried(trial: Trial) -> Json:
    """The track after the edit. Nothing is written."""
    try:
        trial.track.check()
        return {"track": msgspec.to_builtins(_edited(trial.track, trial.edit))}
    except (ValueError, IndexError) as error:
        raise VoiceError(f"that edit cannot be made: {error}") from error


def moved(project: Project, line: Line, take: Take, rig: Rig, track: Track) -> Json:
    """How the rig would move, if the take had this track."""
    if not 0 <= track.duration <= MAX_SECONDS:
        raise VoiceError(f"a track may last up to {MAX_SECONDS} s")
    try:
        track.check()
    except ValueError as error:
        raise VoiceError(f"that track cannot be played: {error}") from error
    return motion(line, take.keys and take.keys.with_track(track), track.duration, project.config, rig)


def _edited(track: Track, edit: Edit) -> Track:
    match edit.do:
        case "change":
            return track.changed(edit.index, edit.viseme)
        case "strength":
            return track.with_strength(edit.index, edit.strength)
        case "move":
            return track.moved(edit.index, edit.time)
        case "remove":
            return track.removed(edit.index)
    start = round(max(0.0, min(edit.time, track.duration - SHORTEST)), 3)
    room = next((cue.time for cue in track.cues if cue.time > start), track.duration) - start
    return track.added(start, edit.viseme, end=round(start + _NEW_VISEME, 3) if room > 1.5 * _NEW_VISEME else None)


def save(project: Project, take: Path, version: str, draft: Draft) -> revising.Opened:
    start = revising.open_take(project, take).trim[0]
    trim = max(0.0, start + draft.trim[0]), start + draft.trim[1]
    return revising.save_correction(project, take, version, track=draft.track, trim=trim, words=draft.words)
