"""Verdicts that concern a fact and its sentence together. Each is one change."""

from collections.abc import Callable, Sequence

from django.utils import timezone

from annotate.actions import relations, spans
from annotate.actions.editing import Edit, Mark, edit_sheets
from annotate.actions.facts import Status, set_verdicts, verdict_change
from annotate.actions.history import Entry, record
from annotate.actions.relations import Link
from annotate.actions.writing import locked
from annotate.models import Change, Evidence, FactClaim, Origin, RelationType, Sheet, User
from annotate.models.facts import fact_key
from annotate.queries.naming import naming_of, with_referents
from extraction.document import Document, normalised
from extraction.errors import InputError
from extraction.text.phrases import pattern_of

Place = Sequence[int]  # start, end, label id


def claim(type: RelationType, user: User, key: str) -> None:
    row = FactClaim(type=type, user=user, key=key, at=timezone.now())
    FactClaim.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["type", "user"], update_fields=["key", "at"]
    )


def accept_but_not_here(type: RelationType, document_id: int, places: Sequence[Place], *, by: User) -> Change:
    """The fact is true, and this sentence does not say so."""
    with locked(type.project):
        sheet, link = _link(type, document_id, places)
        change = _edited(
            type, "Accept a fact but not its sentence, of", sheet, by, lambda edit: relations.deny(edit, link)
        )
        set_verdicts(entry := Entry(by), type, [_values(sheet, link)], Status.ACCEPTED, is_reviewed=True)
        record(change, entry)
        for evidence in Evidence.objects.filter(fact__type=type, document=document_id):
            if evidence.places == [list(place) for place in places]:
                evidence.delete()
    return change


def fix_spans(
    type: RelationType, document_id: int, places: Sequence[Place], values: Sequence[str], *, by: User
) -> Change:
    """The sentence states these values. They are marked and related, and their fact replaces the found one."""
    with locked(type.project):
        sheet, found = _link(type, document_id, places)
        text = sheet.document.text
        wrong = _values(sheet, found)
        fillers = zip(found.fillers, wrong, values, strict=True)
        meant = Link(
            type, [(role, own if new == old else _nearest(text, own, new)) for (role, own), old, new in fillers]
        )
        stand_ins = set(sheet.document.mentions.filter(is_stand_in=True).values_list("start", "end"))

        def fix(edit: Edit) -> None:
            for (_, mark), (_, wanted) in zip(found.fillers, meant.fillers, strict=True):
                if wanted[:2] not in stand_ins:  # as a span, "she" would teach the tagger that it is a name
                    spans.correct(edit, mark, wanted)
            if stand_ins.isdisjoint(mark[:2] for _, mark in meant.fillers):
                relations.draw(edit, meant, Origin.DRAWN)

        change, entry = _edited(type, "Fix the spans of a fact of", sheet, by, fix), Entry(by)
        if fact_key(type, wrong) != fact_key(type, right := _values(sheet, meant)):
            set_verdicts(entry, type, [wrong], Status.REJECTED, is_reviewed=True)
        set_verdicts(entry, type, [right], Status.ACCEPTED, is_reviewed=False)
        record(change, entry)
    return change


def _link(type: RelationType, document_id: int, places: Sequence[Place]) -> tuple[Sheet, Link]:
    sheet = type.project.sheets.shared().filter(document=document_id).select_related("document").first()
    labels, roles = type.project.labels.in_bulk(), list(type.roles.all())
    if not sheet or len(places) != len(roles) or not all(label in labels for _, _, label in places):
        raise InputError("That sentence has changed since it was shown. Reload the page.")
    if sheet.is_blind:
        raise InputError("That document is being annotated blind, so only the fact itself can be judged.")
    marks = (Mark(start, end, labels[label]) for start, end, label in places)
    return sheet, Link(type, list(zip(roles, marks, strict=True)))


def _edited(type: RelationType, action: str, sheet: Sheet, by: User, operation: Callable[[Edit], None]) -> Change:
    edit_sheets(change := verdict_change(type, action, by), [sheet], operation)
    return change


def _values(sheet: Sheet, link: Link) -> list[str]:
    document = Document(sheet.document.text, str(sheet.document_id))
    [document] = [document] if link.type.is_synonymy else with_referents([document])
    return naming_of(link.type)(
        [document.value_at((mark.start, mark.end, str(mark.label.pk))) for _, mark in link.fillers]
    )


def _nearest(text: str, mark: Mark, value: str) -> Mark:
    if normalised(value) == normalised(text[mark.start : mark.end]):
        return mark
    found = pattern_of(value).finditer(text, max(mark.start - 600, 0), mark.end + 600) if value.strip() else ()
    if not (best := min(found, key=lambda match: abs(match.start() - mark.start), default=None)):
        raise InputError(f"The sentence does not have the words “{value[:100]}”.")
    return Mark(*best.span(), mark.label)
