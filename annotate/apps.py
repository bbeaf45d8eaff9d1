from itertools import accumulate
from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate

# Rows for each value of these columns, in tables of a million. Any other column has about one.
_ROWS, _PARTIAL_ROWS = 1_000_000, 100
_BROAD = {
    "project_id": 500_000,
    "annotator_id": 500_000,
    "state": 200_000,
    "added_by_id": 1_000,
    "imported_by_id": 1_000,
}
_LARGE_TABLES = "annotate_sheet", "annotate_storeddocument"


class Annotate(AppConfig):
    name = "annotate"

    def ready(self) -> None:
        post_migrate.connect(_describe_large_tables, self)


def _describe_large_tables(using: str, **_: Any) -> None:
    """SQLite takes a project for ten rows, and reads them all to find a few. Fixed figures keep its plans the same."""
    if connections[using].vendor != "sqlite":
        return
    with connections[using].cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # makes the table of statistics
        for table in _LARGE_TABLES:
            cursor.execute("DELETE FROM sqlite_stat1 WHERE tbl = %s", [table])
            for index, is_rare in cursor.execute(
                'SELECT name, partial AND NOT "unique" FROM pragma_index_list(%s)', [table]
            ).fetchall():
                columns = cursor.execute("SELECT name FROM pragma_index_info(%s)", [index]).fetchall()
                counts = accumulate(
                    (_BROAD.get(name, 1) for (name,) in columns), min, initial=_PARTIAL_ROWS if is_rare else _ROWS
                )
                cursor.execute(
                    "INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table, index, " ".join(map(str, counts))]
                )
        cursor.execute("ANALYZE sqlite_master")  # and reads it
