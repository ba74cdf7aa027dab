"""xeno-voice synth"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("members", nargs=-1, shell_complete=options.members)
@click.option(
    "--takes",
    type=click.IntRange(1, 8),
    metavar="N",
    help="Bring each line up to this many takes. By default, a new line gets two.",
)
@click.option("--voice", metavar="LANG", help="Voice only this language, instead of every language that has voices.")
@options.jobs
@click.pass_obj
def synth(folder: Path | None, members: tuple[str, ...], takes: int | None, voice: str | None, jobs: int | None) -> int:
    """Make temporary, synthetic takes for lines with no recording.

    Each line's Spoken cell, or else its Subtitle, is read aloud in the character's voice from lines/voices.toml.
    A locale is voiced only if its own lines/voices.toml names voices. Name characters as MEMBERS to voice only them.
    """
    from xeno_cli.terminal.bake_summary import BakeSummary, folders_of
    from xeno_cli.terminal.progress import progress
    from xeno_pipeline.takes.synth.plan import plan_all_scratch
    from xeno_pipeline.takes.synth.run import synthesise
    from xeno_voice import load_project

    project, summary = load_project(folder), BakeSummary()
    plan = plan_all_scratch(project, members, takes, voice)
    for note in plan.notes:
        terminal.warn(f"not voiced: {note}")
    for result in progress(synthesise(plan.takes, project.root, workers=jobs), len(plan.takes), "Voicing"):
        summary.add(result)
    for line in summary.lines("Voiced", folders_of([take.job for take in plan.takes], project)):
        terminal.say(line)
    return int(bool(plan.notes or summary.counts["refused"]))
