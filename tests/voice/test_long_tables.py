"""A table that is past its limit is refused before it is all read."""

import tracemalloc

import openpyxl
import pytest

from xeno_voice import InputError
from xeno_voice.project.rig import MOST_ROWS, read_rig


def test_a_rig_that_is_far_too_long_is_refused_in_little_memory(tmp_path):
    (path := tmp_path / "face.csv").write_text("Input,Control\n" + "".join(f"aa,c{n}\n" for n in range(300_000)))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="more than 5,000 rows"):
            read_rig(path)
        assert tracemalloc.get_traced_memory()[1] < 5 * path.stat().st_size
    finally:
        tracemalloc.stop()


def test_blank_rows_and_notes_do_not_count_towards_the_limit(tmp_path):
    rows = "".join(f"aa,c{n},\r\n,,\r\n,,a note\r\n" for n in range(MOST_ROWS))
    (path := tmp_path / "face.csv").write_bytes(f"Input,Control,Notes\r\n{rows}".encode())
    assert len(read_rig(path).terms) == MOST_ROWS


@pytest.mark.parametrize(("rows", "limit"), [(range(2, 5100), "5,000"), ([2, 200_001], "200,000")])
def test_a_workbook_that_is_too_long_is_refused(tmp_path, rows, limit):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["Input", "Control"])
    for number in rows:
        sheet.cell(number, 1, "aa")
        sheet.cell(number, 2, f"c{number}")
    book.save(tmp_path / "face.xlsx")
    with pytest.raises(InputError, match=f"{limit} rows"):
        read_rig(tmp_path / "face.xlsx")
