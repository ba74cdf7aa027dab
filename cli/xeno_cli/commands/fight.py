"""xeno-voice fight"""

import sys
import time
from pathlib import Path

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@click.argument("scenario", default="demo")
@options.seed
@click.option("--realtime", is_flag=True, help="Print each event at its time, as a game would.")
@click.option(
    "--spoke",
    type=options.FILE,
    metavar="X.jsonl",
    help="Let the lines in this log, from narrate --log, turn the party's heads. Add -v to see them turn.",
)
@click.option("--list", "listing", is_flag=True, help="List the scenarios instead of playing one.")
@click.option("-v", "--verbose", is_flag=True, help="Explain aggro, arts, locks, gaze and faces on standard error.")
@click.pass_obj
def fight(
    folder: Path | None,
    scenario: str,
    seed: int | None,
    realtime: bool,
    spoke: Path | None,
    listing: bool,
    verbose: bool,
) -> int:
    """Simulate a fight, and print the events that a game would send.

    SCENARIO is a name that --list shows, or a .toml file. To hear the fight, run:

    \b
    xeno-voice fight boss | xeno-voice narrate -
    """
    from xeno_combat.project_fights import library_of
    from xeno_combat.simulation import Simulation
    from xeno_combat.voice_records import read_log
    from xeno_voice import InputError, load_project
    from xeno_voice.feed.parsing import encode_event
    from xeno_voice.plain_text import columns

    project = load_project(folder)
    library = library_of(project)
    if listing:
        about, faults = [], []
        for name in library.scenarios:
            try:
                about.append((name, library.scenario(name).about or ""))
            except InputError as fault:
                about.append((name, "(cannot be played)"))
                faults.append(fault)
        for line in columns(("Scenario", "About"), about):
            terminal.say(line)
        for each in faults:
            terminal.warn(each)
        return int(bool(faults))
    simulation = Simulation(library, library.scenario(scenario), seed, terminal.warn if verbose else None)
    for record in read_log(spoke, project.config.attention_linger) if spoke else ():
        simulation.gaze.follow(record)
    began, out = time.perf_counter(), sys.stdout.buffer
    for t, events in simulation.moments():
        if realtime:
            time.sleep(max(0.0, began + t - time.perf_counter()))
        out.write("".join(f"{encode_event(event)}\n" for event in events).encode())
        out.flush()
    return 0
