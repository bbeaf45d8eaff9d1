"""The jobs that make suggestions for the documents that people have in view."""

import logging
import time
from collections.abc import Iterator
from io import BytesIO

from annotate.actions import jobs, learning
from annotate.actions.learning import Tagged
from annotate.actions.writing import announce, locked
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Event, Job, ModelVersion, Project, Suggestions
from annotate.queries.learning import documents_in_view
from annotate.queries.taggers import read_model
from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.tagging import model_file, reading
from extraction.tagging.model import Model, Recipe
from extraction.tagging.opinion import Opinion
from extraction.text import vectors
from extraction.text.tokens import Batch

AT_ONCE = 4  # documents: those that a few people have open, and have fetched ahead
FIRST_SCREENS = 4_000  # characters of a long document that are read before the rest
SHOWN_AFTER = 0.1  # seconds
LARGEST_OPINION = 2_000_000  # bytes

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Compile or load the kernels before anyone waits for them."""
    document = Document("Velora is in Tarnby.", spans=(Span(0, 6, "1"),), state="done")
    opinion = _tagged(Recipe().trained_on([document]), 0, document.text).opinion
    model_file.load(BytesIO(opinion or b""), Opinion).corrected(document, ())


def usable(project: Project, version: ModelVersion) -> Model | None:
    try:
        return read_model(version)
    except InputError as error:
        logger.warning("A model will be trained anew: %s", error)
        return None


def serving(project: Project) -> tuple[ModelVersion, Model] | None:
    if not (version := project.versions.serving()):
        return None
    if version.is_pinned:
        return version, read_model(version)  # its job says why it cannot be used
    if not (model := usable(project, version)):
        with locked(project):
            jobs.request(project, "retrain")
        return None
    return version, model


def suggest_at_once(project: Project) -> Iterator[float]:
    """For the documents opened last. The others must not hold up the next edit."""
    if current := serving(project):
        yield from _suggest(project, *current, _stale(current[0], documents_in_view(project)[:AT_ONCE]))
        with locked(project):
            jobs.request(project, "suggest")


def suggest(job: Job) -> Steps:
    project, done = job.project, set[int]()
    while current := serving(project):  # a later model may come between two steps
        if not (waiting := [own for own in _stale(current[0], documents_in_view(project)) if own not in done]):
            return f"Tagged {counted(len(done), 'document')}."
        batch = waiting[: AT_ONCE if done else 1]
        yield from (len(done) / (len(done) + len(waiting)) for _ in _suggest(project, *current, batch))
        done.update(batch)
    return "There is no model yet."


def read_on(job: Job) -> Steps:
    """A long document that someone has open. Its suggestions grow from the top."""
    project, id = job.project, int(job.subject)
    text = project.documents.filter(pk=id).values_list("text", flat=True).first() or ""
    passages, done = reading.to_tag([text]), 0
    while done < len(passages) and (current := serving(project)):
        start, done = done, min(2 * done + 4, len(passages))
        steps = vectors.read(current[1].tagger.encoders, passages[start:done])
        yield from part_of(steps, start / len(passages), done / len(passages))
        if current := serving(project):
            yield from (done / len(passages) for _ in _suggest(project, *current, [id], is_reading=True))
    return f"Read {counted(len(text), 'character')}."


def _stale(version: ModelVersion, document_ids: list[int]) -> list[int]:
    rows = Suggestions.objects.fit_for_editing(version.pk).filter(document__in=document_ids)
    fresh = set(rows.values_list("document", flat=True))
    return [id for id in document_ids if id not in fresh]


def _suggest(
    project: Project, version: ModelVersion, model: Model, document_ids: list[int], *, is_reading: bool = False
) -> Iterator[float]:
    """In the order given. Once it has had to wait for the encoders, it shows what it has and gives way."""
    found, start, documents = [], time.monotonic(), project.documents.in_bulk(document_ids)
    for document in (documents[id] for id in document_ids if id in documents):
        part = reading.affordable_part(model.tagger.encoders, document.text, FIRST_SCREENS)
        found.append(_tagged(model, document.pk, part, is_whole=part == document.text))
        if part != document.text and not is_reading:
            with locked(project):
                jobs.request(project, "read", document.pk, name=document.title)
        if time.monotonic() - start > SHOWN_AFTER:
            yield _show(project, version, found)
            found, start = [], time.monotonic()
    yield _show(project, version, found)


def _show(project: Project, version: ModelVersion, found: list[Tagged]) -> float:
    if list(learning.store_suggestions(project, version, found)):
        with locked(project):
            announce(project, Event.Topic.SUGGESTIONS)
    return 1


def _tagged(model: Model, document_id: int, text: str, *, is_whole: bool = True) -> Tagged:
    opinion = model.opinion_of(batch := Batch.of([text]))
    is_kept = is_whole and opinion.scores.nbytes <= LARGEST_OPINION
    return Tagged(document_id, opinion.decode(batch)[0].by_text()[0], model_file.to_bytes(opinion) if is_kept else b"")
