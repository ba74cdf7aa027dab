"""The runtime as a game sees it."""

import logging
import math
import secrets
from collections.abc import Callable, Mapping, Sequence
from types import TracebackType
from typing import Any, Self

from xeno_voice.core import director, records, saving, world
from xeno_voice.core.bank import Bank
from xeno_voice.core.events import Event, Language, Load
from xeno_voice.core.names import category_key, fold
from xeno_voice.core.units import NEVER, ONE, Position, millionths
from xeno_voice.core.values import Given, as_given
from xeno_voice.errors import InputError
from xeno_voice.feed.parsing import BadEvent, as_mapping, make_event
from xeno_voice.feed.reader import MAX_JUMP, FeedClock, moments
from xeno_voice.present import status
from xeno_voice.present.face import Face
from xeno_voice.present.records import Dropped, Ended, Record, Spoke
from xeno_voice.present.rigs import load_rig
from xeno_voice.present.screen import Screen
from xeno_voice.project.loading import Languages, Project
from xeno_voice.project.rig import Rig
from xeno_voice.sound.output import Output

log = logging.getLogger(__name__)
Subscriber = Callable[[Record], None]


class Narrator:
    """Decides who speaks, tells its subscribers, and plays the lines on `output` if there is one.

    It has no clock of its own: time passes in `update` and with the `t` of events. Use it from one thread.
    """

    def __init__(
        self,
        project: Project,
        output: Output | None = None,
        *,
        seed: int | None = None,
        voice: str | None = None,
        text: str | None = None,
    ) -> None:
        """`voice` and `text` are languages. By default both are the project's own, and `text` follows `voice`."""
        self.project, self.output = project, output
        self.voice, self.text = Languages().then(voice, text)
        self._edition = project.edition(self.voice, self.text)
        self._bank = self._edition.bank
        self._state = director.begin(self._bank, secrets.randbits(64) if seed is None else seed)
        self._began = 0
        self._screen = Screen()
        self._rigs: dict[str, Rig] = {}
        self._playing: dict[str, Spoke] = {}  # by speaker
        self._feed_clock = FeedClock()
        self._subscribers: list[Subscriber] = []
        if output:
            output.prepare(self._edition)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Call `subscriber` with every record from now on. Returns a function that ends that."""
        self._subscribers.append(subscriber)
        return lambda: self._subscribers.remove(subscriber)

    def feed(self, *events: Event | Mapping[str, Any]) -> list[Record]:
        """Apply events; those that share a time are one moment. If one is not valid, BadEvent is raised first."""
        checked = [make_event(as_mapping(event) if isinstance(event, Event) else event) for event in events]
        self._feed_clock.now = self.now if self.has_begun else None
        placed = [(self._feed_clock.place(event), event) for event in checked]
        return [record for t, together in moments(placed) for record in self.step(t, together)]

    def update(self, seconds: float) -> list[Record]:
        """Let time pass, as a game does once a frame."""
        if not 0 <= seconds <= MAX_JUMP:
            raise BadEvent(f"time passes by 0 to {MAX_JUMP:g} s at once, not by {seconds}")
        if not self.has_begun:
            self.advance(0.0)
        return self.advance(self.now + seconds)

    def speak(
        self,
        member: str,
        category: str | None = None,
        art: str | None = None,
        *,
        to: str | None = None,
        force: bool = False,
        line: str | None = None,
        facts: Mapping[str, Given] | None = None,
    ) -> Spoke | Dropped | None:
        """Ask for a category, or for one `line` by name. The result is true if one started, and None if it waits."""
        asked = {"id": member, "category": category, "art": art, "to": to, "force": force, "line": line}
        for record in reversed(self.feed({"event": "speak", "facts": dict(facts or {}), **asked})):
            if not isinstance(record, Spoke | Dropped) or fold(record.speaker) != fold(member):
                continue
            if line or category_key(record.category) == category_key(category or ""):
                return record
        return None

    def save(self) -> dict[str, Any]:
        """Facts and what has been said, as JSON for the game's own save file."""
        return saving.save(self._state)

    def load(self, state: Mapping[str, Any]) -> list[Record]:
        """Stop all speech, and replace facts and memory with what `save` gave. Gives the records of what it stops.

        Raises BadEvent, and changes nothing, if it is not that.
        """
        document = dict(state) if isinstance(state, Mapping) else state
        try:
            saving.read(document)
        except ValueError as error:
            raise BadEvent(str(error)) from error
        if self.has_begun:
            return self.step(self.now, [Load(document)])
        saving.load(self._bank, self._state, document)  # nothing is being said, and the feed's first time is to come
        return []

    def use(self, project: Project) -> None:
        """Go on with a project that has been loaded again."""
        self._adopt(project, self.voice, self.text)
        self._rigs = {}

    def set_language(self, voice: str | None = None, text: str | None = None) -> None:
        """From the next line on. `text` follows `voice` if it is left out. Memory and cooldowns carry over."""
        self._adopt(self.project, *self.languages.then(voice, text))

    @property
    def languages(self) -> Languages:
        return Languages(self.voice, self.text)

    @property
    def bank(self) -> Bank:
        """That of the chosen languages."""
        return self._bank

    def _adopt(self, project: Project, voice: str | None, text: str | None) -> None:
        before, self._edition = self._edition, project.edition(voice, text)
        self.project, self.voice, self.text, self._bank = project, voice, text, self._edition.bank
        director.adopt(self._bank, self._state)
        if self.output and self._edition is not before:
            self.output.prepare(self._edition)

    # What there is to see. `at` is a recent time, or a later one in the line that is playing.

    def face(self, member: str, at: float | None = None, *, rig: str | Rig | None = None) -> Face:
        """With a `rig`, the face has that rig's `controls`. Raises VoiceError if there is no such rig."""
        if isinstance(rig, str):
            rig = self._rigs.get(rig) or self._rigs.setdefault(rig, load_rig(self.project, rig))
        return self._screen.face(member, self._clock(at), rig)

    def speaking(self, at: float | None = None) -> list[Spoke]:
        return self._screen.speaking(self._clock(at))

    def subtitles(self, at: float | None = None) -> list[Spoke]:
        """The lines whose subtitles are on screen, oldest first."""
        return [spoke for spoke in self.speaking(at) if spoke.subtitle and self._bank.settings.subtitles]

    def dialogue_box(self, at: float | None = None) -> Spoke | None:
        """The line that the dialogue box shows, if it is open."""
        return self._screen.dialogue_box(self._clock(at))

    def gaze(self, member: str, at: float | None = None) -> str | None:
        """Whom the member looks at because of a line, if anyone. The player turns the leader's head."""
        return None if fold(member) == self._state.world.leader else self._screen.gaze(member, self._clock(at))

    # How things stand. A view may ask from a thread of its own.

    @property
    def in_battle(self) -> bool:
        return world.in_battle(self._state)

    @property
    def paused(self) -> bool:
        return self._state.paused

    @property
    def leader(self) -> str | None:
        return first.name if (first := world.leader(self._state.world)) else None

    def party(self) -> list[status.Figure]:
        return [status.figure(self._state.world, who) for who in tuple(self._state.world.members.values())]

    def enemies(self) -> list[status.Figure]:
        return [status.figure(self._state.world, who) for who in tuple(self._state.world.enemies.values())]

    def bystanders(self) -> list[status.Figure]:
        return [status.figure(self._state.world, who) for who in tuple(self._state.world.npcs.values())]

    def facts(self) -> dict[str, Given]:
        """Those of the world that have been set."""
        return {name: as_given(value) for name, value in sorted(self._state.memory.facts.copy().items())}

    def listener(self) -> tuple[Position, float]:
        """Its position and yaw."""
        return world.ear(self._state.world)

    def cooldowns(self, at: float | None = None) -> list[status.Cooldown]:
        return status.cooldowns(self._bank, self._state, self._clock(at))

    def gap_left(self, at: float | None = None) -> float:
        return max((0, *(gap.until - self._clock(at) for gap in self._state.gaps))) / ONE

    # Time, for a caller that keeps the clock itself. All of it is in the feed's seconds.

    @property
    def has_begun(self) -> bool:
        return self._state.now is not None

    @property
    def began(self) -> float:
        return self._began / ONE

    @property
    def now(self) -> float:
        return (self._state.now or 0) / ONE

    @property
    def elapsed(self) -> float:
        """Since it began, less any pauses."""
        return self._state.clock / ONE

    @property
    def next_due(self) -> float:
        """When a line next ends or a timer runs, if no event comes first. Infinite if none will."""
        due = director.next_due(self._bank, self._state)
        t = math.inf if due == NEVER else due / ONE
        while t < math.inf and millionths(t) < due:  # far from 0, a float cannot hold every microsecond
            t = math.nextafter(t, math.inf)
        return t

    def step(self, t: float, events: Sequence[Event]) -> list[Record]:
        """One moment, at a time of the caller's choosing."""
        now, state = millionths(t), self._state
        if state.now is None:
            self._began = now
        elif now < state.now:
            now = state.now
        told = self._run_timers(now)
        if self.output:
            self.output.reach(now / ONE)
        if Language in map(type, events):
            self._follow_language([event for event in events if isinstance(event, Language)])
        return told + self._publish(director.happen(self._bank, state, now, events))

    def advance(self, t: float) -> list[Record]:
        return self.step(t, ())

    def end_feed(self) -> None:
        """No more events will come: banter stops and a pause ends, and what is left runs out as time passes."""
        director.close(self._state)

    def finish(self) -> list[Record]:
        """The feed is over: run lines, answers and a pending victory to their end, without waiting."""
        self.end_feed()
        return self._publish([]) + self._run_timers(NEVER - 1)

    def close(self) -> None:
        """Release the output. What is still being said is cut."""
        if self.output:
            self.output.close()

    def _follow_language(self, events: list[Language]) -> None:
        for event in events:
            try:
                self.set_language(event.voice, event.text)
            except (InputError, OSError) as error:
                log.warning("%s; the language stays as it was", error)

    def _run_timers(self, until: int) -> list[Record]:
        """One at a time, so that a file has each line at its own sample."""
        told: list[Record] = []
        while (due := director.next_due(self._bank, self._state)) <= until:
            if self.output:
                self.output.reach(due / ONE)
            told += self._publish(director.advance(self._bank, self._state, due))
        return told

    def _publish(self, decided: list[records.Record]) -> list[Record]:
        if not decided and not self.output:
            return []
        told, state = list(map(self._show, decided)), self._state
        if output := self.output:
            unheard = {record.spoke for record in told if isinstance(record, Ended) and record.cut}
            for record in told:
                if isinstance(record, Spoke) and record not in unheard:  # one cut as it starts is not worth decoding
                    output.start(record, state.world, self._bank.settings)
                elif isinstance(record, Ended):
                    output.end(record)
            output.follow(state.world, self._bank.settings, paused=state.paused)
        for record in told:
            for subscriber in tuple(self._subscribers):
                subscriber(record)
        return told

    def _show(self, record: records.Record) -> Record:
        if isinstance(record, records.Spoke):
            spoke = self._playing[record.speaker] = Spoke(**vars(record), file=self._edition.files[record.take.name])
            self._screen.begin(spoke, self._state.clock)
            return spoke
        if isinstance(record, records.Ended):
            self._screen.end(spoke := self._playing.pop(record.speaker), self._state.clock)
            return Ended(**vars(record), spoke=spoke)
        return record

    def _clock(self, at: float | None) -> int:
        state = self._state
        if at is None or (state.paused and at >= self.now):
            return state.clock
        return millionths(max(-1e12, min(1e12, at))) - state.origin
