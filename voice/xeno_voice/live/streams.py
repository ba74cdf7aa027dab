"""Feeds that are still being written: a pipe, or a file that grows."""

import os
import threading
import time
from pathlib import Path

from xeno_voice.feed.reader import FeedReader
from xeno_voice.live.inbox import Arrival, Inbox

_CHUNK = 65_536
_POLL = 0.004  # seconds
_KNOWN_BY = 256  # bytes before the place reached, which are the same unless the file has been written anew


def read_pipe(pipe: int | Path, reader: FeedReader) -> Inbox:
    """An open one, or a named one."""
    inbox = Inbox()

    def pump() -> None:
        data, descriptor = b"?", pipe
        while data:
            began = time.perf_counter()
            try:
                descriptor = os.open(descriptor, os.O_RDONLY) if isinstance(descriptor, Path) else descriptor
                data = os.read(descriptor, _CHUNK)
            except OSError:
                data = b""
            waited = time.perf_counter() - began
            inbox.put(Arrival(reader.read(data, final=not data), last=not data, waited=waited))

    threading.Thread(target=pump, daemon=True).start()
    return inbox


def follow_file(path: Path, reader: FeedReader) -> Inbox:
    """From its start, for ever. It need not exist yet, and is not held open, so the game may replace it."""
    inbox = Inbox()

    def pump() -> None:
        at, known = 0, b""
        while True:
            try:
                with path.open("rb") as file:
                    file.seek(at - len(known))
                    data = file.read(len(known) + _CHUNK)
            except OSError:
                data = known
            if not data.startswith(known):
                at, known = 0, b""
                inbox.put(Arrival(reader.start_again()))
            elif fresh := data[len(known) :]:
                at, known = at + len(fresh), data[-_KNOWN_BY:]
                inbox.put(Arrival(reader.read(fresh)))
            else:
                time.sleep(_POLL)

    threading.Thread(target=pump, daemon=True).start()
    return inbox
