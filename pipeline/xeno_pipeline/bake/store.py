"""Puts a take and its keys on disk, over whatever is there, and loses nobody's work."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from xeno_pipeline.audio.sound import BadRecording
from xeno_pipeline.bake import corrections
from xeno_pipeline.bake.current import forms_of
from xeno_pipeline.bake.flags import Flag
from xeno_pipeline.bake.job import Job, Result
from xeno_pipeline.bake.provenance import (
    Fixes,
    Made,
    digest_motion,
    digest_timing,
    made_by,
    origin_of,
    rejection_standing,
    standing_of,
)
from xeno_pipeline.bake.versions import check_version
from xeno_voice.files.ownership import Standing, check_way, make_way, remove
from xeno_voice.files.writing import check_unlocked, holds, write_atomically
from xeno_voice.project.keys import Keys, keys_of, keys_path
from xeno_voice.project.takes import rejection_path

_A_TAKE = "a take"


def store(job: Job, data: bytes | None, keys: Keys, made: Made, report: dict[str, Any], *, same_sound: bool) -> Result:
    """`data` is the take's file, or None to leave that as it is. `same_sound` says that the keys there now are of it.

    What is there is looked at only now, so that an edit saved during the bake is not lost.
    """
    if request := job.request:
        check_version(request.take, request.version)
    leaving, path, old = _leaving(job, data, made), keys_path(job.take), keys_of(job.take)
    made = msgspec.structs.replace(made, keys=digest_motion(keys), fixes=job.fixes, gestures=True)
    before = made_by(old)
    if before and not same_sound and (rejection := rejection_path(job.take)).exists():  # of the old sound
        leaving[rejection] = rejection_standing(rejection)
    for other, standing in leaving.items():
        check_way(other, standing, _A_TAKE)
    check_unlocked(path)

    if before and same_sound and before.wording:
        made = msgspec.structs.replace(made, wording=before.wording)
    if before and before.reviewed and (before.take == made.take or "" != before.samples == made.samples):
        made = msgspec.structs.replace(made, reviewed=True)
    own = request.keys if request else old
    carried = bool(own and same_sound and corrections.is_edited(own))
    if own and carried:
        keys = _carried(own, keys, before, is_recut=request is not None)
        made, report = msgspec.structs.replace(made, keys=before.keys if before else ""), report | {"keyed_by": "hand"}
    unfixed = before is not None and before.fixes != Fixes() and job.fixes == Fixes()
    if old and (unfixed or (corrections.is_edited(old) and not carried) or corrections.would_lose(old, keys)):
        corrections.back_up(path)
        if not carried and not request:
            report = report | {"flags": [flag.value for flag in Flag if flag in (*report["flags"], Flag.KEYS_REPLACED)]}
    made = msgspec.structs.replace(made, timing=digest_timing(keys))
    notes = (old.notes if old else {}) | keys.notes | {"report": report, "made": msgspec.to_builtins(made)}

    kept = [make_way(job.take, leaving.pop(job.take), _A_TAKE)] if job.take in leaving else []
    if data:
        write_atomically(job.take, data)
    write_atomically(path, replace(keys, notes=notes).encode())
    kept += [remove(other, standing, _A_TAKE) for other, standing in leaving.items()]
    return Result(job, "baked", report, kept=tuple(filter(None, kept)))


def _carried(own: Keys, fresh: Keys, before: Made | None, *, is_recut: bool) -> Keys:
    """Someone's own keys, for the take as it is now."""
    kept = corrections.recut(own, fresh) if is_recut else corrections.shifted(own, fresh.trim_start, fresh.duration)
    if not (kept.stresses or kept.blinks or (before and before.gestures)):
        kept = replace(kept, stresses=fresh.stresses, blinks=fresh.blinks)
    return replace(kept, notes=fresh.notes)


def _leaving(job: Job, data: bytes | None, made: Made) -> dict[Path, Standing]:
    """The files that give way to this take. Raises if one of them is someone's work."""
    others = [path for path in forms_of(job) if path != job.take or (data and not holds(path, data))]
    standings = {path: standing_of(path, made.source, made.sound) for path in others}
    if data is None:  # a take dropped in by hand displaces only a scratch take
        return {
            path: standing
            for path, standing in standings.items()
            if standing is Standing.FREE and origin_of(path) == "scratch" and made.origin != "scratch"
        }
    for path, standing in standings.items():
        if standing in (Standing.CHANGED, Standing.FOREIGN) or (job.recipe and origin_of(path) != "scratch"):
            raise BadRecording(f"{path} has been changed since it was baked, or put there by hand; move it away first")
    return standings
