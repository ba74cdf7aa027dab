"""Asking a narrator, and waiting for its answer."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from queue import Empty, Queue
from typing import Any

from xeno_voice.errors import VoiceError
from xeno_voice.events import Describe, Event, Speak
from xeno_voice.feed.parsing import make_event

Json = dict[str, Any]
_PATIENCE = 10.0  # seconds; a talk may have to wait for a line or two


def speak_event(member: str, category: str, art: str | None, to: str | None, force: bool) -> Speak:
    event = make_event({"event": "speak", "id": member, "category": category, "art": art, "to": to, "force": force})
    assert isinstance(event, Speak)
    return event


class Remote:
    """Give `receive` everything that the narrator sends, and set `send`. What is no answer goes to `on_other`."""

    def __init__(self, on_other: Callable[[Json], None] = lambda record: None) -> None:
        self.send: Callable[[Event], None]
        self._on_other, self._ref = on_other, ""
        self._answers: Queue[Json | None] = Queue()

    @contextmanager
    def connected(self, address: str) -> Iterator[None]:
        from xeno_voice.live.address import Address
        from xeno_voice.live.client import Client

        with closing(Client(Address.parse(address), self.receive)) as client:
            self.send = client.send
            yield

    def receive(self, record: Json | None) -> None:
        if record is None or record.get("event") in ("error", "described") or record.get("ref") == self._ref:
            self._answers.put(record)
        else:
            self._on_other(record)

    def speak(self, event: Speak) -> Json:
        """The `spoke` or `dropped` record that answers it."""
        self._ref = secrets.token_hex(4)
        return self._ask(replace(event, ref=self._ref))

    def describe(self) -> Json:
        return self._ask(Describe())

    def _ask(self, event: Event) -> Json:
        self.send(event)
        try:
            answer = self._answers.get(timeout=_PATIENCE)
        except Empty as error:
            raise VoiceError(f"the narrator gave no answer in {_PATIENCE:g} s") from error
        if answer is None:
            self._answers.put(None)
            raise VoiceError("no narrator is there; start one with: xeno-voice narrate ADDRESS")
        if answer["event"] == "error":
            raise VoiceError(f"the narrator says: {answer.get('message')}")
        return answer
