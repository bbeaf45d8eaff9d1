"""Inserts plain rows. Django's bulk_create makes an object of each, and takes ten times as long."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from annotate.models import Suggestions
from annotate.queries.documents import among

_ROWS_A_STATEMENT = 200


def reserve_ids(table: type[Model], count: int) -> Sequence[int]:
    """Ascending ids that no other row will get. Call this in a transaction."""
    connection, name = connections[DEFAULT_DB_ALIAS], table._meta.db_table
    if not count:
        return ()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [name, count]
            )
            return sorted(id for (id,) in cursor.fetchall())
    first = last_id(table) + 1
    skip_ids_to(table, first + count - 1)
    return range(first, first + count)


def last_id(table: type[Model], using: str = DEFAULT_DB_ALIAS) -> int:
    """The highest that has been given out, though its row may be gone."""
    with connections[using].cursor() as cursor:
        if connections[using].vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)", [table._meta.db_table]
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        return cursor.fetchone()[0] or 0


def skip_ids_to(table: type[Model], id: int, using: str = DEFAULT_DB_ALIAS) -> None:
    """New rows get higher ones."""
    if id <= last_id(table, using):
        return
    with connections[using].cursor() as cursor:
        if connections[using].vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table._meta.db_table, id])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table._meta.db_table, id])


def insert(table: type[Model], columns: str, rows: Iterable[Sequence[Any]], using: str = DEFAULT_DB_ALIAS) -> None:
    """`columns` has spaces between the names. Values are as the database takes them, with JSON as text."""
    connection, names = connections[using], columns.split()
    target = f"{table._meta.db_table} ({', '.join(map(connection.ops.quote_name, names))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # SQLite spends most of a small insert on starting and ending the statement.
        waiting, marks = iter(rows), f"({', '.join('?' * len(names))})"
        while batch := list(islice(waiting, _ROWS_A_STATEMENT)):
            statement = f"INSERT INTO {target} VALUES {', '.join([marks] * len(batch))}"
            connection.connection.execute(statement, list(chain.from_iterable(batch)))


def replace_suggestions(
    source: str, rows: Sequence[tuple[Any, ...]], version: int = 0, teacher: int = 0, revision: int = 0
) -> None:
    """Each row is a document's id, its packed spans and an opinion. Call this in a transaction."""
    if rows:
        Suggestions.objects.filter(source=source, document__in=among(row[0] for row in rows)).delete()
        values = (
            (id, str(source), version, teacher, revision, not spans, json.dumps(spans), opinion)
            for id, spans, opinion in rows
        )
        insert(Suggestions, "document_id source version teacher revision is_empty spans opinion", values)


def refresh_statistics(*tables: type[Model]) -> None:
    """Until PostgreSQL has counted a project's new rows, it takes them for one, and reads them all to find any."""
    if (connection := connections[DEFAULT_DB_ALIAS]).vendor == "postgresql":
        with connection.cursor() as cursor:
            for own in (table._meta for table in tables):
                keys = ", ".join(str(field.column) for field in own.fields if field.is_relation or field.primary_key)
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {own.db_table} ({keys})")
