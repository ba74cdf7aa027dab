"""xeno-voice console"""

from pathlib import Path
from typing import Any

import click

from xeno_cli.commands.shared import options


@click.command()
@options.connect
@options.voice
@options.text
@options.mute
@options.seed
@options.device
@options.vmc
@options.vrm1
@options.rig
@click.pass_obj
def console(folder: Path | None, /, connect: str | None, **choices: Any) -> None:
    """Ask for lines, send events and set facts at a prompt.

    The prompt understands speak, event, facts, language, describe, verbose and victory; type help to see how each is
    used. It starts a narrator of its own, unless --connect names one that `narrate` is running.
    """
    import json
    import sys
    import threading

    from xeno_cli.commands.shared.playback import Playback
    from xeno_cli.terminal.console import Console
    from xeno_voice import load_project
    from xeno_voice.events import Event, Speak
    from xeno_voice.live.audition import stand_ins
    from xeno_voice.live.inbox import Arrival, Inbox
    from xeno_voice.live.serving import serve

    prompt = Console()
    if connect:
        if choices["voice"] or choices["text"]:
            raise click.UsageError("with --connect, switch the running narrator with the console's language command")
        with prompt.remote.connected(connect):
            prompt.run()
        return

    def receive(line: str) -> None:
        prompt.remote.receive(json.loads(line))

    def send(event: Event) -> None:
        placed = stand_ins(session.narrator.project, event) if isinstance(event, Speak) else []
        inbox.put(Arrival([(0.0, each) for each in (*placed, event)], reply=receive))

    inbox = Inbox()
    prompt.remote.send = send
    with Playback("console", realtime=True, quiet=True, **choices).session(load_project(folder), live=True) as session:
        narrating = threading.Thread(target=serve, args=(session, inbox, receive))
        narrating.start()
        try:
            prompt.run()
            if not sys.stdin.isatty():  # let what a script asked for be said
                inbox.put(Arrival([], last=True))
                narrating.join()
        finally:
            session.stop()
            narrating.join()
