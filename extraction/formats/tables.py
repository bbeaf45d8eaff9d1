"""The one reader of CSV files and spreadsheets, as people save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from extraction.document import MAX_TEXT_LENGTH, check_characters, normalised
from extraction.errors import InputError
from extraction.formats.records import Problem, Reading
from extraction.formats.spreadsheets import unescaped
from extraction.formats.workbooks import sheets_in

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SAMPLED = 60  # rows, among which the header must be
_DATA = re.compile(r"^\W?\d|://|@|\s.*[.!]$|(\S+\s+){3}\S")  # a number, an address, or a sentence
_NO_SEPARATOR = "\x1f"

Row = tuple[int, list[str] | InputError]

csv.field_size_limit(MAX_TEXT_LENGTH + 1)


class Table(NamedTuple):
    sheet: str  # its name, in a workbook with several
    header: list[str]
    rows: Iterator[tuple[int, dict[str, str] | InputError]]


class _Layout(NamedTuple):
    fit: tuple[float, ...]
    header: int  # among the rows that are not empty


def tables_in(reading: Reading, names: Collection[str], needed: int = 1) -> Iterator[Table]:
    """The header is the first row with so many of these names. Without one, it is the first as wide as the rest."""
    if reading.options.format == "xlsx" or reading.source.ending in WORKBOOKS:
        sheets: Iterator[tuple[str, Iterator[Row]]] = sheets_in(reading)
    else:
        dialects = [(separator, True) for separator in f",;\t|{_NO_SEPARATOR}"]
        dialects += [("\t", False)] if "\t" in reading.head() else []  # TSV often has no quoting
        readers = [partial(_csv_rows, reading, *dialect) for dialect in dialects]
        sheets = iter(
            [("", max(readers, key=lambda rows: _layout(list(islice(rows(), _SAMPLED)), names, needed).fit)())]
        )
    for sheet, rows in sheets:
        if sample := list(islice(rows, _SAMPLED)):
            first = _layout(sample, names, needed).header
            if isinstance(cells := sample[first][1], InputError):
                raise cells
            if all(name.isdigit() and name not in cells for name in names):  # columns by number: there is no header
                numbers = [str(number + 1) for number in range(len(cells))]
                yield Table(sheet, numbers, _body(numbers, chain(sample, rows)))
                continue
            if first:
                reading.notes["rows above a header passed over"] += first
            header = [check_characters(cell.strip()) for cell in cells]
            yield Table(sheet, header, _body(header, chain(sample[first + 1 :], rows)))


def read_columns(reading: Reading, columns: Sequence[str]) -> tuple[list[tuple[str, ...]], list[Problem]]:
    """The named columns, which every row must fill, as in a file of seeds."""
    name, wanted = reading.source.name, [normalised(column) for column in columns]
    try:
        tables = (
            table
            for table in tables_in(reading, wanted, len(wanted))
            if set(wanted) <= set(map(normalised, table.header))
        )
        if not (table := next(tables, None)):
            raise InputError(f"it needs a header row that names the columns {' and '.join(columns)}")
        keys = [only_column(table.header, column) for column in wanted]
    except InputError as error:
        raise InputError(f"{name}: {error}.") from None
    found, problems = [], []
    for line, row in table.rows:
        if isinstance(row, InputError):
            problems.append(Problem.of(name, line, row))
        elif missing := [key for key in keys if key not in row]:
            problems.append(Problem(name, line, f"it has no value for {missing[0]}"))
        else:
            found.append(tuple(unescaped(row[key].strip()) for key in keys))
    return found, problems


def only_column(header: Sequence[str], name: str) -> str:
    first, *others = [column for column in header if normalised(column) == normalised(name)]
    if others:
        raise InputError(f"more than one column is called {first}")
    return first


def reads_like_data(cells: Iterable[str]) -> bool:
    return any(_DATA.search(cell[:200]) for cell in cells)


def _layout(sample: list[Row], names: Collection[str], needed: int) -> _Layout:
    """Where the header is, and how well the rows below it agree with it."""
    rows = [cells if isinstance(cells, list) else [] for _, cells in sample]
    if not rows:
        return _Layout((0,), 0)
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    first = _first_wide_row(sample, filled)
    # Above that, a name alone on its row is a title. Below it, a name beside data is a cell of the body.
    named = [
        number
        for number, cells in enumerate(rows)
        if len(set(names).intersection(normalised(cell[:100]) for cell in cells)) >= needed
        and (number <= first or needed > 1 or not reads_like_data(cells))
    ]
    first = next((number for number in named if number >= first or filled[number] > 1), named[0] if named else first)
    below = rows[first:]
    agreeing = sum(len(cells) == len(below[0]) for cells in below) / len(below)
    return _Layout((bool(named), filled[first] > 1 and agreeing > 0.5, agreeing, filled[first]), first)


def _first_wide_row(sample: list[Row], filled: list[int]) -> int:
    """As wide as most. Above a single column, only an empty row can set a title apart."""
    usual, lines = sorted(filled)[len(filled) // 2], [line for line, _ in sample[:3]]
    if usual <= 1 and len(lines) == 3 and lines[1] - lines[0] > 1 == lines[2] - lines[1]:
        return 1
    for number, (_, cells) in enumerate(sample):
        has_index = isinstance(cells, list) and filled[number] > 1 and not cells[0].strip()  # as pandas writes it
        if filled[number] + has_index >= max(usual, 1):
            return number
    return 0


def _body(header: list[str], rows: Iterable[Row]) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """Empty cells are left out. A column with no name, or a name that is taken, gets its number."""
    keys = [name if name and name not in header[:i] else f"{name or 'column'} {i + 1}" for i, name in enumerate(header)]
    for line, cells in rows:
        try:
            if isinstance(cells, InputError):
                raise cells
            if "".join(cells[len(keys) :]).strip():
                raise InputError("it has more values than the header; put quotes around a value with a separator in it")
            if len(keys) == 1 or cells != header:  # files that were joined repeat it
                pairs = zip(keys, cells, strict=False)
                yield line, {key: check_characters(cell) for key, cell in pairs if cell and not cell.isspace()}
        except InputError as error:
            yield line, error


def _csv_rows(reading: Reading, separator: str, has_quotes: bool) -> Iterator[Row]:
    quoting: Any = csv.QUOTE_MINIMAL if has_quotes else csv.QUOTE_NONE
    parse = partial(csv.reader, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        for numbered in reading.lines():
            taken.append(numbered)
            yield numbered[1]

    reader, width = parse(lines()), 0
    while True:
        try:
            if "".join(cells := next(reader)).strip():
                width = len(cells)
                yield taken[0][0], cells
        except csv.Error as error:
            yield from _salvaged(taken, error, width, parse)
        except StopIteration:
            return
        taken.clear()


def _salvaged(
    lines: list[tuple[int, str]], error: csv.Error, width: int, parse: Callable[[list[str]], Iterator[list[str]]]
) -> Iterator[Row]:
    """A stray quotation mark swallows the lines after it. Those that are whole rows by themselves are kept."""
    rows: list[Row] = []
    for number, line in lines[1:] if width > 1 else ():
        with suppress(csv.Error):
            if len(cells := next(parse([line]))) == width and "".join(cells).strip():
                rows.append((number, cells))
    if "field limit" in str(error):
        cause = f"a value is longer than {MAX_TEXT_LENGTH:,} characters, or a quotation mark is never closed"
    elif re.search(r'\\"', "".join(line for _, line in lines)):
        cause = 'a quotation mark is written as \\"; CSV doubles it, as ""'
    else:
        cause = 'its quotation marks do not pair up; one inside a value is doubled, as ""'
    lost = len(lines) - len(rows) - 1
    yield lines[0][0], InputError(f"{cause} (with {lost:,} more lines, up to line {lines[-1][0]})" if lost else cause)
    yield from rows
