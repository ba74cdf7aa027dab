"""xeno-voice import"""

from pathlib import Path

import click

from xeno_cli import terminal


@click.command("import")
@click.argument("tables", metavar="TABLE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--as", "character", metavar="MEMBER", help="Whose lines they are. Default: from the file's name.")
@click.option("--overwrite", is_flag=True, help="Replace tables that exist, keeping each as .bak.")
@click.pass_obj
def import_(folder: Path | None, tables: tuple[Path, ...], character: str | None, overwrite: bool) -> None:
    """Read line and rule DataTables that Unreal has exported.

    Each TABLE is a CSV or JSON file, or a folder of them. With no project here, one is started in this folder.
    """
    import shutil

    from xeno_pipeline.exchange.unreal.importing import import_tables
    from xeno_voice.plain_text import count
    from xeno_voice.project.loading import child, find_project, sample_root
    from xeno_voice.tables.sheet import find_sheets

    root = folder or find_project(Path.cwd()) or Path()
    for path, rows in import_tables(tables, root, character=character, overwrite=overwrite):
        terminal.say(f"Wrote {path} ({count(rows, 'row')}).")
    if "rules" not in find_sheets(child(root, "rules")):
        written = shutil.copyfile(sample_root() / "rules/rules.csv", child(root, "rules") / "rules.csv")
        terminal.say(f"Wrote {written}, the sample's rules, since there were none.")
    terminal.say(
        "Put each character's sounds in recordings/<Character>/ and run xeno-voice bake, then xeno-voice check."
    )
