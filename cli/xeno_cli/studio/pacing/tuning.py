"""`tune` for the Pacing view. It starts from the rules as the page has them, and writes nothing in the project."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import get_args

from xeno_cli.studio import tables
from xeno_cli.studio.asking import Json
from xeno_cli.studio.pacing.measuring import RunsRequest
from xeno_cli.studio.sources import Source
from xeno_pipeline.pace.measures import Measure, Reading, Wish
from xeno_pipeline.pace.tally import Asked
from xeno_pipeline.pace.tuning import propose
from xeno_pipeline.pace.wishes import EXAMPLES, Lock, read_wishes, subjects, wishes_for
from xeno_voice import Project, VoiceError
from xeno_voice.project.loading import Languages


class TuneRequest(RunsRequest):
    """Typed wishes and locks add to the file's. With `only`, the file's wishes are set aside."""

    wishes: list[str] = []  # noqa: RUF012
    locks: list[str] = []  # noqa: RUF012
    only: bool = False
    priorities: bool = False
    waits: bool = False


def wishes_on_file(project: Project) -> Json:
    """With what a wish about each figure may name, for the form."""
    filed = read_wishes(project)
    return {
        "wishes": [wish.text for wish in filed.wishes],
        "locks": [{"rule": lock.rule, "column": lock.column, "text": _in_words(project, lock)} for lock in filed.locks],
        "subjects": {measure: list(subjects(project, measure)) for measure in get_args(Measure)},
    }


def _in_words(project: Project, lock: Lock) -> str:
    row = project.rules.rows.get(lock.rule) if lock.rule is not None else None
    rule = str(Asked(row["Category"], row["Art"])) if row else lock.rule
    return ": ".join(filter(None, (rule, lock.column)))


def _shown(wish: Wish, reading: Reading) -> list[str]:
    """The figure, and the least and the most in one run."""
    return [wish.show(value) for value in (reading.value, reading.low, reading.high)]


@dataclass
class Tuning:
    """One search. Other threads read its `progress` and set its `cancel`."""

    progress: tuple[str, int, int] = ("Starting", 0, 1)
    cancel: Event = field(default_factory=Event)

    def run(self, project: Project, source: Source, asked: TuneRequest, languages: Languages) -> Json:
        if others := sorted(asked.edits.keys() - {"rules"}):
            raise VoiceError(f"save or discard your edits to the {' and the '.join(others)} first")
        read = tables.Tables(project, asked)
        edited = read.edited(asked.edits)
        wanted = wishes_for(edited, [source.place], asked.wishes, asked.locks, only=asked.only)
        if not wanted.wishes:
            raise VoiceError(f"type a wish, or keep some in rules/wishes.csv. Such as: {EXAMPLES}")
        with TemporaryDirectory() as folder:
            proposal = propose(
                replace(edited, rules_path=read.editors["rules"].save(asked.edits.get("rules", []), Path(folder))),
                [source.place],
                wanted.wishes,
                others=wanted.others,
                locks=wanted.locks,
                priorities=asked.priorities,
                waits=asked.waits,
                seeds=asked.seeds,
                languages=languages,
                watch=lambda *progress: setattr(self, "progress", progress),
                cancel=self.cancel,
            )
        found = proposal.as_dict()
        for entry, outcome in zip(found["wishes"] + found["others"], proposal.outcomes + proposal.others, strict=True):
            entry |= {"before": _shown(outcome.wish, outcome.before), "after": _shown(outcome.wish, outcome.after)}
        for obstacle in found["obstacles"]:
            obstacle["text"] = obstacle["text"].replace(source.place, source.name).replace("--runs", "runs")
        return found
