"""The runtime as a game sees it."""

import math
from collections.abc import Callable, Iterable, Mapping
from types import TracebackType
from typing import Any, Self

from xeno_voice.core.director import Director
from xeno_voice.core.names import category_key, fold
from xeno_voice.events import Event
from xeno_voice.feed.parsing import BadEvent, make_event
from xeno_voice.feed.reader import MAX_JUMP, FeedClock, moments
from xeno_voice.present.face import Face
from xeno_voice.present.records import Dropped, Ended, Record, Spoke
from xeno_voice.present.stage import Stage
from xeno_voice.project.loading import Project
from xeno_voice.sound.output import Output

Subscriber = Callable[[Record], None]


class Narrator:
    """Decides who speaks, tells its subscribers, and plays the lines on `output` if there is one.

    It has no clock of its own: time passes in `update` and with the `t` of events. Use it from one thread.
    """

    def __init__(self, project: Project, output: Output | None = None, *, seed: int | None = None) -> None:
        self.director = Director(project, seed)
        self.output = output
        self._stage = Stage(seed)
        self._feed_clock = FeedClock()
        self._subscribers: list[Subscriber] = []
        if output:
            output.prepare(project)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    @property
    def project(self) -> Project:
        return self.director.project

    @property
    def now(self) -> float:
        return self.director.now or 0.0

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Call `subscriber` with every record from now on. Returns a function that ends that."""
        self._subscribers.append(subscriber)
        return lambda: self._subscribers.remove(subscriber)

    def feed(self, *events: Event | Mapping[str, Any]) -> list[Record]:
        """Apply events; those that share a time are one moment. If one is not valid, BadEvent is raised first."""
        checked = [event if isinstance(event, Event) else make_event(event) for event in events]
        self._feed_clock.now = self.director.now
        placed = [(self._feed_clock.place(event), event) for event in checked]
        return [record for t, together in moments(placed) for record in self.step(t, together)]

    def update(self, seconds: float) -> list[Record]:
        """Let time pass, as a game does once a frame."""
        if not 0 <= seconds <= MAX_JUMP:
            raise BadEvent(f"time passes by 0 to {MAX_JUMP:g} s at once, not by {seconds}")
        if self.director.now is None:
            self.advance(0.0)
        return self.advance(self.now + seconds)

    def speak(
        self, member: str, category: str, art: str | None = None, *, to: str | None = None, force: bool = False
    ) -> Spoke | Dropped | None:
        """Ask for a line. The result is true if one started, and None for a talk that waits its turn."""
        event = {"event": "speak", "id": member, "category": category, "art": art, "to": to, "force": force}
        for record in reversed(self.feed(event)):
            asked = fold(record.speaker) == fold(member) and category_key(record.category) == category_key(category)
            if asked and not isinstance(record, Ended):
                return record
        return None

    def face(self, member: str, at: float | None = None) -> Face:
        """The member's face now, or at a recent time, or later in the line that is playing."""
        return self._stage.face(member, self._clock(at), self.project.config)

    def speaking(self, at: float | None = None) -> list[Spoke]:
        return self._stage.speaking(self._clock(at))

    def subtitles(self, at: float | None = None) -> list[Spoke]:
        """The lines whose subtitles are on screen, oldest first."""
        return [spoke for spoke in self.speaking(at) if spoke.subtitle and self.project.config.subtitles]

    def dialogue_box(self, at: float | None = None) -> Spoke | None:
        """The line that the dialogue box shows, if it is open."""
        return self._stage.dialogue_box(self._clock(at), self.project.config)

    def gaze(self, member: str, at: float | None = None) -> str | None:
        """Whom the member looks at because of a line, if anyone."""
        return self._stage.gaze(member, self._clock(at), self.project.config)

    def use(self, project: Project) -> None:
        """Go on with a project that has been loaded again."""
        self.director.use(project)
        if self.output:
            self.output.prepare(project)

    def step(self, t: float, events: Iterable[Event]) -> list[Record]:
        """One moment, at a time of the caller's choosing."""
        records = self._run_timers(t)
        if self.output:
            self.output.reach(max(t, self.now) if self.director.now is not None else t)
        return records + self._publish(self.director.step(t, events))

    def advance(self, t: float) -> list[Record]:
        return self.step(t, ())

    def finish(self) -> list[Record]:
        """The feed is over: run lines, follow-ups and a pending victory to their end, without waiting."""
        self.director.close()
        return self._publish([]) + self._run_timers(math.inf)

    def close(self) -> None:
        """Release the output. What is still being said is cut."""
        if self.output:
            self.output.close()

    def _run_timers(self, t: float) -> list[Record]:
        """One at a time, so that a file has each line at its own sample."""
        records: list[Record] = []
        while (due := self.director.next_due) < t:
            if self.output:
                self.output.reach(due)
            records += self._publish(self.director.advance(due))
        return records

    def _publish(self, records: list[Record]) -> list[Record]:
        director, output, config = self.director, self.output, self.project.config
        unheard = {record.spoke for record in records if isinstance(record, Ended) and record.cut}
        for record in records:
            if isinstance(record, Spoke):
                if output and record not in unheard:  # a line that is cut as it starts is not worth decoding
                    output.start(record, director.world, config)
                self._stage.begin(record, director.clock, director.world, config)
            elif isinstance(record, Ended):
                if output:
                    output.end(record)
                self._stage.end(record, director.clock)
        if output:
            output.follow(director.world, config, paused=director.paused)
        for record in records:
            for subscriber in tuple(self._subscribers):
                subscriber(record)
        return records

    def _clock(self, at: float | None) -> float:
        return self.director.clock if at is None else self.director.clock_at(at)
