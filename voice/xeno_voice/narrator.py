"""The runtime as a game sees it."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, Self

from xeno_voice.core import saving, world
from xeno_voice.core.events import Event, Load
from xeno_voice.core.names import category_key, fold
from xeno_voice.core.units import Position
from xeno_voice.core.values import Given, as_given
from xeno_voice.feed.parsing import BadEvent, as_mapping, make_event
from xeno_voice.feed.reader import MAX_JUMP, FeedClock, moments
from xeno_voice.present import status
from xeno_voice.present.face import Face
from xeno_voice.present.records import Dropped, Record, Spoke
from xeno_voice.present.rigs import load_rig
from xeno_voice.project.loading import Languages, Project
from xeno_voice.project.rig import Rig
from xeno_voice.sound.output import Output
from xeno_voice.timeline import Subscriber, Timeline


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
        seed = secrets.randbits(64) if seed is None else seed
        self.timeline = Timeline(project, output, seed, Languages().then(voice, text))
        self._state, self._screen, self._clock = self.timeline.state, self.timeline.screen, self.timeline.clock
        self._rigs: dict[str, Rig] = {}
        self._feed_clock = FeedClock()

    @property
    def project(self) -> Project:
        return self.timeline.project

    @property
    def output(self) -> Output | None:
        return self.timeline.output

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Call `subscriber` with every record from now on. Returns a function that ends that."""
        self.timeline.subscribers.append(subscriber)
        return lambda: self.timeline.subscribers.remove(subscriber)

    def feed(self, *events: Event | Mapping[str, Any]) -> list[Record]:
        """Apply events; those that share a time are one moment. If one is not valid, BadEvent is raised first.

        In a project that has triggers of its own, an event may have any name.
        """
        own = self.timeline.bank.has_own_triggers
        checked = [make_event(as_mapping(it)) if isinstance(it, Event) else make_event(it, own=own) for it in events]
        self._feed_clock.now = self.timeline.now if self.timeline.has_begun else None
        placed = [(self._feed_clock.place(event), event) for event in checked]
        return [record for t, together in moments(placed) for record in self.timeline.step(t, together)]

    def update(self, seconds: float) -> list[Record]:
        """Let time pass, as a game does once a frame."""
        if not 0 <= seconds <= MAX_JUMP:
            raise BadEvent(f"time passes by 0 to {MAX_JUMP:g} s at once, not by {seconds}")
        if not self.timeline.has_begun:
            self.timeline.advance(0.0)
        return self.timeline.advance(self.timeline.now + seconds)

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
        if self.timeline.has_begun:
            return self.timeline.step(self.timeline.now, [Load(document)])
        saving.load(self.timeline.bank, self._state, document)  # nothing is being said, and the clock has not started
        return []

    def use(self, project: Project) -> None:
        """Go on with a project that has been loaded again."""
        self.timeline.adopt(project, self.timeline.languages)
        self._rigs = {}

    def set_language(self, voice: str | None = None, text: str | None = None) -> None:
        """From the next line on. `text` follows `voice` if it is left out. Memory and cooldowns carry over."""
        self.timeline.adopt(self.project, self.timeline.languages.then(voice, text))

    def finish(self) -> list[Record]:
        """The feed is over: run lines, answers and a pending victory to their end, without waiting."""
        return self.timeline.finish()

    def close(self) -> None:
        """Release the output. What is still being said is cut."""
        if self.output:
            self.output.close()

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
        return [spoke for spoke in self.speaking(at) if spoke.subtitle and self.timeline.bank.settings.subtitles]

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
    def leader(self) -> str | None:
        return first.name if (first := world.leader(self._state.world)) else None

    def party(self) -> list[status.Figure]:
        return status.figures(self._state.world, self._state.world.members)

    def enemies(self) -> list[status.Figure]:
        return status.figures(self._state.world, self._state.world.enemies)

    def facts(self) -> dict[str, Given]:
        """Those of the world that have been set."""
        return {name: as_given(value) for name, value in sorted(self._state.memory.facts.copy().items())}

    def listener(self) -> tuple[Position, float]:
        """Its position and yaw."""
        return world.ear(self._state.world)

    def cooldowns(self, at: float | None = None) -> list[status.Cooldown]:
        return status.cooldowns(self.timeline.bank, self._state, self._clock(at))
