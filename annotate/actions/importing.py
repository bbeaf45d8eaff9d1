"""Adding files to a project. Running it again, whole or after a crash, adds nothing twice."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import file_digest
from pathlib import Path
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.placing import ADDED, Placer, with_ids
from annotate.actions.playback import Overtaken, play_backwards
from annotate.actions.schema_import import extend_schema
from annotate.actions.storing import Shelf
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Change, ChangePart, Event, Project, Rank, Sheet, StoredDocument, Suggestions, User
from extraction.document import check_label_count
from extraction.errors import InputError
from extraction.formats.catalogue import FORMATS
from extraction.formats.intake import Intake
from extraction.formats.reading import Found
from extraction.formats.records import Problem

ACTION = "Import files"
MOST_RELATION_TYPES = MOST_ANNOTATORS = 1_000


@dataclass
class Import:
    """`take` what has been read, then `store` it."""

    report: Callable[[Problem], None]
    notes: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    on_placed: Callable[[Found, str], None] = lambda found, id: None
    intake: Intake = field(default_factory=Intake)
    problem_count: int = 0

    def take(self, found: Found | Problem) -> None:
        if isinstance(found, Problem):
            self.problem_count += 1
            self.report(found)
            return
        self.intake.add(found)
        inventory = self.intake.inventory
        if self.intake.total % 1000 == 1:  # storing checks it exactly; this spares a wrong file the wait
            check_label_count(inventory.labels.distinct())
        if len(inventory.roles) > MOST_RELATION_TYPES or len(inventory.annotators) > MOST_ANNOTATORS:
            raise InputError(
                f"An import can have {MOST_RELATION_TYPES:,} relation types and as many annotators at most."
            )

    def store(self, project: Project, *, by: User | None, edit_id: UUID | None = None) -> Iterator[float]:
        """Yields the share done. With the `edit_id` of an interrupted run, it carries on under that history entry."""
        inventory = self.intake.inventory
        with locked(project):
            change, _ = Change.objects.get_or_create(
                project=project, edit_id=edit_id or uuid4(), author=by, action=ACTION
            )
            extend_schema(entry := Entry(by), project, inventory)
            record(change, entry)
            placer = Placer(Shelf(change, list(inventory.annotators)), self.notes)

        def write(batch: list[Found]) -> None:
            for found, outcome in zip(batch, placer.place(batch), strict=True):
                if isinstance(outcome, InputError):
                    self.take(Problem.of(found.file, found.line, outcome))
                else:
                    self.outcomes[outcome[1]] += 1
                    self.on_placed(found, outcome[0])
            if self.outcomes[ADDED] and change.undo_rank is None:
                change.undo_rank = Rank.CURATOR
                change.save(update_fields=["undo_rank"])
            announce(project, Event.Topic.DOCUMENTS)
            jobs.request(project, "refit" if inventory.labels.counts else "sweep")

        for done in in_turns(project, map(_with_original_stored, with_ids(self.intake)), write):
            yield done / self.intake.total

    def run(
        self, records: Iterable[Found | Problem], find_project: Callable[[], Project], by: User | None = None
    ) -> None:
        """Both steps at once. The project is asked for only if there is something for it."""
        for found in records:
            self.take(found)
        if self.intake.total:
            list(self.store(find_project(), by=by))

    def summary(self) -> str:
        parts = [f"{count:,} {outcome}" for outcome, count in self.outcomes.items()] or ["nothing added"]
        if self.problem_count:
            parts.append(f"{self.problem_count:,} refused")
        return f"{', '.join(parts).capitalize()}."


def _with_original_stored(found: Found) -> Found:
    if not (path := found.document.original):
        return found
    with path.open("rb") as file:
        name = f"sources/{file_digest(file, 'sha256').hexdigest()}{FORMATS[found.format].endings.split()[0]}"
        if not default_storage.exists(name) or default_storage.size(name) != file.tell():  # or a crash cut it short
            name = default_storage.save(name, File(file))
    return found._replace(document=replace(found.document, original=Path(name)))


def take_back(change: Change, *, by: User) -> str:
    """Deletes the documents that it added, but for those that have been worked on since."""
    project, of_document = change.project, {"document": OuterRef("pk")}
    if project.jobs.unfinished().filter(kind="import").exists():
        raise InputError("Wait until the imports that are under way have finished.")
    filled_later = Sheet.objects.filter(imported_by__gt=change.pk, **of_document)
    edited = ChangePart.objects.filter(sheet__document=OuterRef("pk"))
    untouched = change.added_documents.exclude(Exists(edited)).exclude(Exists(filled_later))
    removed = 0

    def delete(ids: list[int]) -> None:
        nonlocal removed
        documents = untouched.filter(pk__in=ids)
        originals = set(documents.exclude(source="").values_list("source", flat=True))
        removed += documents.only("pk").delete()[1].get(StoredDocument._meta.label, 0)
        for name in originals.difference(
            StoredDocument.objects.filter(source__in=originals).values_list("source", flat=True)
        ):
            transaction.on_commit(partial(default_storage.delete, name))

    list(in_turns(project, list(untouched.values_list("pk", flat=True)), delete))
    with locked(project):
        kept, entry = change.added_documents.count(), Entry(by)
        if not kept and not change.imported_sheets.exists():
            _remove_unused_schema(change, entry)
        reverse = Change.objects.create(project=project, author=by, action=ACTION, direction=Change.Direction.UNDO)
        ChangePart.objects.create(change=reverse, steps=entry.steps)
        Change.objects.filter(pk=change.pk).update(is_reverted=True)
        jobs.request(project, "refit")
        announce(project, Event.Topic.DOCUMENTS)
    but = f" Kept, as they have been worked on since: {kept:,}." if kept else ""
    return f"The import is undone. Documents removed: {removed:,}.{but}"


def _remove_unused_schema(change: Change, entry: Entry) -> None:
    """All of the labels and types that it added or, if any has been used or changed since, none."""
    project = change.project
    if Suggestions.objects.filter(document__project=project, source=Suggestions.Source.IMPORTED).exists():
        return  # they name labels without a foreign key
    with suppress(Overtaken, IntegrityError), transaction.atomic():
        undone = Entry(entry.by)
        for part in change.parts.order_by("-pk"):
            play_backwards(undone, part.steps)
        entry.steps += undone.steps
