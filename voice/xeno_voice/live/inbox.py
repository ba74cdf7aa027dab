"""Where the threads that read a feed leave what they have read."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import Queue

from xeno_voice.events import Event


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

    def oldest(self) -> float:
        """When the first of those that are waiting arrived, or infinity."""
        with self.mutex:
            return float(self.queue[0].at) if self.queue else math.inf
