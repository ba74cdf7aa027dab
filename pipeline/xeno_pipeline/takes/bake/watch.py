"""Finds the jobs whose files have finished arriving. It looks rather than listens, which also works on a share."""

from collections.abc import Sequence
from pathlib import Path

from xeno_pipeline.takes.bake.job import Job

SETTLE = 2.0  # seconds for which a file must not have changed


class Arrivals:
    def __init__(self) -> None:
        self._seen: dict[Path, tuple[object, float]] = {}
        self._given: dict[Path, object] = {}

    def ready(self, jobs: Sequence[Job], now: float) -> list[Job]:
        """The jobs that have changed since they were last given out, and have been still for a while."""
        seen: dict[Path, tuple[object, float]] = {}
        ready = []
        for job in jobs:
            state = (job, _state(job.source), _state(job.transcript))
            last, since = self._seen.get(job.source, (None, now))
            seen[job.source] = (state, since := since if state == last else now)
            if now - since >= SETTLE and self._given.get(job.source) != state:
                self._given[job.source] = state
                ready.append(job)
        self._seen, self._given = seen, {source: state for source, state in self._given.items() if source in seen}
        return ready


def _state(path: Path | None) -> tuple[int, int] | None:
    try:
        return ((status := path.stat()).st_size, status.st_mtime_ns) if path else None
    except OSError:
        return None
