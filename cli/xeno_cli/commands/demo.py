"""xeno-voice demo"""

from pathlib import Path
from typing import Any

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("scenario", required=False)
@options.narration
@click.pass_obj
def demo(folder: Path | None, /, scenario: str | None, **choices: Any) -> int:
    """Hear the cast through a simulated fight or a rehearsal.

    SCENARIO is one of the fights that `fight --list` shows, and the default is a short one. You can also name a file of
    events, such as `fight` prints, which is played as `narrate` plays it.

    In a project that has triggers of its own, the default is `rehearsal`, which sends each event as often as its Every
    column says.
    """
    import secrets

    from xeno_cli.commands.shared.playback import Playback
    from xeno_combat.project_fights import library_of, why_mute
    from xeno_combat.simulation import Simulation
    from xeno_pipeline.pace.runs import default_source, is_rehearsal, moments_of
    from xeno_voice import Record, Spoke, load_project

    project = load_project(folder)
    scenario = scenario or default_source(project, "demo")
    if _is_feed(scenario):
        return Playback("demo", **choices).play_feed(project, scenario)
    library = library_of(project)
    if is_rehearsal(scenario, library):
        choices["seed"] = secrets.randbelow(10**6) if choices["seed"] is None else choices["seed"]
        feed, cast = moments_of(project, scenario, library, choices["seed"]), project.names
    else:
        simulation = Simulation(library, library.scenario(scenario), choices["seed"])
        feed, cast = simulation.moments(), [member.id for member in simulation.world.members]
    if cause := why_mute(project, cast):
        terminal.warn(f"Nobody will speak: {cause}")
    spoken = []

    def keep_spoken(record: Record) -> None:
        if isinstance(record, Spoke):
            spoken.append(record)

    with Playback("demo", **choices).session(project) as session:
        session.narrator.subscribe(keep_spoken)
        session.play(feed)
    if not (spoken or cause or session.stopped):
        terminal.warn(
            "Nobody spoke: this run asked for no line that has a take, or the rules dropped each one. "
            "xeno-voice demo -v gives the reason for each, and xeno-voice check shows which categories have lines."
        )
    return options.INTERRUPTED if session.stopped else 0


def _is_feed(name: str) -> bool:
    """By its name, or else by how it begins: TOML never begins with a brace."""
    from xeno_voice.feed.reader import begins_as_feed

    path = Path(name)
    return name == "-" or path.suffix.lower() in (".jsonl", ".ndjson") or (path.is_file() and begins_as_feed(path))
