"""Finds a relation type's candidates, a chunk of documents at a time."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace

from annotate.jobs.spreading import spread
from annotate.models import FactVerdict, Job, Project, RelationType, Sheet
from annotate.queries import knowledge
from annotate.queries.documents import among, load
from annotate.queries.naming import naming_of, with_referents
from annotate.queries.suggestions import with_suggestions
from extraction.document import Document
from extraction.errors import InputError
from extraction.relations import ranking
from extraction.relations.candidates import Candidates
from extraction.relations.fillers import MOST_SEEDS, SeedSpans
from extraction.text.noun_phrases import with_noun_phrases

MOST_PAIRS, KEPT_PAIRS = 200_000, 100_000  # past the first, only the likeliest stay


class Gathering:
    def __init__(self, type: RelationType, seeds: Sequence[Sequence[str]] | None = None) -> None:
        if seeds is None:
            rows = FactVerdict.objects.filter(type=type, status=FactVerdict.Status.SEED).order_by("-pk")
            seeds = list(rows.values_list("said", flat=True)[:MOST_SEEDS])
        self.type, self._seeds, roles = type, seeds, knowledge.roles_of(type)
        self.candidates = Candidates(roles, type.is_symmetric, type.project.language, str(type.pk), naming_of(type))
        self.seed_spans = SeedSpans(roles, seeds)

    def add(self, job: Job, chunks: Iterable[list[int]]) -> Iterator[float]:
        """Of sheets. Yields how many are done."""
        return spread(job, _found_in, chunks, self._take, keep=True, type_id=self.type.pk, seeds=self._seeds)

    def _take(self, result: bytes) -> None:
        seen, _, packed = result.partition(b"\n")
        self.seed_spans.seen.update(map(tuple, json.loads(seen)))
        self.candidates.add_packed(packed)
        if len(self.candidates) > MOST_PAIRS and (pool := self.candidates.pool()):
            found = ranking.rank(pool, knowledge.verdicts_on(self.type), self.type.method)
            self.candidates.keep(found.best(KEPT_PAIRS), pool)


def _found_in(
    project: Project, sheet_ids: list[int], type_id: int, seeds: list[list[str]]
) -> Generator[float, None, bytes]:
    if not (type := project.relation_types.filter(pk=type_id).first()):
        raise InputError("Its relation type has been deleted.")
    own, label = Gathering(type, seeds), knowledge.phrase_label(type)
    documents = loaded(project, sheet_ids)
    documents = [*map(own.seed_spans.added_to, documents if type.is_synonymy else with_referents(documents))]
    yield 0
    own.candidates.add([with_noun_phrases(document, label) for document in documents] if label else documents)
    return json.dumps(list(own.seed_spans.seen)).encode() + b"\n" + own.candidates.packed()


def loaded(project: Project, sheet_ids: Sequence[int]) -> list[Document]:
    """Each has its row's id."""
    document_of = dict(Sheet.objects.filter(pk__in=among(sheet_ids)).values_list("pk", "document"))
    found = with_suggestions(project.pk, load(list(document_of)))
    return sorted(
        (replace(own, id=str(document_of[sheet])) for sheet, own in found.items()), key=lambda own: int(own.id or 0)
    )


def loader(project: Project) -> Callable[[list[int]], list[Document]]:
    """From documents' ids."""
    return lambda ids: loaded(
        project, list(Sheet.objects.shared().filter(document__in=among(ids)).values_list("pk", flat=True))
    )
