"""Whose turn it is with which document."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from annotate.models import Assignment, Claim, Project, Rank, Sheet, User


def count_of(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(count=Func("pk", function="COUNT")), output_field=IntegerField())


def in_order(project: Project, sheets: QuerySet[Sheet], after: int) -> Iterator[QuerySet[Sheet]]:
    """The stretches of the project's queue, from the place of one document round to it."""
    if project.order == Project.Order.FILE:
        yield from _from(sheets, "document_id", after)
    elif project.order == Project.Order.RANDOM:
        yield from _from(
            sheets, "lot", project.sheets.shared().filter(document=after).values_list("lot", flat=True).first()
        )
    else:
        picked = sheets.filter(document__in=project.picks.values("document"))
        ahead, behind = _from(
            picked, "document__pick", project.picks.filter(document=after).values_list("pk", flat=True).first()
        )
        yield from (ahead, *_from(sheets.filter(document__pick=None), "document_id", after), behind)


def _from(sheets: QuerySet[Sheet], field: str, place: int | None) -> tuple[QuerySet[Sheet], QuerySet[Sheet]]:
    ordered, ahead = sheets.order_by(field), {f"{field}__gt": -1 if place is None else place}
    return ordered.filter(**ahead), ordered.filter(**{f"{field}__lte": place or 0})


def next_for(project: Project, user: User, after: int) -> int | None:
    """Their assignments come first, then the shared queue. Each goes on from `after`, and then from the top."""
    sheets = Sheet.objects.filter(document=OuterRef("document"))
    own = sheets.filter(annotator=user)
    waiting = project.sheets.shared().filter(state=Sheet.State.OPEN).exclude(document=after)
    waiting = waiting.exclude(Q(Exists(own.exclude(state=Sheet.State.OPEN)), is_blind=True))

    # A blind document has so many places. Each person takes one, by a sheet, else an assignment, else a claim.
    def theirs(table: Any, field: str) -> Exists:
        return Exists(table.objects.filter(document=OuterRef("document"), **{field: OuterRef("user")}))

    assignments = Assignment.objects.filter(document=OuterRef("document")).exclude(user=user)
    claims = Claim.objects.live().filter(document=OuterRef("document")).exclude(user=user)
    members = project.memberships.filter(rank__gte=Rank.ANNOTATOR).values("user")
    can_go_on = Q(annotator__in=members) | Q(annotator__is_superuser=True)
    taken = (
        count_of(
            sheets.filter(Q(annotator__isnull=False, state=Sheet.State.DONE) | Q(can_go_on, state=Sheet.State.OPEN))
        )
        + count_of(assignments.exclude(theirs(Sheet, "annotator")))
        + count_of(claims.exclude(theirs(Sheet, "annotator")).exclude(theirs(Assignment, "user")))
    )
    has_place = Q(Exists(own)) | Q(taken__lt=project.blind_annotators)
    is_free = Q(has_place, is_blind=True) | Q(~Exists(assignments), ~Exists(claims), is_blind=False)

    assigned = waiting.filter(document__in=project.assignments.filter(user=user).values("document"))
    assigned = assigned.exclude(Q(Exists(claims), is_blind=False))  # someone drew it before it was assigned
    shared = in_order(project, waiting.alias(taken=taken).filter(is_free), after)
    for line in chain(_from(assigned, "document_id", after), shared):
        if document_id := line.values_list("document", flat=True).first():
            return document_id
    return None


def others_at(sheet: Sheet, user: User) -> list[str]:
    """Who else has this open document in hand. In a blind one that does not matter."""
    if sheet.is_private or sheet.state != Sheet.State.OPEN:
        return []
    claims, assignments = (
        rows.filter(document=sheet.document_id).exclude(user=user).values_list("user__username", flat=True)
        for rows in (Claim.objects.live(), Assignment.objects.all())
    )
    return sorted(claims.union(assignments))
