"""Tables as a model keeps them: packed into one array, with their labels apart so that they can be renamed."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from extraction.errors import InputError
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.table import Table

LARGEST = 1 << 30  # bytes, unpacked


@dataclass(frozen=True, eq=False)
class Shelf:
    labels: tuple[str, ...]
    packed: np.ndarray  # compressed JSON, in which a label is its number

    @classmethod
    def of(cls, tables: Sequence[Table]) -> "Shelf":
        """Columns with no label and no reference are emptied: a model's file is passed around."""
        return _packed(tuple(tables))

    @cached_property
    def rows(self) -> Rows:
        return _indexed(self.packed.tobytes(), self.labels)


@lru_cache(maxsize=2)
def _packed(tables: tuple[Table, ...]) -> Shelf:
    labels, parts = tuple(dict.fromkeys(label for table in tables for label in table.labels if label)), []
    for table in tables:
        is_used = [bool(label or other) for label, other in zip(table.labels, table.references, strict=True)]
        rows = [[cell * is_kept for cell, is_kept in zip(row, is_used, strict=True)] for row in table.rows]
        numbers = [labels.index(own) + 1 if own else 0 for own in table.labels]
        parts.append([table.name, table.columns, table.ids, rows, table.main, numbers, table.references])
    return Shelf(labels, np.frombuffer(zlib.compress(json.dumps(parts).encode(), 1), np.uint8))


@lru_cache(maxsize=2)
def _indexed(packed: bytes, labels: tuple[str, ...]) -> Rows:
    """Every update of a model is loaded anew, and its tables must not be indexed again."""
    try:
        parts, tables = json.loads(zlib.decompressobj().decompress(packed, LARGEST)), []
        for name, columns, ids, rows, main, numbers, references in parts:
            named = tuple(("", *labels)[own] for own in numbers)
            tables.append(
                Table(name, tuple(columns), tuple(ids), tuple(map(tuple, rows)), main, named, tuple(references))
            )
        return Rows.of(tables)
    except (zlib.error, ValueError, TypeError, IndexError) as error:
        raise InputError("The model's tables are damaged. Train it again.") from error
