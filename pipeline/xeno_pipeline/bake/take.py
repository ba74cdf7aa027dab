"""Bakes one recording: decode, trim, level, key, write."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from xeno_pipeline.audio.decode import Recording, decode
from xeno_pipeline.audio.encode import as_written, encode
from xeno_pipeline.audio.level import Levelled, level
from xeno_pipeline.audio.meter import loudness, true_peak
from xeno_pipeline.audio.sound import BadRecording, Sound
from xeno_pipeline.audio.trim import Trim, cut, find_voice
from xeno_pipeline.bake.corrections import corrected_trim
from xeno_pipeline.bake.current import digest_source, digest_words, forms_of, words_of
from xeno_pipeline.bake.flags import Flag
from xeno_pipeline.bake.job import Job, Result
from xeno_pipeline.bake.lineage import digest_samples, digest_samples_in, is_same_sound, traced
from xeno_pipeline.bake.provenance import Made, Origin, made_before, standing_of, take_tag
from xeno_pipeline.bake.settings import REVISION, Settings
from xeno_pipeline.bake.store import store
from xeno_pipeline.lips.gestures import with_gestures
from xeno_pipeline.lips.keyer import key_take
from xeno_pipeline.speech.edges import trim_to_voice
from xeno_pipeline.speech.model import Heard, Model, load_model
from xeno_pipeline.words.script import asks_for_noise
from xeno_voice import InputError
from xeno_voice.files import seal
from xeno_voice.files.digests import digest, digest_file
from xeno_voice.files.ownership import Standing
from xeno_voice.project.keys import Keys, keys_of

_HEAVY_LIMITING, _QUIET, _NOISY = 9.0, -40.0, 30.0  # dB, LUFS, dB; flags.py gives them in words


@dataclass(frozen=True)
class _Audio:
    """`heard` is of the take before levelling, since limiting blurs the rises and falls that tell phones apart."""

    heard: Heard
    take: Levelled
    trim_start: float
    trim_end: float
    flags: list[Flag]


def bake_take(job: Job, record: Callable[[], Recording] | None = None) -> Result:
    """`record` gives the sound of a job that has no file for its source."""
    try:
        return _key_alone(job) if job.origin == "hand" else _bake(job, record or (lambda: decode(job.source)))
    except (BadRecording, InputError) as error:
        return Result(job, "refused", cause=str(error))
    except OSError as error:
        return Result(job, "refused", cause=f"{error.filename or job.take}: {error.strerror}")


def _bake(job: Job, record: Callable[[], Recording]) -> Result:
    # Hashed before they are read: if one changes in between, the next bake sees that and does it again.
    source, words = digest_source(job), digest_words(job)
    recording, before, settings = record(), made_before(job.take), job.settings
    sound = _digest_sound(recording)
    same_source = bool(before and (before.sound == sound or (before.source == source and not job.recipe)))
    job = job.keeping_fixes(before, same_source)
    if len(forms := forms_of(job)) == 1 and not job.recipe and standing_of(forms[0]) is Standing.CHANGED:
        tag = take_tag(forms[0])
        if same_source or (tag and tag.source == sound):
            link = {"source": source, "sound": sound, "settings": settings.digest, "place": job.place, "edited": True}
            return _key_alone(replace(job, take=forms[0]), **link)
    recording, heard, trims, flags = _trim(recording, job)  # in place of the whole, which may be large
    audio = _Audio(heard, _level(recording.sound, settings), *trims, flags + _faults(recording))
    del recording
    data = encode(audio.take.sound, settings.take_format, settings.ogg_quality, seal.comment(job.origin, sound))
    made = _made(
        job, job.origin, (source, sound, words), digest(data), len(data), digest_samples(audio.take.written.samples)
    )
    keys, report = _key(job, audio, [])
    was_reworked = bool(before and before.edited and before.origin == "hand")
    return store(job, data, keys, made, report, same_sound=same_source and not was_reworked)


def _key_alone(job: Job, **link: Any) -> Result:
    """New keys for a take whose sound is left as it is. `link` ties an edited take to its recording."""
    take, words, before = digest_file(job.take), digest_words(job), made_before(job.take)
    recording = decode(job.take)
    inputs = (take, _digest_sound(recording), words)
    made = _made(job, "hand", inputs, take, job.take.stat().st_size, digest_samples_in(job.take))
    same_sound = before is None or is_same_sound(job.take, made, before)
    job = job.keeping_fixes(before, same_sound)
    made = msgspec.structs.replace(traced(job, made, before, same_sound), **link)
    audio = _as_it_is(recording, job)
    if same_sound and (old := keys_of(job.take)):
        audio = replace(audio, trim_start=old.trim_start)
    keys, report = _key(job, audio, [Flag.EDITED] * made.edited)
    return store(job, None, keys, made, report, same_sound=same_sound)


def _made(job: Job, origin: Origin, inputs: tuple[str, str, str], take: str, size: int, samples: str) -> Made:
    """`inputs` are the hashes of the source, its sound and the words."""
    return Made(
        origin,
        *inputs,
        settings=job.settings.digest,
        take=take,
        take_bytes=size,
        keys="",
        wording=job.subtitle,
        revision=REVISION,
        place=job.place,
        samples=samples,
        transcribed=job.transcript is not None,
        model=job.settings.model_name,
    )


def _digest_sound(recording: Recording) -> str:
    return digest(recording.sound.samples.astype(np.float32, copy=False).data)


def _key(job: Job, audio: _Audio, flags: list[Flag]) -> tuple[Keys, dict[str, Any]]:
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
    return replace(with_gestures(keyed.keys, audio.take.sound), trim_start=audio.trim_start), report


def _model(settings: Settings) -> Model:
    return load_model(settings.lip_model, settings.whisper_folder)


def _trim(recording: Recording, job: Job) -> tuple[Recording, Heard, tuple[float, float], list[Flag]]:
    """What is kept, as the lip model hears it, and the seconds cut from each end."""
    settings = job.settings
    sound = recording.sound.at_rate(settings.sample_rate or recording.sound.rate)
    model, margins = _model(settings), {"lead": settings.lead_margin, "tail": settings.tail_margin}
    if job.fixes.trim:
        trim = corrected_trim(find_voice(sound, **margins), job.fixes.trim, sound)
        heard, is_late = model.listen(cut(sound, trim)), False
    else:
        trim, heard, is_late = trim_to_voice(sound, model, **margins, noises_wanted=asks_for_noise(words_of(job)))
    trims = round(trim.start / sound.rate, 6), sound.duration - trim.end / sound.rate
    return replace(recording, sound=cut(sound, trim)), heard, trims, _noise(trim) + [Flag.LATE_START] * is_late


def _level(sound: Sound, settings: Settings) -> Levelled:
    return level(
        sound,
        target=settings.target_loudness,
        ceiling=settings.peak_ceiling,
        as_written=lambda shaped: as_written(shaped, settings.take_format, settings.ogg_quality),
    )


def _as_it_is(recording: Recording, job: Job) -> _Audio:
    sound = recording.sound
    flags = _noise(find_voice(sound, lead=0, tail=0)) + _faults(recording)
    if not math.isfinite(measured := loudness(sound)):
        raise BadRecording("holds no voice: it is too quiet to measure")
    take = Levelled(sound, sound, measured, measured, true_peak(sound), 0.0)
    return _Audio(_model(job.settings).listen(sound), take, 0.0, 0.0, flags)


def _noise(trim: Trim) -> list[Flag]:
    return [Flag.NOISY] * (trim.clearance is not None and trim.clearance < _NOISY)


def _faults(recording: Recording) -> list[Flag]:
    return [Flag.CUT_SHORT] * recording.breaks_off + [Flag.CLIPPED] * recording.clipped


def _level_flags(take: Levelled, settings: Settings) -> list[Flag]:
    faults = {
        Flag.OFF_LEVEL: not settings.is_on_level(take.loudness, take.peak),
        Flag.HEAVY_LIMITING: take.limiting > _HEAVY_LIMITING,
        Flag.QUIET: take.loudness_before < _QUIET,
    }
    return [flag for flag, raised in faults.items() if raised]


def _report(audio: _Audio, keyed_by: str, flags: list[Flag]) -> dict[str, Any]:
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
        "flags": [flag.value for flag in Flag if flag in flags],
    }
