"""Takes that are missing, stereo or off level, or whose keys are absent or stale."""

from collections.abc import Iterator
from pathlib import Path

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.kinds import NOTED_FLAGS
from xeno_pipeline.takes.bake.corrections import fault_in
from xeno_pipeline.takes.bake.current import digest_source, has_its_words, is_outdated
from xeno_pipeline.takes.bake.flags import MEANINGS
from xeno_pipeline.takes.bake.job import Job, take_key
from xeno_pipeline.takes.bake.plan import JobMaker
from xeno_pipeline.takes.bake.project import recording_jobs
from xeno_pipeline.takes.bake.provenance import Made, made_by, read_stamp
from xeno_pipeline.takes.bake.settings import Settings
from xeno_voice import InputError, Project, VoiceError
from xeno_voice.audio.files import open_audio
from xeno_voice.project import upgrade
from xeno_voice.project.keys import keys_of
from xeno_voice.project.lines import Line
from xeno_voice.project.takes import Take


def check_takes(project: Project) -> Iterator[Finding]:
    settings = Settings.of(project.config)
    maker = JobMaker(settings, project)
    recordings = {take_key(job.take): job for job in recording_jobs(project, settings, maker)}
    for character in project.cast.values():
        for line in character.lines:
            missing = [entry for entry in line.listed if not character.listed(entry)]
            if not (line.original or line.listed or line.takes):
                missing = [f"{line.name} or {line.name}_1"]
            elif line.original and line.listed == line.original.listed:  # a dub may have fewer takes, or none
                missing = []
            for name in missing:
                yield Finding.at(project, line, "missing_take", f"there is no take {name} in {character.folder.name}/")
            in_use = line.playable
            if not line.original and line.takes and not in_use and all(take.rejected for take in line.takes):
                yield Finding.at(project, line, "never_plays", "all its takes are rejected")
            for take in line.takes:
                if take in in_use or not (take.rejected or take.duration):
                    job = recordings.get(take_key(take.path)) or maker.job(take.path, take.path, "hand")
                    for kind, message in _faults(take, line, job):
                        yield Finding.at(project, line, kind, f"{take.path.name} {message}", take.name)
        for hidden, playing in character.takes.doubles:
            message = f"is a second file for {playing.path.name}, and never plays"
            yield Finding("double_take", message, hidden.name, take=hidden.name, is_fault=not hidden.is_scratch)
        used = {take for line in character.lines for take in line.takes}
        for take in character.takes.all():
            if take not in used:
                yield Finding("unused_take", "belongs to no row", take.name, take=take.name)


def _faults(take: Take, line: Line, job: Job) -> Iterator[tuple[str, str]]:
    if not take.duration:
        yield "bad_take", take.fault
        return
    with open_audio(take.path) as sound:
        if sound.channels != 1:
            yield "stereo", f"has {sound.channels} channels, and an engine can pan only one"
    report = {}
    try:
        keys = keys_of(take.path)
        made = made_by(keys)
        if keys is None:
            yield "no_keys", "has no keys; run xeno-voice bake"
        elif fault := fault_in(keys):
            yield "bad_keys", f"has keys that no face can show: {fault}"
        elif is_outdated(keys, made, take):
            yield "stale_keys", "has changed since its keys were baked; run xeno-voice bake"
        elif made:
            report = stamp.report if (stamp := read_stamp(take.path)) else {}
            if made.revision < upgrade.TRUE_METER:
                report = {"flags": report.get("flags", ())}
            if cause := _staleness(made, line, job):
                yield "stale_keys", cause
            elif made.wording and made.wording != line.words:
                yield "reworded", f"was recorded as '{made.wording}'"
    except InputError as error:
        yield "bad_keys", f"has keys that cannot be read: {error.cause}"
    yield from (
        (flag.value, f"is flagged: {MEANINGS[flag]}") for flag in NOTED_FLAGS if flag in report.get("flags", ())
    )
    try:  # the figures in keys that match the take were measured on this very file
        loudness, peak = (
            (report["loudness"], report["peak"]) if {"loudness", "peak"} <= report.keys() else _measure(take.path)
        )
    except VoiceError as error:
        yield "bad_take", f"cannot be used: {error}"
        return
    if not job.settings.is_on_level(loudness, peak):
        wanted = f"{job.settings.target_loudness:g} LUFS under {job.settings.peak_ceiling:g} dBTP"
        yield "off_level", f"is at {loudness:.1f} LUFS and {peak:.1f} dBTP, not {wanted}"


def _staleness(made: Made, line: Line, job: Job) -> str:
    if job.origin == "recording":
        if made.origin != "recording" and not (made.edited and made.origin == "hand"):
            return f"has a recording, {job.source.name}, that is not baked yet; run xeno-voice bake"
        if made.source != digest_source(job):
            remedy = "move the edited take away, and run xeno-voice bake" if made.edited else "run xeno-voice bake"
            return f"is older than its recording, {job.source.name}; {remedy}"
    elif made.origin == "scratch" and made.wording and made.wording != line.words:
        return f"says '{made.wording}'; run xeno-voice synth"
    return "" if has_its_words(made, job) else "was keyed to other words; run xeno-voice bake"


def _measure(path: Path) -> tuple[float, float]:
    from xeno_pipeline.takes.audio.decode import decode
    from xeno_pipeline.takes.audio.meter import loudness, true_peak  # slow to import, and seldom needed

    sound = decode(path).sound
    return loudness(sound) if len(sound.samples) > 100 else float("-inf"), true_peak(sound)
