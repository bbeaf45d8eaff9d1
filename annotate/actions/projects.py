from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.text import slugify

from annotate.actions import jobs
from annotate.actions.history import acting
from annotate.actions.writing import announce
from annotate.models import Event, Membership, Project, Rank, Sheet, User
from extraction.document import check_name
from extraction.errors import InputError


@transaction.atomic
def create_project(name: str, *, by: User | None, **details: str) -> Project:
    """One made on the command line has no members, so only admins see it."""
    name = check_name(name, "a project")
    stem = slugify(name, allow_unicode=True)[:150]
    if not stem:
        raise InputError("A project's name needs a letter or a digit.")
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, **details)
    if by:
        set_member(project, by, Rank.OWNER, by=by)
    return project


@transaction.atomic
def find_or_create_project(name: str, language: str) -> Project:
    return Project.objects.called(name) or create_project(name, by=None, language=language)


def update_project(project: Project, *, by: User, **details: Any) -> None:
    with acting(project, "Change the settings", by=by) as entry:
        changed = {name for name, value in details.items() if value != getattr(project, name)}
        entry.update(project, **details)
        if changed & {"tagger", "uses_encoder", "language"}:
            jobs.retrain_now(project)
        if "language" in changed:
            jobs.request_bootstrap(project)
        if "order" in changed:
            jobs.request_now(project, "choose")
        if "blind_percent" in details:
            _choose_blind_documents(project)
        jobs.request_rereading(project)
        announce(project, Event.Topic.SHEETS)


def _choose_blind_documents(project: Project) -> None:
    """Among those that no one has worked on. They follow from the setting, so they need no history of their own."""
    own_sheets = Sheet.objects.filter(document=OuterRef("document"), annotator__isnull=False)
    untouched = project.sheets.shared().filter(revision=0).exclude(Exists(own_sheets))
    untouched.filter(project.blind_lots, is_blind=False).update(is_blind=True)
    untouched.filter(~project.blind_lots, is_blind=True).update(is_blind=False)


def set_member(project: Project, user: User, rank: Rank | None, *, by: User) -> None:
    """Without a rank, the user is removed."""
    with acting(project, f"Change the role of {user.username}", by=by) as entry:
        membership = project.memberships.filter(user=user).first()
        other_owners = project.memberships.filter(rank=Rank.OWNER).exclude(user=user)
        if membership and membership.rank == Rank.OWNER != rank and not other_owners.exists():
            raise InputError("A project keeps its last owner. Make someone else an owner first.")
        if rank != Rank.OWNER and not user.is_superuser:  # or they could let themselves back in
            project.invitations.filter(issued_by=user).delete()
        if rank is None or rank < Rank.ANNOTATOR:  # their documents go back to the queue
            entry.delete(project.assignments.filter(user=user))
            project.claims.filter(user=user).delete()
        if rank is None:
            entry.delete([membership] if membership else [])
        elif membership:
            entry.update(membership, rank=rank)
        else:
            entry.create(Membership(project=project, user=user, rank=rank))
