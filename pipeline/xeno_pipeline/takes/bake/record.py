"""One take's record: what its keys and its tag, between them, prove about the file that is there."""

from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xeno_pipeline.takes.bake import corrections
from xeno_pipeline.takes.bake.provenance import Fixes, Made, Origin, Treated, read_stamp
from xeno_voice import InputError
from xeno_voice.files.digests import digest_file
from xeno_voice.files.seal import Tag, tag_of
from xeno_voice.project import upgrade
from xeno_voice.project.keys import keys_of
from xeno_voice.project.takes import rejection_path


class State(Enum):
    BAKED = auto()  # from a recording, and unchanged since
    SCRATCH = auto()  # synthesised, and unchanged since
    WORKED_ON = auto()  # a scratch take that someone has corrected, reviewed or rejected
    UNPROVEN = auto()  # ours, with nothing to show whether it has changed
    EDITED = auto()  # ours, and someone has changed the file
    FOREIGN = auto()  # put there by hand


class Lineage(NamedTuple):
    """Where a file came from, in the terms of `Made`. What is not known is empty."""

    origin: Origin
    source: str = ""
    sound: str = ""
    place: str = ""
    settings: str = ""
    edited: bool = False
    treated: Treated = Treated()


def _lineage_in(made: Made) -> Lineage:
    return Lineage(made.origin, made.source, made.sound, made.place, made.settings, made.edited, made.treated)


class Record:
    """`made` is what the keys say, which may be of another file than this. Nothing is read twice, or before it is
    needed, so make a new record to see a change.
    """

    def __init__(self, take: Path) -> None:
        stamp = read_stamp(take)
        self.take = take
        self.made: Made | None = upgrade.upgraded_made(stamp.made) if stamp else None
        self.report = stamp.report if stamp else {}

    @cached_property
    def digest(self) -> str:
        return digest_file(self.take)

    @cached_property
    def tag(self) -> Tag | None:
        tag = tag_of(self.take)
        return tag if tag and (tag.kind in ("recording", "scratch") or upgrade.unsealed_samples(tag)) else None

    @property
    def keyed(self) -> Made | None:
        """What the keys say, if they were made for these very bytes."""
        return self.made if self.made and self.made.take == self.digest else None

    @cached_property
    def has_keyed_sound(self) -> bool:
        """Whether the keys are of this sound, though the file's tags or markers may have changed."""
        if not self.made:
            return False
        if self.keyed:
            return True
        from xeno_pipeline.takes.bake.samples import digest_samples_in  # slow to import

        samples = self.made.samples or upgrade.unsealed_samples(self.tag)
        return bool(samples) and samples == digest_samples_in(self.take)

    @property
    def is_foreign(self) -> bool:
        """Quicker than `state`, since it reads no sound if the keys say that a bake made the take."""
        keys_say_ours = self.made and (self.made.origin != "hand" or self.made.edited)
        return not (keys_say_ours or self.tag)

    @cached_property
    def lineage(self) -> Lineage:
        """The keys say most. A seal says less, but holds when the keys are lost or are another file's."""
        made = self.made
        if made and made.origin != "hand" and self.keyed:
            return _lineage_in(made)
        if self.tag and self.tag.intact:
            return Lineage("scratch" if self.tag.kind == "scratch" else "recording", sound=self.tag.source)
        if made and made.origin != "hand" and self.has_keyed_sound:  # only its tags or markers have changed
            return _lineage_in(made)._replace(edited=True)
        if made and made.is_recorded:  # its sound has changed
            return _lineage_in(made)._replace(origin="hand", edited=True)
        return Lineage("hand")

    @property
    def levelling(self) -> dict[str, float]:
        """What the report says of how this sound was levelled, which the sound itself no longer tells."""
        reported = {name: self.report.get(name) for name in ("loudness_before", "limiting") if self.has_keyed_sound}
        return {name: value for name, value in reported.items() if isinstance(value, int | float)}

    @property
    def origin(self) -> Origin:
        return self.lineage.origin

    @cached_property
    def state(self) -> State:
        if self.is_foreign:
            return State.FOREIGN
        if self.lineage.edited:
            return State.EDITED
        if self.origin == "scratch" and self._is_worked_on():
            return State.WORKED_ON
        if self.lineage.source or (self.tag and self.tag.intact):
            return State.SCRATCH if self.origin == "scratch" else State.BAKED
        if upgrade.unsealed_samples(self.tag) and (self.keyed or not self.made):
            return State.UNPROVEN
        return State.EDITED

    def came_from(self, *hashes: str) -> bool:
        """Whether any is of this take's recording or recipe."""
        known = {self.lineage.source, self.lineage.sound, self.tag.source if self.tag else ""}
        return any(each in known for each in hashes if each)

    def _is_worked_on(self) -> bool:
        if rejection_path(self.take).exists() or (self.made and (self.made.reviewed or self.made.fixes != Fixes())):
            return True
        try:
            keys = keys_of(self.take)
        except InputError:  # broken in editing
            return True
        return keys is not None and (corrections.is_edited(keys) or corrections.is_retimed(keys))
