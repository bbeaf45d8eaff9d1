"""The job that stores each document's mentions and values, and keeps them in step with its spans."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b

from django.db.models import Exists, Max, OuterRef, QuerySet

from annotate.actions import jobs, mentions
from annotate.actions.mentions import Read
from annotate.actions.writing import locked
from annotate.jobs.steps import Steps, counted
from annotate.models import Gathered, Job, Project, Rule, Sheet, StoredChain, Suggestions
from annotate.queries.documents import among, in_chunks, load, with_meanings
from annotate.queries.labels import heirs, with_current_labels
from annotate.queries.meanings import reader_of
from annotate.queries.suggestions import with_suggestions
from annotate.queries.tables import referents_in, tables_of
from annotate.queries.taggers import read_model
from extraction.batches import in_batches
from extraction.document import Document, Reason, Span
from extraction.errors import InputError
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.coreference.said import Said
from extraction.linking.mentions import Reader, RowFinder
from extraction.linking.referents import Referent, row_of
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.table import Table

CHUNK, TEACHING = 60_000, 1_000_000  # characters
SHORT = 1_000  # characters of a text whose best few segmentations hold most of the probability
WORTH_KEEPING = 0.02  # of a segmentation
_OTHERS = Reason.IMPORTED, Reason.RULE, Reason.WRAPPER

Segmentations = list[tuple[float, list[Span]]]


def gather(job: Job) -> Steps:
    project, done = job.project, 0
    if not project.is_linking:
        yield from (0 for _ in mentions.forget_mentions(project))
        jobs.request_link(project)
        return "Mentions are not being grouped."
    reader = _taught(project, reader_of(project, _row_finder(tables_of(project))))
    stale = _stale(project, setup := _digest(project, reader))
    total = stale.count()
    for sheet_ids in in_chunks(stale, CHUNK):
        read = list(_read(project, reader, setup, sheet_ids))
        yield from (min((done + own) / max(total, 1), 1) for own in mentions.store_mentions(project, read))
        done += len(read)
    if done:
        with locked(project):
            jobs.request_link(project, is_urgent=False)
            jobs.request_bootstrap(project)
    return f"Read {counted(done, 'document')}."


@lru_cache(maxsize=1)
def _row_finder(tables: tuple[Table, ...]) -> RowFinder:
    rows, referents = Rows.of(tables), {row_of(own.key): own for table in tables for own in referents_in(table)}

    def find(text: str, spans: Sequence[Span]) -> Iterator[tuple[Span, Referent]]:
        for own in rows.matched(text, spans) if tables else ():
            yield Span(own.start, own.end, own.label, own.probability), referents[own.table, own.id]

    return find


def _taught(project: Project, reader: Reader) -> Reader:
    """By the documents in which people have last corrected a chain."""
    chained = project.sheets.shared().filter(pk__in=StoredChain.objects.values("sheet"), document__length__lt=TEACHING)
    latest = chained.alias(last=Max("chains")).order_by("-last").values_list("pk", "document__length")
    ids = sorted(pk for pk, _ in next(in_batches(latest, lambda own: own[1], TEACHING), []))
    examples = [(own, Said(own.meanings.chains)) for own in with_meanings(load(ids)).values()]
    mentions.store_resolver(project, resolver := Resolver().trained_on(examples, reader.kinds, project.language))
    return replace(reader, resolver=resolver)


def _digest(project: Project, reader: Reader) -> str:
    """Of all that mentions depend on, apart from their own sheet and suggestions."""
    rules = list(Rule.objects.filter(label__project=project, is_enabled=True).order_by("pk").values())
    parts = reader.resolver.to_json(), reader.kinds, sorted(reader.lists), reader.language, heirs(project.pk), rules
    setup = *parts, project.suggesting, project.blind_percent, tables_of(project)
    return blake2b(repr(setup).encode(), digest_size=8).hexdigest()


def _stale(project: Project, setup: str) -> QuerySet[Sheet]:
    newer = Suggestions.objects.filter(document=OuterRef("document"), pk__gt=OuterRef("last_suggestions"))
    fresh = Gathered.objects.filter(document=OuterRef("document"), setup=setup, revision=OuterRef("revision"))
    return project.sheets.shared().exclude(Exists(fresh.exclude(Exists(newer))))


def _read(project: Project, reader: Reader, setup: str, sheet_ids: Sequence[int]) -> Iterator[Read]:
    """The stamps are read first, so that a change meanwhile leaves the document stale."""
    rows = Sheet.objects.filter(pk__in=among(sheet_ids)).annotate(last=Max("document__suggestions", default=0))
    stamps = {pk: own for pk, *own in rows.values_list("pk", "document", "revision", "last", "is_blind")}
    hidden = {pk for pk, (*_, is_blind) in stamps.items() if is_blind and not project.suggests(when_blind=True)}
    documents = with_meanings(load(list(stamps)))
    suggested = with_suggestions(project.pk, {pk: own for pk, own in documents.items() if pk not in hidden})
    alternatives, documents = _alternatives(project, suggested), documents | suggested
    for sheet, document in documents.items():
        id, revision, last, _ = stamps[sheet]
        values, segmentations = reader.values_in(document), alternatives.get(sheet, [])
        found = (
            reader.read_alternatives(document, segmentations, values)
            if segmentations
            else reader.read(document, values)[0]
        )
        chances = [chance for chance, _ in segmentations]
        row = Gathered(
            pk=id, setup=setup, revision=revision, last_suggestions=last, segmentations=chances, values=values
        )
        yield Read(row, document.text, found)


def _alternatives(project: Project, documents: dict[int, Document]) -> dict[int, Segmentations]:
    """Of short texts on which only the serving tagger has had its say."""
    if not (version := project.versions.serving()):
        return {}
    tagged = Suggestions.objects.tagged().filter(document__sheets__in=among(documents), version__gt=0)
    texts = {
        sheet: own.text
        for sheet in tagged.values_list("document__sheets", flat=True)
        if len((own := documents[sheet]).text) <= SHORT
        and not own.has_work
        and not any(span.reason in _OTHERS for span in own.suggestions)
    }
    labels, found = heirs(project.pk), {}
    with suppress(InputError):  # its file or its encoder is not here yet
        for sheet, best in zip(texts, read_model(version).alternatives(texts.values()) if texts else (), strict=True):
            kept = [own for own in best if own[0] >= WORTH_KEEPING * best[0][0]]
            total = sum(chance for chance, _ in kept)
            found[sheet] = [(chance / total, with_current_labels(spans, labels)) for chance, spans in kept if total]
    return found
