"""xeno-voice studio"""

from pathlib import Path

import click

from xeno_cli import terminal

DEFAULT_PORT = 7410


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Listen on this port. The default is {DEFAULT_PORT}, or any free port if that one is taken.",
)
@click.option(
    "--open/--no-open",
    "show",
    default=None,
    help="Choose whether to open a browser. By default, one opens if you run this in a terminal on a desktop.",
)
@click.pass_obj
def studio(folder: Path | None, port: int | None, show: bool | None) -> None:
    """Review takes, replay fights and tune the pacing in a browser."""
    import os
    import sys
    import webbrowser

    from xeno_cli.studio.server import open_studio
    from xeno_voice import load_project

    with open_studio(load_project(folder), (DEFAULT_PORT, 0) if port is None else (port,)) as server:
        url = f"http://127.0.0.1:{server.server_address[1]}/"
        terminal.say(f"The studio is at {url} until Ctrl-C.")
        on_desktop = sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
        if show or (show is None and on_desktop and sys.stdout.isatty()):
            webbrowser.open(url)
        server.serve_forever()
