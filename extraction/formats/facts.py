"""Facts as CSV: a column per role, then the rest of FactRow."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from extraction.document import normalised
from extraction.errors import InputError
from extraction.formats.tables import write_rows


class FactRow(NamedTuple):
    values: Sequence[str]
    probability: float
    status: str
    documents: int
    quote: str
    document_id: str


def write(roles: Sequence[str], facts: Iterable[FactRow]) -> Iterator[str]:
    names = [f"{role} (role)" if normalised(role) in FactRow._fields[1:] else role for role in roles]
    rows = ([*fact.values, round(fact.probability, 6), *fact[2:]] for fact in facts)
    return write_rows(chain([[*names, *FactRow._fields[1:]]], rows))


def check_role_names(names: Sequence[str]) -> None:
    """They become column names, which are read in any letter case."""
    if len(set(map(normalised, names))) < len(names):
        raise InputError("Roles need names that differ from each other.")
