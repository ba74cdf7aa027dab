"""xeno-voice bake"""

from pathlib import Path

import click

from xeno_cli.commands.shared import options


@click.command()
@click.argument("sources", metavar="[SRC]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("-o", "--out", type=click.Path(path_type=Path), metavar="OUT", help="The folder for the takes of SRC.")
@click.option("--voice", metavar="LANG", help="Bake only this language. Default: all of them.")
@options.jobs
@click.option("--language", metavar="L", help="The words' language, such as en, ja or ru.")
@options.lip_model
@options.whisper_folder
@click.option("--loudness", "target_loudness", metavar="LUFS", help="Default: -16.")
@click.option("--ceiling", "peak_ceiling", metavar="DBTP", help="Default: -1.")
@click.option("--lead", "lead_margin", metavar="SECONDS", help="Silence kept before the voice. Default: 0.02.")
@click.option("--tail", "tail_margin", metavar="SECONDS", help="Silence kept after it. Default: 0.08.")
@click.option("--rate", "sample_rate", metavar="HZ", help="Default: each recording's own.")
@click.option("--format", "take_format", metavar="wav|flac|ogg", help="Default: wav.")
@click.option("--table", is_flag=True, help="Print each take's figures.")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@click.option(
    "--report", "reports", type=options.FILE, multiple=True, metavar="FILE", help="Write them: .json, .csv or .html."
)
@click.option("--replace", "replaces", is_flag=True, help="Let SRC replace takes that were baked from another folder.")
@click.option("--watch", is_flag=True, help="Keep running, and bake each file once it has arrived.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.pass_obj
def bake(
    folder: Path | None,
    /,
    sources: tuple[Path, ...],
    out: Path | None,
    voice: str | None,
    jobs: int | None,
    table: bool,
    as_json: bool,
    reports: tuple[Path, ...],
    replaces: bool,
    watch: bool,
    cluster: str | None,
    **given: str | None,
) -> int:
    """Trim, level and key recordings.

    With SRC (files or folders) and OUT, bakes those. With neither, bakes the project: recordings/<Character>/ into
    lines/<Character>/, and the same in each locale. Only what has changed is baked again. The project's config
    overrides the defaults below.
    """
    from xeno_cli.commands.shared.baking import Bake

    if bool(sources) != bool(out):
        raise click.UsageError("give both SRC and -o OUT, or neither to bake the project")
    job = Bake(folder, sources, out, given, jobs, cluster, table, as_json, reports, replaces, voice)
    return job.watch() if watch else job.once()
