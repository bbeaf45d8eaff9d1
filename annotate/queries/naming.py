"""The entities that facts' values and documents' spans stand for."""

from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from annotate.models import Project, RelationType, StoredMention, Variant
from annotate.queries.documents import among
from annotate.queries.knowledge import roles_of
from extraction.document import Document, Place, Span, normalised
from extraction.overlaps import left_open
from extraction.relations.facts import Naming


def naming_of(type: RelationType) -> Naming:
    """A synonym relation's facts keep their spellings, or each true one would vanish."""
    stamp = Project.objects.values_list("created_at", "entities_revision").get(pk=type.project_id)
    if type.is_synonymy or not stamp[1]:
        return Naming()
    return Naming([ChainMap(*(_names(int(label), *stamp) for label in sorted(role.labels))) for role in roles_of(type)])


@lru_cache(maxsize=16)
def _names(label: int, created_at: datetime, revision: int) -> dict[str, str]:
    """Only where the entity has another. An entity's own name always stays, so naming twice does no harm."""
    rows = list(Variant.objects.filter(label=label, entity__isnull=False).values_list("key", "entity__name"))
    taken = {normalised(name) for _, name in rows}
    return {key: name for key, name in rows if key not in taken}


def with_referents(documents: Sequence[Document]) -> list[Document]:
    """Each has its row's id. Pronouns and phrases that stand for a name join the suggestions."""
    referents, stand_ins = defaultdict[str, dict[Place, str]](dict), defaultdict[str, list[Span]](list)
    ids = among(int(own.id or 0) for own in documents)
    rows = StoredMention.objects.filter(document__in=ids, variant__entity__isnull=False).order_by("probability")
    columns = "document", "start", "end", "variant__label", "variant__entity__name", "probability", "is_stand_in"
    for document, start, end, label, name, probability, is_stand_in in rows.values_list(*columns):
        referents[str(document)][start, end, str(label)] = name
        if is_stand_in:
            stand_ins[str(document)].append(Span(start, end, str(label), probability))

    def resolved(document: Document) -> Document:
        # Where all relations are drawn, they are drawn between spans, and a pronoun's pair would look rejected.
        guesses = [] if document.complete_relations else stand_ins[str(document.id)]
        suggestions = (*document.suggestions, *left_open(replace(document, state="open"), guesses))
        return replace(document, referents=referents[str(document.id)], suggestions=suggestions)

    return [resolved(own) if own.id in referents else own for own in documents]
