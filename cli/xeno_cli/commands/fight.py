"""xeno-voice fight"""

import sys
import time
from pathlib import Path

import click

from xeno_cli import options, terminal


@click.command()
@click.argument("scenario", default="demo")
@options.seed
@click.option("--realtime", is_flag=True, help="Print each event at its time, as a game would.")
@click.option("--spoke", type=options.FILE, metavar="X.jsonl", help="A narration's log, which turns heads and no more.")
@click.option("--list", "listing", is_flag=True, help="List the scenarios.")
@click.option("-v", "--verbose", is_flag=True, help="Explain aggro, art scores and lost locks on standard error.")
@click.pass_obj
def fight(
    folder: Path | None,
    scenario: str,
    seed: int | None,
    realtime: bool,
    spoke: Path | None,
    listing: bool,
    verbose: bool,
) -> None:
    """Simulate a fight, and print its feed.

    SCENARIO is a name (see --list) or a .toml file. To hear it: xeno-voice fight boss | xeno-voice narrate -
    """
    from xeno_cli.fights import library_of, spoken_lines
    from xeno_combat.simulation import Simulation
    from xeno_voice import load_project
    from xeno_voice.feed.parsing import encode_event

    project = load_project(folder)
    library = library_of(project)
    if listing:
        about = [(name, library.scenario(name).about or "") for name in library.scenarios]
        for line in terminal.columns(("Scenario", "About"), about):
            terminal.say(line)
        return
    simulation = Simulation(library, library.scenario(scenario), seed, terminal.warn if verbose else None)
    lines, began, out = spoken_lines(spoke) if spoke else [], time.perf_counter(), sys.stdout.buffer
    for t, events in simulation.moments():
        while lines and lines[-1][0] <= t:
            simulation.gaze.hear(*lines.pop()[1:], project.config)
        if realtime:
            time.sleep(max(0.0, began + t - time.perf_counter()))
        out.write("".join(f"{encode_event(event)}\n" for event in events).encode())
        out.flush()
