"""Storing what the models made. None of it is anyone's work, so none of it has history."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Evaluation, Event, ModelVersion, Project, Suggestions
from extraction.document import Span
from extraction.scoring.spans import Tally
from extraction.tagging import model_file
from extraction.tagging.tagger import Tagger

VERSIONS_KEPT = 3  # another worker may be about to open one that was the latest a moment ago


def publish(project: Project, tagger: Tagger, revision: int, *, replacing: ModelVersion | None) -> ModelVersion | None:
    """Make it the model that serves, unless another has taken the place of `replacing` meanwhile."""
    model_file.save(tagger, content := BytesIO())
    name = default_storage.save(f"models/{uuid4().hex}.npz", ContentFile(content.getvalue()))
    with locked(project):
        if project.versions.last() == replacing:
            _delete(project.versions.reverse()[VERSIONS_KEPT - 1 :])
            return project.versions.create(tagger=project.tagger, revision=revision, file=name)
    default_storage.delete(name)
    return None


def forget_models(project: Project, revision: int) -> None:
    """At this revision no span was left, so nothing that was learned by then stands."""
    with locked(project):
        _delete(project.versions.filter(revision__lte=revision))
        learned = Suggestions.objects.filter(source=Suggestions.Source.TAGGER, revision__lte=revision)
        if learned.filter(document__project=project).delete()[0]:
            announce(project, Event.Topic.SUGGESTIONS)
        store_evaluation(project, None)


def _delete(versions: QuerySet[ModelVersion]) -> None:
    for version in versions:
        transaction.on_commit(partial(default_storage.delete, str(version.file.name)))
        version.delete()


def store_suggestions(version: ModelVersion, found: Sequence[tuple[int, Sequence[Span]]]) -> Iterator[int]:
    """From each document's id and spans. A later version's suggestions are never replaced."""
    source = Suggestions.Source.TAGGER

    def write(rows: list[Suggestions]) -> None:
        stored = Suggestions.objects.filter(source=source, document__in=[row.document_id for row in rows])
        later = set(stored.filter(version__gte=version.pk).values_list("document", flat=True))
        Suggestions.objects.replace(row for row in rows if row.document_id not in later)

    rows = (
        Suggestions(
            document_id=document,
            source=source,
            version=version.pk,
            revision=version.revision,
            spans=[(span.start, span.end, int(span.label), span.probability) for span in spans],
        )
        for document, spans in found
    )
    return in_turns(version.project, rows, write)


def store_evaluation(project: Project, tally: Tally | None) -> None:
    with locked(project):
        Evaluation.objects.filter(project=project).delete()
        if tally:
            counts = [[int(label), *score] for label, score in tally.by_label().items()]
            Evaluation.objects.create(project=project, documents=tally.documents, counts=counts)
