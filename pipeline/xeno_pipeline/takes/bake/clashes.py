"""The jobs that cannot have their take's name. Each is refused alone, and the others go on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xeno_pipeline.takes.bake.decisions import obstacle
from xeno_pipeline.takes.bake.job import Job, take_key
from xeno_pipeline.takes.bake.listing import Listing
from xeno_pipeline.takes.bake.record import Record
from xeno_voice.core.names import fold
from xeno_voice.errors import refuse
from xeno_voice.project.takes import SUFFIXES


def find_clashes(jobs: Sequence[Job]) -> dict[Path, str]:
    """Why each is refused, by its source. Raises if a take would land on a recording: the output folder is wrong."""
    sources = (source for job in jobs if job.origin == "recording" for source in (job.source, *job.supersedes))
    recordings, listing = set(map(_identity, sources)) - {None}, Listing()
    landing, clashes, unsafe = defaultdict(list), {}, []
    for job in jobs:
        landing[take_key(job.take)].append(job)
        for path in listing.with_stem(job.take, SUFFIXES) if job.origin != "hand" else ():
            if _identity(path) not in recordings:
                if cause := obstacle(Record(path), job):
                    clashes[job.source] = cause
            elif fold(path.name) == fold(job.take.name):
                unsafe.append(f"{job.take} is a recording, and would be overwritten; choose another folder")
    refuse("baked", unsafe)
    for first, *others in landing.values():
        for other in others:
            for job, rival in ((first, other), (other, first)):
                clashes[job.source] = f"it and {rival.source} would both become {job.take.name}; move one away"
    return clashes


def _identity(path: Path) -> tuple[int, int] | Path | None:
    """The same for two names of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
