"""The core's records as a game gets them, tied to the project's files and to each other."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from xeno_voice.core import records
from xeno_voice.core.records import Dropped, Reason, Saved
from xeno_voice.present.face import flap
from xeno_voice.project.keys import Keys
from xeno_voice.project.takes import Take

__all__ = ["Dropped", "Ended", "Reason", "Record", "Saved", "Spoke", "mouth_of"]


@dataclass(eq=False)
class Spoke(records.Spoke):
    file: Take = field(kw_only=True)

    @cached_property
    def keys(self) -> Keys | None:
        return self.file.keys

    def as_dict(self, *, keys: bool = False) -> dict[str, Any]:
        fields = super().as_dict(keys=keys)
        return fields | mouth_of(self.keys, self.duration) if keys else fields


@dataclass(eq=False)
class Ended(records.Ended):
    spoke: Spoke


Record = Spoke | Ended | Dropped | Saved


def mouth_of(keys: Keys | None, duration: float) -> dict[str, Any]:
    """The fields by which a client moves the mouth: a take's keys, or else a flap in the same form."""
    return {"keys": keys.motion()} if keys else {"keys": None, "flap": flap(duration).motion()}
