"""The job that makes suggestions for the whole corpus."""

from collections.abc import Generator, Iterator
from datetime import timedelta
from itertools import chain

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, Sum

from annotate.actions import jobs, learning
from annotate.actions.learning import Tagged
from annotate.actions.writing import locked
from annotate.jobs import encoding
from annotate.jobs.spreading import spread
from annotate.jobs.steps import Steps, counted, part_of
from annotate.jobs.suggesting import serving
from annotate.models import Evidence, Job, ModelVersion, Project, Sheet, StoredDocument, Suggestions
from annotate.models.learning import SKIMMED
from annotate.queries.documents import among, in_chunks, sample_of
from annotate.queries.learning import teaching, to_learn
from annotate.queries.taggers import read_student
from extraction.batches import in_batches
from extraction.tagging import reading, student
from extraction.tagging.model import Model
from extraction.text import vectors

# Characters, which the encoders read in about half a minute, in five minutes, and in two.
WORTH_SKIMMING, READ_IN_FULL, EVIDENCE = 300_000, 3_000_000, 1_200_000
SLOW_CHUNK, FAST_CHUNK, LONGEST_SAMPLED = 12_000, 400_000, 20_000
SETTLED = 0.05  # of the best facts' documents: reading so few is not worth another search for facts
FACTS_EVERY = timedelta(minutes=1)  # of the sweep's own work, unless finding them takes long


def sweep(job: Job) -> Steps:
    """Where there is much to read, a fast tagger goes first. Of very much, the slow one gets only what matters."""
    project, fast = job.project, 0
    if not (current := serving(project)):
        find_facts(project)
        return "There is no model yet."
    was_read = _tagged().exclude(version=SKIMMED)
    unread, stale = _without(project, was_read), _without(project, _fresh(current[0]))
    size = _size(unread) if current[0].encoders else 0
    if share := 0 if size < WORTH_SKIMMING else 0.1 if size < READ_IN_FULL else 0.9:
        teacher = yield from part_of(_teacher(job, *current, size), 0, share / 3)
        skimmed = _without(project, _tagged().exclude(version=SKIMMED, teacher__lt=teacher.pk))
        fast = yield from part_of(_through(job, [skimmed], skimmed.count(), teacher.pk), share / 3, share)
        find_facts(project)
    parts = [unread, stale] if size < READ_IN_FULL else [stale.filter(Exists(was_read))]
    slow = yield from part_of(_through(job, parts, parts[-1].count()), share, 1)
    find_facts(project)
    if size < READ_IN_FULL:
        return f"Tagged {counted(slow, 'document')}."
    return (
        f"Tagged {counted(fast + slow, 'document')}. The fast tagger scores "
        f"{100 * (teacher.agreement or 0):.0f} F1 against the encoder's, which reads the best facts' documents."
    )


def verify(job: Job) -> Steps:
    """The slow tagger reads what only the fast one has, if a likely fact rests on it."""
    ids, done = _quoted(job.project), 0.0
    if Suggestions.objects.tagged().filter(document__in=among(ids), version=SKIMMED).count() <= SETTLED * len(ids):
        return "Nearly all of them have been read."
    for done in read_slowly(job, ids):
        yield done / len(ids)
    if done:
        find_facts(job.project)
    return f"Read {counted(int(done), 'document')}."


def read_slowly(job: Job, document_ids: list[int]) -> Iterator[float]:
    """Those that the serving version has not tagged yet."""
    if version := job.project.versions.serving():
        sheets = _without(job.project, _fresh(version)).filter(document__in=among(document_ids))
        yield from spread(job, _tag, in_chunks(sheets, SLOW_CHUNK if version.encoders else FAST_CHUNK))


def find_facts(project: Project) -> None:
    with locked(project):
        jobs.request_bootstrap(project)
        jobs.request_rereading(project)
        if project.jobs.filter(kind="explore").exists():  # someone has looked at its phrases
            jobs.request(project, "explore")


def _teacher(job: Job, version: ModelVersion, model: Model, size: int) -> Generator[float, None, ModelVersion]:
    """The version whose student skims. The updates between two refits share one."""
    project = job.project
    last = project.versions.refits().defer("report").filter(pk__lte=version.pk).last()
    teacher = last if last and last.setup == version.setup else version
    if not read_student(teacher):
        sample = sample_of(
            project.sheets.shared().filter(revision=0), student.sample_size(size), longest=LONGEST_SAMPLED
        )
        passages = reading.to_tag(list(sample.values()))
        yield from encoding.read(job, model.tagger.encoders, passages)
        sheets = to_learn(next(in_chunks(teaching(project), student.MOST), []))
        learning.store_student(teacher, *student.taught(model, passages, sheets))
    return teacher


def _through(
    job: Job, parts: list[QuerySet[Sheet]], total: int, teacher: int | None = None
) -> Generator[float, None, int]:
    project, done, last_facts = job.project, 0, job.duration
    is_slow = not teacher and (version := project.versions.serving()) and version.encoders
    for sheets in parts:
        count = 0.0
        for count in spread(job, _tag, in_chunks(sheets, SLOW_CHUNK if is_slow else FAST_CHUNK), teacher=teacher):
            yield min((done + count) / max(total, 1), 1)
            if job.duration - last_facts > FACTS_EVERY:
                finding = sum(project.jobs.filter(kind="bootstrap").values_list("duration", flat=True), timedelta())
                last_facts = job.duration + 3 * finding
                find_facts(project)
        done += int(count)
    return done


def _tag(project: Project, sheet_ids: list[int], teacher: int | None = None) -> Generator[float, None, bytes]:
    """With the version that serves or with a `teacher`'s student. If that is gone, a later sweep has been asked for."""
    if teacher:
        version = project.versions.defer("report").filter(pk=teacher).first()
        model = version and read_student(version)
    else:
        version, model = serving(project) or (None, None)
    if version and model:
        texts = dict(StoredDocument.objects.filter(sheets__in=among(sheet_ids)).values_list("pk", "text"))
        if encoders := model.tagger.encoders:
            yield from vectors.read(encoders, reading.to_tag(list(texts.values())), is_kept=False)
        found = list(map(Tagged, texts, model.tag_all(texts.values())))
        yield from learning.store_suggestions(project, version, found, is_skimmed=bool(teacher))
    return b""


def _quoted(project: Project) -> list[int]:
    """The documents with the best sentences of the likeliest facts."""
    best = (
        type.facts.order_by("-probability", "pk").values_list("pk", flat=True)[:2_000]
        for type in project.relation_types.all()
    )
    quotes = Evidence.objects.filter(fact__in=among(chain(*best)), rank=0).order_by("-fact__probability")
    rows = dict.fromkeys(quotes.values_list("document", "document__length"))
    return [id for id, _ in next(in_batches(rows, lambda row: row[1], EVIDENCE), [])]


def _size(sheets: QuerySet[Sheet]) -> int:
    """In characters, from a sample."""
    sample = sheets.order_by("lot")[:20_000].aggregate(size=Sum("document__length"), count=Count("pk"))
    return (sample["size"] or 0) * sheets.count() // max(sample["count"], 1)


def _tagged() -> QuerySet[Suggestions]:
    return Suggestions.objects.tagged().filter(document=OuterRef("document"))


def _fresh(version: ModelVersion) -> QuerySet[Suggestions]:
    return _tagged().filter(version=version.pk) if version.is_pinned else _tagged().filter(version__gte=version.pk)


def _without(project: Project, rows: QuerySet[Suggestions]) -> QuerySet[Sheet]:
    """Looked up for each sheet. PostgreSQL would plan a join from counts that the sweep itself makes wrong."""
    return project.sheets.shared().alias(row=Subquery(rows.values("pk")[:1])).filter(row__isnull=True)
