from itertools import count

from django.db import transaction
from django.utils.text import slugify

from annotate.actions import jobs
from annotate.actions.writing import acting
from annotate.models import Membership, Project, Rank, User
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
def find_or_create_project(name: str) -> Project:
    return Project.objects.called(name) or create_project(name, by=None)


def update_project(project: Project, *, by: User, **details: str) -> None:
    with acting(project, "update project", by=by) as entry:
        if details.get("tagger", project.tagger) != project.tagger:
            jobs.retrain_now(project)
        if details.get("language", project.language) != project.language:
            jobs.request_bootstrap(project)
        entry.update(project, **details)


def set_member(project: Project, user: User, rank: Rank | None, *, by: User) -> None:
    """Without a rank, the user is removed."""
    with acting(project, "set member", by=by) as entry:
        membership = project.memberships.filter(user=user).first()
        other_owners = project.memberships.filter(rank=Rank.OWNER).exclude(user=user)
        if membership and membership.rank == Rank.OWNER != rank and not other_owners.exists():
            raise InputError("A project keeps its last owner. Make someone else an owner first.")
        if rank is None:
            entry.delete([membership] if membership else [])
        elif membership:
            entry.update(membership, rank=rank)
        else:
            entry.create(Membership(project=project, user=user, rank=rank))
