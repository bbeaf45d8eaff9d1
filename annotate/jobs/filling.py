"""The job that learns a relation type of many roles from people's records, and fills it for the whole corpus."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

from django.db.models import Exists, OuterRef, Q, Sum

from annotate.actions import findings
from annotate.jobs import encoding
from annotate.jobs.candidates import loaded
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Evidence, Job, RelationType, Sheet
from annotate.models.facts import fact_key
from annotate.queries import knowledge
from annotate.queries.documents import among, in_chunks
from annotate.queries.encoders import ready_encoders
from annotate.queries.labels import heirs
from annotate.queries.naming import naming_of, with_referents
from annotate.queries.relations import open_relations, rejected_relations, with_rejections
from annotate.queries.sheets import state_counts
from extraction.batches import in_batches
from extraction.document import Document, RejectedRelation, Relation, Span, SuggestedRelation
from extraction.records.filler import Filler, Form, affordable
from extraction.relations.facts import SEVERAL, WORTH_REVIEWING, Naming, Pair, identity_of
from extraction.relations.ranking import Finding
from extraction.tagging import reading

TEACHING, CHUNK = 2_000_000, 100_000  # characters
MOST_RECORDS, QUOTES, AROUND = 200_000, 20, 60

Judged = dict[int, list[tuple[SuggestedRelation, bool]]]  # by document: a record, and whether it is true


def fill(job: Job) -> Steps:
    project = job.project
    if not (type := project.relation_types.filter(pk=int(job.subject)).first()):
        return "Its relation type has been deleted."
    form, judged = Form(str(type.pk), tuple(knowledge.roles_of(type))), _judged(type)
    filler = yield from part_of(_taught(job, form, _examples(type, judged)), 0, 0.2)
    if not filler and not type.rules.exists():
        yield from (0 for _ in findings.store_facts(type, []))
        findings.store_search(type, candidates=0)
        return "Draw a record in the editor to start with."
    found, naming = defaultdict[str, list[tuple[list[str], Pair, float]]](list), naming_of(type)
    done, total = 0, state_counts(project)["all"]
    for sheet_ids in in_chunks(project.sheets.shared(), CHUNK):
        yield 0.2 + 0.7 * min((done := done + len(sheet_ids)) / max(total, 1), 1)
        documents = _with_rejections(loaded(project, sheet_ids), sheet_ids)
        for document, guesses in zip(with_referents(documents), _guesses(form, filler, documents), strict=True):
            kept = [own for own, _ in judged.get(int(document.id or 0), ())]  # their evidence outlasts the guess
            for values, pair, chance in _records(form, naming, document, guesses, kept):
                found[fact_key(type, values)].append((values, pair, chance))
        if len(found) > MOST_RECORDS:
            job.problems.append(f"Only the first {MOST_RECORDS:,} records are listed.")
            break
    yield from (0.9 for _ in findings.store_facts(type, map(_finding, found.values())))
    findings.store_search(type, candidates=len(found))
    return f"Found {counted(len(found), 'record')}."


def _taught(job: Job, form: Form, examples: list[Document]) -> Generator[float, None, Filler | None]:
    if not any(own.label == form.type for document in examples for own in document.relations):
        return None
    documents = job.project.documents
    if encoders := affordable(ready_encoders(job.project), documents.aggregate(size=Sum("length"))["size"]):
        yield from encoding.read(job, encoders, reading.to_tag(list(documents.values_list("text", flat=True))))
    return Filler.trained_on(form, examples, encoders=encoders, language=job.project.language)


def _guesses(form: Form, filler: Filler | None, documents: list[Document]) -> Iterator[Sequence[SuggestedRelation]]:
    """Where a rule or a wrapper has records, they stand in place of the filler's."""
    are_ruled = [any(own.type == form.type for own in document.suggested_relations) for document in documents]
    others = [own for own, is_ruled in zip(documents, are_ruled, strict=True) if not is_ruled]
    filled = (records for _, records in filler.filled(others)) if filler else repeat(())
    for document, is_ruled in zip(documents, are_ruled, strict=True):
        yield [own for own in open_relations(document) if own.type == form.type] if is_ruled else next(filled)


def _judged(type: RelationType) -> Judged:
    statuses, found = dict(type.verdicts.values_list("key", "status")), defaultdict(list)
    roles, labels = [str(own.pk) for own in type.roles.all()], heirs(type.project_id)
    rows = Evidence.objects.filter(fact__type=type, fact__key__in=type.verdicts.values("key")).order_by("pk")
    for document, key, places, chance in rows.values_list("document", "fact__key", "places", "probability"):
        if key in statuses and all(str(own[2]) in labels for own in places):
            fillers = tuple((roles[role], (start, end, labels[str(label)])) for start, end, label, role in places)
            found[document].append((SuggestedRelation(str(type.pk), fillers, chance), statuses[key] != "rejected"))
    return found


def _examples(type: RelationType, judged: Judged) -> list[Document]:
    """The latest sheets that say something of the type. A verdict on a record speaks for its documents."""
    said = Q(document__in=among(judged)) | Q(state="done", complete_relations__icontains=str(type.pk))
    for rows in type.relations, type.rejections:
        said |= Q(Exists(rows.filter(sheet=OuterRef("pk"))))
    sheets = type.project.sheets.shared().filter(said).order_by("-revision", "pk")
    chosen = next(
        in_batches(sheets.values_list("pk", "document", "document__length"), lambda own: own[2], TEACHING), []
    )
    documents = with_rejections([sheet for sheet, *_ in chosen])
    return [
        _with_verdicts(documents[sheet], judged.get(id, ())) for sheet, id, _ in sorted(chosen) if sheet in documents
    ]


def _with_verdicts(document: Document, judged: Iterable[tuple[SuggestedRelation, bool]]) -> Document:
    spans, relations, rejected = list(document.spans), list(document.relations), list(document.rejected_relations)
    for (type, fillers, chance), is_true in judged:
        if not is_true:
            rejected.append(RejectedRelation(type, tuple(place for _, place in fillers)))
        elif chance < 1:  # or else it is drawn already
            args = defaultdict[str, tuple[int, ...]](tuple)
            for role, place in fillers:
                args[role] += (len(spans),)
                spans.append(Span(*place))
            relations.append(Relation(type, dict(args)))
    return replace(document, spans=tuple(spans), relations=tuple(relations), rejected_relations=tuple(rejected))


def _with_rejections(documents: list[Document], sheet_ids: Sequence[int]) -> list[Document]:
    rejected = rejected_relations(sheet_ids)
    by_id = {
        str(id): rejected[pk] for pk, id in Sheet.objects.filter(pk__in=among(rejected)).values_list("pk", "document")
    }
    return [replace(own, rejected_relations=by_id.get(str(own.id), ())) for own in documents]


def _records(
    form: Form, naming: Naming, document: Document, guesses: Sequence[SuggestedRelation], kept: list[SuggestedRelation]
) -> Iterator[tuple[list[str], Pair, float]]:
    """People's, and the guesses that share no span with those."""
    roles = [own.name for own in form.roles]
    drawn = [
        SuggestedRelation(label, tuple((role, document.spans[i].place) for role in args for i in args[role]), 1)
        for label, args, *_ in document.relations
        if label == form.type
    ]
    settled, is_complete = (
        [{place for _, place in own.fillers} for own in drawn],
        form.type in (document.complete_relations or ()),
    )
    fresh = (
        own._replace(probability=min(own.probability, 0.99))
        for own in guesses
        if not is_complete
        and own.probability >= WORTH_REVIEWING
        and not any(2 * sum(place in places for _, place in own.fillers) > len(own.fillers) for places in settled)
    )
    for fillers, chance in {own.fillers: own.probability for own in (*fresh, *kept, *drawn)}.items():
        named = [(roles.index(role), naming.of(document.value_at(place), roles.index(role))) for role, place in fillers]
        values = [SEVERAL.join(sorted({name for own, name in named if own == role})) for role in range(len(roles))]
        spans = tuple(Span(*place) for _, place in fillers)
        yield (
            values,
            Pair(str(document.id), spans, _reach(document.text, spans), "", tuple(role for role, _ in named)),
            chance,
        )


def _reach(text: str, spans: Sequence[Span]) -> tuple[int, int]:
    """With a few whole words on each side."""
    start, end = min(own.start for own in spans), max(own.end for own in spans)
    first = 0 if start <= AROUND else text.find(" ", start - AROUND, start) + 1 or start
    return first, len(text) if end + AROUND >= len(text) else max(text.rfind(" ", end, end + AROUND), end)


def _finding(records: list[tuple[list[str], Pair, float]]) -> Finding:
    """As likely as its best evidence: a notice that is sent twice proves no more."""
    records.sort(key=lambda own: -own[2])
    return Finding(
        identity=identity_of(records[0][0]),
        values=tuple(records[0][0]),
        probability=records[0][2],
        documents=len({pair.document for _, pair, _ in records}),
        conflicts=False,
        wording="",
        grounds=[],
        evidence=[own[1:] for own in records[:QUOTES]],
    )
