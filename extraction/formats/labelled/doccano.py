"""doccano's JSON Lines, in the shapes that its versions have had."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from extraction.document import Document, check_name
from extraction.errors import InputError
from extraction.formats.columns import text_column
from extraction.formats.json_values import (
    Json,
    as_line,
    get,
    id_of,
    meta_of,
    objects,
    objects_in,
    records_in,
    sample_of,
)
from extraction.formats.labelled import teams
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.native import comment_of, span_fields
from extraction.formats.labelled.native_writer import span_to_json
from extraction.formats.labelled.offsets import Pair, UnitGuesser, to_utf16, units_differ
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.formats.records import OFFSET_UNITS, Reading, Record

_MARKS = ("entities", "label", "labels", "annotations", "cats")
_KEYS = (*_MARKS, "id", "relations", "Comments", "annotation_approver")
_OURS = "ieweb"  # in the metadata: what doccano has no place for


# Start and end, label, id, user. A label of the whole document has no offsets.
_Mark = tuple[Pair | None, Any, Any, Any]


def read(reading: Reading) -> Iterator[Record]:
    sample = sample_of(reading)
    is_old = not reading.options.text_column and not any("text" in row for row in sample)
    column = (
        "data" if is_old and any("data" in row for row in sample) else text_column(reading, sample) if sample else ""
    )

    def whole_file() -> Iterator[tuple[str, list[Pair]]]:
        for _, row in objects_in(replace(reading)):
            with suppress(InputError):
                if isinstance(row, dict) and units_differ(text := get(row, column, str)):
                    yield text, [mark[0] for mark in _marks(row) if mark[0]]

    guesser = UnitGuesser(whole_file, reading.options.offsets)
    return records_in(reading, lambda row: _document(reading, row, column, guesser))


def _marks(row: Json) -> list[_Mark]:
    found: list[_Mark] = []
    for key in filter(row.__contains__, _MARKS):
        for item in [row[key]] if isinstance(row[key], str) else get(row, key, list, []):
            if type(item) is list and len(item) == 3 and type(item[0]) is type(item[1]) is int:
                found.append(((item[0], item[1]), item[2], None, None))
            else:
                found.append(_mark(item, key))
    return found


def _mark(item: Any, key: str) -> _Mark:
    match item:
        case {"start_offset": _}:
            offsets = get(item, "start_offset", int), get(item, "end_offset", int)
            return offsets, item.get("label"), item.get("id"), item.get("user")
        case [start, end, label]:
            return _mark({"start_offset": start, "end_offset": end, "label": label}, key)
        case {"label": label} if "start" not in item:
            return None, label, None, item.get("user")
        case str():
            return None, item, None, None
    raise InputError(f'each of "{key}" must be [start, end, label], or have start_offset and end_offset')


def _document(reading: Reading, row: Json, column: str, guesser: UnitGuesser) -> Document:
    text, marks = get(row, column, str), _marks(row)
    meta = meta_of(row, column, *_KEYS)
    ours = meta.pop(_OURS) if isinstance(meta.get(_OURS), dict) else {}
    marks += [(None, label, None, None) for label in get(ours, "document_labels", list, [])]
    stated = ours["offset_unit"] if ours.get("offset_unit") in tuple(OFFSET_UNITS) else ""
    given = [mark[0] for mark in marks if mark[0]]
    if (converted := guesser.converted(text, given, stated)) is not given:
        offsets = dict(zip(given, converted, strict=True))
        marks = [(pair and offsets[pair], *rest) for pair, *rest in marks]  # type: ignore[misc]
    by_user: dict[str, list[_Mark]] = {}
    for mark in marks:
        by_user.setdefault("" if mark[3] is None else teams.annotator_called(mark[3]), []).append(mark)
    comments = [own.get("comment") if isinstance(own, dict) else own for own in get(row, "Comments", list, [])]
    common = {"id": id_of(row.get("id")), "meta": meta, "comments": tuple(comment_of(own, "") for own in comments)}
    shared = Markings(text, reading.notes)
    for span in objects(ours, "suggestions"):
        shared.add_span(None, *span_fields(span, text, 1.0))
    if len(by_user) < 2:
        return _sheet(shared, row, marks, annotator=next(iter(by_user), ""), **common)
    sheets = [_sheet(Markings(text, reading.notes), row, own, annotator=user) for user, own in by_user.items()]
    return teams.combined(shared.document(**common), sheets)


def _sheet(sheet: Markings, row: Json, marks: list[_Mark], **fields: Any) -> Document:
    """A row with no marks may be one that no one has opened, so it is not done."""
    labels = set()
    for offsets, label, id, _ in marks:
        label = str(label) if type(label) is int else label  # version 1.0 writes its own ids of labels
        if offsets:
            sheet.add_span(None if id is None else str(id), offsets[0], offsets[1], label)
        else:
            labels.add(check_name(label, "a label"))
    for relation in objects(row, "relations"):
        sheet.add_pair(relation.get("type"), str(relation.get("from_id", "")), str(relation.get("to_id", "")))
    return sheet.document(state="done" if sheet.spans else "open", document_labels=frozenset(labels), **fields)


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    """In UTF-16 units, as its editor counts. A project there takes either triples or entities with relations.

    Every row has the same keys, or doccano refuses the whole file. So whatever varies is under "meta".
    """
    losses = writing.losses
    for document in documents:
        count_losses(document, losses, holds=("relations", "suggestions", "document labels", "comments", "meta"))
        convert = to_utf16(document.text)
        spans = [span[:3] for span in document.spans]
        spans = [(convert(start), convert(end), label) for start, end, label in spans] if convert else spans
        row: Json = {"id": document.id or "", "text": document.text}
        if writing.has_relations:
            row["entities"] = [
                {"id": number, "label": label, "start_offset": start, "end_offset": end}
                for number, (start, end, label) in enumerate(spans)
            ]
            row["relations"] = [
                {"id": number, "from_id": head, "to_id": tail, "type": relation.label}
                for number, (relation, head, tail) in enumerate(as_pairs(document, losses))
            ]
        else:
            row["label"] = spans
        ours = {
            "offset_unit": convert and "utf-16",
            "document_labels": sorted(document.document_labels),
            "suggestions": [span_to_json(span) for span in document.suggestions],
        }
        meta = (
            {**document.meta, _OURS: own} if (own := {key: ours[key] for key in ours if ours[key]}) else document.meta
        )
        yield as_line(row | {"Comments": [comment.text for comment in document.comments], "meta": meta})
