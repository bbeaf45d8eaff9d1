"""Adding files to a project. Running it again, whole or after a crash, adds nothing twice."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import file_digest
from pathlib import Path
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.inserting import refresh_statistics
from annotate.actions.placing import ADDED, FILLED, Placer, with_ids
from annotate.actions.schema_import import extend_schema, remove_unused_schema
from annotate.actions.storing import Shelf
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Change, Event, Project, Rank, Sheet, StoredDocument, StoredRelation, StoredSpan, User
from extraction.document import check_label_count
from extraction.errors import InputError
from extraction.formats.catalogue import FORMATS
from extraction.formats.intake import Intake
from extraction.formats.reading import Found
from extraction.formats.records import Problem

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
            check_label_count(max(inventory.labels.distinct(), inventory.document_labels.distinct()))
        if len(inventory.roles) > MOST_RELATION_TYPES or len(inventory.annotators) > MOST_ANNOTATORS:
            raise InputError(
                f"An import can have {MOST_RELATION_TYPES:,} relation types and as many annotators at most."
            )

    def store(self, project: Project, *, by: User | None, edit_id: UUID | None = None) -> Iterator[float]:
        """Yields the share done. With the `edit_id` of an interrupted run, it carries on under that history entry."""
        inventory = self.intake.inventory
        with locked(project):
            change, _ = Change.objects.get_or_create(
                project=project, edit_id=edit_id or uuid4(), author=by, action=Change.IMPORT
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
            if (self.outcomes[ADDED] or self.outcomes[FILLED]) and change.undo_rank is None:
                change.undo_rank = Rank.CURATOR
                change.save(update_fields=["undo_rank"])
            announce(project, Event.Topic.DOCUMENTS)
            teaches = inventory.labels.counts or inventory.schemas or any(own.document.state == "done" for own in batch)
            for kind in ("refit", "sweep") if teaches or not project.versions.exists() else ("sweep",):
                jobs.request_now(project, kind)
            for kind in "index", "choose":
                jobs.request(project, kind)

        counted = 250
        for done in in_turns(project, map(_with_original_stored, with_ids(self.intake)), write):
            if done >= 2 * counted:
                refresh_statistics(StoredDocument, Sheet, StoredSpan, StoredRelation)
                counted = done
            yield done / self.intake.total
        if not self.outcomes:
            with locked(project):
                remove_unused_schema(change, entry := Entry(by))
                record(change, entry)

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
