"""xeno-voice narrate"""

import sys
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
@click.option("--follow", is_flag=True, help="Keep reading a file as it grows.")
@click.option("--record", type=options.FILE, metavar="X.jsonl", help="Save the feed, to replay it with the same seed.")
@click.option(
    "--state",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="X.json",
    help="Load facts and what has been said from this file, if it exists, and write them to it at the end.",
)
@click.option("--allow-origin", "origins", multiple=True, metavar="URL", help="Let this web page use a ws:// address.")
@options.narration
@click.pass_obj
def narrate(
    folder: Path | None, /, feeds: tuple[str, ...], follow: bool, origins: tuple[str, ...], **choices: Any
) -> int:
    """Voice a feed of combat events.

    FEED is a file of JSON Lines, - for standard input, or one or more addresses to listen on, such as tcp://7000,
    udp://7000 or ws://7001. An address is on this machine alone unless it names a host.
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
    return _play_feed(project, playback, feeds[0], follow)


def _serve_sockets(project: "Project", playback: "Playback", feeds: tuple[str, ...], origins: tuple[str, ...]) -> int:
    from xeno_voice.live.address import Address
    from xeno_voice.live.server import Server
    from xeno_voice.live.serving import serve

    addresses, allowed = [Address.parse(feed) for feed in feeds], [origin.rstrip("/") for origin in origins]
    with Server(addresses, terminal.warn, allowed) as server, playback.session(project, live=True) as session:
        terminal.warn(f"Listening on {' and '.join(map(str, server.addresses))} until Ctrl-C.")
        serve(session, server.peers.inbox, server.broadcast)
    return int(server.peers.refused > 0)


def _play_feed(project: "Project", playback: "Playback", feed: str, follow: bool) -> int:
    from xeno_voice import InputError
    from xeno_voice.feed.reader import FeedReader, moments, read_file
    from xeno_voice.live.streams import follow_file, read_pipe

    path, reader = Path(feed), FeedReader("standard input" if feed == "-" else feed, terminal.warn)
    if feed != "-" and (path.is_dir() or not (follow or path.exists())):
        raise InputError(path, "no such file")
    if any(output.resolve() == path.resolve() for output in playback.files):
        raise InputError(path, "is the feed, and cannot be an output too")
    is_pipe = feed == "-" or path.is_fifo()
    with playback.session(project, live=is_pipe or follow) as session:
        if is_pipe:
            session.follow(read_pipe(sys.stdin.fileno() if feed == "-" else path, reader))
        elif follow:
            terminal.warn(f"Following {path} until Ctrl-C.")
            session.follow(follow_file(path, reader))
        else:
            session.play(moments(read_file(path, reader)))
    return options.INTERRUPTED if session.stopped and not (is_pipe or follow) else int(reader.refused > 0)
