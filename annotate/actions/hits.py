"""What can be done with the hits of a search."""

from collections import defaultdict
from collections.abc import Sequence

from annotate.actions.editing import Edit, Mark, edit_many
from annotate.actions.facts import Status, judge_facts
from annotate.actions.rules import check_slot
from annotate.actions.spans import add_where_free
from annotate.models import Change, Label, Origin, Rank, RelationType, User
from annotate.models.facts import fact_key
from annotate.queries.naming import naming_of
from annotate.queries.search import Found
from extraction.document import Span
from extraction.errors import InputError
from extraction.overlaps import longest_first
from extraction.rules import suggesting
from extraction.rules.language import Query


def label_hits(query: Query, hits: Sequence[Found], slot: int | None, label: Label, *, by: User) -> tuple[Change, int]:
    """With how many spans it added. Blind documents are left alone, and so is whatever a person has settled."""
    check_slot(query, slot)
    change = Change(project=label.project, author=by, action=f"Label hits as {label.name}", undo_rank=Rank.CURATOR)
    spans, added = defaultdict(list), 0
    for found in hits:
        spans[found.sheet_id].append(Span(*suggesting.part_of(found.hit, slot), ""))

    def add(edit: Edit) -> None:
        nonlocal added
        if not edit.sheet.is_blind and label.pk not in edit.sheet.complete_labels:
            marks = [Mark(own.start, own.end, label) for own in longest_first(spans[edit.sheet.pk])]
            add_where_free(edit, marks, Origin.ACCEPTED_IN_BULK)
            added += len(edit.steps)

    edit_many(change, list(spans), add)
    return change, added


def seed_with(
    query: Query, hits: Sequence[Found], type: RelationType, *, is_reversed: bool, by: User
) -> tuple[Change, int]:
    """A fact that has a verdict already keeps it."""
    if len(query.slots) != 2 or type.roles.count() != 2:
        raise InputError("Seeds need a pattern with two slots, and a relation type with two roles.")
    judged, naming = set(type.verdicts.values_list("key", flat=True)), naming_of(type)
    facts = (own.values[::-1] if is_reversed else own.values for own in hits)
    return judge_facts(type, [own for own in facts if fact_key(type, naming(own)) not in judged], Status.SEED, by=by)
