"""xeno-voice pace"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("sources", metavar="[SCENARIO | FEED]...", nargs=-1)
@click.option("--runs", type=click.IntRange(1, 100_000), default=20, show_default=True, help="Seeds for each.")
@click.option("--seed", type=int, default=1, show_default=True, help="The first of them.")
@click.option("--against", type=click.Path(path_type=Path), metavar="OTHER_RULES", help="Compare, on the same seeds.")
@click.option("--playthrough", is_flag=True, help="Play the runs as one, with facts and memory carried over.")
@options.voice
@options.text
@options.jobs
@options.as_json
@click.pass_obj
def pace(
    folder: Path | None,
    sources: tuple[str, ...],
    runs: int,
    seed: int,
    against: Path | None,
    playthrough: bool,
    voice: str | None,
    text: str | None,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Measure how much the party talks, and what to change.

    Plays scenarios or recorded feeds through the real rules, without sound. The default is the travel scenario.
    With --voice and no --against, a dub is compared with the original.
    """
    import json

    from xeno_cli.terminal.pace_text import pace_text
    from xeno_cli.terminal.progress import progress
    from xeno_combat.project_fights import library_of
    from xeno_pipeline.pace import runs as pace_runs
    from xeno_pipeline.pace.figures import figures
    from xeno_pipeline.pace.tally import Tally
    from xeno_voice import InputError, load_project
    from xeno_voice.project.loading import Languages

    project, sources, faults = load_project(folder), sources or ("travel",), list[InputError]()
    projects, library = [project, *([pace_runs.with_rules(project, against)] if against else [])], library_of(project)
    for source in sources:  # so that a fault in one is named once, and before any work
        if not pace_runs.is_feed(source, library):
            library.scenario(source)
        elif not sum(1 for _ in pace_runs.moments_of(source, library, seed, faults.append)):
            raise InputError(source, "holds no events")
    for fault in faults:
        terminal.warn(fault)
    chosen = Languages().then(voice, text)
    project.edition(*chosen)
    is_dub = not against and chosen.voice not in (None, project.language)
    languages = [chosen._replace(voice=None), chosen] if is_dub else [chosen]
    compared = [(each, spoken) for each in projects for spoken in languages]
    totals = [Tally() for _ in compared]
    seeds = range(seed, seed + runs)
    if playthrough:
        played = pace_runs.playthrough(projects, sources, seeds, languages)
    else:
        played = pace_runs.tallies(project, sources, seeds, against, jobs, languages)
    for tallies in progress(played, runs * len(sources), "Playing"):
        for total, tally in zip(totals, tallies, strict=True):
            total.add(tally)
    reports = [figures(each, total, spoken) for (each, spoken), total in zip(compared, totals, strict=True)]
    if as_json and is_dub:
        print(json.dumps(reports[1] | {"original": reports[0]}))
    elif as_json:
        print(json.dumps(reports[0] | ({"against": reports[1]} if against else {})))
    else:
        names = [project.rules_path.name, *([str(against)] if against else [])]
        for line in pace_text(reports, [f"{names[0]} in {report['voice']}" for report in reports] if is_dub else names):
            terminal.say(line)
    return int(bool(faults))
