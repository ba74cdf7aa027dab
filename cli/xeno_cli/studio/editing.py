"""The editor's side of a take: what the page sends, as calls on its track and on the pipeline."""

from pathlib import Path
from typing import Any, Literal

import msgspec

from xeno_cli.studio import takes
from xeno_pipeline.takes.bake import revising
from xeno_voice import Project, VoiceError
from xeno_voice.project.rig import Rig
from xeno_voice.project.takes import MAX_SECONDS
from xeno_voice.project.track import SHORTEST, Track

Json = dict[str, Any]
_NEW_VISEME = 0.08  # seconds


class Edit(msgspec.Struct):
    do: Literal["change", "strength", "move", "add", "remove"]
    index: int = 0
    time: float = 0.0
    viseme: str = "aa"
    strength: float = 1.0


class Trial(msgspec.Struct):
    track: Track
    edit: Edit | None = None


class Draft(msgspec.Struct):
    """`trim` is in seconds into the take as it was opened."""

    track: Track
    trim: tuple[float, float]
    words: str


def opened(project: Project, item: takes.Item, rig: Rig) -> Json:
    """A take that has no keys can be played, and not edited."""
    if item.take is None or not item.take.duration or item.take.keys is None:
        return takes.detail(item, project.config, rig)
    take = revising.open_take(project, item.take.path)
    detail = takes.detail(item, project.config, rig, take.keys)
    detail["state"]["words"] = " ".join(take.words.split())
    return detail | {
        "editable": True,
        "version": take.version,
        "corrected": take.is_corrected,
        "override": take.keys.override,
        "trimmable": bool(take.recording and detail["recording"]),
        "shortest": revising.SHORTEST_TAKE,
    }


def tried(project: Project, item: takes.Item, rig: Rig, trial: Trial) -> Json:
    """The track after the edit, and how the rig would move. Nothing is written."""
    if item.take is None or (keys := item.take.keys) is None:
        raise VoiceError("the take has no keys; run xeno-voice bake")
    try:
        trial.track.check()
        track = _edited(trial.track, trial.edit) if trial.edit else trial.track
    except (ValueError, IndexError) as error:
        raise VoiceError(f"that edit cannot be made: {error}") from error
    if not 0 <= track.duration <= MAX_SECONDS:
        raise VoiceError(f"a track may last up to {MAX_SECONDS} s")
    motion = takes.motion(item.line, keys.with_track(track), track.duration, project.config, rig)
    return {"track": msgspec.to_builtins(track), "motion": motion}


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
    now = revising.open_take(project, take)
    start = now.trim[0]
    if draft.words.split() != now.words.split():  # a retyping that has been undone
        now = revising.retype(project, take, version, draft.words)
        take, version = now.take, now.version
    trim = max(0.0, start + draft.trim[0]), start + draft.trim[1]
    return revising.save_correction(project, take, version, track=draft.track, trim=trim)
