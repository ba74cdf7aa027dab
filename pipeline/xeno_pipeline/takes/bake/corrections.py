"""Keys that someone has edited."""

from dataclasses import replace
from pathlib import Path

from xeno_pipeline.takes.bake.provenance import digest_timing, made_by
from xeno_voice.files.writing import fresh_path
from xeno_voice.project.keys import SUFFIX, Curve, Keys, sample
from xeno_voice.project.redrawing import redrawn_curves
from xeno_voice.project.track import Cue

BACKUP_SUFFIX = ".keys.backup.json"
_ROUNDING = 0.011  # by which five weights of two decimals may sum to over 1
_JOIN = 0.11  # seconds inside a trim that are drawn again when it moves


def is_edited(keys: Keys) -> bool:
    """Keys that no bake wrote are someone's work too."""
    made = made_by(keys)
    return made is None or made.keys != keys.digest_motion()


def is_retimed(keys: Keys) -> bool:
    """Whether their duration, trim or words have been edited."""
    made = made_by(keys)
    return bool(made and made.timing and made.timing != digest_timing(keys))


def would_lose(old: Keys, new: Keys) -> bool:
    """Whether `new` lacks an edit of `old`: to its timing, or to a stretch that has since been trimmed away."""
    if is_retimed(old):
        return True
    start, end = new.trim_start - old.trim_start, new.trim_start + new.duration - old.trim_start
    times = [time for time, name in old.visemes if name != "sil"]
    times += [time for curve in old.curves.values() for time, weight in curve if weight]
    return is_edited(old) and any(not start - 1e-4 <= time <= end + 1e-4 for time in times)


def fault_in(keys: Keys) -> str:
    """What an edit has put in the curves that no face can show; empty if nothing."""
    if not is_edited(keys):
        return ""
    for shape, curve in keys.curves.items():
        for time, weight in curve:
            if not 0 <= weight <= 1:
                return f"the weight of {shape} at {time:g} s is {weight:g}, and should be from 0 to 1"
    for time in sorted({time for curve in keys.curves.values() for time, _ in curve}):
        if (total := sum(keys.weights(time).values())) > 1 + _ROUNDING:
            return f"the weights at {time:g} s sum to {total:.2f}, and should sum to at most 1"
    return ""


def backup_path(path: Path) -> Path:
    return fresh_path(path.with_name(path.name.removesuffix(SUFFIX) + BACKUP_SUFFIX), BACKUP_SUFFIX)


def shifted(keys: Keys, trim_start: float, duration: float) -> Keys:
    """The same motion, against the same sound, in a take that has been trimmed differently."""
    shift = round(keys.trim_start - trim_start, 6)
    if shift == 0 and duration >= keys.duration:
        return replace(keys, duration=duration)
    visemes = [(round(time + shift, 6), name) for time, name in keys.visemes]
    opening = [(0.0, name) for time, name in visemes if time <= 0][-1:] or [(0.0, "sil")]
    visemes = opening + [(time, name) for time, name in visemes if 0 < time <= duration]
    curves = {shape: _shift_curve(curve, shift, duration) for shape, curve in keys.curves.items()}
    cues = keys.track.cues if keys.strengths else []
    strengths = {max(0.0, round(cue.time + shift, 6)): cue.strength for cue in cues if cue.time + shift <= duration}
    return replace(
        keys,
        duration=duration,
        trim_start=trim_start,
        visemes=visemes,
        curves=curves,
        strengths=list(strengths.items()),
        jaw=_shift_curve(keys.jaw, shift, duration),
        stresses=[(round(time + shift, 6), size) for time, size in keys.stresses if 0 <= time + shift <= duration],
        blinks=[round(time + shift, 6) for time in keys.blinks if 0 <= time + shift <= duration],
    )


def recut(old: Keys, fresh: Keys) -> Keys:
    """`old` in a take that someone has trimmed anew. What the trim has let in is keyed as in `fresh`."""
    kept = shifted(old, fresh.trim_start, fresh.duration)
    start = round(old.trim_start - fresh.trim_start, 6)
    end, track = round(start + old.duration, 6), kept.track

    def joined(own: Curve, others: Curve) -> Curve:
        return sorted([key for key in own if start <= key[0] <= end] + [k for k in others if not start <= k[0] <= end])

    before = [cue for cue in fresh.track.cues if cue.time < start]
    after = [cue._replace(time=end) for cue in fresh.track.cues if cue.time <= end < fresh.duration][-1:]
    after += [cue for cue in fresh.track.cues if cue.time > end]
    cues: list[Cue] = before + [cue for cue in track.cues if start <= cue.time < end] + after
    cues = [cue for at, cue in enumerate(cues) if not at or cue[1:] != cues[at - 1][1:]]
    stresses, jaw = joined(track.stresses, fresh.stresses), joined(track.jaw, fresh.jaw)
    track = replace(track, cues=cues, jaw=jaw, stresses=stresses)
    head = 0.0, min(fresh.duration, round(max(0.0, start) + _JOIN, 2))
    tail = max(0.0, round(min(end, fresh.duration) - _JOIN, 2)), fresh.duration
    return replace(kept.holding(track), curves=redrawn_curves(kept.curves, track, [head, tail]))


def _shift_curve(curve: Curve, shift: float, duration: float) -> Curve:
    moved = [(round(time + shift, 6), weight) for time, weight in curve]
    inside = [key for key in moved if 0 <= key[0] <= duration]
    if moved and moved[0][0] < 0 < moved[-1][0] and (not inside or inside[0][0] > 0):
        inside.insert(0, (0.0, round(sample(moved, 0.0), 3)))
    if moved and moved[0][0] < duration < moved[-1][0] and (not inside or inside[-1][0] < duration):
        inside.append((duration, round(sample(moved, duration), 3)))
    return inside
