"""Puts a take and its keys on disk, over whatever is there. All of it is done, or none."""

from pathlib import Path

from xeno_pipeline.takes.audio.sound import BadRecording
from xeno_pipeline.takes.bake.corrections import backup_path
from xeno_pipeline.takes.bake.current import forms_of
from xeno_pipeline.takes.bake.decisions import Action, decide
from xeno_pipeline.takes.bake.job import Job, Result
from xeno_pipeline.takes.bake.merging import Baked, merged
from xeno_pipeline.takes.bake.provenance import made_by
from xeno_pipeline.takes.bake.record import Record
from xeno_pipeline.takes.bake.versions import check_version
from xeno_voice.files.ownership import Changes, Standing
from xeno_voice.files.writing import check_unlocked, holds, replacing, writing_to
from xeno_voice.project.keys import keys_of, keys_path
from xeno_voice.project.takes import rejection_path

_STANDINGS = {Action.REPLACE: Standing.FREE, Action.SET_ASIDE: Standing.KEEP, Action.RELEVEL: Standing.KEEP}


def store(job: Job, baked: Baked, *, same_sound: bool) -> Result:
    """`same_sound` says that the keys there now are of this sound.

    What is there is looked at only now, so that an edit saved during the bake is not lost.
    """
    if request := job.request:
        check_version(request.take, request.version)
    leaving, path, old = _leaving(job, baked), keys_path(job.take), keys_of(job.take)
    if made_by(old) and not same_sound and (rejection := rejection_path(job.take)).exists():
        leaving[rejection] = Standing.KEEP if rejection.stat().st_size else Standing.FREE  # it may give a reason
    for other in leaving:
        check_unlocked(other)
    keys, loses_work = merged(job, baked, old, same_sound=same_sound)

    # The keys take their place last, so that no step that can fail comes after them.
    with Changes("a take") as changes, replacing(path) as partial:
        with writing_to(path):
            partial.write_bytes(keys.encode())
        if loses_work:
            changes.write(backup_path(path), path.read_bytes())
        if baked.data:
            changes.write(job.take, baked.data, leaving.pop(job.take, Standing.FREE))
        for other, standing in leaving.items():
            changes.remove(other, standing)
    return Result(job, "baked", keys.notes["report"], kept=tuple(changes.kept))


def _leaving(job: Job, baked: Baked) -> dict[Path, Standing]:
    """The files that give way to this take. Raises if one of them is someone's work."""
    leaving = {}
    for path in forms_of(job):
        if path == job.take and (baked.data is None or holds(path, baked.data)):
            continue
        action = decide(Record(path), job, baked.made.source, baked.made.sound)
        if action in _STANDINGS:
            leaving[path] = _STANDINGS[action]
        elif action is not Action.LEAVE:
            raise BadRecording(f"{path} has been changed since it was baked, or put there by hand; move it away first")
    return leaving
