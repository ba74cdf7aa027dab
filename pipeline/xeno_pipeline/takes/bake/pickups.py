"""Of two recordings of one take, such as Grenade.ogg and Grenade.wav, the later is a pickup and replaces the other.

The take's keys say which is later, since they list the recordings that it has been baked from. A file's date would
not outlast a copy.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from xeno_pipeline.takes.bake.job import Job, take_key
from xeno_pipeline.takes.bake.listing import Listing
from xeno_pipeline.takes.bake.provenance import Made, Source, made_before
from xeno_voice import VoiceError
from xeno_voice.files.digests import digest_file
from xeno_voice.project.keys import SUFFIX


def with_pickups(jobs: Iterable[Job]) -> list[Job]:
    """Less those that a pickup has replaced. Where the keys cannot tell, all of a take's jobs stay, and clash."""
    takes, listing = defaultdict(list), Listing()
    for job in jobs:
        takes[take_key(job.take)].append(job)
    return [job for rivals in takes.values() for job in (_latest(rivals, listing) if len(rivals) > 1 else rivals)]


def pickup_notes(jobs: Iterable[Job]) -> list[str]:
    return [f"{path} is passed over for its pickup, {job.source}" for job in jobs for path in job.supersedes]


def earlier_recordings(before: Made, made: Made) -> tuple[Source, ...]:
    """Going back to a recording forgets those that came after it."""
    own = {made.source, made.sound} - {""}
    return tuple(takewhile(own.isdisjoint, before.recordings))


def _latest(rivals: list[Job], listing: Listing) -> list[Job]:
    take = rivals[0].take
    names = listing.spellings(str(take.parent), take.stem + SUFFIX)
    made = made_before(take.with_stem(names[0].removesuffix(SUFFIX))) if names else None
    known = made.recordings if made else ()
    turns = [_turn(job.source, known) for job in rivals]
    if turns.count((len(known), False)) > 1:
        return rivals
    latest = rivals[turns.index(max(turns))]
    return [replace(latest, supersedes=tuple(job.source for job in rivals if job is not latest))]


def _turn(recording: Path, known: tuple[Source, ...]) -> tuple[int, bool]:
    """Its place among the known recordings, or after them; and whether it is that very file, and not only its sound."""
    with suppress(OSError, VoiceError):  # one that cannot be read is new, and its bake says why
        if (file := digest_file(recording)) in (files := [source.file for source in known]):
            return files.index(file), True
        if (sound := _digest_sound_in(recording)) in (sounds := [source.sound for source in known]):
            return sounds.index(sound), False
    return len(known), False


def _digest_sound_in(recording: Path) -> str:
    from xeno_pipeline.takes.audio.decode import decode  # slow to import
    from xeno_pipeline.takes.bake.samples import digest_sound

    return digest_sound(decode(recording).sound)
