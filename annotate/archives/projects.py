"""A whole project, with its verdicts and history. Taggers and their suggestions are trained anew where it arrives."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.contrib.auth.hashers import make_password
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import Model, QuerySet

from annotate import models
from annotate.actions import jobs
from annotate.actions.inserting import reserve_ids
from annotate.actions.projects import create_project
from annotate.actions.writing import in_turns, locked
from annotate.archives.bundles import new_bundle, opened_bundle
from annotate.archives.copying import rows_of, snapshot, write_rows
from annotate.archives.renumbering import renumbered
from annotate.models import Membership, Project, User
from annotate.queries.exports import Download
from extraction.errors import InputError

KIND = "project archive"
# Each table after those that it points to, with its way to the project.
TABLES: dict[Any, str] = {
    **dict.fromkeys([models.Label, models.DocumentLabel, models.RelationType], "project"),
    models.Role: "relation_type__project",
    **dict.fromkeys([models.RoleLabel, models.Term, models.Rule, models.NameVerdict, models.Card], "label__project"),
    models.ReferenceTable: "project",
    **dict.fromkeys([models.Column, models.Row], "table__project"),
    **dict.fromkeys([models.Change, models.StoredDocument, models.Sheet], "project"),
    models.ChangePart: "change__project",
    **dict.fromkeys([models.StoredSpan, models.Rejection, models.SheetLabel], "sheet__project"),
    **dict.fromkeys([models.StoredRelation, models.RelationRejection], "sheet__project"),
    **dict.fromkeys([models.StoredChain, models.StoredValue, models.Identification], "sheet__project"),
    models.Argument: "relation__sheet__project",
    **dict.fromkeys(
        [models.FactVerdict, models.PatternVerdict, models.Rivalry, models.Audit, models.Fact, models.Tally],
        "type__project",
    ),
    **dict.fromkeys([models.Evidence, models.Suggestions], "document__project"),
    **dict.fromkeys([models.Assignment, models.Pick, Membership], "project"),
}


def archive_of(project: Project) -> Download:
    def chunks() -> Iterator[bytes]:
        with TemporaryFile() as file:
            _write_archive(project, file)
            file.seek(0)
            yield from iter(partial(file.read, 1 << 20), b"")

    return Download(f"{project.slug}.ieweb", chunks())


def _write_archive(project: Project, file: IO[bytes]) -> None:
    """People come along as names, without passwords or tokens."""
    people: set[int] = set()

    def note(table: type[Model], id: int) -> int:
        if table is User:
            people.add(id)
        return id

    with new_bundle(KIND, file) as bundle, transaction.atomic(bundle.database), snapshot():
        write_rows(Project, rows_of(Project.objects.filter(pk=project.pk)), bundle.database)
        for table, way in TABLES.items():
            rows = table.objects.filter(**{way: project})
            rows = rows.filter(source=table.Source.IMPORTED) if table is models.Suggestions else rows
            write_rows(table, (renumbered(table, row, note) for row in rows_of(rows)), bundle.database)
        User.objects.using(bundle.database).bulk_create(
            User(pk=user.pk, username=user.username, is_active=user.is_active)
            for user in User.objects.filter(pk__in=people)
        )
        bundle.add_files(project.documents.exclude(source="").values_list("source", flat=True))


def read_archive(path: Path, name: str) -> tuple[Project, list[str]]:
    """Makes a new project of it. Returns that, and what the admin should know about its members."""
    if Project.objects.called(name):
        raise InputError(f"There is a project called {name} already. An archive needs a new one.")
    with opened_bundle(KIND, path) as bundle:
        source = bundle.database
        bundle.store_files(within="sources/")
        [settings] = rows_of(Project.objects.using(source))
        project = create_project(name, by=None)
        name = settings["name"] if settings["slug"] == project.slug else project.name
        try:
            Project.objects.filter(pk=project.pk).update(name=f"Incomplete copy of {name}"[:100])
            users, kept_out, notes = _people(source)
            numbers = _Numbers(source, {Project: {settings["id"]: project.pk}, User: users})
            for table in TABLES:
                rows = (renumbered(table, row, numbers.new) for row in rows_of(_wanted(table, source, kept_out)))
                list(in_turns(project, rows, lambda batch, table=table: write_rows(table, batch, DEFAULT_DB_ALIAS)))  # type: ignore[misc]
            with locked(project):
                Project.objects.filter(pk=project.pk).update(
                    **settings | {"id": project.pk, "slug": project.slug, "name": name}
                )
                for kind in "index", "refit":
                    jobs.request(project, kind)
        except BaseException:
            for table, way in reversed(TABLES.items()):  # people's rows do not go with what they point at
                table.objects.filter(**{way: project}).delete()
            project.delete()
            raise
    project.refresh_from_db()
    return project, notes


def _wanted(table: Any, source: str, kept_out: list[int]) -> QuerySet[Any]:
    rows = table.objects.using(source)
    return rows.exclude(user__in=kept_out) if table in (Membership, models.Assignment) else rows


@transaction.atomic
def _people(source: str) -> tuple[dict[int, int], list[int], list[str]]:
    """By username. An account that is in use here may be someone else's, so it gets the credit, but not the keys."""
    users, kept_out, notes = {}, [], []
    ranks = dict(Membership.objects.using(source).values_list("user", "rank"))
    for id, username, is_active in User.objects.using(source).values_list("pk", "username", "is_active"):
        defaults = {"is_active": is_active, "password": make_password(None)}
        user = User.objects.get_or_create(username=username, defaults=defaults)[0]
        users[id] = user.pk
        if id in ranks and not user.is_superuser:
            role = models.Rank(ranks[id]).label.lower()
            if user.has_usable_password() or user.tokens.exists():
                kept_out.append(id)
                notes.append(
                    f"{username} ({role}) has an account here already. If it is theirs, add it under Settings."
                )
            else:
                notes.append(f"{username} ({role}) needs a password: an admin can send a link from People.")
    return users, kept_out, notes


class _Numbers:
    """New ids in the order of the old ones, also for rows that only the history remembers."""

    def __init__(self, source: str, fixed: dict[Any, dict[int, int]]) -> None:
        self._fixed, used = fixed, defaultdict[Any, set[int]](set)

        def note(table: type[Model], id: int) -> int:
            used[table].add(id)
            return id

        for table in TABLES:
            for row in rows_of(table.objects.using(source)):
                renumbered(table, row, note)
        self._old = {table: array("q", sorted(ids)) for table, ids in used.items() if table not in fixed}
        with transaction.atomic():
            self._new = {table: reserve_ids(table, len(ids)) for table, ids in self._old.items()}

    def new(self, table: type[Model], id: int) -> int:
        return self._fixed[table][id] if table in self._fixed else self._new[table][bisect_left(self._old[table], id)]
