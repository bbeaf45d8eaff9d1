"""The native format: one JSON object per document, in files (JSON Lines) and in the API."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, TextIO

from extraction.document import (
    MAX_ID_LENGTH,
    Document,
    Place,
    Relation,
    Span,
    State,
    check_characters,
    check_name,
    check_offsets,
    check_text,
    normalised,
)
from extraction.errors import InputError
from extraction.formats.records import Record, numbered_lines, record

MAX_NESTING = 32

_KEYS = {
    "id",
    "text",
    "meta",
    "spans",
    "relations",
    "suggestions",
    "rejected",
    "done",
    "skipped",
    "complete_for",
    "document_labels",
}
_PLAIN_SPAN = {"start", "end", "label"}
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}


def read(stream: TextIO) -> Iterator[Record]:
    is_first = True
    for number, line in numbered_lines(stream):
        if line.isspace():
            continue
        if is_first and (line.lstrip().startswith("[") or line.strip() == "{"):
            raise InputError("this is one JSON value; JSON Lines has one whole object on each line")
        is_first = False
        yield record(number, _parse_line, line)


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    return (json.dumps(to_json(document), ensure_ascii=False) + "\n" for document in documents)


def to_json(document: Document) -> dict[str, Any]:
    value: dict[str, Any] = {} if document.id is None else {"id": document.id}
    value |= {
        "text": document.text,
        "meta": dict(document.meta),
        "spans": [span_to_json(span) for span in document.spans + document.suggestions],
        "relations": [_relation_to_json(relation) for relation in document.relations],
        "done": document.state == "done",
    }
    if document.state == "skipped":
        value["skipped"] = True
    if document.state == "done" and document.complete_labels is not None:
        labels, relations = document.complete_labels, document.complete_relations or ()
        value["complete_for"] = {"labels": sorted(labels), "relations": sorted(relations)}
    if document.document_labels:
        value["document_labels"] = sorted(document.document_labels)
    if document.rejected:
        value["rejected"] = [span_to_json(span) for span in document.rejected]
    return value


def span_to_json(span: Span) -> dict[str, Any]:
    value: dict[str, Any] = {"start": span.start, "end": span.end, "label": span.label}
    if span.probability is not None:
        value["probability"] = span.probability
    if span.fragments or span.attributes or span.note:
        extras = {"fragments": span.fragments, "attributes": dict(span.attributes), "note": span.note}
        value |= {key: extra for key, extra in extras.items() if extra}
    return value


def _relation_to_json(relation: Relation) -> dict[str, Any]:
    args = {role: fillers[0] if len(fillers) == 1 else list(fillers) for role, fillers in relation.args.items()}
    return {"label": relation.label, "args": args}


def _parse_line(line: str) -> Document:
    try:
        value = json.loads(check_characters(line))
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON: {error.msg.removesuffix(' at')} at column {error.pos + 1}") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or holds a number too long to read") from None
    if not isinstance(value, dict):
        raise InputError('it must be a JSON object, such as {"text": "..."}')
    return _parse_document(value)


def _parse_document(value: dict[str, Any]) -> Document:
    text = check_text(_get(value, "text", str))
    listed = [_parse_span(span, text) for span in _objects(value, "spans")]
    spans, suggestions = _people_and_models(listed)
    suggestions += [_parse_span(span, text, 1.0) for span in _objects(value, "suggestions")]
    numbers = {place: number for number, place in enumerate(spans)}
    renumbered = [numbers.get(_identity(span)) if span.probability is None else None for span in listed]
    relations = [_parse_relation(relation, renumbered) for relation in _objects(value, "relations")]
    others = {key: other for key, other in value.items() if key not in _KEYS}
    complete_for = _get(value, "complete_for", dict, {})
    return Document(
        text,
        _parse_id(value.get("id")),
        storable(others | _get(value, "meta", dict, {})),
        tuple(spans.values()),
        tuple({str(sorted(relation.args.items())) + relation.label: relation for relation in relations}.values()),
        tuple(suggestions),
        tuple({_identity(span): span for span in (_parse_span(s, text) for s in _objects(value, "rejected"))}.values()),
        _parse_state(value, has_guesses=any(span.probability is not None for span in listed)),
        _names(complete_for, "labels"),
        _names(complete_for, "relations"),
        _names(value, "document_labels") or frozenset(),
    )


def _identity(span: Span) -> Place:
    return span.start, span.end, normalised(span.label)


def _people_and_models(listed: list[Span]) -> tuple[dict[Place, Span], list[Span]]:
    spans: dict[Place, Span] = {}
    for span in listed:
        if span.probability is None and spans.setdefault(_identity(span), span) != span:
            raise InputError(f"two different {span.label} spans run from {span.start} to {span.end}")
    return spans, [span for span in listed if span.probability is not None]


def _parse_state(value: dict[str, Any], has_guesses: bool) -> State:
    # A line of predictions is not a person's finished work, unless it says so.
    is_skipped = _get(value, "skipped", bool, False)
    if _get(value, "done", bool, value.get("spans") is not None and not has_guesses and not is_skipped):
        return "done"
    return "skipped" if is_skipped else "open"


def _parse_id(value: object) -> str | None:
    if value is None or value == "":
        return None
    if type(value) not in (str, int) or len(str(value)) > MAX_ID_LENGTH or not str(value).isprintable():
        raise InputError(f'"id" must be a whole number, or one line of at most {MAX_ID_LENGTH} characters')
    return str(value)


def _parse_span(value: dict[str, Any], text: str, probability: float | None = None) -> Span:
    start, end = _get(value, "start", int), _get(value, "end", int)
    check_offsets(start, end, text)
    label = check_name(value.get("label"), "a span's label")
    if value.keys() == _PLAIN_SPAN:
        return Span(start, end, label, probability)
    if value.get("probability") is not None:
        probability = value["probability"]
        if type(probability) not in (int, float) or not 0 <= value["probability"] <= 1:
            raise InputError('"probability" must be a number from 0 to 1')
    quoted = None if value.get("fragments") else value.get("text")
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        raise InputError(f"offsets {start} to {end} give {text[start:end][:60]!r}, not {quoted[:60]!r}")
    others = {key: other for key, other in value.items() if key not in (*Span._fields, "text")}
    attributes = storable(others | _get(value, "attributes", dict, {}))
    note = check_characters(_get(value, "note", str, ""))
    fragments = _parse_fragments(_get(value, "fragments", list, []), start, end)
    return Span(start, end, label, probability, fragments, attributes, note)


def _parse_fragments(pairs: list[Any], start: int, end: int) -> tuple[tuple[int, int], ...]:
    if not all(isinstance(pair, list) and [type(offset) for offset in pair] == [int, int] for pair in pairs):
        raise InputError('"fragments" must be a list of [start, end] pairs')
    offsets = [offset for pair in pairs for offset in pair]
    if offsets and ((offsets[0], offsets[-1]) != (start, end) or any(a >= b for a, b in pairwise(offsets))):
        raise InputError(f"a span's fragments must run from {start} to {end}, in order and with gaps between them")
    return tuple((first, last) for first, last in pairs)


def _parse_relation(value: dict[str, Any], renumbered: list[int | None]) -> Relation:
    label, args = check_name(value.get("label"), "a relation's label"), {}
    for role, given in _get(value, "args", dict).items():
        fillers = []
        for index in given if isinstance(given, list) and given else [given]:
            if type(index) is not int or not 0 <= index < len(renumbered):
                raise InputError(f"the role {role!r} of {label} must be the position of one of the line's spans")
            if (number := renumbered[index]) is None:
                raise InputError(f"the role {role!r} of {label} points at a suggestion, not at a person's span")
            fillers.append(number)
        args[check_name(role, "a role")] = tuple(dict.fromkeys(fillers))
    if len(args) < 2 or len(set(map(normalised, args))) < len(args):
        raise InputError(f"the relation {label} needs at least two roles, with different names")
    return Relation(label, args)


def _names(value: dict[str, Any], key: str) -> frozenset[str] | None:
    if value.get(key) is None:
        return None
    return frozenset(check_name(name, f'each of "{key}"') for name in _get(value, key, list))


def _objects(value: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = _get(value, key, list, [])
    if not all(type(item) is dict for item in items):
        raise InputError(f'"{key}" must be a list of objects')
    return items


def _get(value: dict[str, Any], key: str, kind: type, default: Any = None) -> Any:
    found = value.get(key)
    if type(found) is kind:
        return found
    if kind is int and type(found) is float and found.is_integer():  # as pandas and spreadsheets write them
        return int(found)
    if found is None and default is not None:
        return default
    raise InputError(f'"{key}" is missing' if found is None else f'"{key}" must be {_TYPE_NAMES[kind]}')


def storable(value: Any, depth: int = 0) -> Any:
    """Free-form JSON as both databases can hold it. NaN, which pandas writes for an empty cell, becomes null."""
    if depth > MAX_NESTING:
        raise InputError(f"its metadata is nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        return {check_characters(key): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return check_characters(value) if isinstance(value, str) else value
