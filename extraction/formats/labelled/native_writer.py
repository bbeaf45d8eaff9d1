"""Writes the native format, for files and for the API."""

from collections.abc import Iterable, Iterator
from typing import Any

from extraction.document import Document, Relation, Span
from extraction.formats.json_values import Json, as_line
from extraction.formats.labelled import meanings
from extraction.formats.losses import Writing


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    return (as_line(to_json(document)) for document in documents)


def to_json(document: Document) -> Json:
    value: Json = {} if document.id is None else {"id": document.id}
    value |= {"text": document.text, "meta": dict(document.meta), **_sheet_to_json(document)}
    extras = {
        "sheets": [_sheet_to_json(sheet) for sheet in document.sheets],
        "meanings": any(document.meanings) and meanings.to_json(document.meanings),
        "page_starts": document.page_starts,
        "elements": document.elements,
        "schema": document.schema,
    }
    return value | {key: extra for key, extra in extras.items() if extra}


def _sheet_to_json(sheet: Document) -> Json:
    value: Json = {
        "spans": [span_to_json(span) for span in sheet.spans + sheet.suggestions],
        "relations": [_relation_to_json(relation) for relation in sheet.relations],
        "done": sheet.state == "done",
    }
    if sheet.state == "done" and sheet.complete_labels is not None:
        labels, relations = sheet.complete_labels, sheet.complete_relations or ()
        value["complete_for"] = {"labels": sorted(labels), "relations": sorted(relations)}
    extras = {
        "skipped": sheet.state == "skipped",
        "annotator": sheet.annotator,
        "document_labels": sorted(sheet.document_labels),
        "rejected": [span_to_json(span) for span in sheet.rejected],
        "rejected_relations": [rejected._asdict() for rejected in sheet.rejected_relations],
        "comments": [comment._asdict() for comment in sheet.comments],
    }
    return value | {key: extra for key, extra in extras.items() if extra}


def span_to_json(span: Span) -> Json:
    start, end, label, probability, fragments, attributes, note, _ = span
    value: Json = {"start": start, "end": end, "label": label}
    if probability is not None:
        value["probability"] = probability
    if fragments or attributes or note:
        extras = {"fragments": fragments, "attributes": dict(attributes), "note": note}
        value |= {key: extra for key, extra in extras.items() if extra}
    return value


def _relation_to_json(relation: Relation) -> Json:
    def plain(roles: Any) -> Json:
        return {role: fillers[0] if len(fillers) == 1 else list(fillers) for role, fillers in roles.items()}

    extras = {"attributes": dict(relation.attributes), "note": relation.note, "inner": plain(relation.inner)}
    return {"label": relation.label, "args": plain(relation.args)} | {key: own for key, own in extras.items() if own}
