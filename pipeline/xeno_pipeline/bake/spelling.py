"""A take, its keys and its rejection follow a rename that changes only letter case or Unicode form."""

from collections.abc import Sequence
from pathlib import Path

from xeno_pipeline.bake.job import Job
from xeno_pipeline.bake.plan import Listing
from xeno_pipeline.bake.provenance import is_replaceable
from xeno_voice.files.ownership import Standing, remove
from xeno_voice.files.writing import writing_to
from xeno_voice.project.keys import SUFFIX
from xeno_voice.project.takes import REJECTED, SUFFIXES


def follow_renames(jobs: Sequence[Job]) -> None:
    """Otherwise there would be two takes on Linux, and one on Windows."""
    listing = Listing()
    for job in jobs:
        folder, stem = job.take.parent, job.take.stem
        takes = [path for path in listing.with_stem(job.take, SUFFIXES) if path.stem != stem]
        if takes and job.origin == "hand" and not all(map(is_replaceable, takes)):
            continue  # two takes that are both someone's, which the plan names
        for path in takes:
            if job.origin != "recording" or not path.samefile(job.source):
                _move(path, path.with_stem(stem), may_keep_aside=is_replaceable(path))
        for ending in (SUFFIX, REJECTED):
            for name in listing.spellings(str(job.take).removesuffix(job.take.name), stem + ending):
                if name != stem + ending:
                    _move(folder / name, folder / (stem + ending), may_keep_aside=True)


def _move(path: Path, to: Path, *, may_keep_aside: bool) -> None:
    if not to.exists() or to.samefile(path):
        with writing_to(path):
            path.rename(to)
    elif may_keep_aside:
        remove(path, Standing.KEEP, "a take")
