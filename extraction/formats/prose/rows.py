"""A document per row of a table. The other columns become its metadata."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from extraction.document import Document, check_text, normalised
from extraction.errors import InputError, Unclear
from extraction.formats.columns import TEXT_NAMES, key_called, text_column
from extraction.formats.dates import date_reader
from extraction.formats.json_values import id_of
from extraction.formats.records import Reading, Record, record
from extraction.formats.tables import Table, only_column, reads_like_data, tables_in

_USUAL_NAMES = TEXT_NAMES | {"id", "title"}
_ANNOTATIONS = re.compile(r"""\[\s*(\[\d+, ?\d+,|\{.{0,200}start)""", re.DOTALL)


def read(reading: Reading) -> Iterator[Record]:
    asked = normalised(reading.options.text_column)
    tables = list(tables_in(reading, {asked} if asked else _USUAL_NAMES))
    named = [
        table for table in tables if not ({asked} if asked else TEXT_NAMES).isdisjoint(map(normalised, table.header))
    ]
    reading.notes["sheets without the text column passed over"] += len(tables) - len(named or tables)
    for table in named or tables:
        try:
            for line, found in _records(reading, table):
                yield line, _in_sheet(table, found) if isinstance(found, InputError) else found
        except InputError as error:
            yield 0, _in_sheet(table, error)


def _in_sheet(table: Table, error: InputError) -> InputError:
    if table.sheet:
        error.args = (f"in the sheet {table.sheet}, {error}",)
    return error


def _records(reading: Reading, table: Table) -> Iterator[Record]:
    sample = list(islice(table.rows, 50))
    faults = [(line, row) for line, row in sample if isinstance(row, InputError)]
    if faults and len(faults) == len(sample) and not _names_its_text(reading, table):
        yield faults[0]  # which says more than that the text column is unclear
        raise InputError("none of its first rows can be read")
    names = dict.fromkeys(filter(None, table.header), "")
    if not reading.options.text_column and _is_no_header(table.header):
        reading.columns = [*names, *(str(number + 1) for number in range(len(table.header)))]
        cause = "its first row reads like data; name the text column or, if there is no header, give its number"
        raise Unclear("text_column", cause)
    if not reading.options.text_column and {"start", "end", "label"} <= set(map(normalised, names)):
        reading.columns = list(names)
        raise Unclear("text_column", "its rows are spans, and not documents; to import them as texts, name the column")
    column = only_column(
        table.header, text_column(reading, [names, *(row for _, row in sample if isinstance(row, dict))])
    )
    id_column, date_column = key_called("id", names), key_called("date", names)
    as_date = date_reader(
        [row.get(date_column, "").strip() for _, row in sample if isinstance(row, dict)], reading.notes
    )

    def document(row: dict[str, str]) -> Document:
        text = check_text(row.pop(column, "").strip())
        reading.notes["cells that look like annotations, kept as metadata"] += any(
            map(_ANNOTATIONS.match, row.values())
        )
        if date_column in row:
            row[date_column] = as_date(row[date_column].strip())
        meta = {normalised(name): cell.strip() for name, cell in row.items() if name != id_column}
        if len(meta) < len(row) - (id_column in row):  # names that differ only in letter case
            meta = {name: cell.strip() for name, cell in row.items() if name != id_column}
        return Document(text, id_of(re.sub(r"^(\d+)\.0$", r"\1", row.get(id_column, "").strip())), meta)

    for line, row in chain(sample, table.rows):
        yield (line, row) if isinstance(row, InputError) else record(line, document, row)


def _names_its_text(reading: Reading, table: Table) -> bool:
    return bool(reading.options.text_column) or not TEXT_NAMES.isdisjoint(map(normalised, table.header))


def _is_no_header(cells: list[str]) -> bool:
    return _USUAL_NAMES.isdisjoint(map(normalised, cells)) and reads_like_data(cells)
