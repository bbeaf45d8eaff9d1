"""What the editor's script is given. A place is [start, end, label id], in code points."""

from collections import defaultdict
from typing import Any

from annotate.models import Argument, Evidence, FactVerdict, Project, Sheet, Suggestions
from annotate.queries.documents import load, with_suggestions
from extraction.document import Document

SUGGESTED_RELATION = 0.25  # the least probability worth a person's glance


def schema(project: Project) -> dict[str, Any]:
    types = [
        {
            "id": type.pk,
            "name": type.name,
            "roles": [
                {"name": role.name, "labels": [label.pk for label in role.labels.all()]} for role in type.roles.all()
            ],
        }
        for type in project.relation_types.prefetch_related("roles__labels")
    ]
    return {"labels": list(project.labels.values("id", "name", "key", "colour")), "relationTypes": types}


def sheet_state(sheet: Sheet) -> dict[str, Any]:
    tagged = Suggestions.objects.filter(document=sheet.document_id, source=Suggestions.Source.TAGGER)
    learned_from = tagged.values_list("revision", flat=True).first()
    document = with_suggestions(sheet.project_id, load([sheet.pk], with_relations=False))[sheet.pk]
    relations = _relations(sheet)
    return {
        "state": document.state,
        "completeLabels": sorted(map(int, document.complete_labels or ())),
        "revision": sheet.revision,
        "learnedFrom": learned_from,
        "spans": [[span.start, span.end, int(span.label)] for span in document.spans],
        "suggestions": [[span.start, span.end, int(span.label), span.probability] for span in document.suggestions],
        "relations": relations,
        "suggestedRelations": _suggested_relations(sheet, document, relations),
    }


def _relations(sheet: Sheet) -> list[dict[str, Any]]:
    arguments = Argument.objects.filter(relation__sheet=sheet).order_by("relation", "role_id")
    places = defaultdict(list)
    for relation, type, *place in arguments.values_list(
        "relation", "relation__type", "span__start", "span__end", "span__label"
    ):
        places[relation, type].append(place)
    return [{"id": relation, "type": type, "places": own} for (relation, type), own in places.items()]


def _suggested_relations(sheet: Sheet, document: Document, relations: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Those whose spans are still there, and on which neither the sheet nor a fact's verdict has had its say."""
    evidence = Evidence.objects.filter(document=sheet.document_id, probability__gte=SUGGESTED_RELATION)
    evidence = evidence.exclude(fact__type__in=[int(type) for type in document.complete_relations or ()])
    found = list(evidence.values_list("fact__type", "fact__type__is_symmetric", "fact__key", "places", "probability"))
    if not found:
        return []
    verdicts = FactVerdict.objects.filter(type__in={row[0] for row in found}, key__in={row[2] for row in found})
    false = set(verdicts.filter(status=FactVerdict.Status.REJECTED).values_list("type", "key"))
    settled = [(relation["type"], relation["places"]) for relation in relations]
    settled += sheet.relation_rejections.values_list("type", "places")
    shown = {(span.start, span.end, int(span.label)) for span in document.spans + document.suggestions}
    return [
        {"type": type, "places": places, "probability": probability}
        for type, is_symmetric, key, places, probability in sorted(found, key=lambda row: row[3])
        if (type, key) not in false
        and (type, places) not in settled
        and not (is_symmetric and (type, places[::-1]) in settled)
        and shown.issuperset(map(tuple, places))
    ]
