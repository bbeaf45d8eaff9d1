"""Spans as a table, one to a row."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from extraction.document import Document, page_at
from extraction.formats import spreadsheets
from extraction.formats.losses import Writing, count_losses
from extraction.formats.spreadsheets import Cell

HEADER = (
    "document_id",
    "start",
    "end",
    "label",
    "text",
    "status",
    "probability",
    "annotator",
    "page",
    "note",
    "attributes",
)
_HOLDS = ("attributes", "notes", "suggestions", "sheets", "layout", "state")


def write_csv(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    return spreadsheets.write_csv(_rows(documents, writing.losses), writing.losses)


def write_xlsx(documents: Iterable[Document], writing: Writing) -> Iterator[bytes]:
    return spreadsheets.write_xlsx(_rows(documents, writing.losses), writing.losses)


def _rows(documents: Iterable[Document], losses: Counter[str]) -> Iterator[Sequence[Cell]]:
    yield HEADER
    for document in documents:
        id, sheets = document.id or document.source, (document, *document.sheets)
        losses["documents with no row, as they have no span"] += not any(s.spans or s.suggestions for s in sheets)
        for sheet in sheets:
            count_losses(sheet, losses, holds=_HOLDS)
            for start, end, label, probability, _, attributes, note, _ in sheet.spans + sheet.suggestions:
                status, by = ("marked", sheet.annotator) if probability is None else ("suggested", "")
                details = json.dumps(dict(attributes), ensure_ascii=False) if attributes else ""
                page = page_at(document.page_starts, start)
                yield id, start, end, label, document.text[start:end], status, probability, by, page, note, details
