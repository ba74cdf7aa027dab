"""xeno-voice describe"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("members", nargs=-1, shell_complete=options.members)
@options.as_json
@click.pass_obj
def describe(folder: Path | None, members: tuple[str, ...], as_json: bool) -> None:
    """Print the settings, the rules and each character's lines.

    Name characters as MEMBERS to see only their lines.
    """
    import json

    from xeno_pipeline.exchange.export.manifest import tables
    from xeno_voice import load_project
    from xeno_voice.live.description import describe_project

    project = load_project(folder)
    if as_json:
        print(json.dumps(tables(project, project.select(members), lambda take: take.name)))
        return
    for line in describe_project(project, members):
        terminal.say(line)
