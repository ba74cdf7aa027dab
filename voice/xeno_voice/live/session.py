"""Drives a narrator through a feed, at the feed's own speed or as fast as it can."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from queue import Empty
from typing import TextIO

from xeno_voice.core.events import Event, Ping, Stop
from xeno_voice.feed.parsing import encode_event
from xeno_voice.feed.reader import MAX_TOGETHER, Moment
from xeno_voice.live.inbox import Arrival, Inbox
from xeno_voice.live.switches import Switches
from xeno_voice.narrator import Narrator

_LATE = 0.05  # seconds. An event later than this happens now; a pipe's jitter is less, and changes no decision
_STALL = 0.25  # after falling this far behind, the clock slips instead of rushing through what it missed
_TOGETHER = 0.002  # events this close arrived together
_PATIENCE = 0.5  # how long an unpaced stream may be silent before its timers run on the wall clock
_FRAME = 0.05
_KEEP_ALIVE = 600.0  # seconds; a recording of an idle game must not jump further than a feed may
_LOADING = 0.25  # seconds between looks at a language that is loading, if no event comes
_AT_ONCE = 256  # arrivals


class Session:
    """`paced` waits for each event's time, as live sound must. `each_frame` runs often while the session waits,
    and `each_moment` after each moment, with its events.

    `recording` gets the feed with the times at which it was judged, so that a replay with the same seed is the same.
    `before_first` and `after_first` join the first moment, on either side of its own events, and are recorded with it.
    """

    def __init__(self, narrator: Narrator, *, paced: bool) -> None:
        self.narrator, self.timeline, self.paced = narrator, narrator.timeline, paced
        self.each_frame: list[Callable[[], None]] = []
        self.each_moment: list[Callable[[list[Event]], None]] = []
        self.recording: TextIO | None = None
        self.before_first: list[Event] = []
        self.after_first: list[Event] = []
        self.switches = Switches(self.timeline)
        self.stopped = False
        self._stepped_at = -math.inf
        self._offset: float | None = None
        self._lag = 0.0
        self._next_frame = 0.0

    def clock(self, wall: float | None = None) -> float:
        """The feed's time now, or at a reading of `time.perf_counter`."""
        return -math.inf if self._offset is None else (wall or time.perf_counter()) + self._offset

    @property
    def latency(self) -> float:
        return self.narrator.output.latency if self.narrator.output else 0.0

    def heard(self) -> float:
        """The feed's time of the sound that is leaving the speakers now."""
        return self.clock() - self.latency

    def stop(self) -> None:
        """End soon, cutting what is being said. Safe in a signal handler."""
        self.stopped = True

    def serve(self, inbox: Inbox, answer: Callable[[list[Arrival]], None]) -> None:
        """Events from clients, each of which happens as it arrives; until it is stopped, or one is the last."""
        self._offset = -time.perf_counter()
        over = False
        while not (over or self.stopped):
            silence = _LOADING if self.switches.are_waiting else _KEEP_ALIVE
            first = self._wait(self._stepped_at + silence if self._stepped_at > -math.inf else math.inf, inbox)
            arrivals = [first] if first else []
            while first and len(arrivals) < _AT_ONCE and (more := _receive(inbox, first.at + _TOGETHER / 2)):
                arrivals.append(more)
            events = [event for arrival in arrivals for _, event in arrival.events]
            if not events and not self.stopped:
                events = [Ping()]
            for start in range(0, len(events), MAX_TOGETHER):
                self._step_live(self.clock(), events[start : start + MAX_TOGETHER])
            answer(arrivals)
            over = any(arrival.last for arrival in arrivals)
        self.finish()

    def play(self, moments: Iterable[Moment]) -> None:
        """A feed that is all there. Pacing changes when its lines are heard, never which."""
        if self.paced and self.narrator.project.locales:
            moments = self.switches.foreseen(moments)
        for t, events in moments:
            if self.paced:
                self._wait(t)
            if self.stopped:
                break
            self._step(t, events)
        self.finish()

    def follow(self, inbox: Inbox) -> None:
        """A feed that is still being written."""
        pending: deque[tuple[float, Event]] = deque()
        over = False
        while (pending or not over) and not self.stopped:
            if not pending:
                until = self.clock() + _LOADING if self.switches.are_waiting else math.inf
                arrival = self._wait(until, inbox)
                over = self._queue(arrival, pending)
                if arrival is None and not self.stopped:
                    self._step_live(until, [])
                continue
            t, first = pending[0]
            # More of this moment may be on its way, until an event with a later time shows that it is whole.
            deadline = time.perf_counter() + (_TOGETHER if self.paced or first.t is None else _PATIENCE)
            while not over and pending[-1][0] == t and len(pending) < MAX_TOGETHER:
                arrival = (self._wait(t, inbox) if self.paced else None) or _receive(inbox, deadline)
                if arrival is None:
                    break
                over = self._queue(arrival, pending, joining=t)
            if self.paced:
                self._wait(t)
            self._lag = 0.0 if first.t is None else _LATE / 2 if self.paced else _PATIENCE
            if not self.stopped:
                self._step_live(t, [pending.popleft()[1] for _ in range(_count(pending, t))])
        self.finish()

    def finish(self) -> None:
        """Let lines, follow-ups and a pending victory end."""
        self._lag, timeline = 0.0, self.timeline
        if not timeline.has_begun:
            return
        if not self.stopped:
            if self.recording and timeline.now > self._stepped_at:
                self._step(timeline.now, [Ping()])
            timeline.end_feed()
            timeline.advance(timeline.now)
        while self.paced and not self.stopped and (due := timeline.next_due) < math.inf:
            self._wait(due)
            timeline.advance(min(due, self.clock()) if self.stopped else due)
        if self.stopped:
            self._step_live(self.clock() if self.paced else timeline.now, [Stop()])
            timeline.end_feed()
        timeline.finish()

    def _step_live(self, t: float, events: list[Event]) -> None:
        """Never at the time of an earlier moment, with which a replay would merge it."""
        now = self.timeline.now if self.timeline.has_begun else t
        if self.paced:
            events = self.switches.in_turn(events) or [Ping()]
        self._step(round(max(t, now, self._stepped_at + 1e-6), 6), events)

    def _step(self, t: float, events: list[Event]) -> None:
        if self._stepped_at == -math.inf:
            events = [*self.before_first, *events, *self.after_first]
        self.timeline.step(t, events)
        self._stepped_at = t
        if self.recording:
            self.recording.write("".join(f"{encode_event(replace(event, t=t))}\n" for event in events))
        for task in self.each_moment:
            task(events)
        if not self.paced and t > self.clock():
            self._offset = t - time.perf_counter()

    def _queue(
        self, arrival: Arrival | None, pending: deque[tuple[float, Event]], joining: float | None = None
    ) -> bool:
        """Give the events their times, and say whether the feed has ended."""
        if arrival is None:
            return False
        if self._offset is None and arrival.events:
            self._offset = arrival.events[0][0] - arrival.at
        now = self.clock(arrival.at)
        for t, event in arrival.events:
            if self.paced:
                is_now = t < now - _LATE or event.t is None
            else:
                is_now = event.t is None and (arrival.waited > _LATE / 2 or not self._lag)
            if is_now:
                t = max(t, joining if joining is not None and now < joining + _LATE else now)
            pending.append((max(t, pending[-1][0]) if pending else t, event))
        return arrival.last

    def _wait(self, until: float, inbox: Inbox | None = None) -> Arrival | None:
        """Run timers on the wall clock until the feed's time `until`, or until something arrives."""
        if self._offset is None and until < math.inf:
            self._offset = until - time.perf_counter()
        while not self.stopped:
            self._frame()
            due = self.timeline.next_due
            wake = min(until, due + (self._lag if inbox else 0.0))
            if (left := wake - self.clock()) > 0:
                if inbox is None:
                    time.sleep(min(left, _FRAME))
                elif arrival := _receive(inbox, time.perf_counter() + min(left, _FRAME)):
                    return arrival
                continue
            if self.paced and left < -_STALL and self._offset is not None:
                self._offset += left
            if due >= until:
                return None
            if inbox and (arrival := _receive(inbox, 0.0)):
                return arrival
            self.timeline.advance(due)
        return None

    def _frame(self) -> None:
        if (wall := time.perf_counter()) >= self._next_frame:
            self._next_frame = wall + _FRAME
            for task in self.each_frame:
                task()


def _receive(inbox: Inbox, deadline: float) -> Arrival | None:
    try:
        return inbox.get(timeout=max(0.0, deadline - time.perf_counter()))
    except Empty:
        return None


def _count(pending: deque[tuple[float, Event]], t: float) -> int:
    return next((index for index, (other, _) in enumerate(pending) if other != t), len(pending))
