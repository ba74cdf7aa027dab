"""What a bake does with the take that is there, when something arrives under its name."""

from enum import Enum, auto

from xeno_pipeline.takes.bake.job import Job
from xeno_pipeline.takes.bake.record import Record, State
from xeno_voice.project import upgrade


class Arrival(Enum):
    OWN_SOURCE = auto()  # the recording that it was baked from; for a scratch take, the same words and voice
    RECORDING = auto()  # any other recording
    READING = auto()  # a scratch take of other words, or in another voice
    BY_HAND = auto()  # a take in another format, which someone has put beside it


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
    return dict(zip(Arrival, _TABLE[record.state], strict=True))[_arrival(record, job, hashes)]


def is_replaceable(record: Record) -> bool:
    """Whether it gives way to a recording."""
    return record.state not in (State.EDITED, State.FOREIGN)


def _arrival(record: Record, job: Job, hashes: tuple[str, ...]) -> Arrival:
    if job.origin == "hand":
        return Arrival.BY_HAND
    if job.origin == "recording":
        return Arrival.OWN_SOURCE if record.came_from(*hashes) else Arrival.RECORDING
    if record.origin == "scratch" and record.lineage.source in (
        "",
        upgrade.UNKNOWN_RECIPE,
    ):  # then the words are all there is to go by
        is_same = record.has_keyed_sound and record.made and record.made.wording == job.subtitle
    else:
        is_same = record.came_from(job.recipe, *job.earlier_recipes)
    return Arrival.OWN_SOURCE if is_same else Arrival.READING
