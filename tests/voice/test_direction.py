"""Right-to-left and wide text, on a terminal and in subtitles."""

import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from projects import make_project, row
from xeno_cli.terminal.view import View
from xeno_voice import Narrator
from xeno_voice.live.session import Session
from xeno_voice.plain_text import columns, isolated, plain
from xeno_voice.present.subtitles import Subtitles

HEBREW, ARABIC = "קדימה, עכשיו!", "Kael، تعال إلى هنا!"


def outside_isolates(line):
    return re.sub("[\u2066\u2067][^\u2066-\u2069]*\u2069", "", line)


@settings(derandomize=True)
@given(st.text("aש ع1!\x1b\n\u200f\u202b\u202c\u202e\u2066\u2067\u2068\u2069"))
def test_no_text_reaches_the_rest_of_its_line(text):
    for line in (plain(text), plain(f"{isolated(text)} [Art]")):
        assert set(outside_isolates(line)) <= set("a 1!\ufffd[Art]")
        assert not set(line) & set("\x1b\n\u202b\u202c\u202e")
        assert plain(line) == line


def test_a_sentence_keeps_its_direction_and_its_punctuation():
    assert [isolated(text) for text in (HEBREW, ARABIC, "He said שלום to me.", "いくぞ")] == [
        f"\u2067{HEBREW}\u2069",
        f"\u2067{ARABIC}\u2069",
        "\u2066He said שלום to me.\u2069",
        "いくぞ",
    ]


def test_columns_line_up_in_any_script():
    lines = columns(("Words", "N"), [(words, 1) for words in ("いくぞ！", HEBREW, "שָׁלוֹם", ARABIC)])
    assert len({cell_len(plain(line)) for line in lines}) == 1


@pytest.mark.parametrize("words", [HEBREW * 20, "いくぞ！" * 30])
def test_a_subtitle_that_is_cut_leaves_the_views_border_in_place(tmp_path, words):
    narrator = Narrator(make_project(tmp_path, {"Kael": [row("go", "Art", Subtitle=words)]}))
    console = Console(file=io.StringIO(), width=80)
    view = View(Session(narrator, paced=False), console)
    narrator.speak("Kael", "Art")
    console.print(view.render(0.1))
    lines = console.file.getvalue().splitlines()
    assert {cell_len(line) for line in lines} == {77}
    (subtitle,) = (line for line in lines if words[:4] in line)
    assert "\u2067" not in outside_isolates(subtitle)


@pytest.mark.parametrize(
    ("name", "words", "cue"),
    [
        ("x.srt", f"{HEBREW}\n{ARABIC}", f"\u202bKael: {HEBREW}\u202c\n\u202b{ARABIC}\u202c"),
        ("x.vtt", f"{ARABIC}\n{ARABIC}", f"<v Kael>\u200f{ARABIC}\n\u200f{ARABIC}"),
        ("x.srt", "いくぞ！", "Kael: いくぞ！"),
    ],
)
def test_each_line_of_a_cue_has_its_direction(tmp_path, name, words, cue):
    narrator, file = Narrator(make_project(tmp_path, {"Kael": [row("go", "Art", Subtitle=words)]})), io.StringIO()
    narrator.subscribe(Subtitles(lambda: 0, file, Path(name)))
    narrator.speak("Kael", "Art")
    narrator.finish()
    assert file.getvalue().endswith(f"\n{cue}\n\n")
