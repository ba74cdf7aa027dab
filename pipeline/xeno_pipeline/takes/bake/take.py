"""Carries out one job: a recording, a scratch take, or a take that only needs keys."""

from collections.abc import Callable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace

from xeno_pipeline.takes.audio import broadcast
from xeno_pipeline.takes.audio.decode import Recording, decode
from xeno_pipeline.takes.audio.sound import BadRecording
from xeno_pipeline.takes.bake import making
from xeno_pipeline.takes.bake.current import digest_source, digest_words, forms_of
from xeno_pipeline.takes.bake.decisions import Action, decide
from xeno_pipeline.takes.bake.flags import Flag
from xeno_pipeline.takes.bake.job import Job, Result
from xeno_pipeline.takes.bake.provenance import Treated
from xeno_pipeline.takes.bake.record import Lineage, Record, State
from xeno_pipeline.takes.bake.samples import digest_sound
from xeno_pipeline.takes.bake.store import store
from xeno_pipeline.takes.bake.treatment import stamped
from xeno_voice import InputError
from xeno_voice.project import upgrade
from xeno_voice.project.keys import keys_of


def bake_take(
    job: Job, perform: Callable[[], Recording] | None = None, tries: Sequence[AbstractSet[Flag]] = ()
) -> Result:
    """`perform` gives a scratch take's sound. Each of `tries` is the flags for which that reading is passed over."""
    try:
        if perform:
            return _voice(job, perform, tries)
        return _key_by_hand(job) if job.origin == "hand" else _bake(job)
    except (BadRecording, InputError) as error:
        return Result(job, "refused", cause=str(error))
    except OSError as error:
        return Result(job, "refused", cause=f"{error.filename or job.take}: {error.strerror}")


def _bake(job: Job) -> Result:
    # Hashed before they are read: if one changes in between, the next bake sees that and does it again.
    source, words = digest_source(job), digest_words(job)
    recording, record = decode(job.source, channel=job.settings.channel), _record_of(job)
    sound, before = digest_sound(recording.sound), record.made
    lineage = Lineage("recording", source, sound, job.place, job.settings.digest)
    if forms_of(job) == [record.take] and decide(record, job, source, sound) is Action.REKEY:
        return _keep_sound(
            job, record, lineage._replace(origin=record.origin, edited=True, treated=record.lineage.treated)
        )
    same_source = bool(before and (before.sound == sound or before.source == source))
    job = job.keeping_fixes(before, same_source)
    trimmed, old_rate = making.trimmed(recording, job), recording.sound.rate
    del recording  # each may be large
    audio = making.levelled(trimmed, job)
    del trimmed
    rate, bits = audio.take.sound.rate, job.settings.bit_depth
    chunks = broadcast.moved(
        broadcast.read_chunks(job.source), audio.trim_start, old_rate=old_rate, rate=rate, bits=bits
    )
    baked = making.new_take(job, lineage, words, audio, chunks)
    was_reworked = bool(before and before.edited and before.origin == "hand")
    return store(job, baked, same_sound=same_source and not was_reworked)


def _voice(job: Job, perform: Callable[[], Recording], tries: Sequence[AbstractSet[Flag]]) -> Result:
    record = _record_of(job)
    action = decide(record, job) if record.take.exists() else Action.REPLACE
    if action in (Action.REKEY, Action.RELEVEL):
        lineage = record.lineage._replace(source=job.recipe, settings=job.settings.digest)
        lineage = lineage._replace(treated=stamped(lineage.treated, job))
        held = _keep_sound(job, record, lineage, relevels=action is Action.RELEVEL)
        return replace(held, status="held")
    for unwanted in (*tries, set()):
        recording = perform()
        lineage = Lineage("scratch", job.recipe, digest_sound(recording.sound), settings=job.settings.digest)
        same_sound = bool(record.made and record.made.sound == lineage.sound)
        fixed = job.keeping_fixes(record.made, same_sound)
        audio = making.levelled(making.trimmed(recording, fixed), job)
        baked = making.new_take(fixed, lineage, digest_words(job), audio)
        if unwanted.isdisjoint(baked.report["flags"]):
            break
    return store(fixed, baked, same_sound=same_sound)


def _key_by_hand(job: Job) -> Result:
    """For a take that has no recording."""
    record = Record(job.take)
    lineage = record.lineage
    if record.made is None and record.state is State.UNPROVEN:
        lineage = Lineage(upgrade.unsealed_origin(job.take, job.settings.take_format))
    elif lineage.origin == "hand":  # settings cannot reach its sound, but they do flag it
        lineage = lineage._replace(settings=job.settings.digest)
    return _keep_sound(job, record, lineage)


def _record_of(job: Job) -> Record:
    """Of the take that is there, which may be in another format."""
    forms = forms_of(job)
    return Record(forms[0] if len(forms) == 1 else job.take)


def _keep_sound(job: Job, record: Record, lineage: Lineage, *, relevels: bool = False) -> Result:
    """New keys for the take that is there. Its file changes only if it `relevels`, and is off level."""
    job = replace(job, take=record.take)
    take, words, before = record.digest, digest_words(job), record.made
    recording = decode(job.take, channel="mix")
    sound = digest_sound(recording.sound)
    if lineage.origin == "hand" and not lineage.edited:  # it is its own source
        lineage = lineage._replace(source=take, sound=sound)
    same_sound = before is None or record.has_keyed_sound or before.sound == sound
    job = job.keeping_fixes(before, same_sound)
    old = keys_of(job.take) if same_sound else None
    treated = lineage.treated if record.has_keyed_sound else stamped(Treated(), job)
    audio = making.as_it_is(recording, job, old.trim_start if old else 0.0, treated, record.levelling)
    if relevels and not job.settings.is_on_level(audio.take.loudness, audio.take.peak):
        baked = making.new_take(job, lineage, words, making.relevelled(audio, job.settings))
    else:
        baked = making.new_keys(job, lineage, words, audio, take)
    return store(job, baked, same_sound=same_sound)
