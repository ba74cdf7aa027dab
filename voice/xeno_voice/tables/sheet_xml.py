"""A worksheet's XML, cut and spliced as bytes, so that what is not changed stays exactly as it was written.

openpyxl cannot do this: its save loses text boxes, rich text and the result of every formula.
"""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

Value = str | float | bool  # empty text clears a cell
Place = tuple[int, int]  # row and column, from 1
_ATTRIBUTES = rb"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*"""
_DATA = re.compile(rb"<((?:[\w.-]+:)?)sheetData\s*>")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def without_blanks(xml: bytes) -> bytes:
    """Without the cells and rows that have only a format, of which there may be millions. Other parts pass through."""
    if not (data := _DATA.search(xml, 0, 2**22)) or (end := xml.rfind(b"</%bsheetData" % data[1])) < 0:
        return xml
    prefix, tag = data[1], re.escape(data[1])
    last = data.end()
    for mark in (b"</%bv", b"</%bis", b"<%bf"):
        last = max(last, xml.rfind(mark % prefix, last, end))
    rows = b""
    if last > data.end():
        closing = re.compile(rb"</%brow\s*>" % tag).search(xml, last, end)
        rows = xml[data.end() : closing.end() if closing else end]
    # A cell or row with no `r` is placed by counting those before it, and in <![CDATA[ a tag is only text.
    if not re.search(rb"<(?:!|%b(?:c|row)\b(?! r=|[^<>]*\sr\s*=))" % tag, rows):
        for name in (tag + b"c", tag + b"row"):
            rows = re.sub(rb"<%b\s[^<>]*(?:/>|>\s*</%b>)" % (name, name), b"", rows)
    return xml[: data.end()] + rows + xml[end:]


def last_row(xml: bytes) -> int:
    """The number of a sheet's last row, if it plainly holds a value; otherwise 0."""
    start = xml.rfind(b"<row ")
    row = xml[start : xml.find(b"</row>", start)] if start >= 0 else b""
    return int(number) if re.search(rb"<[vt]>[^<]", row) and (number := _get(row, b"r")).isdigit() else 0


def _get(element: bytes, name: bytes) -> bytes:
    found = re.match(rb"""<[\w:.-]+%b?\s+%b\s*=\s*["']([^"']*)""" % (_ATTRIBUTES, name), element)
    return found[1] if found else b""


def _without(attributes: bytes, names: bytes) -> bytes:
    return re.sub(rb"""\s+(?:%b)\s*=\s*(?:"[^"]*"|'[^']*')""" % names, b"", attributes)


class SheetXml:
    """Raises ValueError for XML that is not laid out as spreadsheets write it."""

    def __init__(self, xml: bytes) -> None:
        if not (data := _DATA.search(xml)):
            raise ValueError("no cells")
        self._prefix = data[1]
        end = xml.rindex(b"</%bsheetData" % self._prefix)
        self._head, self._rows, self._tail = xml[: data.end()], xml[data.end() : end], xml[end:]

    def __bytes__(self) -> bytes:
        return self._head + self._rows + self._tail

    def merged(self) -> list[str]:
        return [_get(found[0], b"ref").decode() for found in self._find(b"mergeCell", self._tail)]

    def holds_switch_formula(self, place: Place) -> bool:
        """LibreOffice saves a plain switch as the formula TRUE() or FALSE()."""
        row = self._locate(b"row", self._rows, place[0])[2]
        cell = self._locate(b"c", row[2] or b"", place[1])[2] if row else None
        formula = next(self._find(b"f", cell[0]), None) if cell else None
        return bool(formula and formula[2] in (b"TRUE()", b"FALSE()") and not _get(formula[0], b"ref"))

    def put(self, place: Place, value: Value, *, as_formula: bool = False) -> None:
        """The cell keeps its format. A new one takes that of its row or column, as it would in a spreadsheet."""
        number, column = place
        start, end, row = self._locate(b"row", self._rows, number)
        attributes, cells = (row[1], row[2] or b"") if row else (b' r="%d"' % number, b"")
        left, right, cell = self._locate(b"c", cells, column)
        if cell:
            own = _without(cell[1], b"t|vm|cm")  # the type and metadata of the old value
        else:
            own = b' r="%b%d"' % (get_column_letter(column).encode(), number)
            if style := self._style(row[0] if row else b"", column):
                own += b' s="%b"' % style
            attributes = _without(attributes, b"spans")  # an optional hint at which columns the row has
            self._widen(place)
        cells = cells[:left] + self._cell(own, value, as_formula) + cells[right:]
        self._rows = self._rows[:start] + self._element(b"row", attributes, cells) + self._rows[end:]

    def forget_results(self, places: set[Place]) -> None:
        """Take the results out of these formulas, and ask that the sheet be worked out again when it is opened."""
        pieces, done = [], 0
        numbers = {number for number, _ in places}
        for number, row in self._numbered(b"row", self._rows) if places else ():
            for column, cell in self._numbered(b"c", row[2] or b"") if number in numbers else ():
                if (number, column) in places and (result := next(self._find(b"v", cell[2] or b""), None)):
                    content = cell[2][: result.start()] + cell[2][result.end() :]
                    pieces += [self._rows[done : row.start(2) + cell.start()]]
                    pieces += [self._element(b"c", _without(cell[1], b"t|vm"), content)]
                    done = row.start(2) + cell.end()
            numbers.discard(number)
            if not numbers:
                break
        self._rows = b"".join([*pieces, self._rows[done:]])
        old, after = next(self._find(b"sheetCalcPr", self._tail), None), self._tail.index(b">") + 1
        start, end = old.span() if old else (after, after)
        self._tail = self._tail[:start] + self._element(b"sheetCalcPr", b' fullCalcOnLoad="1"') + self._tail[end:]

    def _find(self, name: bytes, xml: bytes) -> Iterator[re.Match[bytes]]:
        """Each such element. Its groups are its attributes and its content."""
        tag = re.escape(self._prefix + name)
        return re.finditer(rb"<%b(%b)\s*(?:/>|>(.*?)</%b\s*>)" % (tag, _ATTRIBUTES, tag), xml, re.DOTALL)

    def _numbered(self, name: bytes, xml: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
        """Rows by number, or cells by column. One that does not say follows the one before."""
        number = 0
        for found in self._find(name, xml):
            if given := _get(found[0], b"r").decode():
                number = int(float(given)) if name == b"row" else coordinate_to_tuple(given)[1]
            else:
                number += 1
            yield number, found

    def _locate(self, name: bytes, xml: bytes, wanted: int) -> tuple[int, int, re.Match[bytes] | None]:
        """Where a row or cell starts and ends, or else where it belongs."""
        after = 0
        for number, found in self._numbered(name, xml):
            if number == wanted:
                return found.start(), found.end(), found
            if number > wanted:
                break
            after = found.end()
        return after, after, None

    def _style(self, row: bytes, column: int) -> bytes:
        if _get(row, b"customFormat") in (b"1", b"true"):
            return _get(row, b"s")
        spans = (found[0] for found in self._find(b"col", self._head))
        return next((_get(s, b"style") for s in spans if int(_get(s, b"min")) <= column <= int(_get(s, b"max"))), b"")

    def _widen(self, place: Place) -> None:
        """Some readers stop at the size that the sheet declares."""
        for found in self._find(b"dimension", self._head):
            old = _get(found[0], b"ref")
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(old.decode() or "A1"))
            row, column = place
            if not (top <= row <= bottom and left <= column <= right):
                first = f"{get_column_letter(min(left, column))}{min(top, row)}"
                last = f"{get_column_letter(max(right, column))}{max(bottom, row)}"
                self._head = self._head.replace(
                    found[0], self._element(b"dimension", f' ref="{first}:{last}"'.encode())
                )

    def _cell(self, attributes: bytes, value: Value, as_formula: bool) -> bytes:
        """Text goes in the cell itself, so the workbook's shared strings need no change, and it is never a formula."""
        if isinstance(value, bool):
            formula = self._element(b"f", b"", b"TRUE()" if value else b"FALSE()") if as_formula else b""
            return self._element(b"c", attributes + b' t="b"', formula + self._element(b"v", b"", b"%d" % value))
        if not isinstance(value, str):
            return self._element(b"c", attributes, self._element(b"v", b"", b"%.15g" % value))
        if not value:
            return self._element(b"c", attributes)
        text = escape(_LIKE_AN_ESCAPE.sub("_x005F_", value)).encode("ascii", "xmlcharrefreplace")
        content = self._element(b"is", b"", self._element(b"t", b' xml:space="preserve"', text))
        return self._element(b"c", attributes + b' t="inlineStr"', content)

    def _element(self, name: bytes, attributes: bytes, content: bytes = b"") -> bytes:
        tag = self._prefix + name
        return b"<%b%b>%b</%b>" % (tag, attributes, content, tag) if content else b"<%b%b/>" % (tag, attributes)
