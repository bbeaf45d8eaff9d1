"""Dictionaries' terms: a line each, or the columns of a table."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from extraction.document import check_characters, normalised
from extraction.errors import InputError
from extraction.formats.records import Problem, Reading
from extraction.formats.spreadsheets import unescaped
from extraction.formats.tables import WORKBOOKS, Table, only_column, tables_in

_TERM_COLUMNS = ("term", "terms", "name", "names", "text", "phrase", "word", "words")
_LABEL_COLUMN = "label"
LONGEST_CELL, MOST_WORDS = 200, 24  # as of a term
SYNONYMS = [  # BibTeX's names, and labels that they may mean
    ("year", "date"), ("month", "date"), ("keywords", "keyword"), ("address", "location"), ("url", "web"),
    ("school", "institution"), ("school", "affiliation"), ("institution", "affiliation"),
    ("journal", "venue"), ("booktitle", "venue"),
]  # fmt: skip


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


def read_columns_of_terms(reading: Reading, labels: Iterable[str]) -> Iterator[Listed]:
    """A table's cells or BibTeX's fields, each for the label that its name stands for. Long ones are passed over."""
    names = {normalised(own): own for own in labels}
    names = {other: names[own] for other, own in SYNONYMS if own in names} | names
    if reading.source.ending == ".bib":
        from extraction.formats.bibtex import read_fields  # here, as its import is slow

        cells: Iterable[tuple[int, str, str]] = ((0, *own) for own in read_fields(reading))
    else:
        cells = _cells(reading, names)
    is_found = False
    try:
        for line, name, value in cells:
            if label := names.get(normalised(name)):
                is_found, is_long = True, len(value) > LONGEST_CELL or len(re.findall(r"\w+|\S", value)) > MOST_WORDS
                reading.notes["values passed over, as they are too long for a term"] += is_long
                if not is_long and any(map(str.isalnum, value)):
                    yield Listed(line, check_characters(value), label)
        if not is_found:
            raise InputError("it has no value in a column or field with a label's name")
    except InputError as error:
        raise InputError(f"{reading.source.name}: {error}.") from None


def _cells(reading: Reading, names: Collection[str]) -> Iterator[tuple[int, str, str]]:
    for line, row in (own for table in tables_in(reading, names) for own in table.rows):
        if isinstance(row, InputError):
            raise InputError(f"line {line}: {row}")
        yield from ((line, name, unescaped(value.strip())) for name, value in row.items())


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
