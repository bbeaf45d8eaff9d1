"""Reads Label Studio's JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from extraction.document import Document, Span, State, check_characters, check_name, check_text
from extraction.errors import InputError
from extraction.formats.columns import text_column
from extraction.formats.json_values import Json, get, id_of, meta_of, objects, objects_in, sample_of, storable
from extraction.formats.labelled import label_studio_min, teams
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.native import comment_of
from extraction.formats.labelled.offsets import by_quotes, is_quote
from extraction.formats.records import Reading, Record, record

_UNNAMED_RELATION = "related"
_UNITS = ("code-points", "utf-16", "crlf-as-one")


def read(reading: Reading) -> Iterator[Record]:
    sample = [_task_of([row]) for row in sample_of(reading)]
    column = _text_key(reading, sample) if sample else ""
    for _, group in groupby(objects_in(reading), key=_key_of):
        lines, rows = zip(*group, strict=True)
        yield (
            (lines[0], rows[0])
            if isinstance(rows[0], InputError)
            else record(lines[0], _document, reading, rows, column)
        )


def _key_of(numbered: tuple[int, Json | InputError]) -> object:
    """In JSON-MIN, the rows of one task follow each other."""
    row = numbered[1]
    return row["id"] if isinstance(row, dict) and "annotation_id" in row and "id" in row else object()


def _task_of(rows: Sequence[Json]) -> Json:
    return rows[0] if isinstance(rows[0].get("data"), dict) else label_studio_min.task_of(rows)


def _text_key(reading: Reading, tasks: list[Json]) -> str:
    """A result names its text by the project's own word for it, which is mostly the key under "data" too."""
    data, targets = [task["data"] for task in tasks], Counter[str]()
    for task in tasks:
        with suppress(InputError):
            targets.update(
                str(own.get("to_name")) for each in objects(task, "annotations") for own in objects(each, "result")
            )
    named = next((name for name, _ in targets.most_common() if isinstance(data[0].get(name), str)), "")
    reading.options = replace(reading.options, text_column=reading.options.text_column or named)
    return text_column(reading, data)


def _document(reading: Reading, rows: Sequence[Json], column: str) -> Document:
    task = _task_of(rows)
    data, text = task["data"], check_text(get(task["data"], column, str))
    other_fields = [key for key, own in data.items() if isinstance(own, str) and own != text]

    def sheet(annotation: Json, state: State, user: object) -> Document:
        return _Annotation(reading, text, annotation, other_fields).as_sheet(state, teams.annotator_called(user))

    submitted = [
        sheet(own, "skipped" if own.get("was_cancelled") else "done", own.get("completed_by"))
        for own in objects(task, "annotations") + objects(task, "completions")
    ]
    drafts, finished = (
        [sheet(own, "open", own.get("user")) for own in objects(task, "drafts")],
        {own.annotator for own in submitted},
    )
    unsubmitted = [draft for draft in drafts if draft.annotator not in finished]
    reading.notes["drafts of submitted annotations passed over"] += len(drafts) - len(unsubmitted)

    predictions = [own for own in get(task, "predictions", list, []) if isinstance(own, dict)]
    reading.notes["predictions given only by their id"] += len(get(task, "predictions", list, [])) - len(predictions)
    guesses = (span for own in predictions for span in _Annotation(reading, text, own, other_fields).as_guesses())
    comments = (own for own in get(task, "comments", list, []) if isinstance(own, dict))
    base = Document(
        text,
        id_of(data.get("ieweb_id", task.get("id"))),
        meta_of({"meta": task.get("meta")})
        | storable({key: data[key] for key in data if key not in (column, "ieweb_id")}),
        suggestions=tuple({span.place: span for span in guesses}.values()),
        comments=tuple(comment_of(own.get("text"), teams.annotator_called(own.get("created_by"))) for own in comments),
    )
    return teams.combined(base, submitted + unsubmitted)


class _Annotation:
    """One person's or one model's results, sorted by their kind."""

    def __init__(self, reading: Reading, text: str, annotation: Json, other_fields: list[str]) -> None:
        self._reading, self._marks, self._score = reading, Markings(text, reading.notes), annotation.get("score")
        self._regions: list[Json] = []
        self._relations: list[Json] = []
        self._choices: list[object] = []
        self._attributes: dict[str, Json] = {}  # by region
        results = objects(annotation, "result")
        elsewhere = {
            str(own.get("id")) for own in results if own.get("to_name") in other_fields and "start" in _value(own)
        }
        for result in results:
            if elsewhere.isdisjoint(str(result[key]) for key in ("id", "from_id", "to_id") if key in result):
                self._sort(result, _value(result))
            else:
                reading.notes["spans and relations on another field than the text passed over"] += 1

    def as_sheet(self, state: State, annotator: str) -> Document:
        self._add_spans(are_guesses=False)
        for relation in self._relations:
            ends, direction = [str(relation.get(key, "")) for key in ("from_id", "to_id")], relation.get("direction")
            head, tail = reversed(ends) if direction == "left" else ends
            for label in get(relation, "labels", list, []) or [_UNNAMED_RELATION]:
                self._marks.add_pair(label, head, tail, {"direction": "both"} if direction == "bi" else {})
        labels = frozenset(check_name(choice, "a label") for choice in self._choices)
        return self._marks.document(state=state, document_labels=labels, annotator=annotator)

    def as_guesses(self) -> list[Span]:
        self._add_spans(are_guesses=True)
        self._reading.notes["predicted relations and choices passed over"] += len(self._relations + self._choices)
        return self._marks.suggestions

    def _sort(self, result: Json, value: Json) -> None:
        kind = result.get("type")
        answer = value.get("text" if kind == "textarea" else str(kind))
        if "start" in value and "labels" in value:
            if kind != "labels" or isinstance(value["start"], str):
                raise InputError("its spans are placed in HTML, audio or paragraphs, and not in a plain text")
            self._regions.append(result)
        elif "start" in value and answer:
            answer = answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
            self._attributes.setdefault(str(result.get("id")), {})[str(result.get("from_name"))] = answer
        elif kind == "choices":
            self._choices += get(value, "choices", list)
        elif kind == "relation":
            self._relations.append(result)
        else:
            self._reading.notes[f"results of the kind {kind!a:.40} passed over"] += 1

    def _add_spans(self, *, are_guesses: bool) -> None:
        text, given, values = self._marks.text, self._reading.options.offsets, [*map(_value, self._regions)]
        quoted = [([_offsets(value)], value["text"]) for value in values if isinstance(value.get("text"), str)]
        convert = by_quotes(text, quoted, [given] if given else _UNITS)
        stale = (
            not is_quote(text, [(convert(a), convert(b))], quote.replace("\\n", " ")) for [(a, b)], quote in quoted
        )
        self._reading.notes["spans kept by their offsets, though their text differs"] += sum(stale)
        for region, value in zip(self._regions, values, strict=True):
            id, (start, end) = str(region.get("id")), map(convert, _offsets(value))
            note = check_characters("\n".join(map(str, get(get(region, "meta", dict, {}), "text", list, []))))
            chance = _probability(region.get("score", value.get("score", self._score))) if are_guesses else None
            for label in get(value, "labels", list) or ["unlabelled"]:
                self._marks.add_span(id, start, end, label, chance, (), storable(self._attributes.get(id, {})), note)


def _value(result: Json) -> Json:
    return get(result, "value", dict, {})


def _offsets(value: Json) -> tuple[int, int]:
    return get(value, "start", int), get(value, "end", int)


def _probability(score: object) -> float:
    """A model that gives none gets an even one."""
    return float(score) if isinstance(score, int | float) and 0 <= score <= 1 else 0.5
