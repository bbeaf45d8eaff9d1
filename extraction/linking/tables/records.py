"""Tables' rows as records: each with its own values, and those of the rows that it refers to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from extraction.linking.tables.column import Column
from extraction.linking.tables.table import Table, parts_of

MOST_REFERRED, DEEPEST = 200, 3  # rows, and references in a row
REMEMBERED = 20_000  # rows


class Row(NamedTuple):
    table: int
    number: int


class Field(NamedTuple):
    """All of one table's columns that have one label."""

    table: int
    label: str


class Records:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables, self._named = tuple(tables), {table.name: number for number, table in enumerate(tables)}
        self.fields = [
            Field(number, label)
            for number, table in enumerate(tables)
            for label in dict.fromkeys(table.labels)
            if label
        ]
        self.mains = [own for own in self.fields if tables[own.table].labels[tables[own.table].main] == own.label]
        self.columns = {
            field: Column(value for row in self._rows(field.table) for value in self._values(row, field.label))
            for field in self.fields
        }
        self.counted = {field for field in self.fields if _are_numbers(self.columns[field].values)}
        self.rows_called: dict[Field, dict[int, list[Row]]] = {field: defaultdict(list) for field in self.mains}
        for field, called in self.rows_called.items():
            for row in self._rows(field.table):
                for value in self._values(row, field.label):
                    called[self.columns[field].numbers[value]].append(row)
        wanted = {name for table in tables for name in table.references}
        self._by_id = {own.name: {key: i for i, key in enumerate(own.ids)} for own in tables if own.name in wanted}
        self._links: dict[Row, list[Row]] = defaultdict(list)
        for number, table in enumerate(tables):
            if not table.labels[table.main] and sum(map(bool, table.references)) > 1:  # such as who wrote what
                for first, *others in filter(None, (list(self._pointed_at(row)) for row in self._rows(number))):
                    self._links[first] += others
        self.referred = lru_cache(maxsize=REMEMBERED)(self._referred)
        self.values = lru_cache(maxsize=REMEMBERED)(self._record)

    def _referred(self, row: Row) -> frozenset[Row]:
        found, newest = {row: None}, [row]
        for _ in range(DEEPEST):
            onward = (own for last in newest for own in (*self._pointed_at(last), *self._links.get(last, ())))
            newest = [own for own in dict.fromkeys(onward) if own not in found][: MOST_REFERRED + 1 - len(found)]
            found |= dict.fromkeys(newest)
        return frozenset(found) - {row}

    def _record(self, row: Row) -> dict[Field, list[int]]:
        """The numbers of its values in each field's column."""
        record = defaultdict[Field, list[int]](list)
        for own in row, *(other for other in self.referred(row) if other.table != row.table):
            for field in (field for field in self.fields if field.table == own.table):
                record[field] += [self.columns[field].numbers[value] for value in self._values(own, field.label)]
        return {field: values for field, values in record.items() if values}

    def _rows(self, table: int) -> Iterator[Row]:
        return (Row(table, number) for number in range(len(self.tables[table].rows)))

    def _values(self, row: Row, label: str) -> list[str]:
        """A list of authors may be one span or several, so it counts both ways. A row's name is never a list."""
        table, values = self.tables[row.table], []
        for column, cell in enumerate(table.rows[row.number]):
            if cell and table.labels[column] == label:
                values += [cell, *parts_of(cell)] if ";" in cell and column != table.main else [cell]
        return list(dict.fromkeys(values))

    def _pointed_at(self, row: Row) -> Iterator[Row]:
        """An id that the other table lacks points at nothing."""
        table = self.tables[row.table]
        for name, cell in zip(table.references, table.rows[row.number], strict=True):
            if name and (ids := self._by_id.get(name)):
                keys = [cell] if cell in ids else parts_of(cell)
                yield from (Row(self._named[name], ids[key]) for key in keys if key in ids)


def _are_numbers(values: Sequence[str]) -> bool:
    """Such as years, volumes or ratings, of which one that differs is wrong rather than spelt otherwise."""
    sample = values[:: len(values) // 500 + 1]
    return sum(sum(map(str.isdigit, own)) > sum(map(str.isalpha, own)) for own in sample) > 0.8 * len(sample)
