"""Bringing in files that have their own names."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile
from openpyxl import Workbook

from baking import contents
from projects import ROOT, ask, narrate, party, row, run, said, tone, write_project
from recordings import save, silence, vowel
from xeno_pipeline.script.draft.columns import Wanted
from xeno_pipeline.script.draft.run import draft
from xeno_pipeline.script.draft.words import read_words_sheet
from xeno_pipeline.takes.deliveries import family_of
from xeno_voice import VoiceError, load_project
from xeno_voice.tables.text import CodePage


@pytest.fixture
def root(tmp_path):
    return write_project(tmp_path / "game", {"Kael": [row("attack", "Art", Notes="mine")]})


def delivery(folder, *names, hertz=200):
    for at, name in enumerate(names):
        tone(folder / name, 0.1, hertz=hertz + at)
    return folder


def bring(root, source, sheet="", voice="en", member="Kael"):
    if sheet:
        (root / "words.csv").write_text(sheet, encoding="utf-8")
    project = load_project(root).in_locale(voice)
    return draft(project, member, [source] if source else [], root / "words.csv" if sheet else None)


def pairs(path, language):
    found = read_words_sheet(path, CodePage(language, ""), Wanted("Kael", language))
    return [(entry.name, entry.words) for entry in found.entries]


def rows(root, voice="en"):
    return {line.name: (line.listed, line.subtitle) for line in load_project(root).in_locale(voice).lines[1:]}


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("Ow1", "Ow"),
        ("a/Ow_02", "a/Ow"),
        ("Ow (3)", "Ow"),
        ("Ow take 12", "Ow"),
        ("012", "012"),
        ("1st", "1st"),
        ("l2_10", "l2"),
    ],
)
def test_siblings_differ_only_in_a_last_number(name, family):
    assert family_of(name) == family


def test_siblings_are_one_row_unless_their_words_differ_and_a_second_run_changes_nothing(root, tmp_path):
    names = "Ow1.ogg", "Ow10.ogg", "Ow2.ogg", "tip1.wav", "tip2.wav", "a/01.wav", "b/01.wav", "attack_2.wav"
    raw, before = delivery(tmp_path / "raw", *names), (root / "lines/Kael.csv").read_bytes()
    (raw / "tip1.txt").write_text("=Look up")
    sheet = 'tip2.wav,"Look, down"\nb/01,Bee\nattack_2,Hah\nlost,Who?'
    done = bring(root, raw, sheet)
    assert rows(root) == {
        "01": (("a/01",), ""),
        "b-01": (("b/01",), "Bee"),
        "Ow": (("Ow1", "Ow2", "Ow10"), ""),
        "tip1": (("tip1",), "=Look up"),
        "tip2": (("tip2",), "Look, down"),
    }
    assert (done.copied, done.kept, done.unused, done.faults) == (8, ["attack"], ["lost"], [])
    assert (root / "lines/Kael.csv").read_bytes().splitlines()[1] == before.splitlines()[1]
    assert all((root / "recordings/Kael" / name).read_bytes() == (raw / name).read_bytes() for name in names)
    assert (root / "recordings/Kael/attack_2.txt").read_text() == "Hah"
    once = contents(root)
    for source in (raw, root / "recordings/Kael", root / "recordings/Kael/a"):
        assert bring(root, source, sheet).rows == 0
        assert contents(root) == once


def test_another_recording_of_the_same_name_is_left_out(root, tmp_path):
    bring(root, delivery(tmp_path / "one", "Ow.wav"))
    once = contents(root)
    assert "another recording has its name" in bring(root, delivery(tmp_path / "two", "ow.ogg")).faults[0]
    assert contents(root) == once


def test_nothing_is_copied_when_the_table_cannot_be_written(root, tmp_path):
    (root / "lines/Kael.csv").chmod(0o444)
    with pytest.raises(VoiceError, match="read-only"):
        bring(root, delivery(tmp_path / "raw", "Ow.wav"))
    assert not (root / "recordings").exists()


def test_a_dub_is_matched_to_the_rows_that_exist(root, tmp_path):
    bring(root, delivery(tmp_path / "en", "Ow1.wav", "Ow2.wav", "cave/en/hi.wav", "reef/en/hi.wav"))
    table = (root / "lines/Kael.csv").read_bytes()
    dutch = delivery(
        tmp_path / "nl", "ow1.ogg", "Ow3.ogg", "reef/nl/hi.ogg", "reef/cs/hi.ogg", "attack1.wav", "stray.wav"
    )
    done = bring(root, dutch, "Name;nl\nOw1;Au\nOw3;Oei\ncave/hi;Hoi\nreef/hi;Dag", "nl")
    assert (done.copied, done.other_languages) == (4, ["cs"])
    assert ["stray.wav" in fault for fault in done.faults] == [True]
    assert rows(root, "nl") == {
        "hi": (("cave/hi",), "Hoi"),
        "Ow": (("ow1", "Ow3"), "Au"),
        "reef-hi": (("reef/hi",), "Dag"),
    }
    assert load_project(root).in_locale("nl").lines[0].listed == ("attack1",)
    assert (root / "locales/nl/recordings/Kael/Ow3.txt").read_text() == "Oei"
    assert (root / "lines/Kael.csv").read_bytes() == table
    once = contents(root / "locales")
    assert bring(root, dutch, "Ow1,Anders", "nl").kept == ["Ow"]
    assert contents(root / "locales") == once
    with pytest.raises(VoiceError, match="not in the cast"):
        bring(root, dutch, voice="nl", member="Keal")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('File,Text\nkey.wav,Klíč\nb,"Ano, ne"', "utf-8-sig"),
        ("key\tKlíč\r\nb\tAno, ne\r\n", "utf-16"),
        ("Dialogy\nActor;en;cs;ID\nJo;Key;Klíč;key\nJo;Yes;Ano, ne;b", "cp1250"),
        ("key|Klíč\n\nb|Ano, ne", "utf-8"),
    ],
)
def test_a_sheet_is_read_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "s.csv").write_bytes(text.encode(encoding))
    assert pairs(tmp_path / "s.csv", "cs") == [("key", "Klíč"), ("b", "Ano, ne")]


def test_a_workbook_is_read_and_an_unquoted_comma_is_refused(tmp_path):
    book = Workbook()
    for cells in (["Notes", "File name", "Line"], ["", "a.ogg", "Hi"]):
        book.active.append(cells)
    book.save(tmp_path / "s.xlsx")
    assert pairs(tmp_path / "s.xlsx", "en") == [("a", "Hi")]
    (tmp_path / "s.csv").write_text("a,Hi\nb,Yes, no")
    with pytest.raises(VoiceError, match="row 2"):
        pairs(tmp_path / "s.csv", "en")


def test_a_row_with_no_category_is_said_only_by_name(tmp_path):
    project = load_project(write_project(tmp_path, {"Kael": [row("loose", "")]}))
    assert not said(narrate(project, [party("Kael"), ask(1, "Kael", "Art")]))
    assert "loose" in run("--project", tmp_path, "speak", "Kael", "--line", "loose", "--mute").stdout


def test_the_manuals_example_is_heard_in_czech_under_german_subtitles(tmp_path, needs):
    needs("bash")
    page = (ROOT / "docs/guides/translating.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    for at, name in enumerate(("1st-m-hej", "Ow1", "Ow2")):
        save(tmp_path / f"czech/{name}.wav", silence(0.1), vowel(0.6 - at / 10), silence(0.1))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [shutil.which("bash"), "-ec", re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "He, Spieler!" in done.stdout
    assert abs(soundfile.read(tmp_path / "game/hej.wav")[0]).max() > 0.05
    ow = load_project(tmp_path / "game").in_locale("cs").character("Fish").lines[1]
    assert [take.keys.notes["made"]["wording"] for take in ow.takes] == ["Au!", "Au!"]
