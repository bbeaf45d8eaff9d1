"""MEDLINE and RIS: a document per reference, with its title above its abstract."""

import re
from calendar import month_abbr
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from extraction.document import Document, check_text
from extraction.errors import InputError, Unclear
from extraction.formats.json_values import id_of, storable
from extraction.formats.records import Reading, Record, record

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3})[ \xa0]{0,3}[-–](?:\s(.*)|$)", re.DOTALL)
_MONTHS = {name.lower(): number for number, name in enumerate(month_abbr) if name}
_LISTS = ("authors", "keywords")


class Tags(NamedTuple):
    """Of several tags for one thing, the first that a record has is used."""

    opening: str
    fields: dict[str, str]


MEDLINE = Tags(
    "PMID",
    {"id": "PMID", "title": "TI BTI", "abstract": "AB OAB", "date": "DP", "journal": "JT TA"}
    | {"authors": "FAU AU", "keywords": "MH OT", "language": "LA"},
)
RIS = Tags(
    "TY",
    {"id": "ID AN DO", "title": "TI T1 CT BT", "abstract": "AB N2", "date": "DA PY Y1", "journal": "JF JO T2 JA"}
    | {"authors": "AU A1", "keywords": "KW", "language": "LA", "doi": "DO", "url": "UR"},
)


def read_medline(reading: Reading) -> Iterator[Record]:
    return _read(reading, MEDLINE)


def read_ris(reading: Reading) -> Iterator[Record]:
    return _read(reading, RIS)


def _read(reading: Reading, tags: Tags) -> Iterator[Record]:
    first, tag = 0, ""
    fields: dict[str, list[str]] = defaultdict(list)
    for number, line in reading.lines():
        if field := _FIELD.match(line):
            if (tag := field[1]) == tags.opening:
                if first:
                    yield record(first, _document, fields, tags)
                first, fields = number, defaultdict(list)
            elif not first or "ER" in fields:
                yield number, InputError(f"{tag} stands outside a record, which starts with {tags.opening}")
            fields[tag].append((field[2] or "").strip())
        elif tag and line.strip():
            fields[tag][-1] += f" {line.strip()}"
    if not first:
        raise Unclear("format", f"no line starts a record with {tags.opening}")
    yield record(first, _document, fields, tags)


def _document(fields: dict[str, list[str]], tags: Tags) -> Document:
    meta: dict[str, Any] = {}
    for name, own in tags.fields.items():
        values = [[*filter(None, fields.get(tag, ()))] for tag in own.split()]
        if name == "date":  # some databases put only the month under DA
            values = [[date] for each in values if each and (date := _date(each[0]))]
        if found := next(filter(None, values), None):
            meta[name] = found if name in _LISTS else " ".join(found) if name in ("title", "abstract") else found[0]
    text = "\n\n".join(filter(None, [meta.get("title"), meta.pop("abstract", "")]))
    return Document(check_text(text.strip()), id_of(meta.pop("id", None)), storable(meta))


def _date(written: str) -> str:
    """As much of the ISO form as "2004 Jan 15", "2004 Spring" or "2004/01//" gives."""
    if not (found := re.match(r"(\d{4})(?:[ /-]([A-Za-z]{3}|\d\d?\b)(?:[a-z]*[ /-](\d\d?)\b)?)?", written)):
        return ""
    year, month, day = found.groups("")
    number = int(month) if month.isdigit() else _MONTHS.get(month.lower())
    return "-".join([year, *([f"{number:02}", *([day.zfill(2)] if day else [])] if number else [])])
