"""A take, its keys and its rejection follow a rename that changes only letter case or Unicode form."""

from collections.abc import Iterable
from pathlib import Path

from xeno_pipeline.takes.bake.decisions import is_replaceable
from xeno_pipeline.takes.bake.job import Job
from xeno_pipeline.takes.bake.listing import Listing
from xeno_pipeline.takes.bake.record import Record
from xeno_voice import InputError
from xeno_voice.files.ownership import Changes, Standing
from xeno_voice.project.keys import SUFFIX
from xeno_voice.project.takes import REJECTED, SUFFIXES


def follow_renames(jobs: Iterable[Job]) -> dict[Path, str]:
    """Otherwise there would be two takes on Linux, and one on Windows. Says why any could not, by the job's source."""
    listing, refused = Listing(), {}
    for job in jobs:
        try:
            if files := _misspelt(job, listing):
                _respell(files)
        except InputError as error:
            refused[job.source] = str(error)
    return refused


def _misspelt(job: Job, listing: Listing) -> list[tuple[Path, Path, bool]]:
    """Each file, its right name, and whether it may be set aside if another file has that name."""
    stem = job.take.stem
    takes = [path for path in listing.with_stem(job.take, SUFFIXES) if path.stem != stem]
    if job.origin == "recording":
        takes = [path for path in takes if not any(map(path.samefile, (job.source, *job.supersedes)))]
    files = [(path, path.with_stem(stem), is_replaceable(Record(path))) for path in takes]
    if job.origin == "hand" and not all(gives_way for *_, gives_way in files):
        return []  # two takes that are both someone's, which the plan names
    for ending in (SUFFIX, REJECTED):
        for name in listing.spellings(str(job.take).removesuffix(job.take.name), stem + ending):
            if name != stem + ending:
                files.append((job.take.with_name(name), job.take.with_name(stem + ending), True))
    return files


def _respell(files: list[tuple[Path, Path, bool]]) -> None:
    with Changes("a take") as changes:
        for path, to, gives_way in files:
            if not to.exists() or to.samefile(path):
                changes.rename(path, to)
            elif gives_way:
                changes.remove(path, Standing.KEEP)
