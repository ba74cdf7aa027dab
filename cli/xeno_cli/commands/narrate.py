"""xeno-voice narrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options

if TYPE_CHECKING:
    from xeno_cli.commands.shared.playback import Playback
    from xeno_voice import Project


@click.command()
@click.argument("feeds", metavar="FEED...", nargs=-1, required=True)
@click.option("--follow", is_flag=True, help="Keep reading the file as it grows.")
@click.option(
    "--record",
    type=options.FILE,
    metavar="X.jsonl",
    help="Save the events to this file, so that you can replay them with the same seed.",
)
@click.option(
    "--state",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="X.json",
    help="Load facts and what has been said from this file, if it exists, and keep them there as they change.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let web pages from this origin connect to a ws:// address. You can repeat this option.",
)
@options.narration
@click.pass_obj
def narrate(
    folder: Path | None, /, feeds: tuple[str, ...], follow: bool, origins: tuple[str, ...], **choices: Any
) -> int:
    """Play the voices for a game's events.

    FEED is where the events come from: a file of JSON Lines, - for standard input, or one or more addresses to listen
    on, such as tcp://7000, udp://7000 or ws://7001. Only this machine can connect to an address that names no host.
    """
    from xeno_cli.commands.shared.playback import Playback
    from xeno_voice import load_project

    on_sockets = all("://" in feed for feed in feeds)
    if (len(feeds) > 1 and not on_sockets) or (follow and (on_sockets or feeds[0] == "-")):
        raise click.UsageError("give one file (which --follow needs), or -, or only addresses")
    choices["realtime"] |= on_sockets or follow
    project, playback = load_project(folder), Playback("narrate", **choices)
    if on_sockets:
        return _serve_sockets(project, playback, feeds, origins)
    return playback.play_feed(project, feeds[0], follow=follow)


def _serve_sockets(project: "Project", playback: "Playback", feeds: tuple[str, ...], origins: tuple[str, ...]) -> int:
    from xeno_voice.live.address import Address
    from xeno_voice.live.server import Server
    from xeno_voice.live.serving import serve

    addresses, allowed = [Address.parse(feed) for feed in feeds], [origin.rstrip("/") for origin in origins]
    with Server(addresses, terminal.warn, allowed) as server:
        server.peers.bank = lambda: project.outline  # for a game that is quicker than the sound device
        with playback.session(project, live=True) as session:
            server.peers.bank = lambda: session.timeline.bank
            terminal.warn(f"Listening on {' and '.join(map(str, server.addresses))} until Ctrl-C.")
            serve(session, server.peers.inbox, server.broadcast)
    return int(server.peers.refused > 0)
