"""Merging annotators' own sheets into the shared one, which ends a document's blind annotation."""

from collections.abc import Mapping, Sequence

from annotate.actions import sheets
from annotate.actions.editing import Edit, edit_many, edit_sheets
from annotate.actions.writing import locked
from annotate.models import Argument, Change, Origin, Project, Rank, Sheet, SheetLabel, StoredRelation, StoredSpan, User
from annotate.queries import blind
from extraction.document import Document
from extraction.errors import InputError


def adjudicate(project: Project, document_id: int, choices: Mapping[int, int], seen: str, *, by: User) -> Change:
    """`choices` has the chosen option of each dispute, in the comparison whose fingerprint is `seen`."""
    change = Change(project=project, author=by, action="Adjudicate a document", undo_rank=Rank.CURATOR)
    with locked(project):
        case = blind.case_of(project, document_id, by)
        if case.fingerprint != seen:
            raise InputError("An annotator changed their sheet meanwhile. Check the choices, and save again.")
        merged = case.comparison.merged(choices)
        edit_sheets(change, [case.shared], lambda edit: _fill(edit, merged))
    return change


def merge_agreed(project: Project, *, by: User) -> tuple[Change, int]:
    """Every finished document on which the annotators do not differ at all."""
    change = Change(project=project, author=by, action="Merge the documents that agree", undo_rank=Rank.CURATOR)

    def merge(edit: Edit) -> None:
        if blind.ready(project, by).filter(pk=edit.sheet.pk).exists():
            comparison = blind.compare(project, edit.sheet).comparison
            if not comparison.disputes:
                _fill(edit, comparison.merged({}))

    sheet_ids: Sequence[int] = list(blind.ready(project, by).values_list("pk", flat=True))
    return change, edit_many(change, sheet_ids, merge)


def _fill(edit: Edit, merged: Document) -> None:
    sheet: Sheet = edit.sheet
    common = {"sheet": sheet, "author": edit.by, "origin": Origin.MERGED}
    spans = [
        StoredSpan(
            start=span.start,
            end=span.end,
            label_id=int(span.label),
            fragments=[list(piece) for piece in span.fragments] or None,
            attributes=dict(span.attributes) or None,
            note=span.note,
            **common,
        )
        for span in merged.spans
    ]
    edit.create_all(spans)
    for type, args, attributes, note, _ in merged.relations:
        relation = edit.create(
            StoredRelation(type_id=int(type), attributes=dict(attributes) or None, note=note, **common)
        )
        edit.create_all(
            [Argument(relation=relation, role_id=int(role), span=spans[i]) for role in args for i in args[role]]
        )
    edit.create_all(
        [SheetLabel(sheet=sheet, label_id=int(label), author=edit.by) for label in sorted(merged.document_labels)]
    )
    edit.update(sheet, is_blind=False, comments=[*sheet.comments, *map(list, merged.comments)])
    sheets.finish(edit, [int(label) for label in merged.complete_labels or ()], is_credited=False)
