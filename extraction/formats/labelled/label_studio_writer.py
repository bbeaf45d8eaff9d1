"""Writes Label Studio's JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator

from extraction.document import Document, Span
from extraction.formats.json_values import Json, as_line
from extraction.formats.losses import Writing, as_pairs, count_losses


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
