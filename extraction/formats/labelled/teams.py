"""Several people's versions of one document, as one document with a sheet for each."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import blake2b
from typing import TypeVar

from extraction.document import MAX_NAME_LENGTH, Document, check_name

PREVIEW_ROWS = 500

Item = TypeVar("Item")


def annotator_called(name: object) -> str:
    """Other tools give a name, an address or a number."""
    if isinstance(name, dict):
        name = name.get("email") or name.get("username") or name.get("id")
    if name is None or name == "":
        return ""
    return check_name(
        f"annotator {name}" if isinstance(name, int) else str(name)[: MAX_NAME_LENGTH - 10], "an annotator"
    )


def combined(base: Document, versions: Sequence[Document]) -> Document:
    """`base` has what belongs to no one's sheet. One person's work needs no adjudication, so it is the shared sheet."""
    worked = [version for version in versions if version.has_work]
    if len(worked) > 1 and all(version.state == "skipped" for version in worked):
        worked = worked[:1]
    idle = (version for version in versions if not any(version is other for other in worked))
    comments = (*base.comments, *(comment for version in idle for comment in version.comments))
    if len(worked) == 1:
        shared = {"id": base.id, "meta": base.meta, "suggestions": base.suggestions}
        return replace(worked[0], comments=worked[0].comments + comments, **shared)  # type: ignore[arg-type]
    sheets, seen = [], Counter[str]()
    for version in worked:
        name = version.annotator or "annotator"
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        sheets.append(replace(version, id=None, meta={}, suggestions=(), annotator=name))
    # On the shared sheet, a comment would steer those who are still to annotate it blind.
    for comment in comments if sheets else ():
        number = next((n for n, sheet in enumerate(sheets) if sheet.annotator == comment.author), 0)
        sheets[number] = replace(sheets[number], comments=(*sheets[number].comments, comment))
    return replace(base, comments=() if sheets else comments, sheets=tuple(sheets))


def bare(document: Document) -> Document:
    return Document(document.text, document.id, document.meta, suggestions=document.suggestions)


def gathered(items: Iterable[tuple[object, Item]]) -> Iterator[list[Item]]:
    """Those with equal keys together, in the order of each key's first. They wait on disk, so memory stays flat."""
    rows = ((blake2b(ascii(key).encode(), digest_size=16).digest(), pickle.dumps(item)) for key, item in items)
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE items (key BLOB, item BLOB)")
        database.executemany("INSERT INTO items VALUES (?, ?)", rows)
        database.execute("CREATE INDEX by_key ON items (key)")
        for (key,) in database.execute("SELECT key FROM items GROUP BY key ORDER BY min(rowid)"):
            alike = database.execute("SELECT item FROM items WHERE key = ? ORDER BY rowid", [key])
            yield [pickle.loads(item) for (item,) in alike]
