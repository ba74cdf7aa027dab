"""Carries out a plan."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xeno_pipeline.takes.bake.clashes import find_clashes
from xeno_pipeline.takes.bake.cluster import on_cluster
from xeno_pipeline.takes.bake.current import unchanged
from xeno_pipeline.takes.bake.job import Job, Result
from xeno_pipeline.takes.bake.provenance import made_before
from xeno_pipeline.takes.bake.spelling import follow_renames
from xeno_pipeline.takes.pool import cores, spread
from xeno_voice import InputError
from xeno_voice.files.writing import PARTIAL_SUFFIX, write_atomically
from xeno_voice.project.keys import keys_path, load_keys

_WORTH_A_PROCESS = 4  # takes; starting a process costs about as much as baking this many


def bake(jobs: Sequence[Job], *, workers: int | None = None, cluster: str | None = None) -> Iterator[Result]:
    """A result for each job. An unsafe plan raises VoiceError at once, before anything is written."""
    return _bake(jobs, clear_way(jobs), workers or cores(), cluster)


def clear_way(jobs: Sequence[Job]) -> dict[Path, str]:
    """Gives each job its take's name, and says by their sources why any cannot have it."""
    clashes = find_clashes(jobs)
    return clashes | follow_renames(job for job in jobs if job.source not in clashes)


def _bake(jobs: Sequence[Job], refused: dict[Path, str], workers: int, cluster: str | None) -> Iterator[Result]:
    litter, stale = _partial_files(jobs), []
    for job in jobs:
        if refused and job.source in refused:
            yield Result(job, "refused", cause=refused[job.source])
        elif result := unchanged(job):
            if not job.replaces:
                _follow_move(job)
            yield result
        else:
            stale.append(job)
    for settings in {job.settings for job in stale}:
        settings.check_model()
    width = min(workers, -(-len(stale) // _WORTH_A_PROCESS))
    if cluster and stale:
        yield from on_cluster(_work, _lost, stale, cluster)
    else:
        yield from spread(_work, _lost, stale, width)
    for path in litter:
        path.unlink(missing_ok=True)


def _follow_move(job: Job) -> None:
    """Note where a recording has moved to, so that a new one in its place is not taken for a stranger's."""
    if (made := made_before(job.take)) and made.place != job.place:
        with suppress(InputError):  # read-only keys, say; the take is up to date all the same
            keys = load_keys(path := keys_path(job.take))
            notes = keys.notes | {"made": keys.notes["made"] | {"place": job.place}}
            write_atomically(path, replace(keys, notes=notes).encode())


def _partial_files(jobs: Sequence[Job]) -> list[Path]:
    """What a killed bake left. A running one holds each for a moment only, so these are gone by the end."""
    folders = {str(job.take).removesuffix(job.take.name) or "." for job in jobs}
    return [
        Path(entry)
        for folder in folders
        if Path(folder).is_dir()
        for entry in os.scandir(folder)
        if entry.name.startswith(".xeno-") and entry.name.endswith(PARTIAL_SUFFIX)
    ]


def _work(job: Job) -> Result:
    from xeno_pipeline.takes.bake.take import bake_take  # slow to import, and only a process that bakes needs it

    return bake_take(job)


def _lost(job: Job) -> Result:
    return Result(job, "refused", cause="the process that baked it died, twice")
