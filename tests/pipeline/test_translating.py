import csv
import json
import shutil
import subprocess

import polib
import pytest

from locales import write_locale
from projects import ask, at, narrate, party, row, run, tone, write_project
from xeno_pipeline.exchange.po import writing
from xeno_pipeline.exchange.po.importing import import_catalogues
from xeno_pipeline.script.check.locales import progress
from xeno_pipeline.script.check.run import check
from xeno_pipeline.script.check.translations import marks_in
from xeno_pipeline.script.originals import stale_rows
from xeno_voice import InputError, Spoke, load_project

AWKWARD = '「行くぞ」と"彼"は\n言った \\n \u2028 =1' + "、長い長い台詞" * 12


@pytest.fixture
def root(tmp_path):
    kael = [
        row("go", "Art", 2, Subtitle='Go, "now"!\nQuick.', Direction="urgent"),
        row("ask", "Field.Exchange", Subtitle="Ready, {name}?", Addressee="Mira", Reply="Field.Reply"),
        row("ten", "Victory", Subtitle="10 down", Spoken="Ten down"),
    ]
    write_project(tmp_path, {"Kael": kael, "Mira": [row("yes", "Field.Reply", Subtitle="Always.")]})
    return write_locale(tmp_path, "ja", {"Kael": {"go": "行け*", "ten": "十体"}})


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def send(root, language="ja"):
    project = load_project(root)
    for name, make in writing.files(project, [project.in_locale(language)]):
        (root / name).write_bytes(make())
    return root / f"{language.replace('-', '_')}.po"


def translate(path, context, text, flags=()):
    catalogue = polib.pofile(str(path))
    entry = catalogue.find(context, by="msgctxt")
    entry.msgstr, entry.flags = text, list(flags)
    catalogue.save()


def take_back(root, path):
    return import_catalogues(load_project(root), [path])[0]


def words(root, language="ja"):
    return {line.name: line.subtitle for line in load_project(root).in_locale(language).lines if line.is_translated}


def stale(root):
    return {line.name: was for line, was in stale_rows(load_project(root).in_locale("ja")).items()}


def found(root, kind):
    return [finding for finding in check(load_project(root)) if finding.kind == kind]


def test_gettext_accepts_the_files_and_a_merge_keeps_every_character(root, needs):
    needs("msgfmt", "msgmerge")
    assert run("export", "po", "--text", "pt_br", cwd=root).returncode == 0
    assert run("export", "po", cwd=root).returncode == 0
    out = root / "export/po"
    translate(out / "pt_BR.po", "Kael/go", AWKWARD)
    translate(out / "pt_BR.po", "spoken:Kael/ten", "Dez")
    subprocess.run(["msgmerge", "-qU", "pt_BR.po", "template.pot"], cwd=out, check=True)
    for name in ("ja.po", "pt_BR.po"):
        judged = subprocess.run(["msgfmt", "--check", name], cwd=out, capture_output=True, text=True)
        assert (judged.returncode, judged.stderr) == (0, "")
    assert run("import", out, cwd=root).returncode == 0
    assert words(root, "pt-BR") == {"go": AWKWARD}
    assert load_project(root).in_locale("pt-BR").lines[2].spoken == "Dez"


def test_entries_have_their_context(root):
    notes = {entry.msgctxt: entry.comment for entry in polib.pofile(str(send(root)))}
    assert "Speaker: Kael\nDirection: urgent" in notes["Kael/go"]
    assert "Addressee: Mira" in notes["Kael/ask"]
    assert "Line before: Kael: Ready, {name}?" in notes["Mira/yes"]


def test_import_edits_only_the_cells_that_change(root):
    table = root / "locales/ja/lines/Kael.csv"
    table.write_bytes('Notes;Name;Subtitle\r\nkeep; go ;"行け"\r\n# later\r\n;ten;十体\r\n'.encode())
    translate(path := send(root), "Kael/ten", "十")
    translate(path, "Kael/ask", "={name}")
    translate(path, "Kael/go", "")
    assert take_back(root, path).replaced == ["Kael's ten: '十体' is now '十'"]
    assert (
        table.read_bytes().decode()
        == 'Notes;Name;Subtitle\r\nkeep; go ;"行け"\r\n# later\r\n;ten;十\r\n;ask;\'={name}\r\n'
    )


def test_an_untouched_entry_does_not_undo_a_later_edit(root):
    path = send(root)
    edit(root / "locales/ja/lines/Kael.csv", "十体", "十匹")
    assert "changed since" in take_back(root, path).faults[0]
    assert words(root)["ten"] == "十匹"


def test_fuzzy_obsolete_and_outdated_entries_are_reported(root):
    translate(path := send(root), "Kael/go", "進め", ["fuzzy"])
    translate(path, "Mira/yes", "いつでも")
    path.write_bytes(path.read_bytes() + '\n#~ msgctxt "Kael/ask"\n#~ msgid "Hm"\n#~ msgstr "ふむ"\n# end\n'.encode())
    edit(root / "lines/Mira.csv", "Always.", "Never.")
    fuzzy, older, obsolete = take_back(root, path).faults
    assert ("fuzzy" in fuzzy, "reworded" in older, "obsolete" in obsolete) == (True, True, True)
    assert words(root) == {"go": "行け", "ten": "十体", "yes": "いつでも"}
    assert stale(root) == {"yes": "Always."}


@pytest.mark.parametrize("way", ["confirm", "retype", "po", "undo"])
def test_a_typed_translation_is_stale_until_someone_sees_to_it(root, way):
    assert not found(root, "stale_translation")
    edit(root / "lines/Kael.csv", "Quick.", "Slowly.")
    for _ in range(2):
        assert ["go_1" in finding.message for finding in found(root, "stale_translation")] == [True]
    assert progress(load_project(root))["ja"]["Kael"] == {
        "rows": 3,
        "worded": 3,
        "translated": 2,
        "recorded": 1,
        "stale": 1,
    }
    if way == "confirm":
        pickups = json.loads(run("script", "--pickups", "--voice", "ja", "--json", cwd=root).stdout)
        assert [cue["name"] for cue in pickups if "stale" in cue["pickup"]] == ["go"]
        assert run("confirm", "ja", "kael", "GO", cwd=root).returncode == 0
    elif way == "retype":
        edit(root / "locales/ja/lines/Kael.csv", "行け", "ゆっくり")
    elif way == "undo":
        edit(root / "lines/Kael.csv", "Slowly.", "Quick.")
    else:
        path = send(root)
        assert polib.pofile(str(path)).fuzzy_entries()[0].previous_msgid.endswith("Quick.")
        assert take_back(root, path).faults
        assert stale(root)
        translate(path, "Kael/go", "行け")
        assert take_back(root, path).confirmed == 1
    assert stale(root) == {}


def test_a_renamed_row_keeps_its_translation_and_its_staleness(root):
    translate(path := send(root), "Kael/ten", "十")
    take_back(root, path)
    edit(root / "lines/Kael.csv", "ten,", "tally,")
    assert "Is it now tally?" in found(root, "no_row")[0].message
    assert "Is it now tally?" in take_back(root, path).faults[0]
    assert [entry.msgstr for entry in polib.pofile(str(send(root))).obsolete_entries()] == ["十"]
    edit(root / "lines/Kael.csv", "10 down", "11 down")
    edit(root / "locales/ja/lines/Kael.csv", "ten,", "tally,")
    assert stale(root) == {"tally": "10 down"}


@pytest.mark.parametrize(
    ("old", "new"), [('"十体"', '"十体'), ('msgid "10', 'msgoops "10'), ("Language: ja", "Language: de")]
)
def test_a_broken_file_changes_nothing(root, old, new):
    translate(path := send(root), "Kael/go", "進め")
    edit(path, old, new)
    with pytest.raises(InputError, match=r"ja\.po"):
        take_back(root, path)
    assert words(root)["go"] == "行け"


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("{name} has %d of %1$s", ["{name}", "%d", "%1$s"]),
        ("<i>So</i> [b]be[/b] <Red>it</>", ["<i>", "</i>", "[b]", "[/b]", "<Red>", "</>"]),
        ("[sighs] 100% sure, 50%done, 1 < 2 > 0", []),
    ],
)
def test_what_is_a_placeholder(text, marks):
    assert marks_in(text) == marks


def test_check_finds_a_locales_faults_and_only_counts_what_is_not_done(root):
    write_locale(root, "de", {"Kael": {"ask": "Bereit, {Name}?"}, "Myra": {"yes": "Immer"}})
    edit(root / "locales/ja/lines/Kael.csv", "Subtitle", "Japanese")
    (root / "locales/fr/lines").mkdir(parents=True)
    (root / "locales/fr/lines/Kael.csv").write_text("Name,Subtitle\ngo,a\ngo,b\n")
    kinds = {(f.file.split("/")[1], f.kind) for f in check(load_project(root)) if f.file.startswith("locales/")}
    assert kinds == {
        *(("de", kind) for kind in ("lost_placeholder", "no_character")),
        *(("ja", kind) for kind in ("long_dub", "no_keys", "off_level", "other_columns")),
        ("fr", "unreadable"),
    }


@pytest.mark.parametrize(("folders", "faults"), [("cs nl", 1), ("Czech Dutch", 1), ("hi lo", 0), ("old new", 0)])
def test_languages_in_one_bag(tmp_path, folders, faults):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0)]})
    for folder in folders.split():
        tone(tmp_path / f"lines/Kael/{folder}/go.wav")
    assert len(found(tmp_path, "mixed_languages")) == faults


def test_rows_with_no_category_are_counted_once_and_exported(tmp_path):
    write_project(tmp_path, {"Kael": [row("a", ""), row("b", ""), row("c", "Art")]})
    findings = [f for f in check(load_project(tmp_path)) if not f.take]
    assert [(f.kind, f.is_fault, f.message[:6]) for f in findings] == [("no_category", False, "2 rows")]
    run("export", "unreal", cwd=tmp_path)
    assert run("--project", tmp_path / "back", "import", tmp_path / "export/unreal").returncode == 0
    assert [line.category for line in load_project(tmp_path / "back").lines] == ["", "", "Art"]


def test_a_records_take_is_a_key_of_the_manifest(root):
    write_locale(root, "de", {"Kael": {"go": "Los*"}})
    events = [party("Kael"), at(0, "language", voice="ja"), ask(1, "Kael", "Art"), ask(9, "Kael", "Victory")]
    heard = {record.take.name for record in narrate(load_project(root), events) if isinstance(record, Spoke)}
    assert heard == {"locales/ja/lines/Kael/go_1.wav", "lines/Kael/ten_1.wav"}
    run("export", "json", "-o", "all", cwd=root)
    run("export", "json", "-o", "one", "--voice", "ja", "--text", "de", cwd=root)
    every, one = (json.loads((root / name / "manifest.json").read_bytes()) for name in ("all", "one"))
    assert heard < one["takes"].keys() < every["takes"].keys()
    assert all((root / "one" / take).exists() for take in one["takes"])
    assert every["locales"]["de"]["lines"]["Kael"][0]["takes"] == ["locales/de/lines/Kael/go_1.wav"]
    go = one["lines"]["Kael"][0]
    assert (go["subtitle"], go["spoken"], go["takes"]) == ("Los", "行け", ["locales/ja/lines/Kael/go_1.wav"])
    assert run("export", "json", "--voice", "fr", cwd=root).returncode == 2


def test_unreal_gets_a_culture_in_l10n_and_gives_the_words_back(root):
    run("export", "unreal", cwd=root)
    out = root / "export/unreal"
    assert (out / "L10N/ja/Voice/Kael/VO_Kael_go_1.wav").exists()
    with (out / "L10N/ja/Voice/Kael/DT_XenoCore_Voice_Kael.csv").open(encoding="utf-8-sig") as file:
        go, asked, _ = (cells["Takes"] for cells in csv.DictReader(file))
    assert go.count("Sound=") == go.count('"/Game/L10N/ja/Voice/Kael/VO_Kael_go_1.') == 1
    assert '"/Game/Voice/Kael/VO_Kael_ask_1.' in asked
    shutil.rmtree(root / "lines")
    assert run("--project", root / "back", "import", out).returncode == 0
    assert [line.spoken for line in load_project(root / "back").lines] == ["", "", "Ten down", ""]
    assert words(root / "back") == {"go": "行け", "ten": "十体"}
