"""A workbook's sheets as rows of text."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from extraction.errors import InputError, Unclear
from extraction.formats.records import Reading
from extraction.formats.sources import check_office_file

MAX_CELLS = 20_000_000

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,8})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,8})"[^>/]*>\s*<[^/]')


def sheets_in(reading: Reading) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each with its name, where there are several, and its rows that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if is_zipfile(reading.source.path):
            check_office_file(reading.source.path)
            _check_extent(reading.source.path)
        with reading.source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                cells = ([*map(_as_shown, row)] for row in (sheet.iter_rows() if sheet.height else ()))
                rows = ((number, row) for number, row in enumerate(cells, start=1) if "".join(row).strip())
                yield name if len(workbook.sheet_names) > 1 else "", rows
    except CalamineError as error:
        raise Unclear("format", f"it is not a spreadsheet, is damaged, or has a password ({error})") from None


def _check_extent(path: Path) -> None:
    """A sheet is loaded as one rectangle, so a stray cell far from the rest would take gigabytes."""
    with ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
            with archive.open(name) as sheet:
                stated = _DIMENSION.search(chunk := sheet.read(1 << 20))
                if stated and _area([stated.groups()]) <= MAX_CELLS:
                    continue
                cells = []  # the stated extent includes cells that are only formatted
                while chunk:
                    if found := _FILLED_CELL.findall(chunk):
                        cells += [max(found, key=lambda cell: (len(cell[0]), cell[0])), found[-1]]
                    chunk = sheet.read(1 << 20)
            if _area(cells) > MAX_CELLS:
                raise InputError(f"a sheet spans more than {MAX_CELLS:,} cells; look for a stray one far from the rest")


def _area(cells: Sequence[Sequence[bytes]]) -> int:
    columns = (sum((letter - 64) * 26**place for place, letter in enumerate(cell[0][::-1])) for cell in cells)
    return max(columns, default=0) * max((int(cell[1]) for cell in cells), default=0)


def _as_shown(cell: object) -> str:
    """As the same sheet saved as CSV would have it, with dates in ISO 8601."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | datetime | time) else str(cell)
