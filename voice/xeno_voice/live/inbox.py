"""Where the threads that read a feed leave what they have read."""

import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, Full, Queue

from xeno_voice.core.events import Event


@dataclass(frozen=True)
class Arrival:
    """Events that were read together, each with its time on the feed's clock. `reply` reaches whoever sent them."""

    events: list[tuple[float, Event]]
    last: bool = False
    waited: float = 0.0  # seconds for which the reader had nothing to read
    reply: Callable[[str], object] | None = None
    at: float = field(default_factory=time.perf_counter)


class Inbox(Queue[Arrival]):
    """When it is full the reader waits, and so does whoever writes the feed."""

    def __init__(self, size: int = 16) -> None:
        super().__init__(size)
        self._times: deque[float] = deque()

    def put(self, item: Arrival, block: bool = True, timeout: float | None = None) -> None:
        self._times.append(item.at)  # first, since it may be taken as soon as it is put
        try:
            super().put(item, block, timeout)
        except Full:
            self._times.pop()
            raise

    def get(self, block: bool = True, timeout: float | None = None) -> Arrival:
        arrival = super().get(block, timeout)
        self._times.popleft()
        return arrival

    def oldest(self) -> float:
        """When the first of those that are waiting arrived, or infinity."""
        try:
            return self._times[0]
        except IndexError:
            return math.inf

    def clear(self) -> None:
        """Drop what is waiting, which frees a reader that waits for room."""
        with suppress(Empty):
            for _ in range(self.qsize()):
                self.get_nowait()
