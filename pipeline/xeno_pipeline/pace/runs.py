"""Opens the scenarios and feeds that are played, and other tables of rules."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from xeno_combat.data.library import Library
from xeno_combat.simulation import Simulation
from xeno_voice import InputError, Project
from xeno_voice.feed.reader import FeedReader, Moment, Report, moments, read_file
from xeno_voice.project.loading import child
from xeno_voice.project.rules import load_rules
from xeno_voice.tables.sheet import find_sheets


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


def check_sources(sources: Sequence[str], library: Library) -> list[InputError]:
    """Raises for one that cannot be played. Returns the lines of feeds that will be skipped."""
    skipped: list[InputError] = []
    for source in sources:
        if not is_feed(source, library):
            library.scenario(source)
        elif not sum(1 for _ in moments_of(source, library, 0, skipped.append)):
            raise InputError(source, "holds no events")
    return skipped
