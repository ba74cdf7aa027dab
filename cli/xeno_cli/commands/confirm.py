"""xeno-voice confirm"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("language", metavar="LANG")
@click.argument("member", required=False, shell_complete=options.members)
@click.argument("rows", metavar="[ROW]...", nargs=-1, shell_complete=options.rows)
@click.pass_obj
def confirm(folder: Path | None, language: str, member: str | None, rows: tuple[str, ...]) -> None:
    """Confirm that translations still fit their reworded originals.

    When a line is reworded, its translations and their takes are marked as stale. This clears that mark in the language
    LANG: for every row, for all the rows of the character MEMBER, or for the ROWs that you name.
    """
    from xeno_pipeline.script.originals import Originals, source_text
    from xeno_pipeline.takes.bake.project import check_writable
    from xeno_voice import VoiceError, load_project
    from xeno_voice.core.names import fold
    from xeno_voice.plain_text import count
    from xeno_voice.project.loading import checked_language
    from xeno_voice.suggestions import suggest

    project, tag = load_project(folder), checked_language(language)
    check_writable(project)
    if tag not in project.locales:
        raise VoiceError(f"there is no locale {tag}. {suggest(tag, project.locales)}")
    record = Originals(project.in_locale(tag))
    lines = [line for who in record.locale.select([member] if member else []) for line in who.lines]
    for name in rows:
        if not any(fold(line.name) == fold(name) for line in lines):
            raise VoiceError(f"{member} has no row {name}. {suggest(name, [line.name for line in lines])}")
    stale = record.stale()
    chosen = [line for line in lines if line in stale and (not rows or fold(line.name) in map(fold, rows))]
    for line in chosen:
        record.note(line, source_text(line))
    record.save()
    for line in chosen:
        terminal.say(f"{line.character}'s {line.name}: '{line.subtitle}' now stands for '{source_text(line)}'")
    terminal.say(f"Confirmed {count(len(chosen), 'row')}; {len(stale) - len(chosen)} still stale in {tag}.")
