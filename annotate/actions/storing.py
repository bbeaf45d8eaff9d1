"""Turns imported documents into rows."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotate.actions.accounts import annotator_called
from annotate.actions.inserting import insert, replace_suggestions, reserve_ids
from annotate.actions.writing import next_revision, recount
from annotate.models import (
    Argument,
    Change,
    Identification,
    Origin,
    Rejection,
    RelationRejection,
    Role,
    RoleLabel,
    Sheet,
    SheetLabel,
    StoredChain,
    StoredDocument,
    StoredRelation,
    StoredSpan,
    StoredValue,
    Suggestions,
)
from annotate.models.documents import draw_lot
from extraction.document import Document, Span

_IMPORTED = Origin.IMPORTED.value
_PLAIN_SPANS = StoredSpan, "id sheet_id author_id start end label_id origin"
_SPANS = StoredSpan, f"{_PLAIN_SPANS[1]} note twin fragments attributes"
_REJECTIONS = Rejection, "sheet_id author_id start end label_id"
_LABELS = SheetLabel, "sheet_id author_id label_id"
_RELATIONS = StoredRelation, "id sheet_id author_id type_id origin attributes note"
_ARGUMENTS = Argument, "relation_id role_id span_id inner_id"
_RELATION_REJECTIONS = RelationRejection, "sheet_id author_id type_id places"
_CHAINS = StoredChain, "sheet_id mentions"
_VALUES = StoredValue, "sheet_id author_id start end kind value unit"
_LINKS = Identification, "sheet_id author_id start end key spelling"
_MEANINGS = _CHAINS, _VALUES, _LINKS
_MARKS = _PLAIN_SPANS, _SPANS, _REJECTIONS, _LABELS, _RELATIONS, _ARGUMENTS, _RELATION_REJECTIONS, *_MEANINGS

Values = tuple[Any, ...]
Rows = dict[tuple[Any, str], list[Values]]  # by table and columns


class Target(NamedTuple):
    """A document, and the rows that it goes into."""

    document: Document
    document_id: int
    sheet_id: int


class Shelf:
    """Where one import puts its documents. Call its methods under the project's lock."""

    def __init__(self, change: Change, annotators: Sequence[str]) -> None:
        self.change, self.project = change, change.project
        self.labels = dict(self.project.labels.values_list("name", "pk"))
        self.document_labels = dict(self.project.document_labels.values_list("name", "pk"))
        self.types = dict(self.project.relation_types.values_list("name", "pk"))
        self.roles: dict[str, dict[str, int]] = {name: {} for name in self.types}
        roles = Role.objects.filter(relation_type__project=self.project)
        for type, name, pk in roles.values_list("relation_type__name", "name", "pk"):
            self.roles[type][name] = pk
        self.allowed = set(RoleLabel.objects.filter(role__in=roles).values_list("role", "label__name"))
        self.users = {name: annotator_called(self.project, name).pk for name in annotators}

    def is_current(self) -> bool:
        tables = (
            (self.project.labels, self.labels),
            (self.project.document_labels, self.document_labels),
            (self.project.relation_types, self.types),
        )
        return all(set(table.values_list("pk", flat=True)).issuperset(ids.values()) for table, ids in tables)

    def add(self, documents: Sequence[Document]) -> None:
        """An original is named by its place in the storage."""
        if not documents:
            return
        ids = (reserve_ids(table, len(documents)) for table in (StoredDocument, Sheet))
        targets, common = list(map(Target, documents, *ids)), (self.project.pk, self.change.pk)
        rows = [(pk, *common, *_document_values(document)) for document, pk, _ in targets]
        insert(StoredDocument, "id project_id added_by_id public_id length text source meta page_starts elements", rows)
        revision = next_revision(self.project)
        self._add_sheets(targets, revision, are_shared=True)
        recount(self.project, after=(document.state for document in documents))
        self._add_contents(targets, revision)

    def fill(self, targets: Sequence[Target]) -> None:
        """Documents that are there already, and that no one has worked on."""
        if not targets:
            return
        revision = next_revision(self.project)
        recount(self.project, before=[Sheet.State.OPEN] * len(targets), after=(own.document.state for own in targets))
        for document, _, sheet_id in targets:
            Sheet.objects.filter(pk=sheet_id).update(**self._sheet_values(document, False, revision))
        self._add_contents(targets, revision)

    def suggest(self, targets: Sequence[Target]) -> None:
        rows = [
            (
                document_id,
                [[*span[:2], self.labels[span.label], span.probability] for span in document.suggestions],
                None,
            )
            for document, document_id, _ in targets
            if document.suggestions
        ]
        replace_suggestions(Suggestions.Source.IMPORTED, rows)

    def _add_contents(self, shared: Sequence[Target], revision: int) -> None:
        sheets = [(sheet, target.document_id) for target in shared for sheet in target.document.sheets]
        private = [Target(*each, pk) for each, pk in zip(sheets, reserve_ids(Sheet, len(sheets)), strict=True)]
        if private:
            self._add_sheets(private, revision, are_shared=False)
        self._add_marks([*shared, *private])
        self.suggest(shared)

    def _add_sheets(self, targets: Sequence[Target], revision: int, *, are_shared: bool) -> None:
        rows, values = [], dict[str, Any]()
        for document, document_id, sheet_id in targets:
            lot, annotator = draw_lot(), None if are_shared else self.users[document.annotator]
            values = self._sheet_values(document, are_shared and self.project.is_blind(lot), revision)
            plain = [_json(own, "[]") if type(own) is list else own for own in values.values()]
            rows.append((sheet_id, self.project.pk, document_id, annotator, lot, *plain))
        insert(Sheet, f"id project_id document_id annotator_id lot {' '.join(values)}", rows)

    def _sheet_values(self, sheet: Document, is_drawn_blind: bool, revision: int) -> dict[str, Any]:
        """Annotators' own sheets wait for a curator, unless the shared one has been filled already."""
        has_work, types = sheet.has_work, self.types.keys() & (sheet.complete_relations or ())
        return {
            "is_blind": not has_work and (is_drawn_blind or bool(sheet.sheets)),
            "state": sheet.state,
            "finished_by_id": self.users.get(sheet.annotator) if sheet.state == "done" else None,
            "complete_labels": sorted([self.labels[name] for name in sheet.complete_labels or ()]),
            "complete_relations": sorted([self.types[name] for name in types]),
            "comments": list(sheet.comments),
            "revision": revision if has_work else 0,
            "imported_by_id": self.change.pk if has_work or sheet.sheets else None,
        }

    def _add_marks(self, targets: Sequence[Target]) -> None:
        span_ids = reserve_ids(StoredSpan, sum(len(each.document.spans) for each in targets))
        relation_ids = reserve_ids(StoredRelation, sum(len(each.document.relations) for each in targets))
        rows: Rows = {kind: [] for kind in _MARKS}
        spans_taken = relations_taken = 0
        for sheet, _, pk in targets:
            whose = pk, self.users.get(sheet.annotator, self.change.author_id)
            spans = span_ids[spans_taken : (spans_taken := spans_taken + len(sheet.spans))]
            relations = relation_ids[relations_taken : (relations_taken := relations_taken + len(sheet.relations))]
            self._list_spans(rows, sheet.spans, spans, whose)
            self._list_relations(rows, sheet, relations, spans, whose)
            for span in sheet.rejected:
                rows[_REJECTIONS].append((*whose, span.start, span.end, self.labels[span.label]))
            for name in sorted(sheet.document_labels):
                rows[_LABELS].append((*whose, self.document_labels[name]))
            if any(sheet.meanings):
                rows[_CHAINS] += ((pk, _json(own)) for own in sheet.meanings.chains)
                rows[_VALUES] += ((*whose, *own) for own in sheet.meanings.values)
                rows[_LINKS] += ((*whose, *own) for own in sheet.meanings.links)
        for (table, columns), own in rows.items():
            if own:
                insert(table, columns, own)

    def _list_spans(self, rows: Rows, spans: Sequence[Span], ids: Sequence[int], whose: Values) -> None:
        labels, plain, twins, (sheet_id, by) = self.labels, rows[_PLAIN_SPANS], _twins(spans), whose
        for id, (start, end, label, _, fragments, attributes, note, _) in zip(ids, spans, strict=True):
            row = id, sheet_id, by, start, end, labels[label], _IMPORTED
            if fragments or attributes or note:
                twin = twins.get((start, end, label, fragments), 0)
                rows[_SPANS].append((*row, note, twin, _json(fragments), _json(attributes)))
            else:
                plain.append(row)

    def _list_relations(
        self, rows: Rows, sheet: Document, ids: Sequence[int], spans: Sequence[int], whose: Values
    ) -> None:
        for id, (type, args, attributes, note, inner) in zip(ids, sheet.relations, strict=True):
            rows[_RELATIONS].append((id, *whose, self.types[type], _IMPORTED, _json(attributes), note))
            for role, fillers in args.items():
                for span, other in zip(fillers, inner.get(role, [None] * len(fillers)), strict=True):
                    rows[_ARGUMENTS].append(
                        (id, self.roles[type][role], spans[span], None if other is None else ids[other])
                    )
        for type, places in sheet.rejected_relations:
            packed = [[start, end, self.labels[label]] for start, end, label in places]
            rows[_RELATION_REJECTIONS].append((*whose, self.types[type], _json(packed)))


def _document_values(document: Document) -> Values:
    text, original = document.text, document.original.as_posix() if document.original else ""
    as_json = _json(document.meta, "{}"), _json(document.page_starts, "[]"), _json(document.elements, "[]")
    return document.id, len(text), text, original, *as_json


def _twins(spans: Sequence[Span]) -> dict[Values, int]:
    """For each discontinuous span, how many with the same place go before it. A whole one goes first."""
    if not (split := [span for span in spans if span.fragments]):
        return {}
    counts, twins = Counter(span.place for span in spans if not span.fragments), dict[Values, int]()
    for span in split:
        twins[*span.place, span.fragments] = counts[span.place]
        counts[span.place] += 1
    return twins


def _json(value: Any, empty: str | None = None) -> str | None:
    return json.dumps(value) if value else empty
