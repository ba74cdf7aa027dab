"""Drafting from scripts as localisers and studios send them, and from two at once."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from openpyxl import Workbook

from baking import contents
from projects import row, tone, write_project
from xeno_pipeline.script.draft.run import draft
from xeno_pipeline.script.originals import stale_rows
from xeno_voice import VoiceError, load_project
from xeno_voice.project.editing import TableEdit


@pytest.fixture
def root(tmp_path):
    rows = [row("go", "Art", 0, Subtitle="Go on!"), row("stop", "Art", 0, Subtitle="Stop there!")]
    return write_project(tmp_path / "game", {"Kael": rows, "Mira": rows})


def bring(root, sheet, voice="en", member="Kael", sources=(), name="script.csv"):
    path = root.parent / name
    if isinstance(sheet, str):
        path.write_text(sheet, encoding="utf-8")
    else:
        book = Workbook()
        for title, text in sheet.items():
            tab = book.create_sheet(title)
            for line in text.splitlines():
                tab.append(line.split(","))
        book.save(path := path.with_suffix(".xlsx"))
    return draft(load_project(root).in_locale(voice), member, sources, path)


def words(root, voice="en", member="Kael"):
    lines = load_project(root).in_locale(voice).character(member).lines
    return {line.name: line.subtitle for line in lines if line.row}


@pytest.mark.parametrize(
    ("voice", "sheet"),
    [
        ("de", "File,Text,Translation\ngo,Go on!,RIGHT"),
        ("de", "File,Text,Translated\ngo,RIGHT,yes"),
        ("de", "File,Text,Target\ngo,RIGHT,Mira"),
        ("de", "File,Cat,Text,Language,Role\ngo,bark,RIGHT,,Tank"),
        ("de", "File,Character,Text\ngo,KAEL V.O.,RIGHT"),
        ("de", "File,Character,Text\ngo,Mira and Kael,RIGHT"),
        ("fr", "File,Text,French,German\ngo,Go on!,RIGHT,no"),
        ("fr", "Datei;Englisch;Französisch\ngo;Go on!;RIGHT"),
        ("de", "No,ID,English,Deutsch,German notes\n1,go,Go on!,RIGHT,no"),
        ("de", "Key,Text (EN),Text (FR),Text_DE\ngo,Go on!,no,RIGHT"),
        ("de", "String ID,Source Text,Target Text\ngo,Go on!,RIGHT"),
        ("de", "File,ENG,FRE,GER\ngo,Go on!,no,RIGHT"),
        ("de", "File,Text,de_DE\ngo,Go on!,RIGHT"),
        ("de", "File,Language,Text\ngo,en,Go on!\ngo,German,RIGHT\ngo,fr,no"),
        ("de", "Character,Line,Original,Files\nMira,no,Go on!,go_1.wav\nKael,RIGHT,Go on!,go_1.wav | go_2.wav"),
        ("ja", "ファイル名,キャラクター,原文,日本語\ngo,KAEL (off),Go on!,RIGHT"),
        ("pt-BR", "File,Portuguese (Portugal),Portuguese (Brazil)\ngo,no,RIGHT"),
        ("es-MX", "File,Spanish,Spanish (LATAM)\ngo,no,RIGHT"),
        ("zh-TW", "File,Simplified Chinese,Chinese (Traditional)\ngo,no,RIGHT"),
        ("en-GB", "File,English,Translation\ngo,Go on!,RIGHT"),
        ("en-pirate", "File,English,Translation\ngo,Go on!,RIGHT"),
        ("id", "key,en,id\ngo,Go on!,RIGHT"),
        ("de", {"English": "File,Text\ngo,Go on!", "German": "File,Text\ngo,RIGHT"}),
        ("de", {"Mira": "File,Text\ngo,no", "Kael": "File,Text\ngo,RIGHT"}),
    ],
)
def test_the_column_of_the_language_is_read(root, voice, sheet):
    bring(root, sheet, voice)
    assert words(root, voice) == {"go": "RIGHT"}
    assert not stale_rows(load_project(root).in_locale(voice))


@pytest.mark.parametrize(
    ("voice", "sheet", "cause"),
    [
        ("de", "File,Text,French\ngo,Run!,Va", "no column is plainly in de"),
        ("de", "File,Français\ngo,Va", "no column is plainly in de"),
        ("de", "File,Text,Final\ngo,Go on!,Los", "the original's own words"),
        ("de", "go,Go on!", "the original's own words"),
        ("de", "File,German,Deutsch\ngo,Los,Auf", "could each be"),
        ("pt-BR", "File,pt-PT\ngo,Vai", "no column is plainly in pt-BR"),
        ("zh-TW", "File,zh-CN\ngo,走", "no column is plainly in zh-TW"),
        ("en", "File,German\nnew,Los", "--voice"),
        ("de", {"French": "File,Text\ngo,Va"}, "in fr and not de"),
        ("de", {"Mira": "File,Text\ngo,Los"}, "no sheet is plainly Kael's"),
        ("de", "File,Character,Text\ngo,Cael,Los", "no row for Kael. Did you mean Cael"),
        ("de", "File,Text,Deutsch final\ngo,Go now!,Los", "no column is plainly in de"),
        ("de", "File,Line,Deutscher Text\ngo,12,Los", "no column is plainly in de"),
        ("de", "File,Role,Text\na,Mira,A\nb,Mira,B\ngo,,Los\nstop,Kael,Halt", "row 4 names no character"),
        ("en", "Faili,Maneno\na.wav,A\nb.wav,B", "may be a title"),
    ],
)
def test_a_sheet_that_is_in_doubt_is_refused_whole(root, voice, sheet, cause):
    before = contents(root)
    with pytest.raises(VoiceError, match=cause):
        bring(root, sheet, voice)
    assert contents(root) == before


@pytest.mark.parametrize(
    "sheet",
    [
        "Datei;Text\ngreet;Hi\nbye;Text",
        "Fichier,Réplique\ngreet,Hi\nbye,Text",
        "Sample,Text\ngreet,Hi\nbye,Text",
        "greet,Hi\nbye,Text",
        "File,Translation,Text,French\ngreet,no,Hi,no\nbye,no,Text,no",
        "ID,Name,Text\ngreet,Ash,Hi\nno,Mira,no\nbye,Ash & Mira,Text",
        "Datei,Figur,Text\nno,Mira,no\nnor,,no\ngreet,Ash,Hi\nbye,,Text",
        {"Act 1": "File,Speaker,Text\ngreet,Ash,Hi", "Act 2": "File,Speaker,Text\nno,Mira,no\nbye,Ash,Text"},
    ],
)
def test_no_row_is_made_of_a_header_or_of_anothers_line(root, sheet):
    bring(root, sheet, member="Ash")
    assert words(root, member="Ash") == {"greet": "Hi", "bye": "Text"}


def test_the_recordings_of_other_characters_are_left_out(root, tmp_path):
    for at, name in enumerate(("a_1", "b_1", "Ash/ow", "Mira/ow")):
        tone(tmp_path / f"raw/{name}.wav", 0.1, hertz=200 + at)
    sheet = "File,Character,Text\na,Ash,A\nb,Mira,B\now,Ash,Ow\now,Mira,Ah"
    done = bring(root, sheet, member="Ash", sources=[tmp_path / "raw"])
    assert (done.copied, done.other_characters, done.faults) == (2, 2, [])
    assert words(root, member="Ash") == {"a_1": "A", "ow": "Ow"}


def test_a_translation_is_stale_once_its_original_is_reworded_before_or_after_the_draft(root):
    def stale():
        return {line.name: was for line, was in stale_rows(load_project(root).in_locale("de")).items()}

    bring(root, "File,Text,German\ngo,Go on!,Los!\nstop,Wait!,Warte!", "de")
    assert stale() == {"stop": "Wait!"}
    table = root / "lines/Kael.csv"
    table.write_text(table.read_text().replace("Go on!", "Run!"))
    bring(root, "File,German\ngo,Los!\nstop,Warte!", "de")
    assert stale() == {"go": "Go on!", "stop": "Wait!"}


def test_a_source_beside_plain_text_is_neither_the_words_nor_their_original(root):
    bring(root, "File,Text,Source\ngo,Los!,Studio A", "de")
    bring(root, "File,Text,Source\nrun,Run!,Studio A")
    assert (stale_rows(load_project(root).in_locale("de")), words(root)["run"]) == ({}, "Run!")


def test_drafts_at_once_keep_everyones_rows_and_leave_no_other_file(root):
    before, project = contents(root), load_project(root)
    sheets = [root.parent / f"{number}.csv" for number in range(4)]
    for sheet in sheets:
        sheet.write_text(f"line{sheet.stem},Words")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda sheet: draft(project, "Ash", [], sheet), sheets))
    assert sorted(words(root, member="Ash")) == ["line0", "line1", "line2", "line3"]
    assert contents(root).keys() - before.keys() == {root / "lines/Ash.csv"}


def test_a_draft_waits_for_another_process_until_that_is_killed(root):
    holding = "with turn_at(Path(sys.argv[1])): print(flush=True); input()"
    code = f"import sys; from pathlib import Path; from xeno_voice.files.locking import turn_at\n{holding}"
    command = [sys.executable, "-c", code, root]
    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other,
    ):
        other.stdout.readline()
        waiting = pool.submit(bring, root, "mine,Mine", member="Ash")
        with pytest.raises(TimeoutError):
            waiting.result(timeout=0.3)
        (root / "lines/Ash.csv").write_text("Name,Category,Subtitle\ntheirs,,Theirs\n")
        other.kill()
    assert words(root, member="Ash") == {"theirs": "Theirs", "mine": "Mine"}


def test_a_table_is_not_created_over_one_that_has_appeared(root):
    table = TableEdit(load_project(root), root / "lines/Ash.csv")
    table.add({"Name": "mine"})
    (root / "lines/Ash.csv").write_text("theirs")
    with pytest.raises(VoiceError, match="has changed on disk"):
        table.save()
    assert (root / "lines/Ash.csv").read_text() == "theirs"
