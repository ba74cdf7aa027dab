"""Makes a take and its keys, in memory: repair, trim, treat, level, key, encode."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from xeno_pipeline.takes.audio.broadcast import Chunks
from xeno_pipeline.takes.audio.decode import Recording
from xeno_pipeline.takes.audio.encode import as_written, encode
from xeno_pipeline.takes.audio.level import Levelled, level
from xeno_pipeline.takes.audio.meter import loudness, true_peak
from xeno_pipeline.takes.audio.repair import Repaired, repair
from xeno_pipeline.takes.audio.sound import BadRecording, Floats, Sound
from xeno_pipeline.takes.audio.tone import profile_of, with_tone
from xeno_pipeline.takes.audio.trim import Trim, cut, find_voice
from xeno_pipeline.takes.bake.current import words_of
from xeno_pipeline.takes.bake.flags import Flag
from xeno_pipeline.takes.bake.job import Job
from xeno_pipeline.takes.bake.merging import Baked
from xeno_pipeline.takes.bake.provenance import Made, Treated
from xeno_pipeline.takes.bake.record import Lineage
from xeno_pipeline.takes.bake.samples import digest_samples, digest_samples_in
from xeno_pipeline.takes.bake.settings import REVISION, Settings
from xeno_pipeline.takes.bake.treatment import stamped
from xeno_pipeline.takes.lips.gestures import with_gestures
from xeno_pipeline.takes.lips.keyer import key_take
from xeno_pipeline.takes.speech.edges import trim_to_voice
from xeno_pipeline.takes.speech.model import Heard, Model, load_model
from xeno_pipeline.takes.words.script import asks_for_noise
from xeno_voice.files import seal
from xeno_voice.files.digests import digest
from xeno_voice.project.keys import Keys

_HEAVY_LIMITING, _QUIET, _NOISY = 9.0, -40.0, 30.0  # dB, LUFS, dB; flags.py gives them in words
_SHORTEST, _SILENT = 0.05, 1e-3  # seconds, and a sample's size
_OFFSET = 0.01  # of full scale; less DC than this is not worth reporting


@dataclass(frozen=True)
class Trimmed:
    """What is kept of a recording, as it is and as the lip model hears it, and the seconds cut from each end.

    `findings` are for the report. `noise` is the whole recording's, if it is to be turned down.
    """

    sound: Sound
    heard: Heard
    start: float
    end: float
    flags: list[Flag]
    treated: Treated
    findings: dict[str, Any]
    noise: Floats | None


@dataclass(frozen=True)
class Audio:
    """`heard` is of the take before levelling, since limiting blurs the rises and falls that tell phones apart.

    `dry` is the voice alone, if the take is more than that brought to its level. The keys follow the dry voice.
    """

    heard: Heard
    take: Levelled
    trim_start: float
    trim_end: float
    flags: list[Flag]
    treated: Treated
    findings: dict[str, Any] = field(default_factory=dict)
    dry: Sound | None = None


def new_take(job: Job, lineage: Lineage, words: str, audio: Audio, chunks: Chunks = ()) -> Baked:
    tag, settings = seal.comment(job.origin, lineage.sound or "0"), job.settings
    data = encode(
        audio.take.sound, settings.take_format, settings.ogg_quality, tag, bits=settings.bit_depth, chunks=chunks
    )
    lineage = lineage._replace(treated=audio.treated)
    made = _made(job, lineage, words, digest(data), len(data), digest_samples(audio.take.written.samples))
    keys, report = _key(job, audio, [])
    return Baked(data, keys, made, report)


def new_keys(job: Job, lineage: Lineage, words: str, audio: Audio, take: str) -> Baked:
    """`take` is the hash of the file that is there."""
    lineage = lineage._replace(treated=audio.treated)
    made = _made(job, lineage, words, take, job.take.stat().st_size, digest_samples_in(job.take))
    keys, report = _key(job, audio, [Flag.EDITED] if lineage.edited else [])
    return Baked(None, keys, made, report)


def _made(job: Job, lineage: Lineage, words: str, take: str, size: int, samples: str) -> Made:
    return Made(
        **lineage._asdict(),
        words=words,
        take=take,
        take_bytes=size,
        keys="",
        wording=job.subtitle,
        revision=REVISION,
        samples=samples,
        transcribed=job.transcript is not None,
        model=job.settings.model_name,
    )


def _key(job: Job, audio: Audio, flags: list[Flag]) -> tuple[Keys, dict[str, Any]]:
    keyed = key_take(
        audio.heard,
        words_of(job),
        loudness=audio.take.loudness_before,
        language=job.settings.language,
        own=job.pronunciations,
    )
    report = _report(
        audio, keyed.by, [*flags, *map(Flag, keyed.flags), *audio.flags, *_level_flags(audio.take, job.settings)]
    )
    keys = with_gestures(keyed.keys, audio.dry or audio.take.sound)
    return replace(keys, duration=round(audio.take.sound.duration, 6), trim_start=audio.trim_start), report


def _model(settings: Settings) -> Model:
    return load_model(settings.lip_model, settings.whisper_folder)


def trimmed(recording: Recording, job: Job) -> Trimmed:
    settings, is_recorded = job.settings, job.origin == "recording"
    untouched = Repaired(recording.sound, ())
    repaired = repair(recording.sound) if is_recorded else untouched  # even if it is off, to know what it would change
    treated = Treated(is_mono=is_recorded and recording.channels == 1, needs_repair=bool(repaired.faults))
    repaired = repaired if settings.repair else untouched
    sound = repaired.sound.at_rate(settings.sample_rate or recording.sound.rate)
    model, margins = _model(settings), {"lead": settings.lead_margin, "tail": settings.tail_margin}
    if job.fixes.trim:
        trim = _corrected_trim(find_voice(sound, **margins), job.fixes.trim, sound)
        heard, is_late = model.listen(cut(sound, trim)), False
    else:
        trim, heard, is_late = trim_to_voice(sound, model, **margins, noises_wanted=asks_for_noise(words_of(job)))
    trims = round(trim.start / sound.rate, 6), sound.duration - trim.end / sound.rate
    kept, noise = cut(sound, trim), None
    if is_recorded and settings.denoise:
        from xeno_pipeline.takes.audio.cleaning import noise_of  # slow to import

        noise = noise_of(sound)
    if noise is not None and trim.clearance is not None:
        trim = replace(trim, clearance=trim.clearance + settings.denoise)
    flags = _recording_flags(recording, trim, is_late=is_late)
    findings = _findings(recording, repaired, kept) if is_recorded else {}
    return Trimmed(kept, heard, *trims, flags, stamped(treated, job), findings, noise)


def _findings(recording: Recording, repaired: Repaired, kept: Sound) -> dict[str, Any]:
    repairs = ["DC offset", *repaired.faults] if abs(recording.offset) > _OFFSET else list(repaired.faults)
    found = {"repairs": repairs, "channel": recording.channel, "tone": list(profile_of(kept))}
    return {name: value for name, value in found.items() if value}


def _corrected_trim(found: Trim, chosen: tuple[float, float], sound: Sound) -> Trim:
    start, end = (max(0, min(len(sound.samples), round(time * sound.rate))) for time in chosen)
    if end - start < _SHORTEST * sound.rate or not abs(sound.samples[start:end]).max() > _SILENT:
        raise BadRecording(f"holds no sound from {chosen[0]:g} s to {chosen[1]:g} s, where it is trimmed to")
    return replace(found, start=start, end=end)


def levelled(kept: Trimmed, job: Job) -> Audio:
    sound = _treated(kept, job)
    take, dry = _level(sound, job.settings), None
    if sound is not kept.sound:
        take, dry = replace(take, loudness_before=_measured(kept.sound)), kept.sound
    treated = msgspec.structs.replace(kept.treated, tail=round(sound.duration - kept.sound.duration, 6))
    return Audio(kept.heard, take, kept.start, kept.end, kept.flags, treated, kept.findings, dry)


def _treated(kept: Trimmed, job: Job) -> Sound:
    """What these need is slow to import, and most bakes ask for none of them."""
    sound, settings = kept.sound, job.settings
    if kept.noise is not None:
        from xeno_pipeline.takes.audio.cleaning import denoised

        sound = denoised(sound, kept.noise, settings.denoise)
    if job.tone:
        sound = with_tone(sound, job.tone)
    if settings.de_ess and job.origin == "recording":
        from xeno_pipeline.takes.audio.cleaning import de_essed

        sound = de_essed(sound, settings.de_ess)
    if settings.effects:
        from xeno_pipeline.takes.audio.effects import with_effects

        sound = with_effects(sound, settings.effects)
    return sound


def relevelled(audio: Audio, settings: Settings) -> Audio:
    old, new = audio.take, _level(audio.take.sound, settings)
    limiting = old.limiting + new.limiting  # both cut deepest at the loudest moment
    return replace(audio, take=replace(new, loudness_before=old.loudness_before, limiting=limiting))


def _level(sound: Sound, settings: Settings) -> Levelled:
    return level(
        sound,
        target=settings.target_loudness,
        ceiling=settings.peak_ceiling,
        as_written=lambda shaped: as_written(shaped, settings.take_format, settings.ogg_quality, settings.bit_depth),
    )


def as_it_is(
    recording: Recording, job: Job, trim_start: float, treated: Treated, levelling: Mapping[str, float]
) -> Audio:
    sound = recording.sound
    flags = _recording_flags(recording, find_voice(sound, lead=0, tail=0), is_late=False)
    measured = _measured(sound)
    before, limiting = levelling.get("loudness_before", measured), levelling.get("limiting", 0.0)
    take = Levelled(sound, sound, before, measured, true_peak(sound), limiting)
    voice = Sound(sound.samples[: len(sound.samples) - round(treated.tail * sound.rate)], sound.rate)
    return Audio(_model(job.settings).listen(voice), take, trim_start, 0.0, flags, treated, dry=voice)


def _measured(sound: Sound) -> float:
    if not math.isfinite(measured := loudness(sound)):
        raise BadRecording("holds no voice: it is too quiet to measure")
    return measured


def _recording_flags(recording: Recording, trim: Trim, *, is_late: bool) -> list[Flag]:
    faults = {
        Flag.NOISY: trim.clearance is not None and trim.clearance < _NOISY,
        Flag.LATE_START: is_late,
        Flag.CUT_SHORT: recording.breaks_off,
        Flag.CLIPPED: bool(recording.clips),
        Flag.CHANNELS_DIFFER: recording.channels_differ,
    }
    return [flag for flag, raised in faults.items() if raised]


def _level_flags(take: Levelled, settings: Settings) -> list[Flag]:
    faults = {
        Flag.OFF_LEVEL: not settings.is_on_level(take.loudness, take.peak),
        Flag.HEAVY_LIMITING: take.limiting > _HEAVY_LIMITING,
        Flag.QUIET: take.loudness_before < _QUIET,
    }
    return [flag for flag, raised in faults.items() if raised]


def _report(audio: Audio, keyed_by: str, flags: list[Flag]) -> dict[str, Any]:
    take = audio.take
    return {
        "loudness_before": round(take.loudness_before, 2),
        "loudness": round(take.loudness, 2),
        "peak": round(take.peak, 2),
        "limiting": round(take.limiting, 2),
        "trim_start": round(audio.trim_start, 3),
        "trim_end": round(audio.trim_end, 3) + 0.0,
        "duration": round(take.sound.duration, 3),
        "keyed_by": keyed_by,
        **audio.findings,
        "flags": [flag.value for flag in Flag if flag in flags],
    }
