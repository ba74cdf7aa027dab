"""The console's commands, and their completion."""

import shlex
import sys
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
from xeno_cli.terminal.wording import transcript_line
from xeno_voice import VoiceError
from xeno_voice.core.names import fold
from xeno_voice.events import Speak, Won
from xeno_voice.live.remote import Json, Remote, speak_event
from xeno_voice.plain_text import plain
from xeno_voice.suggestions import suggest

HELP = {
    "speak": "speak MEMBER CATEGORY [ART] [--to ALLY] [--force]   ask for a line, as gameplay does",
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

    def run(self) -> None:
        """From a terminal, or a command a line from a pipe."""
        self._cast = self.remote.describe()["cast"]
        for line in self._prompts() if sys.stdin.isatty() else sys.stdin:
            try:
                if not self._obey(shlex.split(line.replace("\\", "\\\\"))):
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
            print_verdict(self.remote.speak(_speak_event(words[1:])))
        elif command == "describe":
            described = self.remote.describe()
            self._cast = described["cast"]
            for line in described["text"]:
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

    def _show_record(self, record: Json) -> None:
        if "t" in record and (line := transcript_line(record, verbose=self._verbose)):
            terminal.say(line)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *before, typed = document.text_before_cursor.split(" ")
        for choice in self._choices([word for word in before if word]):
            if fold(choice).startswith(fold(typed)):
                yield Completion(shlex.quote(plain(choice)), -len(typed))

    def _choices(self, before: list[str]) -> Iterable[str]:
        if not before or before[0].lower() != "speak":
            return HELP if not before else ("on", "off") if before == ["verbose"] else ()
        if len(before) == 1 or before[-1] == "--to":
            return self._cast
        own: Json = next((own for name, own in self._cast.items() if fold(name) == fold(before[1])), {})
        arts = own.get("arts", []) if len(before) == 3 and fold(before[2]) in ("art", "aid.given") else []
        return list(own.get("categories", [])) if len(before) == 2 else [*arts, "--to", "--force"]


def _speak_event(words: list[str]) -> Speak:
    force, words, to = "--force" in words, [word for word in words if word != "--force"], None
    if "--to" in words[:-1]:
        at = words.index("--to")
        to, words = words[at + 1], words[:at] + words[at + 2 :]
    if len(words) < 2:
        raise VoiceError(f"usage: {HELP['speak'].partition('   ')[0]}")
    return speak_event(words[0], words[1], " ".join(words[2:]), to, force)
