"""Linked tables, as an SQLite file and as JSON-LD."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

_TYPES = {"text": "TEXT", "integer": "INTEGER", "real": "REAL"}
_SHARED_TERMS = {"name": "schema:name", "identifier": "schema:identifier", "text": "schema:text"}


class Table(NamedTuple):
    name: str
    columns: dict[str, str]  # text, integer, real, or the name of the table whose id it holds. `id` is the key.
    rows: Iterable[Sequence[Any]]


def write_sqlite(tables: Sequence[Table], path: Path) -> None:
    keys = {own.name: _TYPES[own.columns["id"]] for own in tables if "id" in own.columns}
    with closing(sqlite3.connect(path)) as database, database:
        for name, columns, rows in tables:
            definitions = (
                f'"{column}" {_TYPES.get(kind) or f"{keys[kind]} REFERENCES {kind}"}{" PRIMARY KEY" * (column == "id")}'
                for column, kind in columns.items()
            )
            database.execute(f"CREATE TABLE {name} ({', '.join(definitions)})")
            database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", rows)
            for column in (own for own, kind in columns.items() if kind in keys):
                database.execute(f'CREATE INDEX {name}_by_{column} ON {name} ("{column}")')


def write_json_ld(tables: Sequence[Table], path: Path, base: str) -> None:
    """A node for each row. `base` is a URI that ends in a colon or a slash."""
    links = {column for own in tables for column, kind in own.columns.items() if kind not in _TYPES}
    context = {"@vocab": "urn:ieweb:", "schema": "https://schema.org/", "project": {"@id": base, "@prefix": True}}
    context |= _SHARED_TERMS | {own: {"@type": "@id"} for own in sorted(links)}
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"@context": {json.dumps({"@version": 1.1, **context})},\n"@graph": [')
        for number, node in enumerate(node for table in tables for node in _nodes(table)):
            file.write(",\n" * bool(number) + json.dumps(node, ensure_ascii=False))
        file.write("]}\n")


def _nodes(table: Table) -> Iterator[dict[str, Any]]:
    for row in table.rows:
        node: dict[str, Any] = {"@type": table.name.title().replace("_", "")}
        for (column, kind), value in zip(table.columns.items(), row, strict=True):
            if column == "id":
                node["@id"] = f"project:{table.name}/{value}"
            elif value not in (None, ""):
                node[column] = value if kind in _TYPES else f"project:{kind}/{value}"
        yield node
