"""The jobs that make suggestions for the whole corpus."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet, Sum

from annotate.actions import jobs, learning
from annotate.actions.learning import Tagged
from annotate.actions.writing import locked
from annotate.jobs.steps import Steps, counted
from annotate.jobs.suggesting import serving
from annotate.models import Job, ModelVersion, Project, Sheet, StoredDocument, Suggestions
from annotate.models.learning import SKIMMED
from annotate.queries.documents import in_chunks
from annotate.queries.learning import teaching, to_learn
from annotate.queries.recipes import recipe_of
from extraction.tagging import reading
from extraction.tagging.model import Model
from extraction.text import vectors

WORTH_SKIMMING = 200_000  # characters: the encoders read less in about half a minute
FACTS_EVERY = timedelta(minutes=1)  # of the sweep's own work, unless finding them takes long


def sweep(job: Job) -> Steps:
    """First the documents that no version has tagged, then those whose suggestions are older than this one."""
    project, done, last_facts = job.project, 0, job.duration
    if current := serving(project):
        first = current[0]
        fresh = _tagged().filter(version=first.pk) if first.is_pinned else _tagged().filter(version__gte=first.pk)
        stale = project.sheets.shared().exclude(Exists(fresh))
        total = stale.count()
        for sheets in _unread(project), stale:
            for sheet_ids in in_chunks(sheets, 30_000 if first.encoders else 400_000):
                if not (current := serving(project)):
                    break
                yield from (min(done / max(total, 1), 1) for _ in _tag(project, *current, sheet_ids))
                done += len(sheet_ids)
                finding = project.jobs.filter(kind="bootstrap").values_list("duration", flat=True)
                if job.duration - last_facts > max(FACTS_EVERY, 3 * sum(finding, timedelta())):
                    last_facts = job.duration
                    _find_facts(project)
    _find_facts(project)
    return f"Tagged {counted(done, 'document')}." if current else "There is no model yet."


def skim(job: Job) -> Steps:
    """Word features cover a large corpus in seconds, so that its facts need not wait for the encoders."""
    project, sheets, done = job.project, _unread(job.project), 0
    version = project.versions.serving()
    size = sheets.aggregate(size=Sum("document__length"))["size"] or 0
    if not version or version.is_pinned or not version.encoders or size < WORTH_SKIMMING:
        return "There was no need."
    documents = [document for sheet_ids in in_chunks(teaching(project)) for document in to_learn(sheet_ids)]
    model, total = recipe_of(project, with_encoders=False).trained_on(documents), sheets.count()
    if not model.scheme.labels:
        return "Word features have nothing to go by yet."
    for sheet_ids in in_chunks(sheets):
        yield from (done / total for _ in _tag(project, None, model, sheet_ids))
        done += len(sheet_ids)
    _find_facts(project)
    return f"Tagged {counted(done, 'document')} from their words alone, until the encoder has read them."


def _tagged() -> QuerySet[Suggestions]:
    return Suggestions.objects.tagged().filter(document=OuterRef("document"))


def _unread(project: Project) -> QuerySet[Sheet]:
    return project.sheets.shared().exclude(Exists(_tagged().exclude(version=SKIMMED)))


def _tag(project: Project, version: ModelVersion | None, model: Model, sheet_ids: list[int]) -> Iterator[float]:
    texts = dict(StoredDocument.objects.filter(sheets__in=sheet_ids).values_list("pk", "text"))
    if encoders := model.tagger.encoders:
        yield from vectors.read(encoders, reading.to_tag(list(texts.values())), keep=False)
    yield from learning.store_suggestions(project, version, list(map(Tagged, texts, model.tag_all(texts.values()))))


def _find_facts(project: Project) -> None:
    with locked(project):
        jobs.request_bootstrap(project)
        if project.jobs.filter(kind="explore").exists():  # someone has looked at its phrases
            jobs.request(project, "explore")
