"""Simulates each fight once, and replays it under any number of tables, on every core."""

import gc
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Self

from xeno_combat.project_fights import library_of
from xeno_pipeline.pace.runs import moments_of
from xeno_pipeline.pace.tally import Playthrough, Tally, play
from xeno_pipeline.pace.variants import Variant, varied
from xeno_pipeline.takes.pool import cores, processes
from xeno_voice import Project, VoiceError, load_project
from xeno_voice.feed.reader import Moment
from xeno_voice.project.loading import Languages

Watch = Callable[[str, int, int], None]  # the stage, and how many of its replays are done, of how many
_WORTH_A_PROCESS = 6  # runs
_TABLES_A_JOB, _JOBS_AT_ONCE, _FIGHTS_IN_MEMORY = 4, 512, 64


class Cancelled(VoiceError):
    """The caller asked for the work to stop."""


@dataclass(frozen=True)
class _Job:
    source: str
    seed: int
    kept_in: Path | None
    variants: Sequence[Variant]


class _Player:
    def __init__(self, project: Project) -> None:
        self._project, self._library = project, library_of(project)
        self._fights: dict[Path, list[Moment]] = {}

    def __call__(self, job: _Job, memories: Sequence[Playthrough | None] = ()) -> list[Tally]:
        fight, tallies = self._fight(job), []
        for variant, memory in zip(job.variants, memories or [None] * len(job.variants), strict=True):
            project, languages = varied(self._project, variant.rules, variant.stand_ins), variant.languages
            tally = play(
                project, fight, job.seed, memory, self._available(languages), has_steady_dice=variant.has_steady_dice
            )
            tallies.append(replace(tally, source=job.source))
        return tallies

    def _available(self, languages: Languages) -> Languages:
        """A language that has no locale is the project's own, and is not warned of at every replay."""
        project = self._project
        return Languages(
            *(tag if len(project.fallbacks(tag)) > 1 else project.language for tag in project.tags(*languages))
        )

    def _fight(self, job: _Job) -> list[Moment]:
        path = job.kept_in
        if path in self._fights:
            return self._fights[path]
        if path and path.exists():
            fight: list[Moment] = pickle.loads(path.read_bytes())
        else:
            fight = list(moments_of(self._project, job.source, self._library, job.seed))
            if path:
                path.write_bytes(pickle.dumps(fight))
        if path and len(self._fights) < _FIGHTS_IN_MEMORY:
            self._fights[path] = fight
        return fight


class Bench:
    """Use it in a `with`. Setting `cancel`, from any thread, makes the work in hand raise Cancelled."""

    def __init__(
        self,
        project: Project,
        sources: Sequence[str],
        *,
        jobs: int | None = None,
        playthrough: bool = False,
        watch: Watch | None = None,
        cancel: Event | None = None,
    ) -> None:
        self.project, self.sources, self.stage = project, sources, "Playing"
        self._width, self._is_one_game = 1 if playthrough else jobs or cores(), playthrough
        self._watch, self._cancel = watch, cancel
        self._player, self._kept = _Player(project), set[int]()
        self._pool: Executor | None = None
        self._folder = TemporaryDirectory(prefix="xeno-voice-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def tallies(self, variants: Sequence[Variant], seeds: Sequence[int]) -> list[list[Tally]]:
        """For each variant, a tally of each run. The fights are kept."""
        played: list[list[Tally]] = [[] for _ in variants]
        for at, tally in self.play(variants, seeds, keep=len(seeds)):
            played[at].append(tally)
        return played

    def play(self, variants: Sequence[Variant], seeds: Sequence[int], keep: int) -> Iterator[tuple[int, Tally]]:
        """Each run's tally, with its variant's index. The fights of the first `keep` seeds are kept."""
        is_split = not self._is_one_game and self._kept.issuperset(seeds)  # or two jobs would simulate one fight
        size = _TABLES_A_JOB if is_split else max(1, len(variants))
        self._kept.update(seeds[:keep])
        jobs = [
            _Job(source, seed, self._file(number, seed), variants[first : first + size])
            for seed in seeds
            for number, source in enumerate(self.sources)
            for first in range(0, len(variants), size)
        ]
        total = len(variants) * len(seeds) * len(self.sources)
        for done, tally in enumerate(tally for tallies in self._run(jobs) for tally in tallies):
            if self._cancel and self._cancel.is_set():
                raise Cancelled("cancelled")
            if self._watch:
                self._watch(self.stage, done + 1, total)
            yield done % len(variants), tally

    def _file(self, source: int, seed: int) -> Path | None:
        return Path(self._folder.name, f"{source}.{seed}") if seed in self._kept else None

    def _run(self, jobs: Sequence[_Job]) -> Iterator[list[Tally]]:
        if self._is_one_game and jobs:
            memories = [Playthrough() for _ in jobs[0].variants]
            yield from (self._player(job, memories) for job in jobs)
            return
        if not self._pool and self._width > 1 and len(jobs) >= 2 * _WORTH_A_PROCESS:
            self._pool = processes(self._width)
        if not self._pool:
            yield from map(self._player, jobs)
            return
        try:
            for first in range(0, len(jobs), _JOBS_AT_ONCE):
                batch = jobs[first : first + _JOBS_AT_ONCE]
                yield from self._pool.map(_work, [self.project.root] * len(batch), batch)
        except BrokenExecutor as error:
            raise VoiceError("a process that played the fights died; try again with fewer --jobs") from error


@lru_cache(maxsize=1)
def _player(root: Path) -> _Player:
    gc.disable()
    return _Player(load_project(root))


def _work(root: Path, job: _Job) -> list[Tally]:
    tallies = _player(root)(job)
    gc.collect()
    gc.freeze()  # the fights stay, and looking through them for garbage would cost as much as playing them
    return tallies
