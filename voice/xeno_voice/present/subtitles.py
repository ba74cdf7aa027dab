"""A narration's subtitles as an SRT or WebVTT file, timed as its WAV is."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from xeno_voice.errors import InputError
from xeno_voice.plain_text import is_right_to_left, isolated
from xeno_voice.present.records import Ended, Record, Spoke


def check_subtitle_path(path: Path) -> None:
    if path.suffix.lower() not in (".srt", ".vtt"):
        raise InputError(path, "the name of a subtitle file should end in .srt or .vtt")


def _each_line(form: str, text: str) -> str:
    return "\n".join(map(form.format, text.split("\n")))


class Subtitles:
    """Subscribe it to a narrator. Cues are written in order of their start, once nobody is speaking.

    Each bears its table's name, since an enemy's id, such as `g1`, is not for a player to read.
    """

    def __init__(self, began: Callable[[], float], file: TextIO, path: Path) -> None:
        self._began, self._file, self._is_vtt = began, file, path.suffix.lower() == ".vtt"
        self._open: set[Spoke] = set()
        self._ended: list[Ended] = []
        self._count = 0
        if self._is_vtt:
            file.write("WEBVTT\n\n")

    def __call__(self, record: Record) -> None:
        if isinstance(record, Spoke) and record.subtitle:
            self._open.add(record)
        elif isinstance(record, Ended) and record.spoke in self._open:
            self._open.remove(record.spoke)
            if record.t - record.spoke.t >= 0.001:
                self._ended.append(record)
            if not self._open:
                self._file.write("".join(map(self._cue, sorted(self._ended, key=lambda ended: ended.spoke.t))))
                self._ended.clear()

    def _cue(self, ended: Ended) -> str:
        self._count += 1
        speaker, text = (self._as_text(words) for words in (ended.spoke.table, ended.spoke.subtitle))
        is_rtl = is_right_to_left(ended.spoke.subtitle)
        if self._is_vtt:  # a player takes each line's direction from its first letter or mark
            body = f"<v {speaker}>" + _each_line("\u200f{}" if is_rtl else "{}", text)
        else:  # a player lays SRT out from the left, which would put a full stop at the wrong end
            body = _each_line("\u202b{}\u202c" if is_rtl else "{}", f"{isolated(speaker)}: {text}")
        return f"{self._count}\n{self._stamp(ended.spoke.t)} --> {self._stamp(ended.t)}\n{body}\n\n"

    def _as_text(self, words: str) -> str:
        """SRT has no escapes, so an invisible joiner keeps a player from reading a tag or a time."""
        lines = (re.sub(r"[\x00-\x1f\x7f]", " ", line).strip() for line in words.splitlines())
        text = "\n".join(filter(None, lines))
        return html.escape(text, quote=False) if self._is_vtt else re.sub(r"[<{]|-(?=->)", "\\g<0>\u2060", text)

    def _stamp(self, t: float) -> str:
        seconds, milliseconds = divmod(round(1000 * (t - self._began())), 1000)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}{'.' if self._is_vtt else ','}{milliseconds:03}"
