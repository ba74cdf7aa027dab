"""xeno-voice export"""

from pathlib import Path

import click

from xeno_cli import terminal


@click.command()
@click.argument(
    "form", metavar="FORMAT", type=click.Choice(["unreal", "json", "vrma", "rhubarb"], case_sensitive=False)
)
@click.argument("takes", required=False, type=click.Path(path_type=Path))
@click.option("-o", "--out", type=click.Path(path_type=Path, file_okay=False), help="Default: export/FORMAT.")
@click.option("--content", default="/Game/Voice", show_default=True, help="unreal: the folder that you import it as.")
@click.option("--fps", type=click.IntRange(24, 100), default=24, show_default=True, help="rhubarb: of the DAT files.")
@click.option("--preston-blair", is_flag=True, help="rhubarb: name DAT shapes as OpenToonz needs.")
@click.pass_obj
def export(
    folder: Path | None, form: str, takes: Path | None, out: Path | None, content: str, fps: int, preston_blair: bool
) -> int:
    """Write takes, keys and tables for an engine or an avatar.

    FORMAT is unreal, json, vrma or rhubarb. It exports the project, or else TAKES, a folder of baked takes.
    """
    from xeno_cli.terminal.progress import progress
    from xeno_pipeline.exchange.export import manifest, rhubarb, vrma
    from xeno_pipeline.exchange.export.source import folder_source, project_source
    from xeno_pipeline.exchange.export.writer import write_export
    from xeno_pipeline.exchange.unreal import writing
    from xeno_voice import InputError, VoiceError, load_project
    from xeno_voice.plain_text import count
    from xeno_voice.project.loading import child, find_project, is_project

    out = out or Path("export", form)
    home = find_project(out.resolve())
    if home and any(
        out.resolve().is_relative_to(child(home, name).resolve()) for name in ("lines", "rules", "recordings")
    ):
        raise InputError(out, "is among the project's own files; export to another folder")
    source = (
        folder_source(takes, out) if takes and not is_project(takes) else project_source(load_project(takes or folder))
    )
    if not source.takes and not source.project:
        raise VoiceError(f"there are no takes in {takes}")
    faults = [  # reading all the keys now also refuses broken ones before anything is written
        f"{item.take.name} has no keys{' of its present sound' * bool(item.take.keys)}, so its mouth stays shut;"
        " run xeno-voice bake"
        for item in source.takes
        if not item.keys()
    ]
    silent = [line for line in source.project.lines if not line.playable] if source.project else []
    faults += [f"{line.character}'s {line.name} has no take that plays" for line in silent]
    if form == "unreal":
        files = writing.files(source, content)
    elif form == "rhubarb":
        files = rhubarb.files(source, fps=fps, preston_blair=preston_blair)
    else:
        files = manifest.files(source) if form == "json" else vrma.files(source)
    written = sum(1 for _ in progress(write_export(files, out, form), len(files), "Exporting"))
    for fault in faults:
        terminal.warn(fault)
    terminal.say(f"Exported {count(len(source.takes), 'take')} to {out} ({count(written, 'file')}).")
    return int(bool(faults))
