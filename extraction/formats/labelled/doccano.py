"""doccano's JSON Lines, in the shapes that its versions have had."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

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
from extraction.formats.labelled.native import comment_of, span_fields, span_to_json
from extraction.formats.labelled.offsets import Pair, UnitGuesser, to_utf16
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.formats.records import OFFSET_UNITS, Reading, Record

_MARKS = ("entities", "label", "labels", "annotations", "cats")
_KEYS = (*_MARKS, "id", "relations", "Comments", "annotation_approver")
_OURS = "ieweb"  # in the metadata: what doccano has no place for


class _Mark(NamedTuple):
    offsets: Pair | None  # none for a label of the whole document
    label: Any
    id: Any = None
    user: Any = None


def read(reading: Reading) -> Iterator[Record]:
    sample = sample_of(reading)
    is_old = not reading.options.text_column and not any("text" in row for row in sample)
    column = (
        "data" if is_old and any("data" in row for row in sample) else text_column(reading, sample) if sample else ""
    )

    def whole_file() -> Iterator[tuple[str, list[Pair]]]:
        for _, row in objects_in(replace(reading)):
            with suppress(InputError):
                if isinstance(row, dict):
                    yield get(row, column, str), [mark.offsets for mark in _marks(row) if mark.offsets]

    guesser = UnitGuesser(whole_file, reading.options.offsets)
    return records_in(reading, lambda row: _document(reading, row, column, guesser))


def _marks(row: Json) -> list[_Mark]:
    found = []
    for key in _MARKS:
        for item in [row[key]] if isinstance(row.get(key), str) else get(row, key, list, []):
            match item:
                case [int(start), int(end), label]:
                    found.append(_Mark((start, end), label))
                case {"start_offset": _}:
                    offsets = get(item, "start_offset", int), get(item, "end_offset", int)
                    found.append(_Mark(offsets, item.get("label"), item.get("id"), item.get("user")))
                case {"label": label} if "start" not in item:
                    found.append(_Mark(None, label, None, item.get("user")))
                case str():
                    found.append(_Mark(None, item))
                case _:
                    raise InputError(
                        f'each of "{key}" must be [start, end, label], or have start_offset and end_offset'
                    )
    return found


def _document(reading: Reading, row: Json, column: str, guesser: UnitGuesser) -> Document:
    text, marks = get(row, column, str), _marks(row)
    meta = meta_of(row, column, *_KEYS)
    ours = meta.pop(_OURS) if isinstance(meta.get(_OURS), dict) else {}
    marks += [_Mark(None, label) for label in get(ours, "document_labels", list, [])]
    stated = ours["offset_unit"] if ours.get("offset_unit") in tuple(OFFSET_UNITS) else ""
    converted = iter(guesser.converted(text, [mark.offsets for mark in marks if mark.offsets], stated))
    by_user: dict[str, list[tuple[Pair | None, _Mark]]] = {}
    for mark in marks:
        user = "" if mark.user is None else teams.annotator_called(mark.user)
        by_user.setdefault(user, []).append((mark.offsets and next(converted), mark))
    guesses = Markings(text, reading.notes)
    for span in objects(ours, "suggestions"):
        guesses.add_span(None, *span_fields(span, text, 1.0))
    comments = (own.get("comment") if isinstance(own, dict) else own for own in get(row, "Comments", list, []))
    base = guesses.document(
        id=id_of(row.get("id")),
        meta=meta,
        comments=tuple(comment_of(comment, "") for comment in comments),
    )
    return teams.combined(base, [_sheet(reading, row, text, user, own) for user, own in (by_user or {"": []}).items()])


def _sheet(reading: Reading, row: Json, text: str, user: str, own: list[tuple[Pair | None, _Mark]]) -> Document:
    """A row with no marks may be one that no one has opened, so it is not done."""
    sheet, labels = Markings(text, reading.notes), set()
    for offsets, (_, label, id, _) in own:
        label = str(label) if type(label) is int else label  # version 1.0 writes its own ids of labels
        if offsets:
            sheet.add_span(str(id), *offsets, label)
        else:
            labels.add(check_name(label, "a label"))
    for relation in objects(row, "relations"):
        sheet.add_pair(relation.get("type"), str(relation.get("from_id", "")), str(relation.get("to_id", "")))
    return sheet.document(state="done" if sheet.spans else "open", document_labels=frozenset(labels), annotator=user)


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
        meta = {**document.meta, _OURS: own} if (own := {key: ours[key] for key in ours if ours[key]}) else document.meta
        yield as_line(row | {"Comments": [comment.text for comment in document.comments], "meta": meta})
