"""Reference tables, as the algorithms and the pages see them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache

from django.utils.text import slugify

from annotate.models import Entity, Project, ReferenceTable, Row, Variant
from annotate.queries.exports import Download, marked
from extraction.formats import spreadsheets, writing
from extraction.linking.referents import Referent
from extraction.linking.tables.table import Table


def tables_of(project: Project) -> tuple[Table, ...]:
    """Labels are ids."""
    return _tables(project.pk, *Project.objects.values_list("created_at", "terms_revision").get(pk=project.pk))


@lru_cache(maxsize=2)
def _tables(project: int, created_at: datetime, revision: int) -> tuple[Table, ...]:
    return tuple(map(as_value, ReferenceTable.objects.filter(project=project)))


def as_value(table: ReferenceTable) -> Table:
    columns, rows = list(table.columns.all()), list(table.rows.values_list("public_id", "cells"))
    return Table(
        table.name,
        tuple(own.name for own in columns),
        tuple(id for id, _ in rows),
        tuple(tuple(cells) for _, cells in rows),
        table.main,
        tuple(str(own.label_id or "") for own in columns),
        tuple(own.refers_to for own in columns),
    )


def referents_in(table: Table) -> Iterator[Referent]:
    return (Referent.of_row(table.name, id, row[table.main]) for id, row in zip(table.ids, table.rows, strict=True))


def naming(project: Project, label_id: int) -> list[ReferenceTable]:
    """The tables whose rows are entities of a label."""
    tables = project.tables.prefetch_related("columns")
    return [own for own in tables if own.columns.all()[own.main].label_id == label_id]


def with_entities(table: ReferenceTable, rows: Sequence[Row]) -> list[tuple[Row, Entity | None]]:
    keys, label = (
        [Referent.of_row(table.name, own.public_id, "").key for own in rows],
        table.columns.all()[table.main].label_id,
    )
    found = {
        own.key: own.entity for own in Variant.objects.filter(label=label or 0, key__in=keys).select_related("entity")
    }
    return [(row, found.get(key)) for row, key in zip(rows, keys, strict=True)]


def download(table: ReferenceTable, format: str) -> Download:
    def cells() -> Iterator[list[str]]:
        yield ["id", *table.columns.values_list("name", flat=True)]
        yield from ([id, *own] for id, own in table.rows.values_list("public_id", "cells").iterator())

    chunks = writing.as_bytes(spreadsheets.WRITERS[format](cells(), losses := Counter[str]()))
    return Download(f"{slugify(table.name, allow_unicode=True)}.{format}", marked(chunks, format, True), losses)
