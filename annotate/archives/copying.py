"""Copies rows from one database to another, as they are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import Field, Model, QuerySet

from annotate.actions.inserting import insert

Row = dict[str, Any]

_PLAIN = ("BigAutoField", "BigIntegerField", "CharField", "ForeignKey", "IntegerField", "TextField")


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and no writer waits for them."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def rows_of(rows: QuerySet[Any]) -> Iterator[Row]:
    return rows.order_by("pk").values().iterator(chunk_size=500)


def write_rows(table: type[Model], rows: Iterable[Row], using: str) -> None:
    target, fields = connections[using], table._meta.concrete_fields
    special: list[Field] = [field for field in fields if field.get_internal_type() not in _PLAIN]
    names = [field.attname for field in fields]

    def prepared(row: Row) -> list[Any]:
        row |= {field.attname: field.get_db_prep_save(row[field.attname], target) for field in special}
        return [row[name] for name in names]

    insert(table, " ".join(str(field.column) for field in fields), map(prepared, rows), using)
