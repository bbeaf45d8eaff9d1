"""Facts as a table: a column per role, then the rest of FactRow."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.document import normalised
from extraction.errors import InputError
from extraction.formats.spreadsheets import Cell


class FactRow(NamedTuple):
    values: Sequence[str]
    probability: float
    status: str
    documents: int
    quote: str
    document_id: str
    page: int | None = None


def table_of(roles: Sequence[str], facts: Iterable[FactRow]) -> Iterator[Sequence[Cell]]:
    names = [f"{role} (role)" if normalised(role) in FactRow._fields[1:] else role for role in roles]
    yield [*names, *FactRow._fields[1:]]
    yield from ([*fact.values, round(fact.probability, 6), *fact[2:]] for fact in facts)


def check_role_names(names: Sequence[str]) -> None:
    """They become column names, which are read in any letter case."""
    if len(set(map(normalised, names))) < len(names):
        raise InputError("Roles need names that differ from each other.")
