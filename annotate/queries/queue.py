"""Whose turn it is with which document."""

from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from annotate.models import Assignment, Claim, Project, Rank, Sheet, User


def count_of(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(count=Func("pk", function="COUNT")), output_field=IntegerField())


def next_for(project: Project, user: User, after: int) -> int | None:
    """Their assignments come first, then the shared queue. Each goes in file order, and then from the top."""
    sheets = Sheet.objects.filter(document=OuterRef("document"))
    own = sheets.filter(annotator=user)
    waiting = project.sheets.shared().filter(state=Sheet.State.OPEN).exclude(document=after).order_by("document_id")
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
    for line in assigned, waiting.alias(taken=taken).filter(is_free):
        for part in line.filter(document__gt=after), line.filter(document__lt=after):
            if document_id := part.values_list("document", flat=True).first():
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
