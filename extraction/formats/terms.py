"""A dictionary's terms: a line each, or a column of a table."""

from collections.abc import Iterator
from typing import NamedTuple

from extraction.document import check_characters, normalised
from extraction.errors import InputError
from extraction.formats.records import Problem, Reading
from extraction.formats.spreadsheets import unescaped
from extraction.formats.tables import WORKBOOKS, Table, only_column, tables_in

_TERM_COLUMNS = ("term", "terms", "name", "names", "text", "phrase", "word", "words")
_LABEL_COLUMN = "label"


class Listed(NamedTuple):
    line: int
    term: str
    label: str = ""  # where the row names one


def read_terms(reading: Reading, label: str) -> Iterator[Listed | Problem]:
    """A table's column is called term, or by the label's name. One that has a single column needs no header."""
    name = reading.source.name
    try:
        if reading.source.ending in (".csv", ".tsv", *WORKBOOKS):
            yield from _from_tables(reading, (normalised(label), *_TERM_COLUMNS))
        else:
            yield from (Listed(number, check_characters(line)) for number, line in reading.lines() if line.strip())
    except InputError as error:
        raise InputError(f"{name}: {error}.") from None


def _from_tables(reading: Reading, names: tuple[str, ...]) -> Iterator[Listed | Problem]:
    is_found = False
    for table in tables_in(reading, names):
        header = [normalised(column) for column in table.header]
        if column := next((name for name in names if name in header), None):
            is_found = True
            label = (
                only_column(table.header, _LABEL_COLUMN) if _LABEL_COLUMN in header and column != _LABEL_COLUMN else ""
            )
            yield from _rows(reading, table, only_column(table.header, column), label)
    if not is_found:
        reading.notes.clear()
        for table in tables_in(reading, ["1"]):
            if len(table.header) > 1:
                raise InputError(
                    "it has several columns, and none is called term; give the one with the terms that name"
                )
            yield from _rows(reading, table, "1", "")


def _rows(reading: Reading, table: Table, column: str, label: str) -> Iterator[Listed | Problem]:
    for line, row in table.rows:
        if isinstance(row, InputError):
            yield Problem.of(reading.source.name, line, row)
        elif column in row:
            yield Listed(line, unescaped(row[column].strip()), row.get(label, "").strip())
        else:
            yield Problem(reading.source.name, line, "it has no term")
