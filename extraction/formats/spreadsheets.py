"""Writes rows so that a spreadsheet shows their text, and never runs it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from tempfile import TemporaryFile
from typing import Any

XLSX_ROWS, XLSX_CELL_LENGTH = 1_048_576, 32_767

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*")

Cell = str | float | None


def write_csv(rows: Iterable[Sequence[Cell]], losses: Counter[str]) -> Iterator[str]:
    writer = csv.writer(line := io.StringIO())
    for row in rows:
        writer.writerow([_escaped(cell) if isinstance(cell, str) else cell for cell in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def write_xlsx(rows: Iterable[Sequence[Cell]], losses: Counter[str]) -> Iterator[bytes]:
    """The first row is the header. Rows that one sheet has no room for go on to the next."""
    from xlsxwriter import Workbook

    rows = iter(rows)
    header = next(rows)
    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
            bold = workbook.add_format({"bold": True})

            def new_sheet() -> Any:
                sheet = workbook.add_worksheet()
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(header) - 1, 18)
                for column, name in enumerate(header):
                    sheet.write_string(0, column, name, bold)
                return sheet

            sheet, number = new_sheet(), 0
            for row in rows:
                if (number := number + 1) == XLSX_ROWS:
                    sheet, number = new_sheet(), 1
                _write_row(sheet, number, row, losses)
        file.seek(0)
        yield from iter(partial(file.read, 1 << 18), b"")


def _write_row(sheet: Any, number: int, row: Sequence[Cell], losses: Counter[str]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, int | float):
            sheet.write_number(number, column, cell)
        elif cell and cell.startswith("<r>") and cell.endswith("</r>"):  # the library would take it for its own markup
            sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:XLSX_CELL_LENGTH])
        elif cell:
            losses[f"cells cut to {XLSX_CELL_LENGTH:,} characters"] += len(cell) > XLSX_CELL_LENGTH
            sheet.write_string(number, column, cell[:XLSX_CELL_LENGTH])


WRITERS: dict[str, Callable[..., Iterator[str | bytes]]] = {"csv": write_csv, "xlsx": write_xlsx}


def _escaped(cell: str) -> str:
    """An apostrophe makes a spreadsheet show what it would otherwise run."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if _escaped(cell[1:]) == cell else cell
