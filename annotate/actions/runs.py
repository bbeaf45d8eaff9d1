"""Starting, pausing and resuming a run. It changes no one's work, so it has no history."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F

from annotate.actions import jobs
from annotate.actions.inserting import insert
from annotate.actions.writing import announce, locked
from annotate.models import Event, Project, RelationType, Run, StoredVisit
from annotate.queries import knowledge
from annotate.queries.documents import among
from extraction.errors import InputError


def start(type: RelationType, *, percent: int | None, minutes: int | None, only: str = "") -> None:
    """What an earlier run has read counts towards the new goal. The minutes count from now."""
    if not (percent or minutes):
        raise InputError("Name a recall or a number of minutes.")
    if type.roles.count() != 2 or not knowledge.has_examples(type):
        raise InputError("Add a few seeds first. They show which documents are promising.")
    with locked(type.project):
        Run.objects.update_or_create(type=type, defaults={"percent": percent or 100, "minutes": minutes, "only": only})
        Run.objects.filter(type=type).update(seconds_before=F("seconds"))
        pause(type, is_paused=False)


def pause(type: RelationType, *, is_paused: bool) -> None:
    """It stops after the chunk in hand."""
    with locked(type.project):
        if Run.objects.filter(type=type).update(is_paused=is_paused) and not is_paused:
            jobs.request_now(type.project, "run", type.pk, name=f"for {type.name}")
        announce(type.project, Event.Topic.FACTS)


def resume(project: Project) -> None:
    """When there are new documents, or a first tagger. Call this under the project's lock."""
    for run in Run.objects.filter(type__project=project, is_paused=False).select_related("type"):
        jobs.request(project, "run", run.type_id, name=f"for {run.type.name}")


def store_round(run: Run, visited: Mapping[int, tuple[str, float]], **columns: Any) -> None:
    with locked(project := run.type.project):
        if Run.objects.filter(pk=run.pk).update(**columns):
            there = set(project.documents.filter(pk__in=among(visited)).values_list("pk", flat=True))
            insert(
                StoredVisit,
                "run_id document_id plan promise",
                ((run.pk, id, *own) for id, own in visited.items() if id in there),
            )
            announce(project, Event.Topic.FACTS)
