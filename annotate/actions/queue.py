"""Handing out documents."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Assignment, Change, Claim, Event, Opening, Pick, Project, Rank, Suggestions, User
from annotate.queries.queue import next_for
from extraction.errors import InputError

CLAIMS_KEPT = 4  # the open document and the next one, in two tabs


def draw(project: Project, user: User, after: int) -> int | None:
    """The id of the person's next document, which is theirs for a while."""
    with locked(project):
        if document_id := next_for(project, user, after):
            claim(project, document_id, user)
            if project.order == Project.Order.USEFUL and not project.picks.filter(document=document_id).update(
                is_drawn=True
            ):
                project.picks.create(document_id=document_id, is_drawn=True)
            own = project.claims.filter(user=user).exclude(document=after)
            own.filter(pk__in=list(own.order_by("-at").values_list("pk", flat=True)[CLAIMS_KEPT - 1 :])).delete()
        return document_id


def reorder(project: Project, chosen: Sequence[int], at_random: Sequence[int]) -> None:
    """These documents come next, after those that have been drawn already."""
    from extraction.tagging.choosing import mixed  # commands that only write should not wait for numba

    with locked(project):
        project.picks.filter(is_drawn=False).delete()
        free = set(project.documents.filter(pk__in=[*chosen, *at_random], pick=None).values_list("pk", flat=True))
        order = mixed(filter(free.__contains__, chosen), filter(free.__contains__, at_random), project.picks.count())
        Pick.objects.bulk_create(Pick(project=project, document_id=id, is_chosen=is_chosen) for id, is_chosen in order)


def claim(project: Project, document_id: int, user: User) -> None:
    row = Claim(project=project, document_id=document_id, user=user, at=timezone.now())
    Claim.objects.bulk_create([row], update_conflicts=True, unique_fields=["document", "user"], update_fields=["at"])


def assign(project: Project, document_ids: Sequence[int], user: User | None, *, by: User) -> tuple[Change, int]:
    """To one person alone, or to one more in a blind document. Without a user, they go back to the queue."""
    if user and not any(own.can_annotate for own in Project.objects.visible_to(user).filter(pk=project.pk)):
        raise InputError(f"{user.username} cannot label in this project.")
    action = f"Assign documents to {user.username}" if user else "Unassign documents"
    change, changed = Change(project=project, author=by, action=action, undo_rank=Rank.CURATOR), set[int]()

    def write(batch: list[int]) -> None:
        entry, held = Entry(by), project.assignments.filter(document__in=batch)
        blind = project.sheets.filter(document__in=batch, is_blind=True).values("document")
        dropped = list(held.exclude(user=user).exclude(document__in=blind) if user else held)
        kept = set(held.filter(user=user).values_list("document", flat=True)) if user else set(batch)
        added = [Assignment(project=project, document_id=id, user=user) for id in batch if user and id not in kept]
        entry.delete(dropped)
        entry.create_all(added)
        changed.update(row.document_id for row in dropped + added)
        record(change, entry)
        announce(project, Event.Topic.DOCUMENTS)

    list(in_turns(project, document_ids, write))
    return change, len(changed)


def open_document(project: Project, document_id: int) -> None:
    """Ask for fresh suggestions. This changes no one's work, and mostly writes nothing."""
    serving = project.versions.order_by("is_pinned", "pk").values_list("pk", flat=True).last()
    is_stale = (
        serving is not None and not Suggestions.objects.fit_for_editing(serving).filter(document=document_id).exists()
    )
    if (
        is_stale
        or not Opening.objects.filter(document=document_id, at__gt=timezone.now() - timedelta(minutes=1)).exists()
    ):
        with locked(project):
            row = Opening(document_id=document_id, project=project, at=timezone.now())
            Opening.objects.bulk_create([row], update_conflicts=True, unique_fields=["document"], update_fields=["at"])
            if is_stale:
                jobs.request(project, "suggest")
