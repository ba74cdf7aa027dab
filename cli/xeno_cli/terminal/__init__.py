"""Printing. Whatever came from a user's file or feed is made harmless first."""

import logging
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import Self

_MAX_WARNINGS = 1000
_BACKLOG = 10_000  # lines


def _harmless(text: object) -> str:
    from xeno_voice.plain_text import plain  # here, so that --help does not load the runtime

    return plain(text)


def say(text: object = "") -> None:
    print(_harmless(text), flush=True)


def warn(text: object) -> None:
    print(_harmless(text), file=sys.stderr, flush=True)


class Warnings(logging.Handler):
    """Prints each of the library's warnings once. News of the sound device is always news."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._seen:
            if len(self._seen) < _MAX_WARNINGS and not record.name.endswith(".device"):
                self._seen.add(message)
            warn(f"warning: {message}")


class Background:
    """Prints from a thread of its own. If the output is not being read, the oldest lines are let go."""

    INTERVAL = 0.02  # seconds

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=_BACKLOG)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._stop.set()
        self._thread.join(2)

    def say(self, text: object = "") -> None:
        self._lines.append(_harmless(text))

    def _run(self) -> None:
        with suppress(OSError):  # the reader of a pipe has gone; the narration need not
            stopping = False
            while not stopping:
                stopping = self._stop.wait(self.INTERVAL)
                self._show([self._lines.popleft() for _ in range(len(self._lines))])

    def _show(self, lines: list[str]) -> None:
        if lines:
            print("\n".join(lines), flush=True)
