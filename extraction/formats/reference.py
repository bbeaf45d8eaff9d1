"""People's reference tables: a CSV file, a workbook's sheets, or a bibliography."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from extraction.document import MAX_ID_LENGTH, check_characters, normalised
from extraction.errors import InputError, Unclear
from extraction.formats.records import Reading
from extraction.formats.spreadsheets import unescaped
from extraction.formats.tables import reads_like_data, tables_in
from extraction.linking.tables.table import NAMING_COLUMNS, Table, is_named_as_id, stem_of, with_guesses

MAX_ROWS, MAX_COLUMNS = 200_000, 200
_ID_COLUMNS = ("id", "identifier", "uid", "uuid")
_MAYBE_ID_COLUMNS = ("key", "code", "no", "no.", "nr", "nr.", "number", "#", "ref")  # where their values are distinct

Row = tuple[int, dict[str, str]]  # with its line


def read_tables(reading: Reading) -> list[Table]:
    """Each has a main column, and as yet no labels and no references."""
    name = PurePath(reading.source.name).stem
    try:
        tables = [_bibliography(reading, name)] if reading.source.ending == ".bib" else list(_sheets(reading, name))
        if not tables:
            raise InputError("it has no row under a header")
    except UnicodeError:
        raise Unclear("encoding", f"{reading.source.name}: it is not text in {reading.options.encoding}.") from None
    except InputError as error:
        error.args = (f"{reading.source.name}: {error}.",)
        raise
    return tables


def _sheets(reading: Reading, file: str) -> Iterator[Table]:
    for sheet in tables_in(reading, ("id", *NAMING_COLUMNS)):
        try:
            if not (rows := list(_checked(sheet.rows))):
                continue
            if 2 * sum(reads_like_data([own]) for own in sheet.header) > len(sheet.header):
                raise InputError("its first row reads like data; add a header row that names the columns")
            yield _table(sheet.sheet or file, _columns(sheet.header, rows), rows)
        except InputError as error:
            error.args = (f"sheet {sheet.sheet}: {error}" if sheet.sheet else str(error),)
            raise


def _checked(rows: Iterable[tuple[int, dict[str, str] | InputError]]) -> Iterator[Row]:
    for number, (line, row) in enumerate(rows):
        if isinstance(row, InputError):
            row.args = (f"line {line}: {row}",)
            raise row
        if number == MAX_ROWS:
            raise InputError(f"it has more than {MAX_ROWS:,} rows")
        yield line, {column: unescaped(cell.strip()) for column, cell in row.items()}


def _columns(header: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """Those that the header names, and any others that hold something."""
    return list(dict.fromkeys([*filter(None, header), *(column for _, row in rows for column in row)]))


def _table(name: str, columns: Sequence[str], rows: Sequence[Row]) -> Table:
    key = _id_column(name, columns, rows)
    ids = _ids(key, rows) if key else [str(number + 1) for number in range(len(rows))]
    return _assembled(name, [own for own in columns if own != key] or columns, ids, [row for _, row in rows])


def _assembled(name: str, columns: Sequence[str], ids: Sequence[str], rows: Sequence[dict[str, str]]) -> Table:
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS} columns")
    cells, blank = tuple(tuple(row.get(column, "") for column in columns) for row in rows), ("",) * len(columns)
    return with_guesses(Table(name, tuple(columns), tuple(ids), cells, 0, blank, blank), (), ())


def _id_column(table: str, columns: Sequence[str], rows: Sequence[Row]) -> str:
    """A column such as venue_id may hold another table's ids, so it must come first and repeat none."""
    sure = [own for own in columns if normalised(own) in _ID_COLUMNS]
    sure += [own for own in columns if is_named_as_id(own) and stem_of(own) == stem_of(table)]
    is_link = len(columns) > 1 and all(map(is_named_as_id, columns[:2]))
    likely = [own for own in columns[:1] if is_named_as_id(own) and (not is_link or len(columns) > 2)]
    likely += [own for own in columns if normalised(own) in _MAYBE_ID_COLUMNS]
    distinct = (own for own in likely if len({row[own] for _, row in rows if own in row}) == len(rows))
    return sure[0] if sure else next(distinct, "")


def _ids(column: str, rows: Sequence[Row]) -> list[str]:
    lines: dict[str, int] = {}
    for line, row in rows:
        if not (key := row.get(column)):
            raise InputError(f"line {line} has no {column}; give every row one, or remove that column")
        if len(key) > MAX_ID_LENGTH:
            raise InputError(f"line {line}: its {column} is longer than {MAX_ID_LENGTH} characters")
        if key in lines:
            raise InputError(f"lines {lines[key]} and {line} have the same {column}, {key}; give each row its own")
        lines[key] = line
    return list(lines)


def _bibliography(reading: Reading, name: str) -> Table:
    # Here, as their import is slow.
    from pybtex.database import BibliographyDataError
    from pybtex.database.input.bibtex import Parser
    from pybtex.errors import capture
    from pybtex.exceptions import PybtexError

    from extraction.formats.bibtex import name_of, plain

    try:
        with capture() as errors:
            entries = Parser().parse_string(check_characters(reading.whole())).entries
    except (PybtexError, RecursionError) as error:
        raise InputError(f"it is not BibTeX ({str(error)[:100]})") from None
    if repeated := next((own for own in errors if isinstance(own, BibliographyDataError)), None):
        raise InputError(f"{repeated}; give each entry its own key")
    reading.notes["faults in BibTeX passed over, such as a macro that another file defines"] += len(errors)
    rows = [
        {role.lower(): "; ".join(plain(name_of(own)) for own in people) for role, people in entry.persons.items()}
        | {field.lower(): plain(value) for field, value in entry.fields.items()}
        for entry in entries.values()
    ]
    if not any(rows):
        raise InputError("it has no BibTeX entry")
    if len(rows) > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} entries")
    if any(len(key) > MAX_ID_LENGTH for key in entries):
        raise InputError(f"an entry's key is longer than {MAX_ID_LENGTH} characters")
    return _assembled(name, list(dict.fromkeys(column for row in rows for column in row)), list(entries), rows)
