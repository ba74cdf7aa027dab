"""xeno-voice export"""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xeno_cli import terminal

if TYPE_CHECKING:
    from xeno_pipeline.exchange.export.source import Source
    from xeno_voice import Project


@click.command()
@click.argument(
    "form",
    metavar="FORMAT",
    type=click.Choice(["unreal", "json", "vrma", "gltf", "rhubarb", "po", "bank"], case_sensitive=False),
)
@click.argument("takes", required=False, type=click.Path(path_type=Path))
@click.option("-o", "--out", type=click.Path(path_type=Path, file_okay=False), help="Default: export/FORMAT.")
@click.option("--content", default="/Game/Voice", show_default=True, help="unreal: the folder that you import it as.")
@click.option("--fps", type=click.IntRange(24, 100), default=24, show_default=True, help="rhubarb: of the DAT files.")
@click.option("--preston-blair", is_flag=True, help="rhubarb: name DAT shapes as OpenToonz needs.")
@click.option(
    "--hold", type=click.FloatRange(0, 1), metavar="SECONDS", help="rhubarb: the shortest cue. Default: 0.09."
)
@click.option("--model", type=click.Path(path_type=Path), metavar="HEAD.glb", help="gltf: the model to animate.")
@click.option("--rig", metavar="NAME", help="json, unreal, gltf: vrm (the default), oculus, arkit, or one in rigs/.")
@click.option("--runtime", is_flag=True, help="bank: also write the C++ library that plays it. Later exports keep it.")
@click.option("--voice", metavar="LANG", help="Only this language's takes. Default: every locale's.")
@click.option(
    "--text", metavar="LANG", help="Only this language's words. Default: as --voice. po: it may be a new one."
)
@click.pass_obj
def export(
    folder: Path | None,
    form: str,
    takes: Path | None,
    out: Path | None,
    content: str,
    fps: int,
    preston_blair: bool,
    hold: float | None,
    model: Path | None,
    rig: str | None,
    runtime: bool,
    voice: str | None,
    text: str | None,
) -> int:
    """Write takes, keys and tables for an engine or an avatar.

    FORMAT is unreal, json, vrma, gltf, rhubarb, po for translators, or bank for a game that ships without Python.
    It exports the project, or else TAKES, a folder of baked takes.
    """
    from xeno_cli.terminal.progress import progress
    from xeno_pipeline.exchange.export import bank, gltf, manifest, rhubarb, vrma
    from xeno_pipeline.exchange.export.model import read_model
    from xeno_pipeline.exchange.export.source import folder_source
    from xeno_pipeline.exchange.export.writer import write_export
    from xeno_pipeline.exchange.unreal import writing
    from xeno_voice import InputError, VoiceError, load_project
    from xeno_voice.plain_text import count
    from xeno_voice.present.rigs import load_rig
    from xeno_voice.project.loading import child, find_project, is_project

    if rig and form in ("vrma", "rhubarb", "po", "bank") and (form, rig.lower()) != ("vrma", "vrm"):
        raise VoiceError(f"export {form} has no choice of rig; leave out --rig")
    if (form == "gltf") != bool(model):
        raise VoiceError("--model is for export gltf" if model else "export gltf needs --model HEAD.glb")
    if hold is not None and (form != "rhubarb" or math.isnan(hold)):
        raise VoiceError("--hold is a number of seconds, for export rhubarb")
    if runtime and form != "bank":
        raise VoiceError("--runtime goes with export bank")
    if form == "bank" and (voice or text or (takes and not is_project(takes))):
        raise VoiceError("a bank holds a whole project in all its languages; leave out TAKES, --voice and --text")
    out = out or Path("export", form)
    head = read_model(model) if model else None
    if head and not rig:
        rig = gltf.best_rig(head)
        terminal.say(f"Using the {rig} rig, which fits {model} best.")
    home = find_project(out.resolve())
    if home and any(
        out.resolve().is_relative_to(child(home, name).resolve())
        for name in ("lines", "rules", "recordings", "locales", "rigs")
    ):
        raise InputError(out, "is among the project's own files; export to another folder")
    if home == out.resolve() and form in ("bank", "json"):  # their takes would land on the project's own
        raise InputError(out, "is the project's own folder; export to another")
    if takes and not is_project(takes):
        if form == "po" or voice or text:
            raise InputError(takes, "is not a project, so it has no languages; a language goes after --text or --voice")
        source = folder_source(takes, out)
    elif form == "po":
        return _for_translators(load_project(takes or folder), text or voice, out)
    else:
        source = _source(load_project(takes or folder), form, voice, text)
    if rig:
        owner = source.project or (load_project(root) if (root := folder or find_project(Path.cwd())) else None)
        source = replace(source, rig=load_rig(owner, rig))
    if not source.takes and not source.project:
        raise VoiceError(f"there are no takes in {takes}")
    faults = [  # reading all the keys now also refuses broken ones before anything is written
        f"{item.take.name} has no keys{' of its present sound' * bool(item.take.keys)}, so it has no lip sync;"
        " run xeno-voice bake"
        for item in source.takes
        if not item.keys()
    ]
    silent = [line for line in source.project.lines if not line.playable] if source.project else []
    faults += [f"{line.character}'s {line.name} has no take that plays" for line in silent]
    library, spared = bank.runtime_upkeep(out) if form == "bank" and not runtime else ([], set())
    if form == "unreal":
        files = writing.files(source, content)
    elif form == "bank" and source.project:
        files = (bank.runtime_files() if runtime else library) + bank.files(source.project, source.takes)
    elif form == "rhubarb":
        files = rhubarb.files(source, fps=fps, preston_blair=preston_blair, hold=rhubarb.HOLD if hold is None else hold)
    elif head:
        gltf.check_spared(head, out)
        files, lacking = gltf.files(source, head)
        if controls := [name for name in lacking if name in source.rig.controls]:
            faults.append(f"{model} has no morph target for {', '.join(controls)}; the rest are animated")
        if moods := [name for name in lacking if name not in controls]:
            terminal.warn(f"{model} has no morph target for these expressions: {', '.join(moods)}")
    else:
        files = manifest.files(source) if form == "json" else vrma.files(source)
    written = sum(1 for _ in progress(write_export(files, out, form, spared=spared), len(files), "Exporting"))
    for fault in faults:
        terminal.warn(fault)
    if library:
        terminal.say(f"The library in {out / 'runtime'} was brought up to date with the bank; build it again.")
    terminal.say(f"Exported {count(len(source.takes), 'take')} to {out} ({count(written, 'file')}).")
    return int(bool(faults))


def _source(project: "Project", form: str, voice: str | None, text: str | None) -> "Source":
    from xeno_pipeline.exchange.export.source import chosen_source, layered_source, project_source
    from xeno_voice import VoiceError
    from xeno_voice.suggestions import suggest

    if not (voice or text):
        return project_source(project)
    chosen = project.tags(voice, text)
    for tag in chosen:
        if not project.has_language(tag):
            raise VoiceError(f"there is no locale {tag}. {suggest(tag, [project.language, *project.locales])}")
    return (layered_source if form == "unreal" else chosen_source)(project, *chosen)


def _for_translators(project: "Project", language: str | None, out: Path) -> int:
    from xeno_pipeline.exchange.export.writer import write_export
    from xeno_pipeline.exchange.po.writing import files
    from xeno_pipeline.script.originals import note_originals
    from xeno_voice import InputError, VoiceError

    locales = [project.in_locale(tag) for tag in ([language] if language else project.locales)]
    if project in locales:
        raise VoiceError(f"{language} is the project's own language; name the one to translate into")
    names = list(write_export(files(project, locales), out, "po", prunes=False))
    terminal.say(f"Exported {', '.join(names)} to {out}.")
    for locale in locales:
        try:
            note_originals(locale)
        except InputError as error:
            terminal.warn(f"{error}. Until then, new translations cannot be found stale")
    return 0
