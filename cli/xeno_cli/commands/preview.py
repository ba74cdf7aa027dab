"""xeno-voice preview"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options

if TYPE_CHECKING:
    from xeno_voice import Project
    from xeno_voice.events import Event


@click.command()
@click.argument("member", metavar="[MEMBER|SCENARIO]", required=False, shell_complete=options.members)
@click.argument("row", required=False, shell_complete=options.rows)
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    default="preview.mp4",
    metavar="X.mp4",
    help="Write the film to this file. The default is preview.mp4.",
)
@options.voice
@options.text
@click.option(
    "--seed", default=1, metavar="N", help="Give another number to get another take or fight. The default is 1."
)
@click.option(
    "--rig", default="arkit", metavar="NAME", help="Draw only what this face rig can show. The default is arkit."
)
@click.pass_obj
def preview(
    folder: Path | None,
    member: str | None,
    row: str | None,
    out: Path,
    voice: str | None,
    text: str | None,
    seed: int,
    rig: str,
) -> int:
    """Film a line or a whole fight, with sound, faces and subtitles.

    For one line, give the character as MEMBER, and the Name of a row in their table as ROW. For a fight, give a
    SCENARIO: a name that `fight --list` shows, a .toml file, a file of events or `rehearsal`. The default is what
    `demo` plays. For example:

    \b
    xeno-voice preview Kael back_slash -o back_slash.mp4
    """
    from contextlib import closing
    from tempfile import TemporaryDirectory

    from xeno_cli.terminal.progress import progress
    from xeno_combat.project_fights import library_of
    from xeno_pipeline.pace.runs import default_source, moments_of
    from xeno_pipeline.preview.movie import FPS, write_movie
    from xeno_pipeline.preview.posing import Poser
    from xeno_pipeline.preview.shots import shoot_fight, shoot_line
    from xeno_pipeline.preview.stage import Stage
    from xeno_voice import InputError, Narrator, VoiceError, WavFile, load_project
    from xeno_voice.files.ownership import OutputFile
    from xeno_voice.files.writing import replacing, writing_to
    from xeno_voice.present.rigs import load_rig

    if out.suffix.lower() != ".mp4":
        raise InputError(out, "the name of a preview should end in .mp4")
    film, project = OutputFile(out, "a preview"), load_project(folder)
    member = member or default_source(project, "demo")
    poser = Poser(load_rig(project, rig))
    with TemporaryDirectory() as scratch:
        wav = Path(scratch, "sound.wav")
        with closing(WavFile(wav)) as sound, Narrator(project, sound, seed=seed, voice=voice, text=text) as narrator:
            if row is not None:
                shots = shoot_line(narrator, _asking_for(project, member, row), poser)
            elif member not in (library := library_of(project)).scenarios and project.character(member):
                raise VoiceError(f"name one of {member}'s rows too: xeno-voice preview {member} ROW")
            else:
                shots = shoot_fight(narrator, moments_of(project, member, library, seed, terminal.warn), poser)
        stage = Stage(shots, project.names)
        with replacing(out) as partial, writing_to(out):
            write_movie(partial, progress(stage.pictures(), len(shots), "Drawing"), wav)
            film.clear()
    film.note(remakeable=True)
    take = f", {shots[0].featured.take.name}" if row else ""
    terminal.say(f"Wrote {out} ({len(shots) / FPS:.1f} s{take}).")
    if missing := "".join(sorted(stage.lettering.missing)):
        terminal.warn(f"No font here has {missing[:20]} with the rest of its line, so boxes are shown. Install one.")
    return int(bool(missing))


def _asking_for(project: "Project", member: str, row: str) -> "list[Event]":
    from xeno_voice import VoiceError
    from xeno_voice.core.names import fold
    from xeno_voice.live.audition import stand_ins
    from xeno_voice.live.remote import speak_event
    from xeno_voice.suggestions import suggest

    (who,) = project.select([member])
    line = next((line for line in who.lines if fold(line.name) == fold(row)), None)
    if line is None:
        raise VoiceError(f"{who.name} has no row {row}. {suggest(row, [line.name for line in who.lines])}")
    request = speak_event(who.name, None, line.art or None, line.addressee or None, True, line.name, {})
    return [*stand_ins(project, request), request]
