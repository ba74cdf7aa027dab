"""Asking a narrator, and waiting for its answer."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from queue import Empty, Queue
from typing import Any

from xeno_voice.core.facts import ROLES
from xeno_voice.core.values import Given, as_given
from xeno_voice.errors import VoiceError
from xeno_voice.events import Describe, Event, Speak
from xeno_voice.feed.parsing import make_event
from xeno_voice.project.story import is_kept_by_runtime, parse_fact

Json = dict[str, Any]
_PATIENCE = 10.0  # seconds


def speak_event(
    member: str,
    category: str | None,
    art: str | None,
    to: str | None,
    force: bool,
    line: str | None = None,
    facts: Mapping[str, Given] | None = None,
) -> Speak:
    asked = {"id": member, "category": category, "art": art, "to": to, "force": force, "line": line}
    event = make_event({"event": "speak", "facts": facts or None} | asked)
    assert isinstance(event, Speak)
    return event


def typed_facts(texts: Iterable[str], *, to_set: bool = False) -> dict[str, Given]:
    """From `zone=swamp` and the like. One request may pretend to any fact, but the runtime's own cannot be set."""
    facts: dict[str, Given] = {}
    for text in texts:
        try:
            name, value = parse_fact(text)
        except ValueError as error:
            raise VoiceError(f"the fact '{text[:40]}' should be such as zone=swamp: {error}") from error
        if to_set and not can_be_set(name):
            raise VoiceError(f"{name} cannot be set for the whole world; speak --fact gives it for one request")
        facts[name] = None if value is None else as_given(value)
    make_event({"event": "facts", "set": facts})  # for the feed's limits
    return facts


def can_be_set(fact: str) -> bool:
    return not is_kept_by_runtime(fact) and not fact.startswith(tuple(f"{role}." for role in ROLES))


class Remote:
    """Give `receive` everything that the narrator sends, and set `send`. What is no answer goes to `on_other`."""

    def __init__(self, on_other: Callable[[Json], None] = lambda record: None) -> None:
        self.send: Callable[[Event], None]
        self._on_other, self._ref, self._stays = on_other, "", False
        self._answers: Queue[Json | None] = Queue()

    @contextmanager
    def connected(self, address: str) -> Iterator[None]:
        from xeno_voice.live.address import Address
        from xeno_voice.live.client import Client

        with closing(Client(Address.parse(address), self.receive)) as client:
            self.send = client.send
            yield

    def receive(self, record: Json | None) -> None:
        if record is None or record.get("event") in ("error", "described"):
            self._answers.put(record)
        elif self._ref and self._ref in (record.get("ref"), record.get("request")):
            self._ref = self._ref if record["event"] == "waiting" and self._stays else ""
            self._answers.put(record)
        else:
            self._on_other(record)

    def speak(self, event: Speak, on_waiting: Callable[[Json], object] | None = None) -> Json:
        """The `spoke`, `dropped` or `waiting` record that answers it.

        With `on_waiting`, that is told of a wait, and the verdict is awaited for a while longer.
        """
        self._ref, self._stays = secrets.token_hex(4), on_waiting is not None
        answer = self._ask(replace(event, ref=self._ref))
        if on_waiting and answer["event"] == "waiting":
            on_waiting(answer)
            return self._next_answer() or answer
        return answer

    def describe(self) -> Json:
        return self._ask(Describe())

    def _ask(self, event: Event) -> Json:
        self.send(event)
        if answer := self._next_answer():
            return answer
        self._ref = ""
        raise VoiceError(f"the narrator gave no answer in {_PATIENCE:g} s")

    def _next_answer(self) -> Json | None:
        try:
            answer = self._answers.get(timeout=_PATIENCE)
        except Empty:
            return None
        if answer is None:
            self._answers.put(None)
            raise VoiceError("no narrator is there; start one with: xeno-voice narrate ADDRESS")
        if answer["event"] == "error":
            raise VoiceError(f"the narrator says: {answer.get('message')}")
        return answer
