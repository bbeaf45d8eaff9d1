"""The job that indexes new documents."""

from collections.abc import Iterator

from annotate.actions import jobs, runs
from annotate.actions.inserting import insert
from annotate.actions.writing import announce, in_turns, locked
from annotate.jobs.steps import Steps, counted
from annotate.models import Bucket, Event, Job, Project, Segment, StoredDocument
from annotate.queries.documents import among, in_chunks
from extraction.batches import in_batches
from extraction.retrieval import phrase_index, postings

# Characters. A small last segment is made anew with what follows.
SMALL, LARGE, AT_A_TIME = 400_000, 8_000_000, 400_000


def index(job: Job) -> Steps:
    project, done = job.project, 0
    project.segments.filter(is_whole=False).delete()
    segments = list(project.segments.order_by("last"))
    replaced = [segments.pop()] if segments and segments[-1].characters < SMALL else []
    sheets = project.sheets.shared().filter(document__gt=segments[-1].last if segments else 0)
    total = sheets.count()
    for chunks in in_batches(in_chunks(sheets, AT_A_TIME), lambda _: AT_A_TIME, LARGE):
        documents = StoredDocument.objects.filter(sheets__in=among(id for own in chunks for id in own))
        if rows := sorted(documents.values_list("pk", "text", "meta")):
            yield from (done / total for _ in _store(project, rows, replaced))
        done, replaced = done + len(rows), []
    with locked(project):
        runs.resume(project)
        jobs.request_rereading(project)
    return f"Indexed {counted(done, 'document')}."


def _store(project: Project, rows: list[tuple[int, str, dict]], replaced: list[Segment]) -> Iterator[int]:
    ids, texts, metas = zip(*rows, strict=True)
    segment = project.segments.create(last=ids[-1], characters=sum(map(len, texts)))
    buckets = [(segment.pk, *own) for own in postings.packed(ids, texts, metas).items()]
    for some in in_batches(phrase_index.packed(ids, texts), lambda own: len(own[1]), AT_A_TIME):
        buckets += ((segment.pk, *own) for own in some)
        yield 0
    yield from in_turns(project, buckets, lambda own: insert(Bucket, "segment_id number postings", own))
    with locked(project):
        project.segments.filter(pk__in=[own.pk for own in replaced]).delete()
        project.segments.filter(pk=segment.pk).update(is_whole=True)
        announce(project, Event.Topic.DOCUMENTS)
