"""Reads the native format: one JSON object per document, in files (JSON Lines) and in the API."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from extraction.document import (
    Comment,
    Document,
    Element,
    Meanings,
    RejectedRelation,
    Span,
    State,
    check_characters,
    check_name,
    normalised,
)
from extraction.errors import InputError, Unclear
from extraction.formats.columns import key_called, text_column
from extraction.formats.json_values import (
    Json,
    get,
    id_of,
    meta_of,
    objects,
    probability_of,
    records_in,
    sample_of,
    storable,
)
from extraction.formats.labelled import meanings
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.offsets import is_quote
from extraction.formats.labelled.schema import checked_schema
from extraction.formats.records import Reading, Record

_COMMON_WORDS = ("annotator", "comments", "elements", "meanings", "schema", "sheets")
_MARKS = ("spans", "relations", "suggestions", "rejected", "rejected_relations", "document_labels")
_LABEL_KEYS = ("entity_group", "entity", "type")
_KEYS = (*_COMMON_WORDS, *_MARKS, "done", "skipped", "complete_for", "page_starts")


def read(reading: Reading) -> Iterator[Record]:
    sample = sample_of(reading)
    reading.columns = [*{key: None for value in sample for key, item in value.items() if isinstance(item, str)}]
    is_plain = not reading.options.text_column and (not sample or any("text" in value for value in sample))
    column = "text" if is_plain else text_column(reading, sample)
    return records_in(reading, lambda value: from_json(value, reading.notes, column))


def from_json(value: Json, notes: Counter[str], column: str = "text") -> Document:
    text, id_key = get(value, column, str), key_called("id", value)
    if value.get("spans") and value.get("answer") in ("reject", "ignore"):
        raise Unclear("format", "it has Prodigy's answer that its spans are not right; read the file as Prodigy's")
    value = value if "spans" in value else _with_entities_as_spans(value)
    foreign = {key: value[key] for key in _COMMON_WORDS if key in value and not _is_ours(key, value[key])}
    value = {key: own for key, own in value.items() if key not in foreign} if foreign else value
    sheets = tuple(_sheet(text, own, notes) for own in objects(value, "sheets"))
    if len({normalised(sheet.annotator) for sheet in sheets} - {""}) < len(sheets):
        raise InputError('each of "sheets" needs an "annotator" of its own')
    return _sheet(
        text,
        value,
        notes,
        id=id_of(value.get(id_key)),
        meta=storable(foreign) | meta_of(value, column, id_key, *_KEYS),
        sheets=sheets,
        meanings=meanings.from_json(value["meanings"], text) if "meanings" in value else Meanings(),
        page_starts=_page_starts(get(value, "page_starts", list, []), text),
        elements=tuple(_element(row, text) for row in get(value, "elements", list, [])),
        schema=checked_schema(value["schema"]) if value.get("schema") else None,
    )


def _with_entities_as_spans(value: Json) -> Json:
    """As spaCy's and Hugging Face's taggers write them."""
    for key in ("ents", "entities"):
        if (
            isinstance(found := value.get(key), list)
            and found
            and all(type(own) is dict and "start" in own for own in found)
        ):
            spans = [
                {"label" if name in _LABEL_KEYS and "label" not in own else name: item for name, item in own.items()}
                for own in found
            ]
            return {name: own for name, own in value.items() if name != key} | {"spans": spans}
    return value


def _is_ours(key: str, value: Any) -> bool:
    """Files that were not made for ieweb use these words too, and there they are metadata."""
    match key, value:
        case ("annotator", str()) | ("elements", [[_, _, _, str()], *_]) | ("schema", {"labels": _}):
            return True
        case ("comments", [{"text": _, **rest}, *_]):
            return rest.keys() <= {"author"}
        case ("meanings", dict()):
            return value.keys() <= {*Meanings._fields}
        case ("sheets", [{"annotator": _}, *_]):
            return True
    return False


def _sheet(text: str, value: Json, notes: Counter[str], **fields: Any) -> Document:
    marks = Markings(text, notes)
    for number, span in enumerate(objects(value, "spans")):
        marks.add_span(number, *span_fields(span, text))
    has_guesses = bool(marks.suggestions)
    marks.suggestions += [marks.checked(*span_fields(span, text, 1.0)) for span in objects(value, "suggestions")]
    for number, relation in enumerate(objects(value, "relations")):
        args, inner = (_listed(get(relation, "args", dict)), _listed(get(relation, "inner", dict, {})))
        details = storable(get(relation, "attributes", dict, {})), check_characters(get(relation, "note", str, ""))
        marks.add_relation(number, relation.get("label"), args, *details, inner)
    rejected = (marks.checked(*span_fields(span, text)) for span in objects(value, "rejected"))
    complete_for = get(value, "complete_for", dict, {})
    return marks.document(
        rejected=tuple({(*span[:2], normalised(span.label)): span for span in rejected}.values()),
        rejected_relations=tuple(_rejected_relation(marks, own) for own in objects(value, "rejected_relations")),
        state=_state(value, has_guesses),
        complete_labels=_names(complete_for, "labels"),
        complete_relations=_names(complete_for, "relations"),
        document_labels=_names(value, "document_labels") or frozenset(),
        comments=tuple(comment_of(own.get("text"), own.get("author")) for own in objects(value, "comments")),
        annotator=check_name(value["annotator"], "an annotator") if value.get("annotator") else "",
        **fields,
    )


def comment_of(text: object, author: object) -> Comment:
    return Comment(check_characters(str(text or "")), check_characters(str(author or "")))


def _listed(roles: Json) -> dict[str, list[Any]]:
    return {role: given if isinstance(given, list) and given else [given] for role, given in roles.items()}


def _state(value: Json, has_guesses: bool) -> State:
    # A line of predictions is not a person's finished work, unless it says so.
    is_skipped, has_spans = get(value, "skipped", bool, False), value.get("spans") is not None
    if get(value, "done", bool, has_spans and not (has_guesses or is_skipped or value.get("sheets"))):
        return "done"
    return "skipped" if is_skipped else "open"


def span_fields(value: Json, text: str, probability: float | None = None) -> tuple[Any, ...]:
    start, end = value.get("start"), value.get("end")
    if type(start) is not int or type(end) is not int:
        start, end = get(value, "start", int), get(value, "end", int)
    if len(value) == 3 and "label" in value:
        return start, end, value["label"], probability
    if value.get("probability") is not None:
        probability = probability_of(value["probability"], "probability")
    elif isinstance(value.get("score"), int | float):  # a guess must never pass for a person's word
        probability = probability_of(value["score"], "score")
    quoted = None if value.get("fragments") else value.get("text")
    if isinstance(quoted, str) and not is_quote(text, [(start, end)], quoted):
        raise InputError(f"offsets {start} to {end} give {text[start:end][:60]!r}, not {quoted[:60]!r}")
    others = {key: other for key, other in value.items() if key not in (*Span._fields, "text", "score")}
    attributes = storable(others | get(value, "attributes", dict, {}))
    fragments = _fragments(get(value, "fragments", list, []), start, end)
    return (
        start,
        end,
        value.get("label"),
        probability,
        fragments,
        attributes,
        check_characters(get(value, "note", str, "")),
    )


def _fragments(pairs: list[Any], start: int, end: int) -> tuple[tuple[int, int], ...]:
    if not all(_has_types(pair, int, int) for pair in pairs):
        raise InputError('"fragments" must be a list of [start, end] pairs')
    offsets = [offset for pair in pairs for offset in pair]
    if offsets and ((offsets[0], offsets[-1]) != (start, end) or any(a >= b for a, b in pairwise(offsets))):
        raise InputError(f"a span's fragments must run from {start} to {end}, in order and with gaps between them")
    return tuple((first, last) for first, last in pairs)


def _rejected_relation(marks: Markings, value: Json) -> RejectedRelation:
    places = get(value, "places", list)
    if len(places) < 2 or not all(_has_types(place, int, int, str) for place in places):
        raise InputError('"places" must be two or more of [start, end, label]')
    label = check_name(value.get("label"), "a relation's label")
    return RejectedRelation(label, tuple(marks.checked(*place).place for place in places))


def _page_starts(starts: list[Any], text: str) -> tuple[int, ...]:
    if not all(type(start) is int and 0 <= start <= len(text) for start in starts) or starts != sorted(starts):
        raise InputError('"page_starts" must be offsets into the text, in order')
    return tuple(starts)


def _element(row: Any, text: str) -> Element:
    if not _has_types(row, int, int, int, str) or not 0 <= row[0] < row[1] <= len(text):
        raise InputError('each of "elements" must be [start, end, depth, selector], within the text')
    return Element(*storable(row))


def _has_types(row: object, *types: type) -> bool:
    return isinstance(row, list) and tuple(map(type, row)) == types


def _names(value: Json, key: str) -> frozenset[str] | None:
    if value.get(key) is None:
        return None
    return frozenset(check_name(name, f'each of "{key}"') for name in get(value, key, list))
