"""Prodigy's JSON Lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from extraction.document import Document, Place, Span, check_name
from extraction.errors import InputError
from extraction.formats.json_values import (
    Json,
    as_line,
    get,
    id_of,
    meta_of,
    objects,
    objects_in,
    probability_of,
    storable,
)
from extraction.formats.labelled import teams
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.tokens import tokens_of
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.formats.records import Reading, Record

_KEYS = ("id", "text", "tokens", "spans", "relations", "answer", "label", "accept", "options", "config")
_SPAN_KEYS = {"start", "end", "label", "text", "token_start", "token_end", "type", "score", "probability", "source"}
_SPAN_KEYS |= {"input_hash", "answer", "priority", "pattern", "rank"}
_WORDS = re.compile(r"\w+|[^\w\s]")
_BARE_TOKEN = "token"  # the label of a relation's end that is in no span


class _Row(NamedTuple):
    line: int
    found: Document | InputError
    is_whole: bool = True  # else it answers one question about the text, and other rows answer others


def read(reading: Reading) -> Iterator[Record]:
    """Rows on one text become one document, with a sheet for each annotator."""
    for group in teams.gathered(reading.previewed(_keyed_rows(reading), teams.PREVIEW_ROWS)):
        versions: dict[str, Document] = {}
        for _, found, is_whole in group:
            if isinstance(found, Document):
                earlier = versions.get(found.annotator)
                reading.notes["answers replaced by a later one on the same text"] += bool(earlier and is_whole)
                versions[found.annotator] = _added(earlier, found) if earlier and not is_whole else found
        line, first, _ = group[0]
        yield line, first if isinstance(first, InputError) else teams.combined(teams.bare(first), [*versions.values()])


def _keyed_rows(reading: Reading) -> Iterator[tuple[object, _Row]]:
    for number, (line, value) in enumerate(objects_in(reading)):
        try:
            if isinstance(value, InputError):
                raise value
            document, is_whole = _document(value, reading.notes)
            key = value.get("id", value.get("_input_hash"))
            yield number if key is None else (key, document.text), _Row(line, document, is_whole)
        except InputError as error:
            yield number, _Row(line, error)


def _added(earlier: Document, later: Document) -> Document:
    spans = {span.place: span for span in earlier.spans + later.spans}
    rejected = {span.place: span for span in earlier.rejected + later.rejected if span.place not in spans}
    labels = earlier.document_labels | later.document_labels
    state = later.state if earlier.state == "skipped" else earlier.state
    return replace(
        earlier, spans=tuple(spans.values()), rejected=tuple(rejected.values()), document_labels=labels, state=state
    )


def _document(value: Json, notes: Counter[str]) -> tuple[Document, bool]:
    marks, answer = Markings(get(value, "text", str), notes), get(value, "answer", str, "").lower()
    spans, view = objects(value, "spans"), value.get("_view_id")
    is_one_question = view in ("ner", "classification") or (view is None and answer == "reject" and len(spans) == 1)
    fields: Json = {
        "id": id_of(value.get("id")),
        "meta": meta_of(value, *_KEYS, *(key for key in value if key.startswith("_"))),
        "annotator": teams.annotator_called(value.get("_annotator_id") or value.get("_session_id")),
    }
    if answer in ("reject", "ignore"):
        is_verdict = answer == "reject" and is_one_question and view != "classification" and len(spans) == 1
        notes["spans of rejected or ignored rows passed over"] += 0 if is_verdict else len(spans)
        rejected = tuple(marks.checked(*_place(span)) for span in spans if is_verdict)
        state = "open" if is_one_question and answer == "reject" else "skipped"
        return marks.document(rejected=rejected, state=state, **fields), not is_one_question
    for span in spans:
        score = span.get("probability", None if answer else span.get("score"))
        attributes = storable({key: own for key, own in span.items() if key not in _SPAN_KEYS})
        probability = None if score is None else probability_of(score, "score")
        marks.add_span(_place(span), *_place(span), probability, (), attributes)
    for relation in objects(value, "relations"):
        head, child = (_end(marks, value, relation, end) for end in ("head", "child"))
        marks.add_pair(relation.get("label"), head, child)
    labels = [*get(value, "accept", list, []), *([value["label"]] if answer and value.get("label") else [])]
    state = "done" if answer == "accept" and not is_one_question and (spans or not labels) else "open"
    names = frozenset(check_name(str(label), "a label") for label in labels)
    return marks.document(state=state, document_labels=names, **fields), not is_one_question


def _place(span: Json) -> Place:
    return get(span, "start", int), get(span, "end", int), get(span, "label", str)


def _end(marks: Markings, value: Json, relation: Json, end: str) -> Place:
    """The key of the span that a relation's end names. Writers differ on which of its tokens they give."""
    if not (span := get(relation, f"{end}_span", dict, {})):
        tokens, number = objects(value, "tokens"), get(relation, end, int)
        if not 0 <= number < len(tokens):
            raise InputError(f"a relation's {end} is token {number}, and there are {len(tokens)}")
        start, stop = get(tokens[number], "start", int), get(tokens[number], "end", int)
        around = (own for own in marks.spans if own.start <= start and stop <= own.end)
        span = next(around, Span(start, stop, ""))._asdict()
    place = get(span, "start", int), get(span, "end", int), get(span, "label", str, "")
    if not place[2]:
        place = next((own.place for own in marks.spans if own[:2] == place[:2]), (*place[:2], _BARE_TOKEN))
    if not marks.has(place):
        marks.add_span(place, *place)
    return place


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    """A row for each sheet. One that is not done has no answer, so Prodigy takes it as a task."""
    holds = ("attributes", "relations", "suggestions", "document labels", "sheets", "meta", "state")
    for number, document in enumerate(documents):
        id = f"document-{number + 1}" if document.id is None and document.sheets else document.id
        base = ({} if id is None else {"id": id}) | {"text": document.text, "meta": dict(document.meta)}
        for sheet in (document, *document.sheets):
            count_losses(sheet, writing.losses, holds=holds)
            if sheet.has_work or sheet.suggestions or not document.sheets:
                yield as_line(base | _row(sheet, writing.losses))


def _row(sheet: Document, losses: Counter[str]) -> Json:
    text, marked = sheet.text, sheet.spans + sheet.suggestions
    tokens = tokens_of(text, (word.span() for word in _WORDS.finditer(text)), marked)
    firsts, lasts = ({token[edge]: number for number, token in enumerate(tokens)} for edge in (0, 1))
    places = [
        {"start": start, "end": end, "token_start": firsts[start], "token_end": lasts[end], "label": label}
        for start, end, label, *_ in marked
    ]
    losses["attributes of spans dropped"] += sum(len(_SPAN_KEYS.intersection(span.attributes)) for span in marked)
    row: Json = {
        "tokens": [
            {"text": text[start:end], "start": start, "end": end, "id": number, "ws": has_space}
            for number, (start, end, has_space) in enumerate(tokens)
        ],
        "spans": [
            {key: own for key, own in span.attributes.items() if key not in _SPAN_KEYS}
            | place
            | ({} if span.probability is None else {"probability": span.probability, "source": "ieweb"})
            for span, place in zip(marked, places, strict=True)
        ],
        "relations": [
            {"head": places[head]["token_end"], "child": places[tail]["token_end"], "label": relation.label}
            | {"head_span": places[head], "child_span": places[tail]}
            for relation, head, tail in as_pairs(sheet, losses)
        ],
    }
    extras = {
        "answer": {"done": "accept", "skipped": "ignore"}.get(sheet.state),
        "accept": sorted(sheet.document_labels),
        "_annotator_id": sheet.annotator,
    }
    return row | {key: extra for key, extra in extras.items() if extra}
