"""Reference tables. A file replaces the table of its name, and links to rows hold by their ids."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from django.core.files import File

from annotate.actions import jobs
from annotate.actions.dictionaries import terms_changed
from annotate.actions.history import Entry, record
from annotate.actions.inserting import last_id
from annotate.actions.small_files import reading_of
from annotate.actions.writing import in_turns, locked
from annotate.models import Change, Column, Label, Project, Rank, ReferenceTable, Row, User
from annotate.models.tables import MOST_ROWS
from annotate.queries.tables import tables_of
from extraction.document import MAX_ID_LENGTH, check_name
from extraction.errors import InputError
from extraction.formats.losses import told
from extraction.formats.reference import read_tables
from extraction.linking.tables.table import Table, with_guesses


def add_files(project: Project, files: Sequence[File], *, by: User, encoding: str = "") -> tuple[Change, list[str]]:
    """With notes on how they were read. Rows that a file lacks stay."""
    tables, notes = list[Table](), list[str]()
    for file in files:
        with reading_of(file, encoding) as reading:
            tables += read_tables(reading)
            notes += told(reading.notes)
    _check(project, tables)
    labels, others = dict(project.labels.values_list("name", "pk")), [*tables_of(project), *tables]
    with _changing(
        project, f"Add the table{'s' * (len(tables) > 1)} {', '.join(own.name for own in tables)}", by
    ) as change:
        for table in tables:
            _store(change, with_guesses(table, labels, others), labels)
        with locked(project):
            Project.objects.filter(pk=project.pk).update(is_linking=True)
    return change, notes


def _check(project: Project, tables: list[Table]) -> None:
    held, rows = {own.name: own for own in tables_of(project)}, 0
    if len({check_name(own.name, "a table") for own in tables}) < len(tables):
        raise InputError("Two of the tables have one name.")
    for table in tables:
        if max(map(len, table.ids), default=0) > MAX_ID_LENGTH:
            raise InputError(f"An id can have {MAX_ID_LENGTH} characters at most.")
        if (old := held.get(table.name)) and old.columns != table.columns:
            raise InputError(
                f"{table.name} has the columns {', '.join(old.columns)}. Delete it first, or rename the file."
            )
        rows += len(set(table.ids).difference(old.ids if old else ()))
    if rows + sum(len(own.ids) for own in held.values()) > MOST_ROWS:
        raise InputError(f"A project's tables can have {MOST_ROWS:,} rows at most.")


def _store(change: Change, table: Table, labels: dict[str, int]) -> None:
    project = change.project
    with locked(project):
        entry = Entry(change.author)
        if not (stored := project.tables.filter(name=table.name).first()):
            stored = entry.create(ReferenceTable(project=project, name=table.name, main=table.main))
            for name, label, other in zip(table.columns, table.labels, table.references, strict=True):
                entry.create(Column(table=stored, name=name, label_id=labels.get(label), refers_to=other))
        record(change, entry)

    def write(batch: list[tuple[str, tuple[str, ...]]]) -> None:
        entry, new = Entry(change.author), dict(batch)
        for row in Row.objects.filter(table=stored, public_id__in=list(new)):
            entry.update(row, cells=list(new.pop(row.public_id)))
        entry.create_all([Row(table=stored, public_id=id, cells=list(cells)) for id, cells in new.items()])
        record(change, entry)

    list(in_turns(project, zip(table.ids, table.rows, strict=True), write))


def describe_columns(table: ReferenceTable, main: int, meanings: Sequence[Label | str], *, by: User) -> Change:
    """For each column: the label whose spans it holds, or the name of the table whose ids it holds, or nothing."""
    columns = list(table.columns.all())
    others = {"", *table.project.tables.exclude(pk=table.pk).values_list("name", flat=True)}
    if len(meanings) != len(columns) or not 0 <= main < len(columns):
        raise InputError(f"{table.name} has {len(columns)} columns.")
    if unknown := {own for own in meanings if isinstance(own, str)} - others:
        raise InputError(f"There is no other table called {min(unknown)}.")
    if isinstance(meanings[main], str) and meanings[main]:
        raise InputError("The column that names a row cannot hold another table's ids.")
    with _changing(table.project, f"Describe the columns of {table.name}", by) as change, locked(table.project):
        (entry := Entry(by)).update(table, main=main)
        for column, own in zip(columns, meanings, strict=True):
            label, other = (None, own) if isinstance(own, str) else (own.pk, "")
            entry.update(column, label_id=label, refers_to=other)
        record(change, entry)
    return change


def delete_table(table: ReferenceTable, *, by: User) -> Change:
    project = table.project
    with _changing(project, f"Delete the table {table.name}", by) as change:

        def write(ids: list[int]) -> None:
            (entry := Entry(by)).delete(table.rows.filter(pk__in=ids))
            record(change, entry)

        list(in_turns(project, list(table.rows.order_by("-pk").values_list("pk", flat=True)), write))
        with locked(project):
            entry = Entry(by)
            for column in Column.objects.filter(table__project=project, refers_to=table.name):
                entry.update(column, refers_to="")
            entry.delete([*table.rows.all(), *table.columns.all(), table])
            record(change, entry)
    return change


def add_row(entry: Entry, table: ReferenceTable, cells: list[str]) -> Row:
    """Its id is never given out again, as a link can outlast its row. Call this under the project's lock."""
    ids = (f"new-{number}" for number in count(last_id(Row) + 1))
    id = next(own for own in ids if not table.rows.filter(public_id=own).exists())
    return entry.create(Row(table=table, public_id=id, cells=cells))


@contextmanager
def _changing(project: Project, action: str, by: User) -> Iterator[Change]:
    try:
        yield Change(project=project, author=by, action=action[:255], undo_rank=Rank.CURATOR)
    finally:
        terms_changed(project)
        jobs.request_now(project, "refit")
        jobs.request_link(project)
