import openpyxl
import pytest

from projects import tone, write_project
from xeno_voice import InputError, load_project
from xeno_voice.project.rules import COLUMNS, NUMBERS_AND_SWITCHES
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import read_sheet


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for cells in rows:
            sheet.append(cells)
    book.save(path)


@pytest.fixture
def game(tmp_path):
    write_project(tmp_path, {})
    (tmp_path / "rules/rules.csv").unlink()
    workbook(
        tmp_path / "rules/Rules.XLSX",
        Pacing=[
            ["Pacing"],
            [],
            ["chance", "Category", "Overlaps", "Notes"],
            [0.8, "Art", True, "mine", "x"],
            ["50%", "Miss"],
        ],
    )
    workbook(
        tmp_path / "lines/Zoë.xlsx",
        Lines=[["Name", "Category", "Subtitle"], [101, "Art", "=1+1"], [], ["b", "Art", "Café\n行くぞ"]],
    )
    (tmp_path / "lines/~$Zoë.xlsx").write_bytes(b"lock")
    tone(tmp_path / "lines/zoe\u0308/101.wav")
    return tmp_path


def test_a_project_in_workbooks(game):
    project = load_project(game)
    assert [(line.name, line.subtitle, len(line.takes)) for line in project.lines] == [
        ("101", "=1+1", 1),
        ("b", "Café\n行くぞ", 0),
    ]
    assert [(rule.chance, rule.overlaps) for rule in project.rules.all()] == [(0.8, True), (0.5, False)]


def test_a_workbook_is_edited_in_place(game):
    path = game / "rules/Rules.XLSX"
    changes = {(5, "Chance"): "0.25", (6, "Category"): "=Boss"}
    sheet_edit.save(read_sheet(path, COLUMNS, "Category"), changes, path.read_bytes(), NUMBERS_AND_SWITCHES)
    with path.open("rb") as file:
        sheet = openpyxl.load_workbook(file)["Pacing"]
    assert (sheet["A5"].value, sheet["D4"].value, sheet["B6"].value, sheet["B6"].data_type) == (
        0.25,
        "mine",
        "=Boss",
        "s",
    )


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("zoë.csv", lambda path: path.write_text("Name,Category"), "the same table as"),
        ("Ash.xlsx", lambda path: path.write_bytes(b"PK\3\4 half"), "not a workbook"),
        (
            "Ash.xlsx",
            lambda path: workbook(path, Old=[["Name", "Category"]], New=[["Name", "Category"]]),
            "Old and New both hold",
        ),
        ("Ash.ods", lambda path: path.touch(), "save it as .xlsx or .csv"),
    ],
)
def test_what_cannot_be_read_is_named(game, name, make, message):
    make(game / "lines" / name)
    with pytest.raises(InputError, match=message):
        load_project(game)
