"""Storing what the models made. None of it is anyone's work, so none of it has history."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, QuerySet

from annotate.actions import jobs
from annotate.actions.inserting import replace_suggestions
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Comparison, Event, ModelVersion, Project, StoredDocument, Suggestions
from annotate.models.learning import SKIMMED
from annotate.queries.documents import among
from extraction.document import Reason, Span
from extraction.errors import InputError
from extraction.kernels import Floats
from extraction.scoring.report import Report
from extraction.tagging import model_file
from extraction.tagging.model import Model

LATEST_KEPT = 3  # someone may be about to open one that was the latest a moment ago
MOST_MILESTONES, GROWTH = 12, 1.25


class Tagged(NamedTuple):
    document_id: int
    spans: Sequence[Span]
    opinion: bytes | None = None


def publish(made: Sequence[tuple[ModelVersion, Model]], *, replacing: ModelVersion | None) -> bool:
    """Saves them as the project's latest, unless another has taken the place of `replacing` meanwhile."""
    project = made[0][0].project
    names = [_saved(model) for _, model in made]
    with locked(project):
        if (latest := project.versions.defer("report").last()) == replacing:
            for (version, model), name in zip(made, names, strict=True):
                version.calibration = (
                    latest.calibration if latest and latest.setup == version.setup else model.calibration.tolist()
                )
                version.file, version.layers = name, model.layers
                version.save()
            _delete(project.versions.filter(number=None).reverse()[LATEST_KEPT:])
            return True
    for name in names:
        default_storage.delete(name)
    return False


def _saved(model: Model) -> str:
    return default_storage.save(f"models/{uuid4().hex}.npz", ContentFile(model_file.to_bytes(model)))


def store_student(teacher: ModelVersion, student: Model, agreement: float) -> None:
    teacher.student, teacher.agreement = (name := _saved(student)), agreement
    with locked(teacher.project):
        if not ModelVersion.objects.filter(pk=teacher.pk).update(student=name, agreement=agreement):
            default_storage.delete(name)


def store_comparison(project: Project, results: list[dict[str, Any]], documents: int) -> None:
    with locked(project):
        Comparison.objects.update_or_create(project=project, defaults={"results": results, "documents": documents})


def next_number(project: Project) -> int:
    return (project.versions.aggregate(last=Max("number"))["last"] or 0) + 1


def store_assessment(version: ModelVersion, calibration: Floats, report: Report | None) -> None:
    """The updates that have been made from it meanwhile get its calibration too."""
    with locked(project := version.project):
        project.versions.filter(pk=version.pk).update(report=report or {})
        alike = [
            own.pk for own in project.versions.filter(pk__gte=version.pk).defer("report") if own.setup == version.setup
        ]
        project.versions.filter(pk__in=alike).update(calibration=calibration.tolist())
        _thin_out(project)


def _thin_out(project: Project) -> None:
    """Keeps the latest refits, and milestones: each has far more documents than the last, or another setup."""
    older = list(project.versions.refits().filter(is_pinned=False).defer("report"))[:-LATEST_KEPT]
    milestones: list[ModelVersion] = []
    for version in older:
        last = milestones[-1] if milestones else None
        if (
            not last
            or version.setup != last.setup
            or not last.documents / GROWTH <= version.documents <= GROWTH * last.documents + 4
        ):
            milestones.append(version)
    _delete(project.versions.filter(pk__in=[own.pk for own in older if own not in milestones[-MOST_MILESTONES:]]))


def pin(project: Project, number: int | None) -> None:
    """That version makes the suggestions from now on. Without a number, the latest does again."""
    with locked(project):
        project.versions.update(is_pinned=False)
        if number is not None and not project.versions.filter(number=number).update(is_pinned=True):
            raise InputError(f"Version {number} is no longer kept.")
        for kind in "suggest", "sweep":
            jobs.request_now(project, kind)


def forget_models(project: Project, revision: int) -> None:
    """At this revision there was nothing to learn from, so of what was learned only a pinned version stands."""
    with locked(project):
        _delete(project.versions.filter(revision__lte=revision, is_pinned=False))
        learned = Suggestions.objects.tagged().filter(revision__lte=revision, document__project=project)
        if learned.exclude(version__in=project.versions.values("pk")).delete()[0]:
            announce(project, Event.Topic.SUGGESTIONS)


def _delete(versions: QuerySet[ModelVersion]) -> None:
    for version in versions:
        for name in filter(None, [version.file.name, version.student.name]):
            transaction.on_commit(partial(default_storage.delete, name))
        version.delete()


def store_suggestions(
    project: Project, version: ModelVersion, found: Sequence[Tagged], *, is_skimmed: bool = False
) -> Iterator[int]:
    """They replace older versions' suggestions or, if theirs serves, any. A student's replace only a student's."""
    id, *_ = origin = (SKIMMED, version.pk, 0) if is_skimmed else (version.pk, 0, version.revision)

    def write(rows: list[tuple[Any, ...]]) -> None:
        serving, ids = project.versions.serving(), [row[0] for row in rows]
        wanted = set(
            StoredDocument.objects.filter(pk__in=among(ids)).values_list("pk", flat=True)
        )  # an import may be undone
        if serving and serving.pk != id:
            stored = Suggestions.objects.tagged().filter(document__in=among(ids))
            better = stored.filter(version__gt=id) | stored.filter(version=serving.pk)
            wanted -= set(better.values_list("document", flat=True))
        replace_suggestions(Suggestions.Source.TAGGER, [row for row in rows if row[0] in wanted], *origin)

    def packed(span: Span) -> tuple[Any, ...]:
        return span.start, span.end, int(span.label), span.probability, Reason.LEARNED if is_skimmed else span.reason

    return in_turns(project, ((document, [*map(packed, spans)], opinion) for document, spans, opinion in found), write)
