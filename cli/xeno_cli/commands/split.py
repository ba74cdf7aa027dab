"""xeno-voice split"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("recording", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("member", required=False, shell_complete=options.members)
@click.option("-o", "--out", type=click.Path(path_type=Path, file_okay=False), help="The folder for the pieces.")
@click.option("--pause", type=click.FloatRange(0.05, 10), metavar="SECONDS", help="The shortest pause to cut at.")
@click.option("--language", metavar="L", help="The script's language. Default: the project's.")
@options.as_json
@click.pass_obj
def split(
    folder: Path | None,
    recording: Path,
    member: str | None,
    out: Path | None,
    pause: float | None,
    language: str | None,
    as_json: bool,
) -> int:
    """Cut one long recording into takes at its pauses.

    With a MEMBER, each is matched to one of their rows by its words, and goes to recordings/<Member>/; what cannot be
    matched goes to unmatched/. Without, the pieces are numbered, in a folder named after the recording.
    """
    import json

    from xeno_pipeline.bake.project import check_writable
    from xeno_pipeline.bake.settings import Settings
    from xeno_pipeline.curate import recording_folder
    from xeno_pipeline.split import run
    from xeno_voice import load_project
    from xeno_voice.plain_text import columns, count

    script, unmatched = None, out or Path(f"{recording.stem}-takes")
    if member:
        project = load_project(folder)
        script = run.Script(
            project, project.select([member])[0], Settings.of(project.config, language=language).language
        )
        if out is None:
            check_writable(project)
        out, unmatched = out or recording_folder(project, script.character), (out or project.root) / "unmatched"
    pieces = [
        {
            "start": round(match.span[0], 3),
            "end": round(match.span[1], 3),
            "file": str(path),
            "line": match.line and match.line.name,
        }
        | {"flag": match.doubt or ("unmatched" if script and not match.line else "")}
        for match, path in run.split(recording, out or unmatched, unmatched, script, pause)
    ]
    read, flagged = {piece["line"] for piece in pieces}, sum(bool(piece["flag"]) for piece in pieces)
    unread = [line.name for line in script.character.lines if line.name not in read] if script else []
    if as_json:
        print(json.dumps({"pieces": pieces, "not_heard": unread}))
        return int(flagged > 0)
    rows = [(f"{piece['start']:.2f}", f"{piece['end']:.2f}", piece["file"], piece["flag"]) for piece in pieces]
    for line in columns(("From", "To", "File", "Listen to it"), rows):
        terminal.say(line)
    if unread:
        terminal.say(f"Not heard: {', '.join(unread)}")
    terminal.say(f"Cut {count(len(pieces), 'piece')}{f', {flagged} to listen to' * bool(flagged)}. Now bake them.")
    return int(flagged > 0)
