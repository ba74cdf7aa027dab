"""xeno-voice import"""

from pathlib import Path

import click

from xeno_cli import terminal


@click.command("import")
@click.argument("tables", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--as",
    "character",
    metavar="MEMBER",
    help="Name the character whose DataTable it is. By default, the name comes from the file.",
)
@click.option(
    "--overwrite", is_flag=True, help="Replace tables that already exist, and keep each old one as a .bak file."
)
@click.option("--text", metavar="LANG", help="Say which language a PO file is in. By default, its header says.")
@click.option(
    "--prefer-file",
    is_flag=True,
    help="Use a PO file's translation even where someone has corrected that cell in the table.",
)
@click.pass_obj
def import_(
    folder: Path | None,
    tables: tuple[Path, ...],
    character: str | None,
    overwrite: bool,
    text: str | None,
    prefer_file: bool,
) -> int:
    """Read translators' PO files, or DataTables from Unreal.

    Each FILE is a PO file, a DataTable of lines or rules that Unreal has exported as CSV or JSON, or a folder of them.
    If there is no project here, importing DataTables starts one in this folder.
    """
    from xeno_pipeline.exchange.unreal.importing import has_tables
    from xeno_voice.files.writing import is_litter

    named = [path for path in tables if path.suffix.lower() in (".po", ".pot") and not path.is_dir()]
    inside = [
        path
        for source in tables
        for path in sorted(source.rglob("*"))
        if path.suffix.lower() == ".po" and not is_litter(path.name)
    ]
    others = [path for path in tables if path not in named and (not inside or has_tables(path))]
    if others:
        _data_tables(folder, others, character, overwrite)
    return _translations(folder, named + inside, text, prefer_file) if named or inside else 0


def _translations(folder: Path | None, paths: list[Path], language: str | None, prefer_file: bool) -> int:
    from xeno_pipeline.exchange.po.importing import import_catalogues
    from xeno_pipeline.takes.bake.project import check_writable
    from xeno_voice import load_project
    from xeno_voice.project.editing import editing

    check_writable(project := load_project(folder))
    with editing(project) as project:
        results = import_catalogues(project, list(dict.fromkeys(paths)), language, prefer_file=prefer_file)
    for result in results:
        for line in result.replaced:
            terminal.say(line)
        for fault in result.faults:
            terminal.warn(fault)
        into = result.language if result.language in project.locales else f"{result.language}, a new locale"
        terminal.say(
            f"{result.path} into {into}: {result.added} added, {len(result.replaced)} changed,"
            f" {result.confirmed} confirmed, {len(result.faults)} to look at."
        )
    return int(any(result.faults for result in results))


def _data_tables(folder: Path | None, tables: list[Path], character: str | None, overwrite: bool) -> None:
    import shutil

    from xeno_pipeline.exchange.unreal.importing import import_tables
    from xeno_voice.files.locking import turn_at
    from xeno_voice.plain_text import count
    from xeno_voice.project.loading import child, find_project, sample_root
    from xeno_voice.tables.sheet import find_sheets

    root = folder or find_project(Path.cwd()) or Path()
    with turn_at(root):
        imported = import_tables(tables, root, character=character, overwrite=overwrite)
    for path, rows in imported:
        terminal.say(f"Wrote {path} ({count(rows, 'row')}).")
    if "rules" not in find_sheets(child(root, "rules")):
        written = shutil.copyfile(sample_root() / "rules/rules.csv", child(root, "rules") / "rules.csv")
        terminal.say(f"Wrote {written}, the sample's rules, since there were none.")
    terminal.say(
        "Put each character's sounds in recordings/<Character>/ and run xeno-voice bake, then xeno-voice check."
    )
