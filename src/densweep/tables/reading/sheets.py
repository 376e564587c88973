"""The worksheet that holds a workbook's table."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np

from densweep.errors import InputError
from densweep.tables.reading.cells import Cells, Record

_MOST_EMPTY_CELLS = 2_000_000
_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*><[^/]')


class Worksheet:
    """The named sheet, or else the one visible sheet with a table."""

    def __init__(self, content: bytes, name: str | None, skip_rows: int) -> None:
        from python_calamine import CalamineError, CalamineWorkbook

        self.notes: list[str] = []
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            names = self._candidates(book, name)
            _refuse_stray_cells(content, names)
            sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in names]
        except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
            raise InputError(f"the workbook cannot be read: {error}") from None
        filled = [each for each in sheets if each.width] or sheets[:1]
        tables = [each for each in filled if each.width > 1 and each.height > 2] or filled
        if len(tables) > 1:
            listed = ", ".join(repr(each.name) for each in tables)
            raise InputError(f"several sheets hold a table ({listed}); choose one with `sheet`")
        if len(filled) > 1:
            self.notes.append(f"Only the sheet {tables[0].name!r} was read.")
        rows = enumerate(tables[0].to_python(skip_empty_area=False), 1)
        kept = {line: row for line, row in rows if line > skip_rows and row.count("") < len(row)}
        values = np.array(list(kept.values()), object, ndmin=2)
        self._lines, self._values = list(kept), values[: len(kept), (values != "").any(axis=0)]

    def records(self) -> Iterator[Record]:
        for line, row in zip(self._lines, self._values, strict=True):
            yield line, list(map(_as_text, row))

    def cells(self) -> Cells:
        cells = Cells.of(self.records())
        cells.typed = self._values
        return cells.without_empty_rows()

    def _candidates(self, book: Any, name: str | None) -> list[str]:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        if name is not None:
            if name not in book.sheet_names:
                listed = ", ".join(book.sheet_names)
                raise InputError(f"there is no sheet {name!r}; the sheets are {listed}")
            return [name]
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if not visible:
            raise InputError("the workbook has no visible worksheet; choose one with `sheet`")
        if hidden := [repr(each.name) for each in sheets if each.name not in visible]:
            self.notes.append(f"Hidden sheets were not read: {', '.join(hidden)}.")
        return visible


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _refuse_stray_cells(content: bytes, names: list[str]) -> None:
    """Calamine takes memory for the whole rectangle around a sheet's cells, so we look first."""
    for name, xml in _xlsx_sheets(content, names):
        extent = _EXTENT.search(xml, endpos=4096)
        if extent and 1 < _column_number(extent[1]) * int(extent[2]) < _MOST_EMPTY_CELLS:
            continue
        cells = _FILLED_CELL.findall(xml) or [(b"A", b"1")]
        rightmost = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
        lowest = max(reversed(cells), key=lambda cell: int(cell[1]))
        if _column_number(rightmost[0]) * int(lowest[1]) > _MOST_EMPTY_CELLS + 20 * len(cells):
            ends = dict.fromkeys(b"".join(cell).decode() for cell in (lowest, rightmost))
            raise InputError(
                f"sheet {name!r} is nearly empty but reaches to cell {' and '.join(ends)}; "
                "delete what lies far outside the table"
            )


def _xlsx_sheets(content: bytes, names: list[str]) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members, index = set(archive.namelist()), ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"]
        if not members.issuperset(index):
            return
        book, links = (ElementTree.fromstring(archive.read(each)) for each in index)
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            member = "xl/" + targets.get(link, "").removeprefix("/xl/")
            if sheet.get("name") in names and member in members:
                yield sheet.attrib["name"], archive.read(member)


def _column_number(letters: bytes) -> int:
    return sum(26**place * (code - ord("@")) for place, code in enumerate(reversed(letters)))
