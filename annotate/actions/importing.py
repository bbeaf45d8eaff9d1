"""Adding a file to a project. Running it again, whole or after a crash, adds nothing twice."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import IO
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.labels import add_label
from annotate.actions.relation_types import allow_labels
from annotate.actions.storing import Shelf
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Change, DocumentLabel, Event, Project, RelationType, Role, User
from extraction import formats
from extraction.document import Document, check_label_count
from extraction.formats.inventory import Inventory
from extraction.formats.records import Problem


def queue_import(project: Project, file: File, format: str, *, by: User) -> None:
    key = uuid4().hex
    upload = default_storage.save(f"uploads/{key}", file)
    with locked(project):
        jobs.request(project, "import", key, by=by, name=file.name, format=format, upload=upload)


@dataclass
class Import:
    """Reads the file twice, so that it is never in memory: `survey`, then `store`. Both yield the share done."""

    file: IO[bytes]
    name: str
    format: str
    total: int = 0
    problems: list[Problem] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    _inventory: Inventory = field(default_factory=Inventory)
    _fillers: dict[tuple[str, str, str], None] = field(default_factory=dict)  # relation type, role, label

    def survey(self) -> Iterator[float]:
        size = max(self.file.seek(0, 2), 1)
        for found in self._read():
            if isinstance(found, Problem):
                self.problems.append(found)
            else:
                self._note(found[1])
            if (self.total + len(self.problems)) % 1000 == 0:
                yield self.file.tell() / size

    def store(self, project: Project, *, by: User | None, edit_id: UUID | None = None) -> Iterator[float]:
        """With the `edit_id` of an interrupted run, it carries on under the same history entry."""
        with locked(project):
            edit_id = edit_id or uuid4()
            change, _ = Change.objects.get_or_create(
                project=project, edit_id=edit_id, author=by, action="Import a file"
            )
            record(change, self._extend_schema(project, Entry(by)))
        shelf = Shelf(change)

        def write(batch: list[tuple[int, Document]]) -> None:
            for (line, _), outcome in zip(batch, shelf.put([document for _, document in batch]), strict=True):
                if isinstance(outcome, str):
                    self.outcomes[outcome] += 1
                else:
                    self.problems.append(Problem(self.name, line, str(outcome)))
            announce(project, Event.Topic.DOCUMENTS)
            jobs.request(project, "refit" if self._inventory.labels.counts else "sweep")

        for done in in_turns(project, self._documents(), write):
            yield done / self.total
        self.problems.sort()

    def run(self, find_project: Callable[[], Project]) -> None:
        """Both steps at once. The project is asked for only if the file has something for it."""
        list(self.survey())
        if self.total:
            list(self.store(find_project(), by=None))

    def summary(self) -> str:
        parts = [f"{count:,} {outcome}" for outcome, count in self.outcomes.items()] or ["nothing added"]
        if self.problems:
            parts.append(f"{len(self.problems):,} refused")
        return f"{', '.join(parts).capitalize()}."

    def _read(self) -> Iterator[tuple[int, Document] | Problem]:
        self.file.seek(0)
        return formats.read(self.file, self.name, self.format)

    def _note(self, document: Document) -> None:
        self.total += 1
        self._inventory.add(document)
        check_label_count(len(self._inventory.labels.counts))
        for type, args in document.relations:
            self._fillers |= {(type, role, document.spans[i].label): None for role in args for i in args[role]}

    def _documents(self) -> Iterator[tuple[int, Document]]:
        """One with no id gets it from its text, and from how often the file has had that text."""
        repeats: Counter[str] = Counter()
        for found in self._read():
            if not isinstance(found, Problem):
                line, document = found
                if document.id is None:
                    digest = sha256(document.text.encode()).hexdigest()[:12]
                    repeats[digest] += 1
                    document = replace(document, id=digest if repeats[digest] == 1 else f"{digest}-{repeats[digest]}")
                yield line, self._inventory.settle(document)

    def _extend_schema(self, project: Project, entry: Entry) -> Entry:
        """A relation type that exists stays as it is, as its facts depend on them."""
        inventory, labels = self._inventory, {label.name: label for label in project.labels.all()}
        types = {type.name: type for type in project.relation_types.all()}
        inventory.labels.prefer(labels)
        inventory.types.prefer(types)
        for name, type in types.items():
            inventory.roles_of(name).prefer(role.name for role in type.roles.all())

        for name in map(inventory.labels.__getitem__, inventory.labels.counts):
            labels[name] = labels.get(name) or add_label(entry, project, name)
        document_labels = set(project.document_labels.values_list("name", flat=True))
        inventory.document_labels.prefer(document_labels)
        wanted = dict.fromkeys(map(inventory.document_labels.__getitem__, inventory.document_labels.counts))
        check_label_count(len(document_labels.union(wanted)))
        entry.create_all([DocumentLabel(project=project, name=name) for name in wanted if name not in document_labels])
        known = set(types)
        for type_name, role_name, label in self._fillers:
            name, role_name = inventory.types[type_name], inventory.roles_of(type_name)[role_name]
            type = types[name] = types.get(name) or entry.create(RelationType(project=project, name=name))
            if name not in known:
                role = type.roles.filter(name=role_name).first() or entry.create(
                    Role(relation_type=type, name=role_name)
                )
                allow_labels(entry, role, [labels[inventory.labels[label]]])
        return entry
