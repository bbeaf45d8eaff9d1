"""Label Studio's JSON, in full or as JSON-MIN."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from extraction.document import Document, Span, State, check_characters, check_name, check_text
from extraction.errors import InputError
from extraction.formats.columns import text_column
from extraction.formats.json_values import Json, as_line, get, id_of, meta_of, objects, objects_in, sample_of, storable
from extraction.formats.labelled import teams
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.native import comment_of
from extraction.formats.labelled.offsets import by_quotes, is_quote
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.formats.records import Reading, Record, record

_MIN_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_UNNAMED_RELATION = "related"


def read(reading: Reading) -> Iterator[Record]:
    sample = [_in_full([row]) for row in sample_of(reading)]
    column = _text_key(reading, sample) if sample else ""
    # JSON-MIN has a row for each annotation, and those of one task follow each other.
    for _, group in groupby(objects_in(reading), key=_task_of):
        lines, rows = zip(*group, strict=True)
        yield (lines[0], rows[0]) if isinstance(rows[0], InputError) else record(lines[0], _task, reading, rows, column)


def _task_of(numbered: tuple[int, Json | InputError]) -> object:
    row = numbered[1]
    return row["id"] if isinstance(row, dict) and "annotation_id" in row and "id" in row else object()


def _text_key(reading: Reading, tasks: list[Json]) -> str:
    """A result names its text by the project's own word for it, which is mostly the key under "data" too."""
    data = [task["data"] for task in tasks]
    listed = (own for task in tasks if isinstance(task.get("annotations"), list) for own in task["annotations"])
    results = (
        own
        for each in listed
        if isinstance(each, dict) and isinstance(each.get("result"), list)
        for own in each["result"]
    )
    targets = Counter(str(result.get("to_name")) for result in results if isinstance(result, dict))
    named = next((name for name, _ in targets.most_common() if isinstance(data[0].get(name), str)), "")
    reading.options = replace(reading.options, text_column=reading.options.text_column or named)
    return text_column(reading, data)


def _in_full(rows: list[Json]) -> Json:
    first = rows[0]
    if isinstance(first.get("data"), dict):
        return first

    def regions(row: Json) -> dict[str, list[Json]]:
        lists = {key: own for key, own in row.items() if isinstance(own, list) and own}
        return {
            key: own for key, own in lists.items() if all(isinstance(item, dict) and "labels" in item for item in own)
        }

    def results(row: Json) -> Iterator[Json]:
        yield from ({"type": "labels", "value": value} for own in regions(row).values() for value in own)
        for answer in (row[key] for key in answers if key in row and key not in regions(row)):
            value = {"choices": [answer]} if isinstance(answer, str) else answer
            yield (
                {"type": "choices", "value": value}
                if isinstance(value, dict) and "choices" in value
                else {"type": "other"}
            )

    # Nothing tells the task's data from the answers to it, except that answers can differ.
    answers = [
        key
        for key in {key: None for row in rows for key in row}
        if key not in _MIN_KEYS and any(row.get(key) != first.get(key) for row in rows)
    ]
    annotations = [
        {"completed_by": row.get("annotator"), "result": list(results(row))}
        for row in rows
        if row.get("annotation_id") or regions(row)
    ]
    data = {key: value for key, value in first.items() if key not in (*_MIN_KEYS, *answers, *regions(first))}
    return {"id": first.get("id"), "data": data, "annotations": annotations}


def _task(reading: Reading, rows: list[Json], column: str) -> Document:
    task = _in_full(rows)
    data, text = task["data"], get(task["data"], column, str)
    others = [key for key, own in data.items() if isinstance(own, str) and own != text]
    versions = [
        _sheet(reading, text, others, own, "skipped" if own.get("was_cancelled") else "done", own.get("completed_by"))
        for own in objects(task, "annotations") + objects(task, "completions")
    ]
    finished = {version.annotator for version in versions}
    drafts = [_sheet(reading, text, others, own, "open", own.get("user")) for own in objects(task, "drafts")]
    unsubmitted = [draft for draft in drafts if draft.annotator not in finished]
    reading.notes["drafts of submitted annotations passed over"] += len(drafts) - len(unsubmitted)
    predictions = get(task, "predictions", list, [])
    reading.notes["predictions given only by their id"] += sum(not isinstance(own, dict) for own in predictions)
    guesses = [
        _sheet(reading, text, others, own, None, None).suggestions for own in predictions if isinstance(own, dict)
    ]
    comments = (own for own in get(task, "comments", list, []) if isinstance(own, dict))
    base = Document(
        check_text(text),
        id_of(data.get("ieweb_id", task.get("id"))),
        meta_of({"meta": task.get("meta")})
        | storable({k: v for k, v in data.items() if k not in (column, "ieweb_id")}),
        suggestions=tuple({span.place: span for own in guesses for span in own}.values()),
        comments=tuple(comment_of(own.get("text"), teams.annotator_called(own.get("created_by"))) for own in comments),
    )
    return teams.combined(base, versions + unsubmitted)


def _sheet(
    reading: Reading, text: str, others: list[str], annotation: Json, state: State | None, user: object
) -> Document:
    """Without a state it is a model's prediction."""
    marks, results, labels = Markings(text, reading.notes), objects(annotation, "result"), set[str]()
    elsewhere = {
        str(own.get("id")) for own in results if own.get("to_name") in others and "start" in get(own, "value", dict, {})
    }
    kept = [
        own
        for own in results
        if elsewhere.isdisjoint(str(own[key]) for key in ("id", "from_id", "to_id") if key in own)
    ]
    reading.notes["spans and relations on another field than the text passed over"] += len(results) - len(kept)
    results = kept
    values = [(result, get(result, "value", dict, {})) for result in results]
    regions = [(result, value) for result, value in values if "labels" in value and "start" in value]
    if any(result.get("type") != "labels" or isinstance(value["start"], str) for result, value in regions):
        raise InputError("its spans are placed in HTML, audio or paragraphs, and not in a plain text")
    quoted = [([_offsets(value)], value["text"]) for _, value in regions if isinstance(value.get("text"), str)]
    convert = by_quotes(
        text, quoted, [reading.options.offsets] if reading.options.offsets else ["code-points", "utf-16", "crlf-as-one"]
    )
    stale = (not is_quote(text, [(convert(a), convert(b))], quote.replace("\\n", " ")) for [(a, b)], quote in quoted)
    reading.notes["spans kept by their offsets, though their text differs"] += sum(stale)
    details: dict[str, Json] = {}
    for result, value in values:
        answer = value.get("choices") or value.get("taxonomy") or value.get("rating") or value.get("number")
        answer = answer or (value.get("text") if result.get("type") == "textarea" else None)
        if "start" in value and "labels" not in value and answer:
            answer = answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
            details.setdefault(str(result.get("id")), {})[str(result.get("from_name"))] = answer
        elif state and result.get("type") == "choices":
            labels.update(check_name(choice, "a label") for choice in get(value, "choices", list))
        elif "labels" not in value and (result.get("type") != "relation" or not state):
            reading.notes[f"results of the kind {result.get('type')!a:.40} passed over"] += 1
    for result, value in regions:
        id, (start, end) = str(result.get("id")), map(convert, _offsets(value))
        note = check_characters("\n".join(map(str, get(get(result, "meta", dict, {}), "text", list, []))))
        probability = None if state else _score(result.get("score", value.get("score", annotation.get("score"))))
        for label in get(value, "labels", list) or ["unlabelled"]:
            marks.add_span(id, start, end, label, probability, (), storable(details.get(id, {})), note)
    for result in results if state else ():
        if result.get("type") == "relation":
            ends = [str(result.get("from_id", "")), str(result.get("to_id", ""))]
            head, tail = reversed(ends) if result.get("direction") == "left" else ends
            for label in get(result, "labels", list, []) or [_UNNAMED_RELATION]:
                marks.add_pair(label, head, tail, {"direction": "both"} if result.get("direction") == "bi" else {})
    return marks.document(
        state=state or "open", document_labels=frozenset(labels), annotator=teams.annotator_called(user)
    )


def _offsets(value: Json) -> tuple[int, int]:
    return get(value, "start", int), get(value, "end", int)


def _score(score: object) -> float:
    """A model that gives no probability gets an even one."""
    return float(score) if isinstance(score, int | float) and 0 <= score <= 1 else 0.5


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    """For a project with Text called "text", Labels called "label" and Choices called "class"."""
    separator = "["
    for document in documents:
        sheets = [sheet for sheet in (document, *document.sheets) if sheet.has_work]
        holds = {"notes", "relations", "suggestions", "document labels", "sheets", "meta", "state"}
        for sheet in (document, *document.sheets):
            count_losses(sheet, writing.losses, holds=holds)
        writing.losses["unfinished sheets that will look finished"] += sum(sheet.state == "open" for sheet in sheets)
        writing.losses["annotators' names dropped"] += len(document.sheets)
        writing.losses["metadata dropped, as its key is text"] += "text" in document.meta
        id = {} if document.id is None else {"ieweb_id": document.id}  # Label Studio numbers its tasks itself
        task: Json = {"data": {**document.meta, **id, "text": document.text}}
        task["annotations"] = [
            {"result": _results(sheet, writing.losses), "was_cancelled": sheet.state == "skipped"} for sheet in sheets
        ]
        if guesses := [_region(document.text, f"p{n}", span) for n, span in enumerate(document.suggestions)]:
            task["predictions"] = [{"model_version": "ieweb", "result": guesses}]
        yield separator + as_line(task)
        separator = ","
    yield "[]\n" if separator == "[" else "]\n"


def _results(sheet: Document, losses: Counter[str]) -> list[Json]:
    results = [_region(sheet.text, f"s{number}", span) for number, span in enumerate(sheet.spans)]
    links: dict[tuple[int, int], Json] = {}  # its editor keeps one relation between two spans, with all their labels
    for relation, head, tail in as_pairs(sheet, losses):
        direction = "bi" if relation.attributes.get("direction") == "both" else "right"
        link = {"type": "relation", "from_id": f"s{head}", "to_id": f"s{tail}", "direction": direction, "labels": []}
        links.setdefault((head, tail), link)["labels"].append(relation.label)
    if labels := sorted(sheet.document_labels):
        results.append({"from_name": "class", "to_name": "text", "type": "choices", "value": {"choices": labels}})
    return results + list(links.values())


def _region(text: str, id: str, span: Span) -> Json:
    value = {"start": span.start, "end": span.end, "text": text[span.start : span.end], "labels": [span.label]}
    region: Json = {"id": id, "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    if span.probability is not None:
        region["score"] = span.probability
    if span.note:
        region["meta"] = {"text": [span.note]}
    return region
