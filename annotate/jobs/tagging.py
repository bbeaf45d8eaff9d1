"""The jobs that train taggers and make suggestions."""

import logging
from collections.abc import Generator, Iterator, Sequence

from django.template.defaultfilters import pluralize

from annotate.actions import jobs, learning
from annotate.actions.writing import announce, locked
from annotate.models import Event, Job, ModelVersion, Project, StoredDocument, Suggestions
from annotate.queries.documents import in_chunks, load
from annotate.queries.learning import documents_in_view, lesson
from annotate.queries.taggers import read_tagger
from extraction.document import Document, Span
from extraction.errors import InputError, NotEnoughLabels
from extraction.scoring.held_out import cross_validate
from extraction.tagging.tagger import Tagger, tag, train

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Compile or load the kernels before anyone waits for them."""
    text = "Velora is in Tarnby."
    list(tag(train([Document(text, spans=(Span(0, 6, "ORG"),), state="done")]), [text]))


def retrain(job: Job) -> Generator[float, None, str]:
    """From the last weights, on the new sheets and a replay of old ones. Its cost does not grow with the corpus."""
    project = job.project
    try:
        message = _catch_up(project)
    except NotEnoughLabels as error:
        message = str(error)
    yield from suggest(job)
    with locked(project):
        jobs.request(project, "refit")
    return message


def suggest(job: Job) -> Generator[float, None, str]:
    project = job.project
    version, tagger = _latest(project)
    if not version or not tagger:
        return "There is no model yet."
    documents = documents_in_view(project)
    yield from (done / len(documents) for done in _tag(version, tagger, documents))
    with locked(project):
        announce(project, Event.Topic.SUGGESTIONS)
    return f"Tagged {_documents(len(documents))}."


def refit(job: Job) -> Generator[float, None, str]:
    """From scratch on every sheet, which clears what warm starts remember of deleted spans. Then the scores."""
    project, revision = job.project, job.project.revision
    documents: list[Document] = []
    for sheet_ids in in_chunks(project.sheets.worked_on()):
        documents += load(sheet_ids, with_relations=False).values()
        yield 0.1
    try:
        _catch_up(project, refitted=(train(documents, project.tagger), revision))
    except NotEnoughLabels as error:
        learning.forget_models(project, revision)
        return str(error)
    finally:
        with locked(project):
            jobs.request(project, "suggest")
            jobs.request(project, "sweep")
    yield 0.3
    tally = None
    for tally in cross_validate(documents, project.tagger):
        yield 0.3 + 0.7 * tally.documents / len(documents)
    learning.store_evaluation(project, tally)
    return f"Trained on {_documents(len(documents))}."


def sweep(job: Job) -> Generator[float, None, str]:
    project, done = job.project, 0
    version, tagger = _latest(project)
    if version and tagger:
        sheets = project.sheets.shared()
        total = sheets.count()
        for sheet_ids in in_chunks(sheets):
            documents = list(sheets.filter(pk__in=sheet_ids).values_list("document", flat=True))
            yield from (done / total for _ in _tag(version, tagger, documents))
            done += len(documents)
    with locked(project):
        jobs.request_bootstrap(project)
    return f"Tagged {_documents(done)}." if done else "There is no model yet."


def _catch_up(project: Project, refitted: tuple[Tagger, int] | None = None) -> str:
    """Publish a model that knows the current revision. If the other worker publishes first, start again."""
    while True:
        version, tagger = _latest(project)
        project.refresh_from_db(fields=["revision"])
        tagger, learned = refitted or (tagger, version.revision if version and tagger else 0)
        message = "Nothing was new."
        if tagger is None or learned < project.revision:
            documents, is_everything = lesson(project, since=learned)
            tagger = tagger.trained_on(documents) if tagger and not is_everything else train(documents, project.tagger)
            message = f"Learned from {_documents(len(documents))}."
        elif not refitted:
            return message
        if learning.publish(project, tagger, project.revision, replacing=version):
            return message


def _latest(project: Project) -> tuple[ModelVersion | None, Tagger | None]:
    version = project.versions.last()
    if version and version.tagger == project.tagger:
        try:
            return version, read_tagger(str(version.file.name))
        except (InputError, FileNotFoundError) as error:
            logger.warning("A model will be trained anew: %s", error)
            with locked(project):
                jobs.request(project, "retrain")
    return version, None


def _tag(version: ModelVersion, tagger: Tagger, document_ids: Sequence[int]) -> Iterator[int]:
    fresh = Suggestions.objects.filter(
        document__in=document_ids, source=Suggestions.Source.TAGGER, version__gte=version.pk
    )
    stale = set(document_ids).difference(fresh.values_list("document", flat=True))
    texts = dict(StoredDocument.objects.filter(pk__in=stale).values_list("pk", "text"))
    return learning.store_suggestions(version, list(zip(texts, tag(tagger, texts.values()), strict=True)))


def _documents(count: int) -> str:
    return f"{count:,} document{pluralize(count)}"
