"""What a bake does with the take that is there, when something arrives under its name.

No other part of the bake decides whether a take may be replaced.
"""

from enum import Enum, IntEnum, auto
from pathlib import Path

from xeno_pipeline.takes.bake.job import Job
from xeno_pipeline.takes.bake.record import Record, State
from xeno_voice.files.digests import digest_file
from xeno_voice.project import upgrade


class Arrival(IntEnum):
    """A column of the table."""

    OWN_SOURCE = 0  # the recording that it was baked from; for a scratch take, the same words and voice
    RECORDING = 1  # any other recording
    READING = 2  # a scratch take of other words, or in another voice
    BY_HAND = 3  # a take in another format, which someone has put beside it


class Action(Enum):
    REPLACE = auto()  # it can be made again
    SET_ASIDE = auto()  # it goes into .replaced/
    RELEVEL = auto()  # its reading stays, and is brought to the project's level
    REKEY = auto()  # its file stays, and gets new keys
    LEAVE = auto()  # both stay
    REFUSE = auto()


REPLACE, SET_ASIDE, RELEVEL, REKEY, LEAVE, REFUSE = Action

# fmt: off
_TABLE = {
    #                 OWN_SOURCE  RECORDING  READING    BY_HAND
    State.BAKED:     (REPLACE,    SET_ASIDE, REFUSE,    LEAVE),
    State.SCRATCH:   (REPLACE,    REPLACE,   REPLACE,   REPLACE),
    State.WORKED_ON: (RELEVEL,    SET_ASIDE, SET_ASIDE, SET_ASIDE),
    State.UNPROVEN:  (SET_ASIDE,  SET_ASIDE, SET_ASIDE, LEAVE),
    State.EDITED:    (REKEY,      REFUSE,    REFUSE,    LEAVE),
    State.FOREIGN:   (REFUSE,     REFUSE,    REFUSE,    LEAVE),
}
# fmt: on


def decide(record: Record, job: Job, *hashes: str) -> Action:
    """`hashes` are those of the job's recording: its file and its sound."""
    return _TABLE[record.state][_arrival(record, job, hashes)]


def is_replaceable(record: Record) -> bool:
    """Whether it gives way to a recording."""
    return _TABLE[record.state][Arrival.RECORDING] is not REFUSE


def obstacle(record: Record, job: Job) -> str:
    """Why the job is refused, of the causes that show before any sound is read. Empty if there is none."""
    if record.is_foreign:
        return f"{record.take} was not made by a bake, and is in the way; move it"
    made = record.made
    if made is None or job.replaces or made.place in ("", job.place):
        return ""
    beside = (path for path in (job.source, *job.supersedes) if path.parent == job.source.parent)
    if made.source in map(_digest_or_none, beside):  # the folder has only moved
        return ""
    return f"{record.take} was baked from another folder's recording; choose another -o, or add --replace"


def _arrival(record: Record, job: Job, hashes: tuple[str, ...]) -> Arrival:
    if job.origin == "hand":
        return Arrival.BY_HAND
    if job.origin == "recording":
        return Arrival.OWN_SOURCE if record.came_from(*hashes) else Arrival.RECORDING
    if record.origin == "scratch" and record.lineage.source in ("", upgrade.UNKNOWN_RECIPE):
        # Its recipe is lost, so only its words can be compared.
        is_same = record.has_keyed_sound and record.made and record.made.wording == job.subtitle
    else:
        is_same = record.came_from(job.recipe, *job.earlier_recipes)
    return Arrival.OWN_SOURCE if is_same else Arrival.READING


def _digest_or_none(path: Path) -> str | None:
    try:
        return digest_file(path)
    except OSError:
        return None
