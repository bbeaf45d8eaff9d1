"""Word documents: the body with its tables and text boxes, then the notes. Tracked changes count as accepted."""

from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import docx
from docx.oxml import parse_xml

from extraction.document import Document, check_text
from extraction.errors import Unclear
from extraction.formats.records import Reading, Record
from extraction.formats.sources import check_office_file

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted or moved text, formatting, formulas, and the second copy of a text box that is kept for old versions.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "instrText", "Fallback"}


def read(reading: Reading) -> Iterator[Record]:
    try:
        check_office_file(reading.source.path)
        with reading.source.path.open("rb") as file:
            document = docx.Document(file)
        links = document.part.rels.values()
        notes = [parse_xml(link.target_part.blob) for link in links if link.reltype.endswith(("footnotes", "endnotes"))]
        title = document.core_properties.title.strip()
    except (BadZipFile, EOFError, KeyError, SyntaxError, ZlibError) as error:
        raise Unclear("format", "it is not a Word file, is damaged, or has a password") from error
    reading.notes["comments in Word files passed over"] += len(document.comments)
    text = "\n\n".join(filter(None, (_text(part).strip() for part in [document.element.body, *notes])))
    # python-docx supplies this title where a file has none.
    meta = {"title": title} if title not in ("", "Word Document") else {}
    yield 0, Document(check_text(text), meta=meta, original=reading.source.path)


def _text(element: Any) -> str:
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        return element.text or ""
    if name in _UNSEEN or name in _CHARACTERS:
        return _CHARACTERS.get(name, "")
    inside = "".join(map(_text, element))
    match name:
        case "p" | "tbl":
            return f"{inside.rstrip()}\n\n" if inside.strip() else ""
        case "txbxContent":
            return f"\n{inside.strip()}\n"
        case "tc":
            return " ".join(inside.split()) + "\t"
        case "tr":
            return inside.rstrip() + "\n"
    return inside
