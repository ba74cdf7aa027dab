"""What the Fight and Pacing views can play, and the lines of a feed that were skipped."""

import secrets
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from flask import abort

from xeno_cli.studio.desk import Desk, is_own
from xeno_combat.project_fights import library_of
from xeno_combat.simulation import Simulation
from xeno_pipeline.pace.runs import REHEARSAL, open_fight
from xeno_voice import InputError, Project
from xeno_voice.feed.reader import Moment

MOST_LISTED = 1000


class Skipped:
    def __init__(self) -> None:
        self._lines, self._count = list[str](), 0

    def note(self, fault: InputError) -> None:
        self._count += 1
        if self._count <= MOST_LISTED:
            self._lines.append(f"{fault.place}: {fault.cause}")

    def as_dict(self) -> dict[str, Any]:
        return {"lines": self._lines, "count": self._count}


class NoEvents(InputError):
    def __init__(self, name: str, skipped: Skipped) -> None:
        first = skipped.as_dict()["lines"][:1]
        super().__init__(name, "; ".join(["holds no events", *first]))
        self.skipped = skipped


class Source(NamedTuple):
    """The page knows it by its `name`, and the pipeline by its `place`: a source's name, or a feed's path."""

    name: str
    place: str

    def open(self, project: Project, seed: int, skipped: Skipped) -> Simulation | Iterator[Moment]:
        fight = open_fight(self.place, library_of(project), seed, skipped.note, project)
        if isinstance(fight, Simulation):
            return fight
        if (first := next(rest := iter(fight), None)) is None:
            raise NoEvents(self.name, skipped)
        return chain([first], rest)


class Sources:
    """Scenarios, the rehearsal, the feeds in the project's folder and its feeds/, and those opened from elsewhere."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._opened = desk, dict[str, str]()

    def places(self, project: Project) -> dict[str, str]:
        root = self._desk.root
        feeds = [path for pattern in ("*.jsonl", "feeds/*.jsonl") for path in sorted(root.glob(pattern))]
        own = {path.relative_to(root).as_posix(): str(path) for path in feeds if is_own(project, path)}
        return {name: name for name in (*library_of(project).scenarios, REHEARSAL)} | own | self._opened

    def named(self, project: Project, name: str) -> Source:
        return Source(name, self.places(project).get(name) or abort(404, "there is no such scenario or feed"))

    def keep(self, file_name: str, data: bytes) -> str:
        """Until the studio stops, or another of its name is opened. Returns the name that the page knows it by."""
        name, path = f"{file_name} (opened)", self._desk.scratch / f"{secrets.token_hex(8)}.jsonl"
        path.write_bytes(data)
        self._opened[name] = str(path)
        self._desk.follower.note_change()
        return name
