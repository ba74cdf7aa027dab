"""Loads a language on a thread of its own, so that the narrator need not stop for it."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator

from xeno_voice.core.events import Event, Language
from xeno_voice.errors import VoiceError
from xeno_voice.feed.reader import Moment
from xeno_voice.project.loading import Languages, Project
from xeno_voice.timeline import Timeline

log = logging.getLogger(__name__)
SMALL = 1000  # rows. A locale of so few loads too quickly to be worth putting the switch off
_AHEAD, _MOST_AHEAD = 20.0, 5000  # how far a feed is read ahead, in seconds and in moments


class _Load(threading.Thread):
    def __init__(self, project: Project, languages: Languages) -> None:
        super().__init__(daemon=True)
        self.wanted, self.fault = (project, languages), ""
        self.start()

    def run(self) -> None:
        try:
            self.wanted[0].edition(*self.wanted[1])
        except (VoiceError, OSError) as error:
            self.fault = str(error)


class Switches:
    """The `language` events of a session that keeps to the wall clock."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._waiting: deque[Language] = deque()
        self._load: _Load | None = None

    @property
    def are_waiting(self) -> bool:
        return bool(self._waiting)

    def in_turn(self, events: list[Event]) -> list[Event]:
        """A live moment, less the switches that must wait for their locale, and with those that have waited enough.

        A switch is recorded in the moment that it joins, so a replay makes it at the same time.
        """
        if not self._waiting and Language not in map(type, events):
            return events
        self._waiting.extend(event for event in events if isinstance(event, Language))
        project, languages, ready = self._timeline.project, self._timeline.languages, list[Event]()
        while self._waiting:
            wanted = languages.then(self._waiting[0].voice, self._waiting[0].text)
            if project.has_compiled(*wanted) or len(project.lines) <= SMALL:
                ready.append(self._waiting.popleft())
                languages = wanted
            elif self._load and self._load.is_alive():
                break
            elif self._load and self._load.fault and self._load.wanted == (project, wanted):
                log.warning("%s; the language stays as it was", self._load.fault)
                self._waiting.popleft()
                self._load = None
            else:
                self._load = _Load(project, wanted)
        return ready + [event for event in events if not isinstance(event, Language)]

    def foreseen(self, moments: Iterable[Moment]) -> Iterator[Moment]:
        """A feed that is all there keeps its own times, so its languages are loaded ahead of them."""
        ahead: deque[Moment] = deque()
        languages = self._timeline.languages
        for t, events in moments:
            for event in events:
                if isinstance(event, Language):
                    languages = languages.then(event.voice, event.text)
                    if not ((self._load and self._load.is_alive()) or self._timeline.project.has_compiled(*languages)):
                        self._load = _Load(self._timeline.project, languages)
            ahead.append((t, events))
            while t - ahead[0][0] > _AHEAD or len(ahead) > _MOST_AHEAD:
                yield ahead.popleft()
        yield from ahead
