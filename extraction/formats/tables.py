"""CSV as people save it, and as spreadsheets can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from extraction.document import check_characters, normalised
from extraction.errors import InputError
from extraction.formats.records import Problem, as_text

MAX_TABLE_LENGTH = 20_000_000

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*")


def read_columns(file: IO[bytes], name: str, columns: Sequence[str]) -> tuple[list[tuple[str, ...]], list[Problem]]:
    """The named columns, from below the first row that names them all."""
    with as_text(file) as stream:
        content = stream.read(MAX_TABLE_LENGTH + 1)
    if len(content) > MAX_TABLE_LENGTH:
        raise InputError(f"{name} is longer than {MAX_TABLE_LENGTH:,} characters.")
    wanted = [normalised(column) for column in columns]
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = _numbered_rows(reader)
        for _, cells in rows:
            header = [] if isinstance(cells, csv.Error) else [normalised(cell) for cell in cells]
            if set(wanted) <= set(header):
                if repeated := [column for column in wanted if header.count(column) > 1]:
                    raise InputError(f"{name} has more than one column named {repeated[0]}.")
                return _read_body(rows, name, header, wanted)
    try:
        check_characters(content)
    except InputError as error:
        raise InputError(f"{name}: {error}.") from None
    raise InputError(f"{name} needs a header row that names the columns {' and '.join(columns)}.")


def _numbered_rows(reader: Any) -> Iterator[tuple[int, list[str] | csv.Error]]:
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except csv.Error as error:
            yield line, error
        except StopIteration:
            return


def _read_body(
    rows: Iterable[tuple[int, list[str] | csv.Error]], name: str, header: list[str], wanted: list[str]
) -> tuple[list[tuple[str, ...]], list[Problem]]:
    found, problems = [], []
    for line, cells in rows:
        try:
            if isinstance(cells, csv.Error):
                raise InputError(f"its quotation marks do not pair up, or a value is too long ({cells})")
            cells = [cell.strip() for cell in cells]
            if not any(cells) or [normalised(cell) for cell in cells] == header:
                continue
            if any(cells[len(header) :]):
                raise InputError("it has more values than the header; put quotes around a value with a separator in it")
            row = dict(zip(header, cells, strict=False))
            if missing := [column for column in wanted if not row.get(column)]:
                raise InputError(f"it has no value for {missing[0]}")
            found.append(tuple(_unescaped(check_characters(row[column])) for column in wanted))
        except InputError as error:
            problems.append(Problem(name, line, str(error)))
    return found, problems


def write_rows(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_escaped(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()


def _escaped(cell: str) -> str:
    """An apostrophe makes a spreadsheet show what it would otherwise run."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if _escaped(cell[1:]) == cell else cell
