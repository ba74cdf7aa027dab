"""xeno-voice tune"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("sources", metavar="[SCENARIO | FEED]...", nargs=-1)
@options.wanted
@options.only
@click.option(
    "--lock",
    "locked",
    multiple=True,
    metavar="CELL",
    help='Leave a row, a column or one cell, such as "Art: Chance", as it is. You can repeat this option.',
)
@click.option("--priorities", is_flag=True, help="Allow priorities to change too.")
@click.option("--waits", is_flag=True, help="Allow a Wait to be added or raised, which makes lines late.")
@click.option(
    "--seconds",
    type=click.FloatRange(0),
    default=90,
    metavar="N",
    show_default=True,
    help="Stop searching after this long, and show the best result so far.",
)
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="RULES.csv",
    help="Write the changed rules to this file, and leave the project's as they are.",
)
@click.option("--save", is_flag=True, help="Change the project's rules, if every wish is met.")
@click.option(
    "--runs",
    type=click.IntRange(1, 200),
    default=20,
    metavar="N",
    show_default=True,
    help="Confirm the result on this many runs, each with a different seed.",
)
@click.option(
    "--seed", type=int, default=1, show_default=True, metavar="N", help="Use this seed for the first of those runs."
)
@options.voice
@options.jobs
@options.as_json
@click.pass_obj
def tune(
    folder: Path | None,
    sources: tuple[str, ...],
    wanted: tuple[str, ...],
    only: tuple[str, ...],
    locked: tuple[str, ...],
    priorities: bool,
    waits: bool,
    seconds: float,
    out: Path | None,
    save: bool,
    runs: int,
    seed: int,
    voice: str | None,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Find a small change to the rules that meets your wishes.

    A wish is a target, such as "Art late <= 0.3s", "BattleStart cut <= 10%", "repeat >= 120s", "Kael share <= 30%" or
    "field talk 5-15%". This tries other chances and cooldowns on simulated fights (SCENARIO) or recorded files of
    events (FEED), and confirms the result on fresh seeds. The default is `rehearsal` in a project that has triggers of
    its own, and otherwise the travel scenario. For example:

    \b
    xeno-voice tune --want "battle talk <= 40%, WildDown heard >= 90%"
    """
    import json

    from xeno_cli.terminal.stage_bar import stage_bar
    from xeno_cli.terminal.tune_text import tune_text
    from xeno_combat.project_fights import library_of
    from xeno_pipeline.pace.runs import check_sources, default_source
    from xeno_pipeline.pace.tuning import propose
    from xeno_pipeline.pace.wishes import EXAMPLES, wishes_for
    from xeno_pipeline.takes.bake.project import check_writable
    from xeno_voice import InputError, VoiceError, load_project
    from xeno_voice.files.ownership import OutputFile
    from xeno_voice.project.loading import Languages

    if out and save:
        raise click.UsageError("give -o or --save, not both")
    project = load_project(folder)
    sources = sources or (default_source(project),)
    asked, table = wishes_for(project, sources, wanted + only, locked, only=bool(only)), project.rules_path
    if not asked.wishes:
        none = f"no wish of rules/wishes.csv is for {', '.join(sources)}; " if asked.others and not only else ""
        raise VoiceError(f"{none}give a wish with --want, or in rules/wishes.csv. Such as: {EXAMPLES}")
    if save:
        check_writable(project)
    if out and out.resolve() == table.resolve():
        raise InputError(out, "is the project's own table; use --save to change it")
    if out and out.suffix.lower() != table.suffix.lower():
        raise InputError(out, f"will be a copy of {table.name}, so its name should end in {table.suffix}")
    copy = OutputFile(out, "a tuned table") if out else None
    for fault in (faults := check_sources(project, sources, library_of(project))):
        terminal.warn(fault)
    project.edition(*(languages := Languages().then(voice, None)))
    with stage_bar() as watch:
        proposal = propose(
            project,
            sources,
            asked.wishes,
            others=asked.others,
            locks=asked.locks,
            priorities=priorities,
            waits=waits,
            seconds=seconds,
            seeds=range(seed, seed + runs),
            languages=languages,
            jobs=jobs,
            watch=watch,
        )
    if as_json:
        print(json.dumps(proposal.as_dict()))
    else:
        for line in tune_text(proposal, table.name):
            terminal.say(line)
    notes = []
    if proposal.ran_out:
        notes.append(
            f"The search was stopped to keep within {seconds:g} s, and this is its best so far; see --seconds."
        )
    if not proposal.is_met and not priorities:
        notes.append("Priorities were left alone; --priorities lets them change.")
    if copy:
        copy.write(proposal.file.copy(proposal.changes))
        notes.append(f"Wrote {out}.")
    elif proposal.changes and save and proposal.is_met:
        proposal.file.save(proposal.changes)
        notes.append(f"Saved {table}.")
    elif proposal.changes:
        how = "--save changes the table, and -o writes a copy" if proposal.is_met else "-o writes this table as a copy"
        notes.append(f"Nothing was saved; {how}.")
    if notes and not as_json:
        for line in ("", *notes):
            terminal.say(line)
    return int(bool(faults) or not proposal.is_met)
