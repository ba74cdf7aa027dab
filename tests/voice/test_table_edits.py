"""Saving a table changes the edited cells and nothing else."""

import csv
import io
import re
import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from projects import ROOT, write_project
from xeno_cli.studio.tables import Tables
from xeno_voice import InputError, load_project
from xeno_voice.project import lines, rules
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import read_sheet

SHEET = "xl/worksheets/sheet1.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
HEADER = ["Category", "Chance", "AI Chance", "Notes"]


def save(path, changes, columns=rules.COLUMNS):
    sheet_edit.save(read_sheet(path, columns, "Category"), changes, path.read_bytes(), rules.NUMBERS_AND_SWITCHES)


def table(path, columns=rules.COLUMNS):
    found = read_sheet(path, columns, "Category").rows()
    return {row.number: {column: text for column, text in row.cells.items() if text} for row in found}


def parts(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def book_of(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Kael's rules"
    for cells in rows:
        book.active.append(cells)
    return book


def saved(book, folder):
    book.save(path := folder / "rules.xlsx")
    return path


def with_xml(folder, xml):
    content = parts(path := saved(book_of(), folder)) | {SHEET: xml}
    with ZipFile(path, "w") as package:
        for name, data in content.items():
            package.writestr(name, data)
    return path


def text_cell(text, attributes=""):
    return f'<c{attributes} t="inlineStr"><is><t>{text}</t></is></c>'


def sheet_of(rows, before="", after=""):
    header = "".join(text_cell(title, f' r="{letter}1"') for letter, title in zip("ABCD", HEADER, strict=True))
    return (
        f'<worksheet xmlns="{MAIN}">{before}<sheetData><row r="1">{header}</row>{rows}</sheetData>{after}</worksheet>'
    )


def refused(path, changes, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        save(path, changes)
    assert path.read_bytes() == before


@pytest.fixture
def designers(tmp_path):
    """Saved by LibreOffice, with a picture, a text box, rich text, and formulas on two sheets."""
    return shutil.copy(ROOT / "tests/data/rules.xlsx", tmp_path / "rules.xlsx")


def test_only_the_edited_cells_of_a_workbook_change(designers):
    before = parts(designers)
    save(designers, {(3, "Overlaps"): "no", (2, "AI Chance"): "25%", (4, "Category"): "Evade"})
    after = parts(designers)
    assert list(after) == list(before)
    assert [name for name in before if before[name] != after[name]] == [SHEET]
    edited = re.compile(rb'<c r="(?:E3|D2|A4)".*?</c>')
    assert edited.sub(b"", after[SHEET]) == edited.sub(b"", before[SHEET])
    sheet = openpyxl.load_workbook(designers)["Rules"]
    assert [(sheet[at].value, sheet[at].data_type) for at in ("E3", "D2", "A4")] == [
        (False, "b"),
        (0.25, "n"),
        ("Evade", "s"),
    ]


def test_openpyxl_alone_loses_a_text_box_rich_text_and_every_result(designers, tmp_path):
    def what_is_kept(path):
        whole = b"".join(parts(path).values())
        return b"Ask before changing" in whole, b"<rPr>" in whole, table(path)[3]["AI Chance"]

    book = openpyxl.load_workbook(designers)
    book["Rules"]["D2"] = 0.25
    book.save(alone := tmp_path / "alone.xlsx")
    assert what_is_kept(alone) == (False, False, "=C3/2")
    save(designers, {(2, "AI Chance"): "0.25"})
    assert what_is_kept(designers) == (True, True, "0.4")


def test_openpyxl_alone_reads_an_outdated_result_as_if_it_were_right(tmp_path):
    def sheet_with(chance):
        cells = f'<c r="B2"><v>{chance}</v></c><c r="C2"><f>B2/2</f><v>0.5</v></c>'
        return with_xml(tmp_path, sheet_of(f'<row r="2">{cells}</row>'))

    assert openpyxl.load_workbook(sheet_with(0.2), data_only=True).active["C2"].value == 0.5
    refused(sheet_with(1), {(2, "Chance"): "0.2"}, "row 2, AI Chance: holds a formula that may change")


def test_openpyxl_alone_counts_the_rows_that_have_only_a_format(tmp_path):
    path = with_xml(tmp_path, sheet_of('<row r="900"><c r="A900" s="0"/></row>'))
    assert openpyxl.load_workbook(path).active.max_row == 900
    assert read_sheet(path, rules.COLUMNS, "Category").grid == [HEADER]


def test_results_on_other_sheets_are_kept_and_named_when_outdated(designers, caplog):
    before = parts(designers)
    save(designers, {(2, "Chance"): "1"})
    assert not caplog.text
    save(designers, {(3, "Priority"): "99"})
    assert "formulas on Sums use what was edited" in caplog.text
    assert [name for name, content in parts(designers).items() if content != before[name]] == [SHEET]
    assert parts(designers)[SHEET].count(b'</sheetData><sheetCalcPr fullCalcOnLoad="1"/><printOptions') == 1


def test_libreoffice_opens_the_result_and_works_out_what_changed(designers, tmp_path, needs):
    needs("soffice")
    save(designers, {(2, "Chance"): "0,3", (4, "Chance"): "0.1", (5, "Category"): "=Boss", (5, "Volume"): "-3 dB"})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "again", designers]
    subprocess.run([shutil.which("soffice"), profile, *convert], check=True, capture_output=True)
    book = openpyxl.load_workbook(again := tmp_path / "again/rules.xlsx", data_only=True)
    assert list(book["Rules"].values) == [
        ("Category", "Priority", "Chance", "AI Chance", "Overlaps", "Notes", "Per ten", "Volume"),
        ("XenoCore.Voice", 1, 0.3, 0.5, False, "Keep it quiet", 3, None),
        ("Art", 60, 0.8, 0.4, True, None, 8, None),
        ("Miss", 15, 0.1, None, None, None, 1, None),
        ("=Boss", None, None, None, None, None, None, -3),
    ]
    assert (book["Rules"]["C4"].number_format, book["Sums"]["B2"].value) == ("0%", 42)
    drawing = parts(again)["xl/drawings/drawing1.xml"]
    assert b"Ask before changing" in drawing
    assert b"<xdr:pic>" in drawing
    save(again, {(2, "Overlaps"): "true", (3, "Overlaps"): ""})  # which it has now saved as formulas
    assert [table(again)[number].get("Overlaps") for number in (2, 3)] == ["True", None]


def test_a_switch_stays_a_formula_where_excel_lists_it_as_one(tmp_path):
    path = saved(book_of(["Category", "Overlaps"], ["Art", "=TRUE()"]), tmp_path)
    with ZipFile(path, "a") as package:
        package.writestr("xl/calcChain.xml", f'<calcChain xmlns="{MAIN}"><c r="B2" i="1"/></calcChain>')
    save(path, {(2, "Overlaps"): "off"})
    assert (table(path)[2]["Overlaps"], openpyxl.load_workbook(path).active["B2"].value) == ("False", "=FALSE()")
    refused(path, {(2, "Overlaps"): ""}, "would erase")


def test_a_formula_is_never_erased_nor_read_with_an_outdated_result(designers, tmp_path):
    refused(designers, {(3, "AI Chance"): "1"}, "row 3, AI Chance: holds a formula, which a new value would erase")
    refused(designers, {(3, "Chance"): "1"}, "row 3, AI Chance: holds a formula that may change")
    (write_project(tmp_path / "game", {}) / "rules/rules.csv").unlink()
    shutil.copy(designers, tmp_path / "game/rules")
    with pytest.raises(InputError, match="row 3, AI Chance"):
        Tables(load_project(tmp_path / "game")).edited({"rules": [(3, "Chance", "1")]})


@pytest.mark.parametrize(
    ("formula", "rests_on_it"),
    [
        *((formula, True) for formula in ("=$b$2", "=SUM(B:B)", "=SUM(2:2)", "=MAX(A1:B9)", "=Other!A1", "=Base")),
        *((formula, True) for formula in ('=INDIRECT("B"&2)', "=SUM(Pace[Chance])", "=SUM('Kael''s rules:Other'!B2)")),
        *((formula, True) for formula in ("=SUM(B1:INDEX(B3:B4,1))", "=SUM(Pace[[Category]:[Notes]])", "=D3")),
        *(
            (formula, False)
            for formula in ("=B3/2", '=LEN("B2")', "=Other!B2", "=Spare", "=[1]Sheet1!B2", "=LOG10(A:A)")
        ),
        *((formula, False) for formula in ("=Pace[[#This Row],[Chance]]/2", "=COUNTA(Pace[Category])")),
    ],
)
def test_a_formula_is_followed_through_names_tables_and_other_sheets(tmp_path, formula, rests_on_it):
    book = book_of(HEADER, ["Art", 0.5], ["Miss", 0.5, formula, "=B2"])
    book.create_sheet("Other").append(["='KAEL''S RULES'!B2*2"])
    book.defined_names["Base"] = DefinedName("Base", attr_text="'Kael''s rules'!$B$2")
    book.defined_names["Spare"] = DefinedName("Spare", attr_text="'Kael''s rules'!$B$3")
    book.active.add_table(Table(displayName="Pace", ref="A1:D3"))
    path = saved(book, tmp_path)
    if rests_on_it:
        refused(path, {(2, "Chance"): "1"}, "row 3, AI Chance: holds a formula that may change")
    else:
        save(path, {(2, "Chance"): "1"})
        assert table(path)[2]["Chance"] == "1"


def test_shared_formulas_arrays_and_merged_cells(tmp_path):
    rows = (
        '<row r="2"><c r="B2"><v>1</v></c><c r="C2"><f t="shared" ref="C2:C3" si="0">B2/2</f><v>0.5</v></c></row>'
        '<row r="3"><c r="B3"><v>1</v></c><c r="C3"><f t="shared" si="0"/><v>0.5</v></c></row>'
    )
    path = with_xml(tmp_path, sheet_of(rows, after='<mergeCells><mergeCell ref="A4:B5"/></mergeCells>'))
    refused(path, {(3, "Chance"): "0"}, "row 3, AI Chance: holds a formula that may change")
    refused(path, {(3, "AI Chance"): "0"}, "would erase")
    refused(path, {(5, "Chance"): "0"}, "row 5, Chance: is hidden in a merged cell")
    save(path, {(4, "Category"): "Art"})
    assert table(path)[4] == {"Category": "Art"}
    book = book_of(HEADER, ["Art", None], ["Miss", 0.5])
    book.active["B2"] = ArrayFormula("B2:B3", "={1;0.5}")
    refused(saved(book, tmp_path), {(3, "Chance"): "0"}, "would erase")


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_xml_as_other_programs_write_it(tmp_path, prefix):
    rows = f"\n <row>{text_cell('Art')}<c s='0'/><c><v>1</v></c></row>\n <row ht='30' spans='1:1' />\n <row r='6'>"
    xml = sheet_of(f"{rows}{text_cell('Miss')}</row>\n", before='<dimension ref="A1:D6"/>')
    xml = re.sub(r"<(/?)", rf"<\1{prefix}", xml).replace("xmlns", f"xmlns:{prefix}".rstrip(":"))
    path = with_xml(tmp_path, xml)
    new = {(number, "Category"): f"C{number}" for number in (3, 5, 8)}
    save(path, {(2, "Chance"): "0.5", (2, "AI Chance"): "", (6, "Speaker Cooldown"): "500 ms", **new})
    assert table(path) == {
        2: {"Category": "Art", "Chance": "0.5"},
        6: {"Category": "Miss", "Speaker Cooldown": "0.5"},
        **{number: {"Category": text} for (number, _), text in new.items()},
    }
    assert b"ht='30'" in parts(path)[SHEET]
    assert openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True).active.calculate_dimension() == "A1:E8"


def test_a_cell_has_the_format_of_its_row_or_column_and_never_becomes_a_date(tmp_path):
    book = book_of(HEADER, ["Art"], ["Miss"], ["Evade"])
    book.active.column_dimensions["B"].number_format = "0%"
    book.active.row_dimensions[3].number_format = "0.000"
    book.active["B4"].number_format = "mm:ss"
    save(path := saved(book, tmp_path), {(number, "Chance"): "0.5" for number in (2, 3, 4)})
    assert [cell.number_format for cell in openpyxl.load_workbook(path).active["B"][1:]] == ["0%", "0.000", "mm:ss"]
    assert [cells["Chance"] for cells in table(path).values()] == ["0.5"] * 3


@pytest.mark.parametrize("text", ["01", "1e3", "true", "=A1", "'=A1", "<a & b>", "a\nb", "行くぞ 🎉", "a_x000D_b"])
def test_text_stays_text(tmp_path, text):
    save(path := saved(book_of(["Category", "Takes"], ["Art"]), tmp_path), {(2, "Takes"): text}, lines.COLUMNS)
    assert table(path, lines.COLUMNS)[2]["Takes"] == text
    assert openpyxl.load_workbook(path).active["B2"].data_type == "s"


def test_what_a_workbook_cannot_hold_is_refused(tmp_path):
    path = saved(book_of(HEADER, ["Art"]), tmp_path)
    refused(path, {(2, "Category"): "a\x07b"}, r"row 2, Category: .* U\+0007")
    refused(path, {(2, "Category"): "a" * 40_000}, "at most 32,767")
    refused(saved(book_of(HEADER, ["Art", *[None] * 98, "far"]), tmp_path), {(2, "Volume"): "1"}, "100 columns")


def test_rows_and_columns_that_have_only_a_format_are_not_part_of_the_table(tmp_path):
    wide = "".join(f'<c r="{openpyxl.utils.get_column_letter(column)}2" s="0"/>' for column in range(2, 16_385))
    tall = "".join(f'<row r="{row}" s="0" customFormat="1"><c r="A{row}" s="0"></c></row>' for row in range(3, 2**18))
    path = with_xml(tmp_path, sheet_of(f"""<row r="2">{text_cell("Art", ' r="A2"')}{wide}</row>{tall}"""))
    assert read_sheet(path, rules.COLUMNS, "Category").grid == [HEADER, ["Art"]]
    save(path, {(3, "Category"): "Miss", (2, "Volume"): "-3"})
    assert table(path) == {2: {"Category": "Art", "Volume": "-3"}, 3: {"Category": "Miss"}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_csv_keeps_its_spaces_quotes_mark_and_line_ends(tmp_path, encoding):
    text = '\ufeff"Category", Chance ,Notes\r\n  "Art",  0.5  , "a ""b"",\nc"\nMiss ,"1",5" disk \r\x1a'
    (path := tmp_path / "rules.csv").write_bytes(text.encode(encoding))
    save(path, {(2, "Chance"): "0.25", (3, "Chance"): "0", (3, "Category"): "Miss", (4, "Category"): "a,b"})
    text = text.replace("0.5", "0.25").replace('"1"', '"0"').replace("\x1a", '"a,b",,\r\n\x1a')
    assert path.read_bytes() == text.encode(encoding)


def test_the_studio_saves_a_number_in_a_workbook_as_a_number(tmp_path):
    (write_project(tmp_path, {}) / "rules/rules.csv").unlink()
    path = saved(book_of(HEADER, ["Art"]), tmp_path / "rules")
    Tables(load_project(tmp_path)).save({"rules": [(2, "Chance", "80%")]})
    assert openpyxl.load_workbook(path).active["B2"].value == 0.8


def test_the_studio_saves_a_csv_in_the_code_page_of_the_projects_language(tmp_path):
    path = write_project(tmp_path, {}, config='language = "ru"') / "rules/rules.csv"
    path.write_bytes(before := "Category;Chance;Notes\r\nArt;1; не трогать\r\n".encode("cp1251"))
    Tables(load_project(tmp_path)).save({"rules": [(2, "Chance", "0,5")]})
    assert path.read_bytes() == before.replace(b";1;", b";0,5;")
    Tables(load_project(tmp_path)).save({"rules": [(2, "Category", "技")]})
    assert path.read_bytes() == "Category;Chance;Notes\r\n技;0,5; не трогать\r\n".encode("utf-8-sig")


CELL = st.text(' ab,";\né', max_size=5)


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=4), st.data())
def test_any_csv_edit_reads_back_and_can_be_undone(tmp_path_factory, rows, data):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([HEADER[:3], *rows])
    (path := tmp_path_factory.mktemp("csv") / "rules.csv").write_bytes(before := text.getvalue().encode("utf-8-sig"))
    number, index, new = data.draw(st.tuples(st.integers(2, len(rows) + 1), st.integers(0, 2), CELL))
    old, wanted = rows[number - 2][index], [[cell.strip() for cell in cells] for cells in rows]
    wanted[number - 2][index] = new.strip()
    save(path, {(number, HEADER[index]): new})
    assert [[cell.strip() for cell in cells] for cells in read_sheet(path, HEADER, "Category").grid[1:]] == wanted
    save(path, {(number, HEADER[index]): old})
    assert path.read_bytes() == before or old != old.strip()
