"""A comparison of sheets, put into words and marked text for the curator."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from annotate.models import Project
from annotate.queries.names import Names
from extraction.document import Span
from extraction.merging import Comparison, Dispute, Item, Link
from extraction.text.phrases import context_of


class Piece(NamedTuple):
    text: str
    colour: str | None  # of the innermost agreed span on it
    ending: list[tuple[str, str]]  # the name and colour of each agreed span that ends with it
    is_disputed: bool


def describe(project: Project, comparison: Comparison) -> dict[str, Any]:
    names, colours = Names.of(project), {str(pk): colour for pk, colour in project.labels.values_list("pk", "colour")}
    text = next(iter(comparison.sheets.values())).text

    def worded(item: Item) -> dict[str, str]:
        if isinstance(item, Link):
            fillers = (f"{names.roles[role]}: {text[start:end]}" for role, (start, end, _) in item.fillers)
            return {"name": names.types[item.type], "colour": "slate", "text": ", ".join(fillers)}
        if isinstance(item, str):
            return {"name": names.document_labels[item], "colour": "slate", "text": "the whole document"}
        extras = [json.dumps(dict(item.attributes), ensure_ascii=False) if item.attributes else "", item.note]
        words = " … ".join(text[start:end] for start, end in item.fragments or [item[:2]])
        return {
            "name": names.labels[item.label],
            "colour": colours[item.label],
            "text": words,
            "extra": " ".join(extras).strip(),
        }

    def card(dispute: Dispute) -> dict[str, Any]:
        start, end, options = dispute
        around = context_of(text, start, end)
        return {
            "around": around if end else None,
            "options": [(people, [*map(worded, items)]) for people, items in options],
        }

    spans = [item for item in comparison.agreed if isinstance(item, Span)]
    disputed = [dispute[:2] for dispute in comparison.disputes if isinstance(dispute.options[0].items[0], Span)]
    return {
        "pieces": _pieces(text, spans, disputed, names.labels, colours),
        "comments": [comment for sheet in comparison.sheets.values() for comment in sheet.comments],
        "agreed_count": len(comparison.agreed),
        "agreed_others": [worded(item) for item in comparison.agreed if not isinstance(item, Span)],
        "cards": [card(dispute) for dispute in comparison.disputes],
    }


def _pieces(
    text: str, spans: list[Span], disputed: Iterable[tuple[int, int]], names: dict[str, str], colours: dict[str, str]
) -> list[Piece]:
    ends_of_disputes = dict(disputed)
    edges = sorted(
        {0, len(text), *ends_of_disputes, *ends_of_disputes.values(), *(edge for span in spans for edge in span[:2])}
    )
    waiting, pieces, disputed_until = sorted(spans, key=lambda span: (-span.start, span.end)), [], 0
    inside: list[Span] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start == start:
            inside.append(waiting.pop())
        disputed_until = ends_of_disputes.get(start, disputed_until)
        ending = [(names[span.label], colours[span.label]) for span in inside if span.end == end]
        pieces.append(
            Piece(text[start:end], colours[inside[-1].label] if inside else None, ending, start < disputed_until)
        )
        inside = [span for span in inside if span.end > end]
    return pieces
