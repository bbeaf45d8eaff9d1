"""How much each person has done."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from annotate.models import Project, Rank, Sheet, User

DAYS = 21


class Day(NamedTuple):
    date: date
    finished: int
    height: int  # percent of the busiest day of anyone


class Person(NamedTuple):
    user: User
    finished: int
    assigned: int
    assigned_left: int
    days: list[Day]


def people(project: Project) -> list[User]:
    """Those who can label, or have."""
    members = project.memberships.filter(rank__gte=Rank.ANNOTATOR).values("user")
    authors = project.changes.filter(author=OuterRef("pk"))
    has_worked = Q(Exists(authors)) | Q(Exists(project.sheets.filter(finished_by=OuterRef("pk"))), is_active=False)
    return list(User.objects.filter(Q(pk__in=members) | has_worked | Q(is_superuser=True)).order_by("username"))


def progress(project: Project) -> list[Person]:
    finished = project.sheets.filter(finished_by__isnull=False)
    totals = dict(finished.values_list("finished_by").annotate(count=Count("*")))
    dates = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    recent = (
        finished.filter(finished_on__gte=dates[0]).values_list("finished_by", "finished_on").annotate(count=Count("*"))
    )
    daily = {(user, day): count for user, day, count in recent}
    busiest = max(daily.values(), default=1)

    settled = Sheet.objects.filter(Q(annotator=None) | Q(annotator=OuterRef("user")), document=OuterRef("document"))
    left = project.assignments.exclude(Exists(settled.exclude(state=Sheet.State.OPEN)))
    assigned, assigned_left = (
        dict(rows.values_list("user").annotate(count=Count("*"))) for rows in (project.assignments.all(), left)
    )

    def days(user: User) -> list[Day]:
        counts = [daily.get((user.pk, day), 0) for day in dates]
        return [Day(day, count, -(-100 * count // busiest)) for day, count in zip(dates, counts, strict=True)]

    return [
        Person(user, totals.get(user.pk, 0), assigned.get(user.pk, 0), assigned_left.get(user.pk, 0), days(user))
        for user in people(project)
    ]
