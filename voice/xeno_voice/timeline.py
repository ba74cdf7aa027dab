"""Steps the core through time, and passes what it decides to the output, the screen and the subscribers."""

import logging
import math
from collections.abc import Callable, Sequence

from xeno_voice.core import director, records
from xeno_voice.core.events import Event, Language
from xeno_voice.core.units import NEVER, ONE, millionths
from xeno_voice.errors import InputError
from xeno_voice.present import status
from xeno_voice.present.records import Ended, Record, Spoke
from xeno_voice.present.screen import Screen
from xeno_voice.project.loading import Languages, Project
from xeno_voice.sound.output import Output

log = logging.getLogger(__name__)
Subscriber = Callable[[Record], None]


class Timeline:
    """A narrator's inner part, for the tools that keep the clock themselves. It is no part of the public API.

    Times are in the feed's seconds, and events are not checked.
    """

    def __init__(self, project: Project, output: Output | None, seed: int, languages: Languages) -> None:
        self.project, self.output, self.languages = project, output, languages
        self._edition = project.edition(*languages)
        self.bank = self._edition.bank
        self.state = director.begin(self.bank, seed)
        self.began = 0.0  # the time of the first moment
        self.screen = Screen()
        self.subscribers: list[Subscriber] = []
        self._playing: dict[str, Spoke] = {}  # by speaker
        if output:
            output.prepare(self._edition)

    def adopt(self, project: Project, languages: Languages) -> None:
        """Go on with other tables or languages. If they cannot be read, it raises and nothing changes."""
        before, self._edition = self._edition, project.edition(*languages)
        self.project, self.languages, self.bank = project, languages, self._edition.bank
        director.adopt(self.bank, self.state)
        if self.output and self._edition is not before:
            self.output.prepare(self._edition)

    @property
    def has_begun(self) -> bool:
        return self.state.now is not None

    @property
    def now(self) -> float:
        return (self.state.now or 0) / ONE

    @property
    def elapsed(self) -> float:
        """Since it began, less any pauses."""
        return self.state.clock / ONE

    @property
    def paused(self) -> bool:
        return self.state.paused

    @property
    def next_due(self) -> float:
        """When a line next ends or a timer runs, if no event comes first. Infinite if none will."""
        due = director.next_due(self.bank, self.state)
        t = math.inf if due == NEVER else due / ONE
        while t < math.inf and millionths(t) < due:  # far from 0, a float cannot hold every microsecond
            t = math.nextafter(t, math.inf)
        return t

    def clock(self, at: float | None) -> int:
        """The core's clock, which stops in a pause, at the time `at` or else now."""
        state = self.state
        if at is None or (state.paused and at >= self.now):
            return state.clock
        return millionths(max(-1e12, min(1e12, at))) - state.origin

    def gap_left(self, at: float | None = None) -> float:
        return max((0, *(gap.until - self.clock(at) for gap in self.state.gaps))) / ONE

    def bystanders(self) -> list[status.Figure]:
        return status.figures(self.state.world, self.state.world.npcs)

    def voices_alone(self) -> list[status.Figure]:
        """The tables that have been asked to speak with no actor, as a radio is."""
        return status.figures(self.state.world, self.state.world.voices)

    def step(self, t: float, events: Sequence[Event]) -> list[Record]:
        """One moment, at a time of the caller's choosing."""
        now, state = millionths(t), self.state
        if state.now is None:
            self.began = now / ONE
        elif now < state.now:
            now = state.now
        told = self._run_timers(now)
        if self.output:
            self.output.reach(now / ONE)
        if Language in map(type, events):
            self._follow_language([event for event in events if isinstance(event, Language)])
        return told + self._publish(director.happen(self.bank, state, now, events))

    def advance(self, t: float) -> list[Record]:
        return self.step(t, ())

    def end_feed(self) -> None:
        """No more events will come: banter stops and a pause ends, and what is left runs out as time passes."""
        director.close(self.state)

    def finish(self) -> list[Record]:
        self.end_feed()
        return self._publish([]) + self._run_timers(NEVER - 1)

    def _follow_language(self, events: list[Language]) -> None:
        for event in events:
            try:
                self.adopt(self.project, self.languages.then(event.voice, event.text))
            except (InputError, OSError) as error:
                log.warning("%s; the language stays as it was", error)

    def _run_timers(self, until: int) -> list[Record]:
        """One at a time, so that a file has each line at its own sample."""
        told: list[Record] = []
        while (due := director.next_due(self.bank, self.state)) <= until:
            if self.output:
                self.output.reach(due / ONE)
            told += self._publish(director.advance(self.bank, self.state, due))
        return told

    def _publish(self, decided: list[records.Record]) -> list[Record]:
        if not decided and not self.output:
            return []
        told, state = list(map(self._show, decided)), self.state
        if output := self.output:
            unheard = {record.spoke for record in told if isinstance(record, Ended) and record.cut}
            for record in told:
                if isinstance(record, Spoke) and record not in unheard:  # one cut as it starts is not worth decoding
                    output.start(record, state.world, self.bank)
                elif isinstance(record, Ended):
                    output.end(record)
            output.follow(state.world, self.bank, paused=state.paused)
        for record in told:
            for subscriber in tuple(self.subscribers):
                subscriber(record)
        return told

    def _show(self, record: records.Record) -> Record:
        if isinstance(record, records.Spoke):
            spoke = self._playing[record.speaker] = Spoke(**vars(record), file=self._edition.files[record.take.name])
            self.screen.begin(spoke, self.state.clock)
            return spoke
        if isinstance(record, records.Ended):
            self.screen.end(spoke := self._playing.pop(record.speaker), self.state.clock)
            return Ended(**vars(record), spoke=spoke)
        return record
