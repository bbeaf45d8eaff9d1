"""What each sheet leaves open of all that is suggested for its document."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q

from annotate.models import Evidence, FactVerdict, Project, Role, Rule, Sheet, Suggestions, WrappedPage
from annotate.queries.documents import among, load
from annotate.queries.labels import heirs, layers_of, with_current_labels
from extraction.document import Document, Reason, Span, SuggestedRelation
from extraction.errors import InputError
from extraction.nesting import Layers
from extraction.overlaps import is_corrected, left_open, longest_first

SUGGESTED_RELATION = 0.25  # the least probability worth a person's glance
_ORDER = Suggestions.Source.IMPORTED, Suggestions.Source.WRAPPER, Suggestions.Source.TAGGER
_BEFORE_RULES = Reason.IMPORTED, Reason.WRAPPER


def as_shown(sheet: Sheet) -> Document:
    """What a person who opens it sees: with suggestions, unless the project hides them there."""
    loaded = load([sheet.pk])
    if sheet.project.suggests(when_blind=sheet.is_private):
        return _with_records(sheet, with_suggestions(sheet.project_id, loaded)[sheet.pk])
    return loaded[sheet.pk]


def _with_records(sheet: Sheet, document: Document) -> Document:
    """Those that have been filled for it, unless they are rejected as facts, or a rule or a wrapper has its own."""
    rejected = FactVerdict.standing.filter(type=OuterRef("fact__type"), key=OuterRef("fact__key"), status="rejected")
    rows = Evidence.objects.filter(document=sheet.document_id, probability__range=(SUGGESTED_RELATION, 0.99))
    rows = rows.filter(places__0__3__isnull=False).exclude(Exists(rejected)).order_by("-probability", "pk")
    rows = rows.exclude(fact__type__in={int(own.type) for own in document.suggested_relations if own.type})
    if not (found := list(rows.values_list("fact__type", "places", "probability"))):
        return document
    roles, labels = defaultdict(list), heirs(sheet.project_id)
    for type, role in Role.objects.filter(relation_type__project=sheet.project_id).values_list("relation_type", "pk"):
        roles[type].append(str(role))
    records = [
        SuggestedRelation(
            str(type), tuple((roles[type][at], (start, end, str(id))) for start, end, id, at in places), chance
        )
        for type, places, chance in found
    ]
    spans = [Span(*place, own.probability, reason=Reason.LEARNED) for own in records for _, place in own.fillers]
    return _ruled(document, with_current_labels(spans, labels), records, layers_of(sheet.project_id))


def open_to_suggestions(project: Project, sheet_ids: Iterable[int]) -> set[int]:
    """Those of these shared sheets whose suggestions the project's reader may see."""
    kinds = [is_blind for is_blind in (False, True) if project.can_curate or project.suggests(when_blind=is_blind)]
    return set(Sheet.objects.filter(pk__in=among(sheet_ids), is_blind__in=kinds).values_list("pk", flat=True))


def with_suggestions(project_id: int, documents: dict[int, Document]) -> dict[int, Document]:
    """Imported ones go first, then a wrapper's, then rules', then the tagger's.

    On a page that a wrapper has read, the tagger says nothing of the wrapper's labels.
    """
    labels, layers, documents = heirs(project_id), layers_of(project_id), dict(documents)
    has_opinion = ExpressionWrapper(Q(opinion__isnull=False), BooleanField())
    stored = Suggestions.objects.filter(document__sheets__in=list(documents))
    rows = list(stored.values_list("source", "pk", "document__sheets", "spans", has_opinion))
    wrapped = _wrapped([sheet for source, _, sheet, *_ in rows if source == Suggestions.Source.WRAPPER])
    for source, pk, sheet, packed, can_decode in sorted(rows, key=lambda row: _ORDER.index(row[0])):
        spans = [
            Span(start, end, str(id), chance, reason=why[0] if why else Reason.IMPORTED)
            for start, end, id, chance, *why in packed
        ]
        document = documents[sheet]
        if can_decode and document.state != "done" and is_corrected(document, spans, layers):
            spans = _decoded_again(pk, document, spans)
        if sheet in wrapped and source == Suggestions.Source.TAGGER:
            spans = [own for own in spans if own.label not in wrapped[sheet][0]]
        documents[sheet] = _offering(document, with_current_labels(spans, labels), layers)
    for sheet, (_, records) in wrapped.items():
        documents[sheet] = replace(documents[sheet], suggested_relations=records)
    if documents and Rule.objects.filter(label__project=project_id, is_enabled=True).exists():
        from annotate.queries import rules  # here, as most commands should not wait for numba

        found = rules.suggestions(project_id, list(documents.values()), labels)
        documents = {sheet: _ruled(documents[sheet], *own, layers) for sheet, own in zip(documents, found, strict=True)}
    return documents


def _wrapped(sheet_ids: list[int]) -> dict[int, tuple[list[str], tuple[SuggestedRelation, ...]]]:
    rows = WrappedPage.objects.filter(document__sheets__in=sheet_ids).values_list(
        "document__sheets", "labels", "records"
    )
    return {
        sheet: (
            labels,
            tuple(
                SuggestedRelation(type, tuple((role, tuple(at)) for role, at in own), chance)
                for type, own, chance in records
            ),
        )
        for sheet, labels, records in rows
    }


def _offering(document: Document, spans: Iterable[Span], layers: Layers) -> Document:
    offered = sorted([*document.suggestions, *left_open(document, spans, layers)], key=lambda span: span.place)
    return replace(document, suggestions=tuple(offered))


def _ruled(document: Document, spans: list[Span], relations: list[SuggestedRelation], layers: Layers) -> Document:
    """Where the tagger agrees with a rule, its own probability stands."""
    guessed = {span.place: span for span in document.suggestions if span.reason not in _BEFORE_RULES}
    first = tuple(own for own in document.suggestions if own.reason in _BEFORE_RULES)
    document = replace(document, suggestions=first, suggested_relations=(*document.suggested_relations, *relations))
    for layer in {0, *layers.values()}:
        own = left_open(document, (span for span in spans if layers.get(span.label, 0) == layer), layers)
        document = _offering(document, longest_first([guessed.get(span.place, span) for span in own]), layers)
    return _offering(document, guessed.values(), layers)


def _decoded_again(row: int, document: Document, suggestions: list[Span]) -> list[Span]:
    # Here, as most commands should not wait for numba.
    from extraction.tagging import model_file
    from extraction.tagging.opinion import Opinion

    if stored := Suggestions.objects.filter(pk=row).values_list("opinion", flat=True).first():
        with suppress(InputError):  # an earlier format's; the next model replaces it
            return model_file.load(BytesIO(stored), Opinion).corrected(document, suggestions)
    return suggestions
