"""xeno-voice script"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("members", nargs=-1, shell_complete=options.members)
@click.option("--pickups", is_flag=True, help="List only the lines that are unrecorded, rejected or reworded.")
@click.option(
    "-o",
    "--out",
    type=options.FILE,
    metavar="X.csv",
    help="Write the script to this spreadsheet instead of printing it.",
)
@click.option(
    "--voice", metavar="LANG", help="Write the script for this language's actors, with the original beside each line."
)
@options.as_json
@click.pass_obj
def script(
    folder: Path | None, members: tuple[str, ...], pickups: bool, out: Path | None, voice: str | None, as_json: bool
) -> None:
    """Print the script that the actors record from.

    Name characters as MEMBERS to list only their lines.
    """
    import json
    from dataclasses import asdict

    from xeno_pipeline.script.actor_script import cues
    from xeno_pipeline.takes.bake.languages import in_voice
    from xeno_voice import InputError, load_project
    from xeno_voice.files.writing import write_atomically
    from xeno_voice.plain_text import count
    from xeno_voice.tables.sheet import encode_sheet

    project = in_voice(load_project(folder), voice)
    found = [cue for who in project.select(members) for cue in cues(project, who) if cue.pickup or not pickups]
    if as_json:
        print(json.dumps(list(map(asdict, found))))
    elif out:
        titles = ("Character", "Line", "Original", "Original Seconds", "Direction", "Context", "Files", "Pickup")
        rows = [
            (c.character, c.line, c.original, c.seconds, c.direction, c.context, " | ".join(c.files), c.pickup)
            for c in found
        ]
        data = encode_sheet(row if project.original else row[:2] + row[4:] for row in (titles, *rows))
        if out.suffix.lower() != ".csv":
            raise InputError(out, "a script's name should end in .csv")
        if out.exists() and out.read_bytes() != data:  # scripts get notes written on them
            raise InputError(out, "exists; choose another name, or delete it")
        write_atomically(out, data)
        terminal.say(f"Wrote {count(len(found), 'line')} to {out}.")
    else:
        for cue in found:
            terminal.say(f"{cue.character.upper()}  {cue.direction} {cue.line or f'({cue.name})'}")
            if cue.original or cue.seconds:
                terminal.say(f"    Original: {cue.original}{f' ({cue.seconds:.1f} s)' if cue.seconds else ''}")
            if cue.context:
                terminal.say(f"    {cue.context}")
            terminal.say(f"    Deliver: {', '.join(cue.files)}{f' ({cue.pickup})' if pickups else ''}")
            terminal.say()
        home = f"locales/{project.home.name}/" if project.original else ""
        terminal.say(f"{count(len(found), 'line')}. Recordings go in {home}recordings/<Character>/.")
