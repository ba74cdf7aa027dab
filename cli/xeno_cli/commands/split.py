"""xeno-voice split"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options

if TYPE_CHECKING:
    from xeno_pipeline.takes.split.run import Split

_MOST_NAMED = 20


@click.command()
@click.argument("recording", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("member", required=False, shell_complete=options.members)
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write the pieces into this folder.",
)
@click.option(
    "--pause",
    type=click.FloatRange(0.05, 10),
    metavar="SECONDS",
    help="Cut at pauses this long, and ignore any markers. The default is 0.6, or 0.25 with a MEMBER.",
)
@click.option("--language", metavar="L", help="Say which language the words are in. The default is the project's.")
@click.option(
    "--voice",
    metavar="LANG",
    help="Say that the recording is a dub in this language, and use that locale's words and folders.",
)
@click.option("--labels", type=options.FILE, metavar="X.txt", help="Cut at the labels in this Audacity label file.")
@options.lip_model
@options.whisper_folder
@options.as_json
@click.pass_obj
def split(
    folder: Path | None,
    /,
    recording: Path,
    member: str | None,
    out: Path | None,
    pause: float | None,
    voice: str | None,
    labels: Path | None,
    as_json: bool,
    **given: str | None,
) -> int:
    """Cut one long recording into separate takes.

    The cuts follow the recording's regions and markers, or its pauses if it has none. If you name a character as
    MEMBER, each piece is matched to one of their rows by its label or its words, and goes to recordings/<Member>/.
    Pieces that match no row go to unmatched/. With no MEMBER, the pieces go to a folder named after the recording.

    If you split the same recording again, the pieces that this replaces are moved into .replaced/.
    """
    import json

    from xeno_pipeline.takes.bake.languages import in_voice, settings_of
    from xeno_pipeline.takes.bake.project import check_writable
    from xeno_pipeline.takes.review.curate import recording_folder
    from xeno_pipeline.takes.split import run
    from xeno_pipeline.takes.split.markers import find_markers
    from xeno_pipeline.takes.split.script import Script
    from xeno_voice import load_project
    from xeno_voice.plain_text import columns, count, some
    from xeno_voice.tables.text import ENGLISH

    if labels and pause:
        raise click.UsageError("give --labels or --pause, not both")
    script, unmatched, page = None, out or Path(f"{recording.stem}-takes"), ENGLISH
    if member:
        project = in_voice(load_project(folder), voice)
        page = project.config.code_page
        script = Script(project, project.select([member])[0], settings_of(project, **given))
        if out is None:
            check_writable(project)
        out, unmatched = out or recording_folder(project, script.character), (out or project.home) / "unmatched"
    markers = [] if pause else find_markers(recording, labels, page)
    done = run.split(recording, markers, out or unmatched, unmatched, script, pause)
    pieces = [
        {
            "start": round(match.span[0], 3),
            "end": round(match.span[1], 3),
            "file": str(path),
            "line": match.line and match.line.name,
            "flag": match.doubt or ("unmatched" if script and not match.line else ""),
        }
        for match, path in done.filed.pieces
    ]
    read, flagged = {piece["line"] for piece in pieces}, sum(bool(piece["flag"]) for piece in pieces)
    unread = [line.name for line in script.character.lines if line.name not in read] if script else []
    _warn_of(done)
    status = int(bool(flagged or done.filed.faults or done.misses_lines))
    if as_json:
        left_out = [
            {"start": round(match.span[0], 3), "end": round(match.span[1], 3), "line": match.line and match.line.name}
            for match in done.left_out
        ]
        replaced = list(map(str, done.filed.replaced))
        print(json.dumps({"pieces": pieces, "not_heard": unread, "left_out": left_out, "replaced": replaced}))
        return status
    rows = [(f"{piece['start']:.2f}", f"{piece['end']:.2f}", piece["file"], piece["flag"]) for piece in pieces]
    for line in columns(("From", "To", "File", "Listen to it"), rows):
        terminal.say(line)
    if unread:
        terminal.say(f"Not heard: {', '.join(unread)}")
    if superseded := done.filed.replaced:
        names = some([path.name for path in superseded], _MOST_NAMED)
        terminal.say(f"Moved {count(len(superseded), 'superseded file')} into the .replaced/ beside each: {names}")
    how = " by its markers" if markers else ""
    doubtful = f", {flagged} to listen to" if flagged else ""
    terminal.say(f"Cut {count(len(pieces), 'piece')}{how}{doubtful}. Now bake them.")
    return status


def _warn_of(done: "Split") -> None:
    from xeno_voice.plain_text import count, some

    for fault in done.filed.faults:
        terminal.warn(fault)
    for note in done.filed.notes:
        terminal.warn(f"note: {note}")
    if done.left_out:
        stretches = [
            f"{match.span[0]:.2f}-{match.span[1]:.2f} s" + (f" (sounds like {match.line.name})" if match.line else "")
            for match in done.left_out
        ]
        said = f"left out {count(len(stretches), 'piece')} of voice outside the regions: {some(stretches, _MOST_NAMED)}"
        remedy = "Mark them, or give --pause to cut at the pauses instead"
        terminal.warn(f"{said}. {remedy}" if done.misses_lines else f"note: {said}")
