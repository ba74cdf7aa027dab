"""xeno-voice draft"""

from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options

_MOST_FAULTS, _MOST_NAMED = 20, 5


@click.command()
@click.argument("sources", metavar="[FOLDER]...", nargs=-1, type=click.Path(path_type=Path))
@click.argument("member", shell_complete=options.members)
@click.option(
    "--voice",
    metavar="LANG",
    help="Say that the recordings are a dub in this language, and match them to the rows that exist.",
)
@click.option(
    "--words",
    "sheet",
    type=options.FILE,
    metavar="SHEET",
    help="Read the words from this .csv, .tsv or .xlsx sheet of file names and their text.",
)
@click.pass_obj
def draft(folder: Path | None, sources: tuple[Path, ...], member: str, voice: str | None, sheet: Path | None) -> int:
    """Bring in a folder of recordings, and add rows for them.

    Each FOLDER, or single file, is copied into recordings/<Member>/ for the character MEMBER. Files whose names differ
    only by a number become the takes of one row, unless their words differ. The words come from a .txt file beside each
    recording, or from --words. With no FOLDER, only the words are brought in.

    If the sheet has several characters or languages, only MEMBER's words in the language being drafted are read. Rows
    and files that already exist are never changed.
    """
    from xeno_pipeline.script.draft import run
    from xeno_voice import load_project
    from xeno_voice.plain_text import count, some

    if not sources and not sheet:
        raise click.UsageError("give a FOLDER and a MEMBER, or a MEMBER and --words")
    project = load_project(folder)
    language = project.in_locale(voice) if voice else project
    done = run.draft(language, member, sources, sheet)
    for fault in done.faults[:_MOST_FAULTS]:
        terminal.warn(fault)
    if len(done.faults) > _MOST_FAULTS:
        terminal.warn(f"and {len(done.faults) - _MOST_FAULTS:,} more")
    if done.other_languages:
        others = "/, ".join(done.other_languages)
        terminal.warn(f"note: took the folders of {language.language}, and not {others}/; give --voice for each")
    if done.other_names:
        terminal.warn(f"note: passed over the rows of {some(done.other_names, _MOST_NAMED)} in {sheet}")
    if done.other_characters:
        terminal.warn(f"note: left out {count(done.other_characters, 'recording')} of other characters in {sheet}")
    if done.untranslated:
        rows = count(len(done.untranslated), "row")
        terminal.warn(f"note: {sheet} has the original's own words for {rows}: {some(done.untranslated, _MOST_NAMED)}")
    if done.kept:
        rows = count(len(done.kept), "row")
        terminal.warn(
            f"note: some words were not used, since {rows} had others already: {some(done.kept, _MOST_NAMED)}"
        )
    if done.unused:
        names = count(len(done.unused), "name")
        terminal.warn(f"note: nothing of {member}'s matches {names} in {sheet}: {some(done.unused, _MOST_NAMED)}")
    if sources:
        present = f"; {done.present:,} there already" if done.present else ""
        terminal.say(f"Copied {count(done.copied, 'recording')} into {done.folder.relative_to(project.root)}{present}.")
    terminal.say(f"Added {count(done.rows, 'row')} to {done.table.relative_to(project.root)}.")
    steps = ["run xeno-voice bake"] if done.copied else []
    if done.rows and not language.original:
        steps.append("give each row a Category")
    if steps:
        terminal.say(f"Now {', and '.join(steps)}.")
    return int(bool(done.faults))
