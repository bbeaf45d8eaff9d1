"""What the editor's script is given. A place is [start, end, label id], in code points."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from django.urls import reverse

from annotate.models import Evidence, FactVerdict, Project, Role, Sheet, Suggestions, User
from annotate.queries import sheets
from annotate.queries.classifiers import suggested_labels
from annotate.queries.labels import layers_of
from annotate.queries.queue import others_at
from annotate.queries.relations import open_relations, rejected_relations
from annotate.queries.suggestions import SUGGESTED_RELATION, as_shown
from extraction.document import Document, Relation, Span

MOST_SUGGESTED_RELATIONS = 2_000  # in one document, at a time

LONGEST_STYLED = 100_000  # characters of a web page
_STYLES = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "title"),
    **dict.fromkeys(["b", "strong", "th", "dt"], "strong"),
    **{
        "i": "slanted",
        "em": "slanted",
        "a": "linked",
        "li": "item",
        "del": "struck",
        "s": "struck",
        "strike": "struck",
    },
}

Json = dict[str, Any]


def schema(project: Project) -> Json:
    def role(role: Role) -> Json:
        return {"id": role.pk, "name": role.name, "labels": [label.pk for label in role.labels.all()]}

    types = project.relation_types.prefetch_related("roles__labels")
    return {
        "labels": list(project.labels.values("id", "name", "key", "colour")),
        "isLinking": project.is_linking,
        "documentLabels": list(project.document_labels.values("id", "name")),
        "relationTypes": [
            {"id": type.pk, "name": type.name, "roles": [*map(role, type.roles.all())]} for type in types
        ],
    }


def whole_document(sheet: Sheet, user: User) -> Json:
    document, counts = sheet.document, sheets.state_counts(sheet.project)
    is_suggesting = sheet.project.suggests(when_blind=sheet.is_private)
    return {
        "id": document.pk,
        "title": document.title,
        "text": document.text,
        "meta": [[key, _brief(value)] for key, value in islice(document.meta.items(), 30) if key != "title" and value],
        "original": reverse("original", args=[sheet.project.slug, document.pk]) if document.source else None,
        "styles": _styles(document.elements) if document.length <= LONGEST_STYLED else None,
        "pageStarts": document.page_starts,
        "suggestedLabels": suggested_labels(sheet.project, document.text) if is_suggesting else {},
        "previous": sheets.previous_document(sheet.project, document.pk),
        "progress": {"done": counts["done"], "all": counts["all"]},
        "sheet": sheet_state(sheet, user),
    }


def _styles(elements: list[list[Any]]) -> list[tuple[int, int, str]] | None:
    """Of a web page. The editor gets no markup, so nothing in one can run or load."""
    tags = ((start, end, re.split("[#.]", selector)[0]) for start, end, _, selector in elements)
    return [(start, end, _STYLES[tag]) for start, end, tag in tags if tag in _STYLES] if elements else None


def _brief(value: object) -> str:
    text = ", ".join(map(str, value[:50])) if isinstance(value, list) else str(value)
    return text if len(text) <= 300 else f"{text[:299]}…"


def sheet_state(sheet: Sheet, user: User) -> Json:
    tagged = Suggestions.objects.tagged().filter(document=sheet.document_id)
    learned_from = tagged.values_list("revision", flat=True).first()
    document, is_suggesting = as_shown(sheet), sheet.project.suggests(when_blind=sheet.is_private)
    relations = [_relation(document, relation) for relation in document.relations]
    records = _records(sheet, document)
    guessed = _suggested_relations(sheet, document, relations) if is_suggesting else []
    return {
        "state": document.state,
        "isPrivate": sheet.is_private,
        "isSuggesting": is_suggesting,
        "others": others_at(sheet, user),
        "completeLabels": sorted(map(int, document.complete_labels or ())),
        "documentLabels": sorted(map(int, document.document_labels)),
        "comments": document.comments,
        "revision": sheet.revision,
        "learnedFrom": learned_from,
        "spans": [_mark(span) for span in document.spans],
        "suggestions": [_mark(span) for span in document.suggestions],
        "relations": relations,
        "suggestedRelations": [
            *records,
            *(own for own in guessed if not any(own["args"] == it["args"] for it in records)),
        ],
        "layers": layers_of(sheet.project_id),
    }


def _place(span: Span) -> list[int]:
    return [span.start, span.end, int(span.label)]


def _relation(document: Document, relation: Relation) -> Json:
    type, args, attributes, note, inner = relation
    value: Json = {
        "type": int(type),
        "args": [[int(role), _place(document.spans[i])] for role in args for i in args[role]],
    }
    if attributes or note:
        value |= {"attributes": dict(attributes), "note": note}
    if inner:  # beside `args`, the type of the relation that each stands for
        others = (other for role in args for other in inner.get(role, [None] * len(args[role])))
        value["inner"] = [None if other is None else int(document.relations[other].label) for other in others]
    return value


def _mark(span: Span) -> Json:
    mark: Json = (
        {"place": _place(span)}
        if span.probability is None
        else {"place": _place(span), "probability": span.probability, "reason": span.reason}
    )
    if span.fragments or span.attributes or span.note:
        mark |= {"pieces": span.fragments or None, "attributes": dict(span.attributes), "note": span.note}
    return mark


def _records(sheet: Sheet, document: Document) -> list[Json]:
    if not document.suggested_relations:
        return []
    document = replace(document, rejected_relations=rejected_relations([sheet.pk]).get(sheet.pk, ()))
    types = {str(own) for own in sheet.project.relation_types.values_list("pk", flat=True)}
    return [
        {
            "type": int(type),
            "args": [[int(role), _place(Span(*own))] for role, own in sorted(fillers, key=lambda own: int(own[0]))],
        }
        | {"probability": chance, "isRecord": True}
        for type, fillers, chance in islice(open_relations(document), MOST_SUGGESTED_RELATIONS)
        if type in types
    ]


def _suggested_relations(sheet: Sheet, document: Document, relations: list[Json]) -> list[Json]:
    """Those whose spans are still there, and on which neither the sheet nor a fact's verdict has had its say."""
    evidence = Evidence.objects.filter(document=sheet.document_id, probability__gte=SUGGESTED_RELATION)
    evidence = evidence.exclude(fact__type__in=[int(type) for type in document.complete_relations or ()])
    best = evidence.order_by("-probability", "pk")[:MOST_SUGGESTED_RELATIONS]
    found = list(best.values_list("fact__type", "fact__type__is_symmetric", "fact__key", "places", "probability"))
    if not found:
        return []
    types = {row[0] for row in found}
    verdicts = FactVerdict.standing.filter(type__in=types, key__in={row[2] for row in found})
    false = set(verdicts.filter(status=FactVerdict.Status.REJECTED).values_list("type", "key"))
    pairs = [(relation["type"], [place for _, place in relation["args"]]) for relation in relations]
    settled = {str(pair) for pair in [*pairs, *sheet.relation_rejections.values_list("type", "places")]}
    shown = {tuple(_place(span)) for span in document.spans + document.suggestions}
    roles = defaultdict(list)
    for type, role in Role.objects.filter(relation_type__in=types).values_list("relation_type", "pk"):
        roles[type].append(role)
    open_ones = [
        {
            "type": type,
            "args": [list(arg) for arg in zip(roles[type], places, strict=False)],
            "probability": probability,
        }
        for type, is_symmetric, key, places, probability in sorted(found, key=lambda row: (-row[4], row[3]))
        if (type, key) not in false
        and str((type, places)) not in settled
        and not (is_symmetric and str((type, places[::-1])) in settled)
        and shown.issuperset(map(tuple, places))
    ]
    return list(_best_per_span(open_ones, relations))


def _best_per_span(suggested: list[Json], relations: list[Json]) -> Iterator[Json]:
    """A list of names gives a guess for every pair. Keep only those that are some span's best of their type."""

    def ends(relation: Json) -> set[tuple[int, ...]]:
        return {(relation["type"], *place) for _, place in relation["args"]}

    linked = {end for relation in relations for end in ends(relation)}
    for relation in suggested:
        if not linked.issuperset(ends(relation)):
            linked |= ends(relation)
            yield relation
