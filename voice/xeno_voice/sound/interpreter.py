"""Keeps the Python interpreter from holding up the audio callback, for as long as something plays in real time."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SWITCH_INTERVAL = 0.0003  # seconds that the callback may have to wait for another Python thread

_lock = threading.Lock()
_intervals_before: list[float] = []  # one for each user; the first is the program's own


@contextmanager
def tuned_for_real_time() -> Iterator[None]:
    """Threads take turns sooner, and the garbage collector passes over all that exists now.

    A full collection would otherwise walk the whole project with the sound waiting. Uses may overlap, and end in any
    order: the last to end undoes it.
    """
    with _lock:
        _intervals_before.append(sys.getswitchinterval())
        sys.setswitchinterval(min(SWITCH_INTERVAL, _intervals_before[0]))
        gc.freeze()
    try:
        yield
    finally:
        with _lock:
            before = _intervals_before.pop()
            if not _intervals_before:
                sys.setswitchinterval(before + 5e-7)  # it is cut down to whole microseconds
                gc.unfreeze()
