"""What a mention stands for, by a key that outlasts every grouping."""

import re
from typing import NamedTuple

from extraction.document import normalised
from extraction.linking.values.value import Value

LONGEST_NAME = 300  # characters; a longer span is a passage
ROW = "\t"  # starts a row's key; no normalised name has one
_ENCLOSED = re.compile(r"\(([^()]*)\)|[\"“”]([^\"“”]*)[\"“”]")


class Referent(NamedTuple):
    key: str
    spelling: str
    is_value: bool = False

    @classmethod
    def of_name(cls, name: str) -> "Referent":
        return cls(normalised(name := tidied(name)), name)

    @classmethod
    def of_row(cls, table: str, id: str, name: str) -> "Referent":
        return cls(f"{ROW}{table}{ROW}{id}", " ".join(name.split())[:LONGEST_NAME] or id)

    @classmethod
    def of_value(cls, value: Value) -> "Referent":
        spelling = f"{value.value}%" if value.kind == "percent" else f"{value.value} {value.unit}".strip()
        return cls(normalised(spelling), spelling, True)


def row_of(key: str) -> tuple[str, str] | None:
    """Its table and id, if the key is a row's."""
    table, _, id = key[1:].partition(ROW)
    return (table, id) if key.startswith(ROW) else None


def tidied(name: str) -> str:
    """Without the commas, quotation marks and brackets that a field of a citation takes in."""
    name = " ".join(name.split()).strip(" ,;:")
    if enclosed := _ENCLOSED.fullmatch(name.rstrip(".")):
        name = (enclosed[1] or enclosed[2] or "").strip(" ,;:")
    if re.search(r"[^\W\d]{6}\.$", name):  # too long for an abbreviation
        name = name[:-1]
    return name if any(map(str.isalnum, name)) else ""
