"""Voices scratch takes, and bakes each like any recording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xeno_pipeline.takes.audio.decode import Recording
from xeno_pipeline.takes.bake.current import unchanged
from xeno_pipeline.takes.bake.flags import Flag
from xeno_pipeline.takes.bake.job import Result
from xeno_pipeline.takes.bake.run import clear_way
from xeno_pipeline.takes.pool import cores, spread
from xeno_pipeline.takes.synth import piper_voice
from xeno_pipeline.takes.synth.plan import Scratch
from xeno_pipeline.takes.words.english import is_cry
from xeno_pipeline.takes.words.script import split_words

# A model now and then garbles a short line, or croaks it so that it levels badly. A try with these flags is redone.
_WRONG = {Flag.OFF_SCRIPT, Flag.OFF_LEVEL}
_TRIES = [_WRONG | {Flag.HEAVY_LIMITING}] * 4 + [_WRONG]
_GRUNT, _LONG_CRY = 0.28, 0.5  # seconds
_WORTH_A_PROCESS = 20  # takes


def synthesise(takes: Sequence[Scratch], project: Path, *, workers: int | None = None) -> Iterator[Result]:
    """A result for each take. If Piper or a voice is missing, VoiceError is raised before anything is written."""
    jobs = [take.job for take in takes]
    refused = clear_way(jobs)
    results = [
        Result(job, "refused", cause=refused[job.source]) if job.source in refused else unchanged(job) for job in jobs
    ]
    stale = [take for take, result in zip(takes, results, strict=True) if result is None]
    if stale:
        piper_voice.check_installed()
        stale[0].job.settings.check_model()
    models = {name: piper_voice.fetch(name, project) for name in sorted({take.voice.model for take in stale})}
    width = max(1, min(workers or cores(), len(stale) // _WORTH_A_PROCESS))
    stale = [replace(take, model=models[take.voice.model], threads=(workers or cores()) // width) for take in stale]
    yield from filter(None, results)
    yield from spread(_voice, _lost, stale, width)


def _voice(take: Scratch) -> Result:
    from xeno_pipeline.takes.bake.take import bake_take

    return bake_take(take.job, lambda: _perform(take), _TRIES)


def _perform(take: Scratch) -> Recording:
    from xeno_pipeline.takes.synth.shaping import as_grunt, shape

    words, is_english = split_words(take.text), take.job.settings.is_english
    grunt = is_english and len(words) == 1 and is_cry(words[0])
    if grunt:
        text = piper_voice.cry_as_ipa(words[0]).replace("]]", "!]]")
    else:
        text = piper_voice.respell(take.text, take.job.pronunciations, is_english=is_english)
    pitch = take.voice.pitch + take.delivery.pitch
    stretch = 2 ** (pitch / 12) / (take.voice.pace * take.delivery.pace)
    sound = piper_voice.read_aloud(take.model, text, stretch=stretch, threads=take.threads)
    sound = shape(sound, take.delivery, pitch=pitch, formant=take.voice.formant + take.delivery.pitch / 4)
    return Recording(as_grunt(sound, _GRUNT if len(words[0]) < 4 else _LONG_CRY) if grunt else sound)


def _lost(take: Scratch) -> Result:
    return Result(take.job, "refused", cause="the process that voiced it died, twice")
