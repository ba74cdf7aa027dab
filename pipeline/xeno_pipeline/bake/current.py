"""Whether a take is up to date. It goes by content, so copying a project or checking it out bakes nothing."""

from xeno_pipeline.bake.job import Job, Result
from xeno_pipeline.bake.provenance import digest_file, digest_value, read_stamp
from xeno_pipeline.words.own import used_in
from xeno_voice import InputError
from xeno_voice.text import read_text


def words_of(job: Job) -> str:
    return read_text(job.transcript) if job.transcript else job.subtitle


def digest_source(job: Job) -> str:
    return job.recipe or digest_file(job.source)


def digest_words(job: Job) -> str:
    own = used_in(words_of(job), job.pronunciations) if job.pronunciations else {}
    return digest_value([digest_file(job.transcript) if job.transcript else job.subtitle, sorted(own.items())])


def unchanged(job: Job) -> Result | None:
    """The last bake's result, if its sound, words, settings and take are all as they were."""
    stamp = read_stamp(job.take)
    if stamp is None:
        return None
    made = stamp.made
    try:
        same = (
            (made.origin, made.settings, made.words) == (job.origin, job.settings.digest, digest_words(job))
            and made.source == digest_source(job)
            and (job.origin == "hand" or made.take == digest_file(job.take))
        )
    except (OSError, InputError):
        return None
    return Result(job, "unchanged", stamp.report) if same else None
