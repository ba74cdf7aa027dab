"""xeno-voice pace"""

from collections.abc import Sequence
from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options

_TRIED_ON = 20  # seeds at most, for each piece of advice


@click.command()
@click.argument("sources", metavar="[SCENARIO | FEED]...", nargs=-1)
@click.option(
    "--runs",
    type=click.IntRange(1, 100_000),
    default=20,
    metavar="N",
    show_default=True,
    help="Play each scenario or feed this many times, each with a different seed.",
)
@click.option("--seed", type=int, default=1, show_default=True, metavar="N", help="Use this seed for the first run.")
@click.option(
    "--against",
    type=click.Path(path_type=Path),
    metavar="OTHER_RULES",
    help="Compare the project's rules with those of this table or project, on the same seeds.",
)
@click.option(
    "--playthrough",
    is_flag=True,
    help="Play the runs as one long game, so that facts and what has been said carry over.",
)
@options.wanted
@options.only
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
    wanted: tuple[str, ...],
    only: tuple[str, ...],
    voice: str | None,
    text: str | None,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Measure how much the party talks, and suggest what to change.

    This plays simulated fights (SCENARIO) or recorded files of events (FEED) through the project's rules, without
    sound. The default is `rehearsal` in a project that has triggers of its own, and otherwise the travel scenario. Each
    suggestion is tried out before it is given. With --voice and no --against, the dub is compared with the original
    language.

    A wish is a target, such as "battle talk <= 40%". The exit status is 1 if a wish is not met.
    """
    import json
    import math
    from functools import partial

    from xeno_cli.terminal.pace_text import pace_text
    from xeno_cli.terminal.stage_bar import stage_bar
    from xeno_combat.project_fights import library_of
    from xeno_pipeline.pace.bench import Bench
    from xeno_pipeline.pace.figures import figures
    from xeno_pipeline.pace.measures import Runs
    from xeno_pipeline.pace.runs import check_sources, default_source, with_rules
    from xeno_pipeline.pace.tally import Tally, total_of
    from xeno_pipeline.pace.variants import StandIn, Variant
    from xeno_pipeline.pace.wishes import wishes_for
    from xeno_voice import load_project
    from xeno_voice.project.loading import Languages
    from xeno_voice.project.rules import Rules

    project = load_project(folder)
    sources = sources or (default_source(project),)
    projects = [project, *([with_rules(project, against)] if against else [])]
    wishes = wishes_for(project, sources, wanted + only, only=bool(only)).wishes
    for fault in (faults := check_sources(project, sources, library_of(project))):
        terminal.warn(fault)
    chosen = Languages().then(voice, text)
    project.edition(*chosen)
    is_dub = not against and chosen.voice not in (None, project.language)
    languages = [chosen._replace(voice=None), chosen] if is_dub else [chosen]
    compared = [
        (each, spoken, {source: Tally(source=source) for source in sources})
        for each in projects
        for spoken in languages
    ]
    seeds, reports = range(seed, seed + runs), []
    with stage_bar() as watch, Bench(project, sources, jobs=jobs, playthrough=playthrough, watch=watch) as bench:

        def trial(spoken: Languages, rules: Rules, stand_ins: Sequence[StandIn]) -> Tally:
            return total_of(bench.tallies([Variant(rules, spoken, stand_ins)], seeds[:_TRIED_ON])[0])

        for at, tally in bench.play([Variant(each.rules, spoken) for each, spoken, _ in compared], seeds, _TRIED_ON):
            compared[at][2][tally.source].add(tally)
        bench.stage = "Trying advice"
        for each, spoken, by_source in compared:
            played = Runs(by_source.values())
            values = [(wish, played.figure(each, wish)) for wish in wishes]
            verdicts = [
                {"wish": wish.text, "met": wish.is_met(value), "shown": wish.show(value)}
                | {"value": None if value == math.inf else value}
                for wish, value in values
            ]
            reports.append(figures(each, played.total, spoken, partial(trial, spoken)) | {"wishes": verdicts})
    if as_json and is_dub:
        print(json.dumps(reports[1] | {"original": reports[0]}))
    elif as_json:
        print(json.dumps(reports[0] | ({"against": reports[1]} if against else {})))
    else:
        names = [project.rules_path.name, *([str(against)] if against else [])]
        for line in pace_text(reports, [f"{names[0]} in {report['voice']}" for report in reports] if is_dub else names):
            terminal.say(line)
    judged = reports[1] if is_dub else reports[0]
    return int(bool(faults) or not all(wish["met"] for wish in judged["wishes"]))
