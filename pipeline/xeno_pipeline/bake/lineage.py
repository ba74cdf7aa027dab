"""Where a take came from, when it is to get new keys and keep its sound."""

from pathlib import Path

import soundfile
from msgspec.structs import replace

from xeno_pipeline.audio.encode import to_pcm
from xeno_pipeline.audio.sound import Floats
from xeno_pipeline.bake.job import Job
from xeno_pipeline.bake.provenance import UNSEALED, Made, take_tag
from xeno_voice.audio.files import open_sound
from xeno_voice.files.digests import digest


def digest_samples(samples: Floats) -> str:
    return digest(to_pcm(samples).data)[:16]


def digest_samples_in(take: Path) -> str:
    """Which a change of tags or markers leaves alone. Empty for a form that no bake writes."""
    try:
        with open_sound(take) as sound:
            return (
                digest_samples(sound.read(sound.frames, "float32"))
                if sound.channels == 1 and sound.frames < 2**27
                else ""
            )
    except soundfile.SoundFileError:
        return ""


def is_same_sound(take: Path, now: Made, before: Made) -> bool:
    tag = take_tag(take)
    samples = before.samples or (tag.source if tag and tag.kind == UNSEALED else None)
    return now.take == before.take or now.sound == before.sound or now.samples == samples


def traced(job: Job, now: Made, before: Made | None, same_sound: bool) -> Made:
    """`now` describes the take as if it had been dropped in by hand. This adds what its old keys or its tag know."""
    tag = take_tag(job.take)
    if tag and tag.intact and not (before and before.take == now.take and before.origin != "hand"):
        origin = "scratch" if tag.kind == "scratch" else "recording"
        return replace(now, origin=origin, source="", sound=tag.source, settings="")
    if before is None:
        if tag and tag.kind == UNSEALED:  # only synth writes Ogg whatever the settings say
            is_scratch = job.take.suffix == ".ogg" and job.settings.take_format != "ogg"
            return replace(now, origin="scratch" if is_scratch else "recording", source="", settings="")
        return now
    linked = replace(now, source=before.source, sound=before.sound, place=before.place)
    if same_sound and before.origin != "hand":
        edited = before.edited or before.take != now.take
        return replace(linked, origin=before.origin, settings=before.settings, edited=edited)
    was_recorded = before.origin == "recording" or (before.origin == "hand" and before.edited)
    return replace(linked, edited=True) if was_recorded else now
