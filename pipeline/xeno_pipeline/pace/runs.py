"""Plays scenarios and feeds through a project's rules, many times over."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from xeno_combat.data.library import Library
from xeno_combat.project_fights import library_of
from xeno_combat.simulation import Simulation
from xeno_pipeline.pace.tally import Playthrough, Tally, play
from xeno_pipeline.pool import cores, spread
from xeno_voice import InputError, Project, VoiceError, load_project
from xeno_voice.feed.reader import FeedReader, Moment, Report, moments, read_file
from xeno_voice.project.loading import OWN_LANGUAGE, Languages, child
from xeno_voice.project.rules import load_rules
from xeno_voice.tables.sheet import find_sheets

_WORTH_A_PROCESS = 6  # runs


@dataclass(frozen=True)
class Run:
    root: Path
    source: str
    seed: int
    against: Path | None
    languages: Sequence[Languages]


def is_feed(source: str, library: Library) -> bool:
    return source not in library.scenarios and not source.lower().endswith(".toml") and Path(source).is_file()


def open_fight(source: str, library: Library, seed: int, report: Report) -> Simulation | Iterable[Moment]:
    """A scenario that is ready to run, or the moments of a feed."""
    if is_feed(source, library):
        return moments(read_file(Path(source), FeedReader(source, report)))
    return Simulation(library, library.scenario(source), seed)


def moments_of(source: str, library: Library, seed: int, report: Report = lambda fault: None) -> Iterable[Moment]:
    fight = open_fight(source, library, seed, report)
    return fight.moments() if isinstance(fight, Simulation) else fight


def with_rules(project: Project, other: Path) -> Project:
    """`other` is a rules table, a folder that has one, or another project."""
    if other.is_dir():
        folder = child(other, "rules") if child(other, "rules").is_dir() else other
        if (found := find_sheets(folder).get("rules")) is None:
            raise InputError(other, "has no rules.csv")
        other = found
    return replace(project, rules=load_rules(other, project.config.code_page), rules_path=other)


def tallies(
    project: Project,
    sources: Sequence[str],
    seeds: range,
    against: Path | None,
    workers: int | None,
    languages: Sequence[Languages] = (OWN_LANGUAGE,),
) -> Iterator[list[Tally]]:
    """For each source and seed: a tally in each of `languages` under the project's rules, then under `against`."""
    runs = [Run(project.root, source, seed, against, languages) for source in sources for seed in seeds]
    width = min(workers or cores(), len(runs) // _WORTH_A_PROCESS)
    return spread(_run, _lost, runs, width)


def playthrough(
    projects: Sequence[Project], sources: Sequence[str], seeds: range, languages: Sequence[Languages] = (OWN_LANGUAGE,)
) -> Iterator[list[Tally]]:
    """The sources in order, once for each seed, each run remembering those before. Tallies are as `tallies` gives."""
    library = library_of(projects[0])
    carried = [(project, chosen, Playthrough()) for project in projects for chosen in languages]
    for seed in seeds:
        for source in sources:
            yield [
                play(project, moments_of(source, library, seed), seed, memory, chosen)
                for project, chosen, memory in carried
            ]


@lru_cache(maxsize=1)
def _loaded(root: Path, against: Path | None) -> tuple[list[Project], Library]:
    project = load_project(root)
    return [project, *([with_rules(project, against)] if against else [])], library_of(project)


def _run(run: Run) -> list[Tally]:
    projects, library = _loaded(run.root, run.against)
    return [
        play(project, moments_of(run.source, library, run.seed), run.seed, languages=chosen)
        for project in projects
        for chosen in run.languages
    ]


def _lost(run: Run) -> list[Tally]:
    raise VoiceError(f"the process that played {run.source} with seed {run.seed} died, twice")
