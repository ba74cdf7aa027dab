"""Runs a bake's jobs on a Dask cluster."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from xeno_pipeline.bake.job import Job, Result
from xeno_pipeline.pool import Pool
from xeno_voice import VoiceError


def on_cluster(
    work: Callable[[Job], Result], lost: Callable[[Job], Result], jobs: list[Job], address: str
) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise VoiceError("--cluster needs Dask: install the cluster extra (uv sync --extra cluster)") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VoiceError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise VoiceError(f"the Dask scheduler at {address} has no workers") from error
        width = max(8, sum(client.nthreads().values()))
        pool = Pool(work, lost, lambda: client.get_executor(pure=False), width, KilledWorker)
        for job, result in zip(jobs, pool.map(map(_from_anywhere, jobs)), strict=True):
            yield replace(result, job=job)


def _from_anywhere(job: Job) -> Job:
    transcript = job.transcript.absolute() if job.transcript else None
    return replace(job, source=job.source.absolute(), take=job.take.absolute(), transcript=transcript)
