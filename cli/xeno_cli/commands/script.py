"""xeno-voice script"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("members", nargs=-1, shell_complete=options.members)
@click.option("--pickups", is_flag=True, help="Only lines that are unrecorded, rejected or reworded.")
@click.option("-o", "--out", type=options.FILE, metavar="X.csv", help="Write a spreadsheet instead of printing.")
@options.as_json
@click.pass_obj
def script(folder: Path | None, members: tuple[str, ...], pickups: bool, out: Path | None, as_json: bool) -> None:
    """Write the recording script, for the MEMBERS named or for all."""
    import json
    from dataclasses import asdict

    from xeno_pipeline.actor_script import cues
    from xeno_voice import InputError, load_project
    from xeno_voice.files.writing import write_atomically
    from xeno_voice.plain_text import count
    from xeno_voice.tables.sheet import encode_sheet

    project = load_project(folder)
    found = [cue for who in project.select(members) for cue in cues(project, who) if cue.pickup or not pickups]
    if as_json:
        print(json.dumps(list(map(asdict, found))))
    elif out:
        rows = [(c.character, c.line, c.direction, c.context, " | ".join(c.files), c.pickup) for c in found]
        data = encode_sheet([("Character", "Line", "Direction", "Context", "Files", "Pickup"), *rows])
        if out.suffix.lower() != ".csv":
            raise InputError(out, "a script's name should end in .csv")
        if out.exists() and out.read_bytes() != data:  # scripts get notes written on them
            raise InputError(out, "exists; choose another name, or delete it")
        write_atomically(out, data)
        terminal.say(f"Wrote {count(len(found), 'line')} to {out}.")
    else:
        for cue in found:
            terminal.say(f"{cue.character.upper()}  {cue.direction} {cue.line or f'({cue.name})'}")
            terminal.say(f"    {cue.context}")
            terminal.say(f"    Deliver: {', '.join(cue.files)}{f' ({cue.pickup})' if pickups else ''}")
            terminal.say()
        terminal.say(f"{count(len(found), 'line')}. Recordings go in recordings/<Character>/.")
