"""Turns imported documents into rows."""

from collections.abc import Sequence
from typing import Any

from annotate.actions.writing import next_revision
from annotate.models import (
    Argument,
    Change,
    Origin,
    Rejection,
    Role,
    Sheet,
    SheetLabel,
    StoredDocument,
    StoredRelation,
    StoredSpan,
    Suggestions,
)
from annotate.queries import documents as stored
from annotate.queries.names import Names
from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.merging import links_of


class Shelf:
    """Where one import puts its documents. Nothing that is stored already is replaced."""

    def __init__(self, change: Change) -> None:
        self.change, self.project = change, change.project
        self.labels = dict(self.project.labels.values_list("name", "pk"))
        self.document_labels = dict(self.project.document_labels.values_list("name", "pk"))
        self.types = dict(self.project.relation_types.values_list("name", "pk"))
        roles = Role.objects.filter(relation_type__project=self.project)
        self.roles = {(type, name): pk for type, name, pk in roles.values_list("relation_type__name", "name", "pk")}
        self.seen: set[str | None] = set()

    def put(self, documents: Sequence[Document]) -> list[str | InputError]:
        """What became of each. Call this under the project's lock."""
        self.project.refresh_from_db(fields=["blind_percent"])
        if not self._names_are_current():
            raise InputError("A label or relation type was deleted during the import. Import the file again.")
        rows = self.project.documents.filter(public_id__in=[document.id for document in documents])
        sheets = Sheet.objects.shared().filter(document__in=list(rows.values_list("pk", flat=True)))
        known = {sheet.document.public_id: sheet for sheet in sheets.select_related("document")}
        held = stored.load([sheet.pk for sheet in known.values() if sheet.revision])
        if held:
            names = Names.of(self.project)
            held = {pk: names.spell(document) for pk, document in held.items()}
        new: dict[str | None, Document] = {}
        filling: list[tuple[Sheet, Document]] = []
        outcomes: list[str | InputError] = []
        for document in documents:
            sheet = known.get(str(document.id))
            if fault := self._fault(document, sheet, held.get(sheet.pk) if sheet else None):
                outcomes.append(InputError(fault))
                continue
            self.seen.add(document.id)
            if sheet is None:
                new[document.id] = document
                outcomes.append("added")
            elif sheet.document.added_by_id == self.change.pk:  # before this import was interrupted
                outcomes.append("added")
            elif document.suggestions or (_has_work(document) and not sheet.revision):
                filling.append((sheet, document))
                outcomes.append("given annotations")
            else:
                outcomes.append("there already")
        self._store(list(new.values()), filling)
        return outcomes

    def _names_are_current(self) -> bool:
        tables = (
            (self.project.labels, self.labels),
            (self.project.document_labels, self.document_labels),
            (self.project.relation_types, self.types),
        )
        return all(set(table.values_list("pk", flat=True)).issuperset(ids.values()) for table, ids in tables)

    def _fault(self, document: Document, sheet: Sheet | None, held: Document | None) -> str | None:
        if document.id in self.seen:
            return f"an earlier line has the id {document.id!r} too"
        if sheet and sheet.document.text != document.text:
            return f"the project has another text with the id {document.id!r}"
        if held and _has_work(document) and _work(held) != _work(document):
            return f"the project has other annotations for {document.id!r}, and they were kept"
        if sheet and sheet.is_blind and _has_work(document) and sheet.document.sheets.exclude(annotator=None).exists():
            return f"{document.id!r} is being annotated blind"
        for relation in document.relations:
            if unknown := [role for role in relation.args if (relation.label, role) not in self.roles]:
                return f"the project's relation type {relation.label} has no role called {unknown[0]}"
        return None

    def _store(self, new: list[Document], filling: list[tuple[Sheet, Document]]) -> None:
        rows = StoredDocument.objects.bulk_create(
            StoredDocument(
                project=self.project,
                public_id=str(document.id),
                added_by=self.change,
                length=len(document.text),
                meta=document.meta,
                text=document.text,
            )
            for document in new
        )
        fresh = [(Sheet(project=self.project, document=row), document) for row, document in zip(rows, new, strict=True)]
        worked = [
            (sheet, document) for sheet, document in fresh + filling if _has_work(document) and not sheet.revision
        ]
        revision = next_revision(self.project) if worked else 0
        for sheet, _ in fresh:
            sheet.is_blind = sheet.lot < self.project.blind_below
        for sheet, document in worked:
            sheet.is_blind = False
            sheet.state, sheet.revision, sheet.imported_by = document.state, revision, self.change
            sheet.complete_labels = sorted(self.labels[name] for name in document.complete_labels or ())
            sheet.complete_relations = sorted(
                self.types[name] for name in self.types.keys() & (document.complete_relations or ())
            )
            if sheet.pk:
                sheet.save()
        Sheet.objects.bulk_create(sheet for sheet, _ in fresh)
        self._store_annotations(worked)
        self._store_suggestions([(sheet, document) for sheet, document in fresh + filling if document.suggestions])

    def _store_annotations(self, worked: list[tuple[Sheet, Document]]) -> None:
        spans, rejections, relations, arguments = [], [], [], []
        for sheet, document in worked:
            own = [
                StoredSpan(
                    origin=Origin.IMPORTED,
                    fragments=span.fragments or None,
                    attributes=span.attributes or None,
                    note=span.note,
                    **self._placed(sheet, span),
                )
                for span in document.spans
            ]
            spans += own
            rejections += [Rejection(**self._placed(sheet, span)) for span in document.rejected]
            for label, args in document.relations:
                row = StoredRelation(
                    sheet=sheet, type_id=self.types[label], origin=Origin.IMPORTED, author=self.change.author
                )
                relations.append(row)
                arguments += [
                    Argument(relation=row, role_id=self.roles[label, role], span=own[filler])
                    for role, fillers in args.items()
                    for filler in fillers
                ]
        StoredSpan.objects.bulk_create(spans)
        Rejection.objects.bulk_create(rejections)
        SheetLabel.objects.bulk_create(
            SheetLabel(sheet=sheet, label_id=self.document_labels[name], author=self.change.author)
            for sheet, document in worked
            for name in sorted(document.document_labels)
        )
        StoredRelation.objects.bulk_create(relations)
        Argument.objects.bulk_create(arguments)

    def _placed(self, sheet: Sheet, span: Span) -> dict[str, Any]:
        place = {"start": span.start, "end": span.end, "label_id": self.labels[span.label]}
        return {"sheet_id": sheet.pk, "author_id": self.change.author_id, **place}

    def _store_suggestions(self, suggested: list[tuple[Sheet, Document]]) -> None:
        Suggestions.objects.replace(
            Suggestions(
                document_id=sheet.document_id,
                source=Suggestions.Source.IMPORTED,
                spans=[
                    [span.start, span.end, self.labels[span.label], span.probability] for span in document.suggestions
                ],
            )
            for sheet, document in suggested
        )


def _has_work(document: Document) -> bool:
    return bool(document.spans or document.rejected or document.document_labels) or document.state != "open"


def _work(document: Document) -> tuple[object, ...]:
    """A sheet's content, whatever its order."""
    relations = links_of(document, symmetric=())
    return {span.place: span for span in document.spans}, relations, document.state, document.document_labels
