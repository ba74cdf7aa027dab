"""An import merges: what the team corrected stays, and what the translator changed comes in."""

import polib
import pytest

from locales import write_locale
from projects import row, run, write_project
from xeno_pipeline.exchange.po import writing
from xeno_pipeline.exchange.po.importing import import_catalogues
from xeno_pipeline.script.originals import note_originals
from xeno_voice import InputError, load_project


class Desk:
    """One row's Swedish, as a team and its translator pass it between them."""

    def __init__(self, root, column, keeps_comments):
        self.root, self.column, self.keeps_comments = root, column, keeps_comments
        self.table, self.files = root / "locales/sv/lines/Kael.csv", 0
        write_project(root, {"Kael": [row("go", "Art", 0, Spoken="Go on"), row("ow", "Hurt", 0)]})
        self.table.parent.mkdir(parents=True)
        self.type("")

    def type(self, text):
        self.table.write_text(f"Name,{self.column}\ngo,{text}\n", encoding="utf-8")

    def send(self):
        project = load_project(self.root)
        note_originals(locale := project.in_locale("sv"))
        return dict(writing.files(project, [locale]))["sv.po"]().decode()

    def translated(self, sent, text):
        catalogue, self.files = polib.pofile(sent), self.files + 1
        entry = catalogue.find("spoken:Kael/go" if self.column == "Spoken" else "Kael/go", by="msgctxt")
        entry.msgstr, entry.comment = text, entry.comment if self.keeps_comments else ""
        catalogue.save(str(path := self.root / f"delivery{self.files}.po"))
        return path

    def take(self, path, **options):
        """What the cell then holds, and what was reported."""
        faults = import_catalogues(load_project(self.root), [path], **options)[0].faults
        line = load_project(self.root).in_locale("sv").lines[0]
        return getattr(line, self.column.lower()), " ".join(faults)


@pytest.fixture(params=[("Subtitle", True), ("Subtitle", False), ("Spoken", True), ("Spoken", False)], ids=str)
def desk(request, tmp_path):
    return Desk(tmp_path, *request.param)


@pytest.mark.parametrize("before", ["", "Kom"])
@pytest.mark.parametrize("correction", ["Rusa", "Kom", ""])
def test_a_correction_outlasts_the_same_file(desk, before, correction):
    desk.type(before)
    path = desk.translated(desk.send(), "Spring")
    assert [desk.take(path), desk.take(path)] == [("Spring", "")] * 2
    desk.type(correction)
    for _ in range(2):
        held, report = desk.take(path)
        assert (held, "nothing new" in report) == (correction, True)
        desk.send()
    assert desk.take(path, prefer_file=True) == ("Spring", "")


def test_an_older_file_does_not_undo_a_newer_one(desk):
    sent = desk.send()
    files = [desk.translated(sent, text) for text in ("Ett", "Två")]
    assert [desk.take(path) for path in files] == [("Ett", ""), ("Två", "")]
    assert desk.take(desk.translated(desk.send(), "Tre")) == ("Tre", "")
    assert [desk.take(path)[0] for path in files] == ["Tre", "Tre"]


@pytest.mark.parametrize("first_by", ["file", "hand"])
def test_when_both_have_changed_the_table_stays_and_both_are_shown(desk, first_by):
    if first_by == "file":
        desk.take(desk.translated(desk.send(), "Ett"))
    else:
        desk.type("Ett")
    path = desk.translated(desk.send(), "Deras")
    desk.type("Vårt")
    held, report = desk.take(path)
    assert (held, "'Deras'" in report, "'Vårt'" in report) == ("Vårt", True, True)
    assert desk.take(path, prefer_file=True) == ("Deras", "")


def test_a_cell_that_both_filled_is_not_overwritten(tmp_path):
    desk = Desk(tmp_path, "Subtitle", keeps_comments=True)
    path = desk.translated(desk.send(), "Deras")
    desk.type("Vårt")
    assert desk.take(path)[0] == "Vårt"


@pytest.mark.parametrize("answer", ["Ett", "Tre"])
def test_a_translator_who_has_seen_a_correction_may_change_it(tmp_path, answer):
    desk = Desk(tmp_path, "Subtitle", keeps_comments=True)
    desk.take(desk.translated(desk.send(), "Ett"))
    desk.type("Två")
    assert desk.take(desk.translated(desk.send(), answer)) == (answer, "")


def test_a_table_that_is_gone_is_made_again(desk):
    desk.take(path := desk.translated(desk.send(), "Ett"))
    desk.table.unlink()
    assert desk.take(path) == ("Ett", "")


def test_the_engines_files_undo_no_correction(tmp_path):
    desk = Desk(tmp_path, "Subtitle", keeps_comments=True)
    desk.type("Ett")
    run("export", "unreal", cwd=tmp_path)
    desk.type("Två")
    table = tmp_path / "lines/Kael.csv"
    table.write_bytes(corrected := table.read_bytes().replace(b"Go on", b"Go off"))
    assert run("import", "export/unreal", cwd=tmp_path).returncode == 2
    assert table.read_bytes() == corrected
    done = run("import", "export/unreal", "--overwrite", cwd=tmp_path)
    assert (done.returncode, "Kael.csv.bak" in done.stderr, "kept 'Två'" in done.stderr) == (1, True, True)
    assert (tmp_path / "lines/Kael.csv.bak").read_bytes() == corrected


@pytest.mark.parametrize(
    ("locales", "file", "header", "into"),
    [
        ("sv", "sv.po", "sv_SE", "sv"),
        ("sv", "sv_SE.po", "sv_SE", "sv"),
        ("sv", "game.po", "sv-SE", "sv"),
        ("sv-SE", "sv.po", "sv", "sv-SE"),
        ("sv sv-SE", "sv.po", "sv_SE", "sv-SE"),
        ("sv", "sv_FI.po", "sv_FI", "sv-FI"),
        ("ar", "ar.po", "ar_SA", "ar"),
        ("ar", "ar/game.po", "ar_SA", "ar"),
        ("no", "no.po", "nb_NO", "no"),
        ("pt", "pt.po", "pt_PT", "pt"),
        ("pt", "pt_BR.po", "pt_BR", "pt-BR"),
        ("pt", "pt-BR/pt.po", "pt_BR", "pt-BR"),
        ("zh-Hans zh-Hant", "zh_TW.po", "zh_TW", "zh-Hant"),
        ("zh", "zh.po", "zh_TW", "zh-TW"),
        ("sr", "sr.po", "sr@latin", "sr-Latn"),
        ("sr sr-Latn", "game.po", "sr_RS@latin", "sr-Latn"),
        ("sv", "en_GB.po", "en_GB", "en-GB"),
        ("sv", "en.po", "en_US", None),
    ],
)
def test_a_tools_own_code_for_a_language_starts_no_second_locale(tmp_path, locales, file, header, into):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0)]})
    for tag in locales.split():
        write_locale(tmp_path, tag, {"Kael": {"go": "old"}})
    (path := tmp_path / file).parent.mkdir(exist_ok=True)
    path.write_text(f'msgid ""\nmsgstr "Language: {header}\\n"\n\nmsgctxt "Kael/go"\nmsgid "go"\nmsgstr "new"\n')
    if into:
        assert not import_catalogues(load_project(tmp_path), [path])[0].faults
    else:
        with pytest.raises(InputError, match="own language"):
            import_catalogues(load_project(tmp_path), [path])
    project = load_project(tmp_path)
    words = {tag: project.in_locale(tag).lines[0].subtitle for tag in project.locales}
    assert words == dict.fromkeys(locales.split(), "old") | ({into: "new"} if into else {})
