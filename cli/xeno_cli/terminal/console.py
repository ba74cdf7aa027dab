"""The console's commands, and their completion."""

import re
import shlex
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.patch_stdout import patch_stdout

from xeno_cli import terminal
from xeno_cli.terminal.verdict import print_verdict
from xeno_cli.terminal.wording import transcript_lines
from xeno_voice import VoiceError
from xeno_voice.core.names import event_key, fold
from xeno_voice.core.values import shown, value_of
from xeno_voice.events import Facts, Own, Speak, Won
from xeno_voice.feed.parsing import make_event
from xeno_voice.live.remote import Json, Remote, speak_event, typed_facts
from xeno_voice.project.loading import checked_language
from xeno_voice.project.locales import are_akin
from xeno_voice.project.matching import serving
from xeno_voice.suggestions import suggest

HELP = {
    "speak": "speak MEMBER (CATEGORY [ART] | --line ROW) [--to ALLY] [--fact NAME=VALUE] [--force]   ask for a line",
    "event": "event NAME [ID [TARGET]] [FIELD=VALUE ...]   send an event, as the game would",
    "facts": "facts [NAME=VALUE ...] [--of MEMBER]   set facts, or list them; NAME=null forgets one",
    "language": "language [VOICE] [--text LANG]   switch what is heard and read, or list the languages",
    "describe": "describe           print the config, the rules and the tables",
    "verbose": "verbose [on|off]   also say why each line that the game asks for is not said",
    "victory": "victory            run a win, without a fight",
    "help": "help",
    "quit": "quit",
}


class Console(Completer):
    def __init__(self) -> None:
        self.remote = Remote(self._show_record)
        self._verbose = False
        self._cast: Json = {}
        self._languages: list[str] = []
        self._events: list[str] = []  # that the project's triggers name
        self._waiting: set[str] = set()  # the refs of its own requests

    def run(self) -> None:
        """From a terminal, or a command a line from a pipe."""
        self._describe()
        for line in self._prompts() if sys.stdin.isatty() else sys.stdin:
            try:
                if not self._obey(_words(line)):
                    return
            except (VoiceError, ValueError) as error:
                terminal.warn(f"error: {error}")

    def _prompts(self) -> Iterator[str]:
        history = Path(click.get_app_dir("xeno-voice")) / "console-history"
        history.parent.mkdir(parents=True, exist_ok=True)
        prompt: PromptSession[str] = PromptSession("voice> ", completer=self, history=FileHistory(history))
        terminal.say(f"Commands: {', '.join(HELP)}. Tab completes.")
        with patch_stdout():
            while True:
                try:
                    yield prompt.prompt()
                except (EOFError, KeyboardInterrupt):
                    return

    def _obey(self, words: list[str]) -> bool:
        command = words[0].lower().rpartition(".")[2] if words else ""  # XenoCore.Voice.Speak is speak
        if command == "speak":
            print_verdict(verdict := self.remote.speak(_speak_event(words[1:])))
            if verdict["event"] == "waiting":
                self._waiting.add(verdict["request"])
        elif command == "event":
            self._event(words[1:])
        elif command == "facts":
            self._facts(words[1:])
        elif command == "language":
            self._language(words[1:])
        elif command == "describe":
            for line in self._describe()["text"]:
                terminal.say(line)
        elif command == "verbose":
            self._verbose = words[1].lower() in ("on", "true", "1") if words[1:] else not self._verbose
            terminal.say(f"verbose is {'on' if self._verbose else 'off'}")
        elif command == "victory":
            self.remote.send(Won())
        elif command in ("help", "?"):
            for line in HELP.values():
                terminal.say(line)
        elif command not in ("", "quit", "exit"):
            raise VoiceError(f"there is no command {words[0]}. {suggest(command, HELP)}")
        return command not in ("quit", "exit")

    def _describe(self) -> Json:
        described = self.remote.describe()
        self._cast, self._languages = described["cast"], described.get("languages", [])
        self._events = described.get("events", [])
        return described

    def _event(self, words: list[str]) -> None:
        names = [word for word in words if "=" not in word]
        if not 1 <= len(names) <= 3 or any(word.startswith("--") for word in words):
            raise _usage("event")
        given = dict(zip(("event", "id", "target"), names, strict=False))
        event = make_event({**typed_facts(word for word in words if "=" in word), **given})
        self._describe()
        if isinstance(event, Own) and event_key(event.name) not in map(event_key, self._events):
            raise VoiceError(f"no trigger has {event.name} as its On. {suggest(event.name, self._events)}")
        self.remote.send(event)

    def _language(self, words: list[str]) -> None:
        voices, texts = _take_option(words, "--voice"), _take_option(words, "--text")
        if len(voices := voices + words) > 1 or any(word.startswith("--") for word in words):
            raise _usage("language")
        if voices or texts:
            asked = {"voice": voices[-1] if voices else None, "text": texts[-1] if texts else None}
            event, known = make_event({"event": "language"} | asked), self._describe().get("languages", [])
            for tag in map(checked_language, voices + texts):
                if not serving(tag, known) and not any(are_akin(tag, other) for other in known):
                    raise VoiceError(f"there is no locale {tag}. {suggest(tag, known)}")
            self.remote.send(event)
        while (now := self._describe().get("language", {})).get("loading"):
            time.sleep(0.1)
        terminal.say(f"voice is {now.get('voice')} and text is {now.get('text')}, of {', '.join(self._languages)}")

    def _facts(self, words: list[str]) -> None:
        owners = _take_option(words, "--of")
        if (owners and not words) or any(word.startswith("--") for word in words):
            raise _usage("facts")
        if words:
            self.remote.send(Facts(typed_facts(words, to_set=True), owners[-1] if owners else None))
        for line in _fact_lines(self.remote.describe()) or ["No fact is set."]:
            terminal.say(line)

    def _show_record(self, record: Json) -> None:
        verbose = self._verbose or record.get("ref") in self._waiting
        for line in transcript_lines(record, verbose=verbose) if "t" in record else ():
            terminal.say(line)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *before, typed = document.text_before_cursor.split(" ")
        for choice in self._choices([word for word in before if word]):
            if choice.isprintable() and fold(choice).startswith(fold(typed)):
                yield Completion(shlex.quote(choice), -len(typed))

    def _choices(self, before: list[str]) -> Iterable[str]:
        if before and before[0].lower() == "language":
            return self._languages if len(before) == 1 or before[-1].startswith("--") else ["--text"]
        if before and before[0].lower() == "event":
            return self._events if len(before) == 1 else self._cast
        if not before or before[0].lower() != "speak":
            return HELP if not before else ("on", "off") if before == ["verbose"] else ()
        if len(before) == 1 or before[-1] == "--to":
            return self._cast
        own: Json = next((own for name, own in self._cast.items() if fold(name) == fold(before[1])), {})
        if before[-1] == "--line":
            return list(own.get("lines", []))
        arts = own.get("arts", []) if len(before) == 3 and fold(before[2]) in ("art", "aid.given") else []
        return [*own.get("categories", []), "--line"] if len(before) == 2 else [*arts, "--to", "--fact", "--force"]


def _take_option(words: list[str], name: str) -> list[str]:
    """Removes each use of the option from `words`, and gives its values."""
    values = []
    while name in words[:-1]:
        at = words.index(name)
        values.append(words[at + 1])
        del words[at : at + 2]
    return values


def _usage(command: str) -> VoiceError:
    return VoiceError(f"usage: {HELP[command].partition('   ')[0]}")


def _speak_event(words: list[str]) -> Speak:
    force, words = "--force" in words, [word for word in words if word != "--force"]
    to, line = ([None, *_take_option(words, name)][-1] for name in ("--to", "--line"))
    facts = typed_facts(_take_option(words, "--fact"))
    if not words or (len(words) > 1) == bool(line) or any(word.startswith("--") for word in words):
        raise _usage("speak")
    return speak_event(words[0], None if line else words[1], " ".join(words[2:]), to, force, line, facts)


def _words(line: str) -> list[str]:
    """`zone = swamp` is one word."""
    return shlex.split(re.sub(r"(?<!\s)\s*=\s*", "=", line).replace("\\", "\\\\"))


def _fact_lines(described: Json) -> list[str]:
    owners = {"": described.get("facts", {}), **described.get("own_facts", {})}
    return [
        f"{f'{owner}: ' if owner else ''}{name} = {shown(value_of(value))}"
        for owner, facts in owners.items()
        for name, value in facts.items()
    ]
