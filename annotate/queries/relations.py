from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotate.models import Argument, RelationRejection, Sheet
from annotate.queries.documents import among, load
from extraction.document import Document, RejectedRelation, SuggestedRelation


def rejected_relations(sheet_ids: Sequence[int]) -> dict[int, tuple[RejectedRelation, ...]]:
    found, rows = defaultdict(list), RelationRejection.objects.filter(sheet__in=among(sheet_ids)).order_by("pk")
    for sheet, type, places in rows.values_list("sheet", "type", "places"):
        found[sheet].append(
            RejectedRelation(str(type), tuple((start, end, str(label)) for start, end, label in places))
        )
    return {sheet: tuple(own) for sheet, own in found.items()}


def with_rejections(sheet_ids: Sequence[int]) -> dict[int, Document]:
    loaded, rejected = load(sheet_ids), rejected_relations(sheet_ids)
    return {sheet: replace(own, rejected_relations=rejected.get(sheet, ())) for sheet, own in loaded.items()}


def open_relations(document: Document) -> Iterator[SuggestedRelation]:
    """Those of rules and wrappers whose spans are there, and on which the sheet has not had its say.

    Each is at most as likely as its spans.
    """
    chances = {own.place: own.probability or 0 for own in document.suggestions} | {
        own.place: 1 for own in document.spans
    }
    drawn, rejected = defaultdict[object, set[int]](set), defaultdict[object, list[RejectedRelation]](list)
    for number, relation in enumerate(document.relations):
        for filler in (own for fillers in relation.args.values() for own in fillers):
            drawn[relation.label, document.spans[filler].place].add(number)
    for rejection in document.rejected_relations:
        rejected[rejection.label, rejection.places[0]].append(rejection)
    for type, fillers, chance in document.suggested_relations:
        fillers = tuple(own for own in fillers if own[0])
        places, roles = {place for _, place in fillers}, {role for role, _ in fillers}
        if len(roles) < 2 or len(places) < len(fillers) or type in (document.complete_relations or ()):
            continue
        objections = (set(own.places) for place in places for own in rejected[type, place])
        is_rejected = any(own == places or (len(roles) == 2 and own < places) for own in objections)
        if places <= chances.keys() and not is_rejected and not set.intersection(*(drawn[type, own] for own in places)):
            yield SuggestedRelation(type, fillers, min(chance, *map(chances.__getitem__, places)))


def surplus_relations(sheet: Sheet) -> list[int]:
    """Those that repeat an earlier one."""
    fillers = defaultdict(set)
    arguments = Argument.objects.filter(relation__sheet=sheet).order_by("relation")
    columns = "role", "span", "inner", "relation__attributes", "relation__note"
    for relation, *filler in arguments.values_list("relation", *columns):
        fillers[relation].add(str(filler))
    firsts: dict[frozenset[str], int] = {}
    return [relation for relation, own in fillers.items() if firsts.setdefault(frozenset(own), relation) != relation]
