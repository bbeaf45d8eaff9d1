"""Decides what becomes of each imported document. Nothing that is stored already is replaced."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from annotate.actions.storing import Shelf, Target
from annotate.models import Sheet
from annotate.queries import exports
from extraction.document import MAX_ID_LENGTH, PAIR_ROLES, Document, Relation, normalised
from extraction.errors import InputError
from extraction.formats.reading import Found
from extraction.merging import links_of

ADDED, FILLED, THERE = "added", "given annotations", "there already"


class _Held(NamedTuple):
    document: Document
    document_id: int = 0  # none while it waits in this batch
    sheet_id: int = 0
    is_edited: bool = True
    added_by: int = 0


def with_ids(records: Iterable[Found]) -> Iterator[Found]:
    """One with none gets it from its text, and from how often its file or folder has had that text."""
    repeats: Counter[tuple[str, str]] = Counter()
    for found in records:
        if found.document.id is None:
            key = found.file if found.line else "", _digest(found.document.text)
            repeats[key] += 1
            id = key[1] if repeats[key] == 1 else f"{key[1]}-{repeats[key]}"
            found = found._replace(document=replace(found.document, id=id))
        yield found


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


class Placer:
    def __init__(self, shelf: Shelf, notes: Counter[str]) -> None:
        self.shelf, self.notes, self.project = shelf, notes, shelf.project
        self._seen: set[str] = set()

    def place(self, batch: Sequence[Found]) -> list[tuple[str, str] | InputError]:
        """Each one's id and outcome. Call this under the project's lock."""
        self.project.refresh_from_db(fields=["blind_percent"])
        if not self.shelf.is_current():
            raise InputError("A label or relation type was deleted during the import. Import the file again.")
        held = self._held([str(found.document.id) for found in batch])
        documents = list(self._with_free_ids(batch, held))
        held |= self._held(
            [str(own.id) for own, found in zip(documents, batch, strict=True) if own is not found.document]
        )
        new, filling, suggesting = list[Document](), list[Target](), list[Target]()
        outcomes: list[tuple[str, str] | InputError] = []
        for document in documents:
            id = str(document.id)
            try:
                document = self._with_known_roles(document)
                outcome = self._outcome(document, known := held.get(id))
            except InputError as error:
                outcomes.append(error)
                continue
            if known is None:
                new.append(document)
            elif outcome == FILLED:
                is_filled = (document.has_work or document.sheets) and not (known.is_edited or known.document.sheets)
                (filling if is_filled else suggesting).append(Target(document, known.document_id, known.sheet_id))
            if known is None or outcome == FILLED:
                held[id] = _Held(document)
            self._seen.add(id)
            outcomes.append((id, outcome))
        self.shelf.add(new)
        self.shelf.fill(filling)
        self.shelf.suggest(suggesting)
        return outcomes

    def _held(self, ids: list[str]) -> dict[str, _Held]:
        documents = list(self.project.documents.filter(public_id__in=ids).values_list("pk", flat=True))
        if not documents:
            return {}
        sheets = Sheet.objects.shared().filter(document__in=documents)
        rows = {pk: rest for pk, *rest in sheets.values_list("pk", "document", "revision", "document__added_by")}
        return {
            str(own.id): _Held(own, rows[pk][0], pk, bool(rows[pk][1]), rows[pk][2])
            for pk, own in exports.in_full(self.project, list(rows), with_sheets=True).items()
        }

    def _with_free_ids(self, batch: Sequence[Found], held: dict[str, _Held]) -> Iterator[Document]:
        """Other tools number each file's rows from 1, so there a taken id does not mean the same document."""
        texts = {id: own.document.text for id, own in held.items()}
        for _, _, format, document in batch:
            if texts.setdefault(str(document.id), document.text) != document.text and format != "jsonl":
                id = f"{str(document.id)[: MAX_ID_LENGTH - 13]}-{_digest(document.text)}"
                document = replace(document, id=id)
                self.notes["ids that another text had, made unique with a suffix"] += 1
            yield document

    def _outcome(self, document: Document, known: _Held | None) -> str:
        if known is None:
            return ADDED
        held, id = known.document, str(document.id)
        whose = "an earlier record" if id in self._seen else "the project"
        if held.text != document.text:
            raise InputError(f"{whose} has another text with the id {id!r}")
        is_taken = known.is_edited or bool(held.sheets)
        if is_taken and _differs(document, held):
            raise InputError(f"{whose} has other annotations for {id!r}, and they were kept")
        if id in self._seen:
            return THERE
        if known.added_by == self.shelf.change.pk:  # before this import was interrupted
            return ADDED
        return FILLED if document.suggestions or ((document.has_work or document.sheets) and not is_taken) else THERE

    def _with_known_roles(self, document: Document) -> Document:
        for type, _ in document.rejected_relations:
            if len(self.shelf.roles.get(type, ())) != 2:
                raise InputError(f"the project has no relation type called {type} with two roles")
        if not document.relations and not document.sheets:
            return document
        if len({self.shelf.users[sheet.annotator] for sheet in document.sheets}) < len(document.sheets):
            raise InputError("two of its sheets are one person's")
        relations, sheets = map(self._relation, document.relations), map(self._with_known_roles, document.sheets)
        return replace(document, relations=tuple(relations), sheets=tuple(sheets))

    def _relation(self, relation: Relation) -> Relation:
        """Where a format does not name the roles, its two are the type's, in order."""
        roles = self.shelf.roles[relation.label]
        if unknown := [role for role in relation.args if role not in roles]:
            if tuple(relation.args) != PAIR_ROLES or len(roles) != 2:
                raise InputError(f"the project's relation type {relation.label} has no role called {unknown[0]}")
            names = dict(zip(PAIR_ROLES, roles, strict=True))
            inner = {names[role]: own for role, own in relation.inner.items()}
            return relation._replace(args={names[role]: own for role, own in relation.args.items()}, inner=inner)
        return relation


def _differs(document: Document, held: Document) -> bool:
    """Whether it has work that the held one does not."""
    sheets = {normalised(sheet.annotator): _work(sheet) for sheet in held.sheets}
    return (document.has_work and _work(document) != _work(held)) or any(
        sheets.get(normalised(sheet.annotator)) != _work(sheet) for sheet in document.sheets
    )


def _work(sheet: Document) -> tuple[object, ...]:
    """A sheet's content, whatever its order."""
    relations = links_of(sheet, symmetric=()).keys()
    return (
        {(*span.place, span.fragments): span for span in sheet.spans},
        set(relations),
        sheet.state,
        sheet.document_labels,
    )
