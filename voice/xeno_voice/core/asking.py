"""The questions that a moment's events leave, which are put once all of them have changed the world."""

from collections.abc import Callable
from dataclasses import dataclass, field

from xeno_voice.core.names import category_key
from xeno_voice.core.request import Request
from xeno_voice.core.scene import Scene
from xeno_voice.core.world import Body
from xeno_voice.feed import parsing as ev

Question = Callable[[], Request | None]
_ANSWERS = {
    "revive.given": "Revive.Received",
    "aid.given": "Aid.Received",
    "victory.clean": "Victory.Reply",
    "victory.close": "Victory.Reply",
}


@dataclass(slots=True)
class Outcome:
    """What one moment asks of the director."""

    requests: list[Request] = field(default_factory=list)
    silenced: list[str] = field(default_factory=list)  # cut these members' speech and follow-ups
    silence_all: bool = False
    paused: bool | None = None


class Asking:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._world = scene, scene.world
        self._questions: list[Question] = []
        self.outcome = Outcome()

    def put(self, question: Question) -> None:
        self._questions.append(question)

    def forget(self) -> None:
        self._questions.clear()

    def settle(self) -> Outcome:
        """End the moment, and begin the next."""
        outcome, self.outcome = self.outcome, Outcome()
        if self._questions:
            outcome.requests = [request for question in self._questions if (request := question())]
            self.forget()
        return outcome

    def ask(self, name: str, category: str, art: str | None = None) -> None:
        """Ask a member. An enemy's acts ask for nothing; a name that is neither is dropped as unknown."""

        def question() -> Request | None:
            return None if self._world.enemy(name) else Request(self._scene.named(name), category, art)

        if not self._world.enemy(name):  # which may be gone by the end of the moment, or only then have come
            self.put(question)

    def ask_if(self, condition: Callable[[], bool], member: Body, category: str) -> None:
        self.put(lambda: Request(member.name, category) if condition() else None)

    def call(self, category: str) -> Request | None:
        speaker = self._scene.caller(category)
        return Request(speaker.name, category) if speaker else None

    def ask_caller(self, category: str) -> None:
        self.put(lambda: self.call(category))

    def speak(self, event: ev.Speak) -> None:
        def speak() -> Request:
            to = self._scene.named(event.to) if event.to else None
            answer = _ANSWERS.get(category_key(event.category))
            request = Request(
                self._scene.named(event.id), event.category, event.art, to, forced=event.force, ref=event.ref
            )
            request.answer = (to, answer) if to and answer else None
            return request

        self.put(speak)
