"""A table that a person supplied, and a first guess at what its columns mean."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from extraction.document import normalised
from extraction.formats.terms import SYNONYMS

NAMING_COLUMNS = ("name", "title", "fullname", "label", "term")
SAMPLED = 2_000  # rows that a guess looks at
KNOWN_IF_NAMED, KNOWN_OTHERWISE = 0.5, 0.9  # the share of a referring column's values that are the other table's ids
_ID_ENDING = re.compile(r"(?:[\W_](?i:id|key|ref)|(?<=[a-z])I[dD])s?$")


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    ids: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    main: int  # the column that names a row
    labels: tuple[str, ...]  # for each column, the label whose spans it holds, or ""
    references: tuple[str, ...]  # for each column, the name of the table whose ids it holds, or ""


def parts_of(cell: str) -> list[str]:
    """A cell may hold several ids or values, parted by semicolons."""
    return [part for own in cell.split(";") if (part := own.strip())]


def stem_of(name: str) -> str:
    """The same for Companies, company and company_id."""
    return re.sub(r"(?:ie?s?|y|e?s*)$", "", re.sub(r"[\W_]", "", normalised(_ID_ENDING.sub("", name))[:200])) or name


def is_named_as_id(column: str) -> bool:
    return bool(_ID_ENDING.search(column))


def with_guesses(table: Table, labels: Collection[str], others: Sequence[Table]) -> Table:
    """`labels` are names. A column gets the one that it is called by, and the main column that of the table's name."""
    sample = table.rows[:: len(table.rows) // SAMPLED + 1]
    cells = [[row[number] for row in sample if row[number]] for number in range(len(table.columns))]
    targets = {other.name: frozenset(other.ids) for other in others if other.name != table.name}
    references = tuple(_referred(column, own, targets) for column, own in zip(table.columns, cells, strict=True))
    named = [
        "" if reference or is_named_as_id(column) else _label_called(column, labels)
        for column, reference in zip(table.columns, references, strict=True)
    ]

    def fitness(number: int) -> tuple[bool, bool, bool, bool, int]:
        stem, subject = stem_of(column := table.columns[number]), stem_of(table.name)
        names = {stem_of(f"{start}{own}") for own in NAMING_COLUMNS for start in ("", subject, f"{subject}e")}
        words = {cell for cell in cells[number] if sum(map(str.isalpha, cell)) > len(cell) / 2}
        is_plain = not references[number] and not is_named_as_id(column)
        return is_plain, stem in {subject, *names}, bool(words), bool(named[number]), len(words)

    main = max(range(len(table.columns)), key=fitness)
    if not references[main]:
        named[main] = named[main] or _label_called(table.name, labels)
    return replace(table, main=main, labels=tuple(named), references=references)


def _label_called(name: str, labels: Collection[str]) -> str:
    exact, loose = {normalised(own): own for own in labels}, {stem_of(own): own for own in labels}
    meant = (exact[label] for other, label in SYNONYMS if other == normalised(name) and label in exact)
    return exact.get(normalised(name)) or loose.get(stem_of(name)) or next(meant, "")


def _referred(column: str, cells: Sequence[str], targets: dict[str, frozenset[str]]) -> str:
    """Any small numbers are some table's ids, so they need the column's name to agree."""
    values = {part for cell in cells for part in parts_of(cell)}
    are_telling = not all(map(str.isdigit, values))
    fits = []
    for name, ids in targets.items():
        is_named, known = stem_of(column) == stem_of(name), len(values & ids) / max(len(values), 1)
        if (is_named and known >= KNOWN_IF_NAMED) or (are_telling and known >= KNOWN_OTHERWISE):
            fits.append((is_named, known, name))
    return max(fits)[2] if fits else ""
