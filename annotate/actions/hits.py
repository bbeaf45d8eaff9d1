"""What can be done with the hits of a search."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from annotate.actions import jobs
from annotate.actions.editing import Edit, Mark, edit_many
from annotate.actions.facts import Status, judge_facts
from annotate.actions.history import Entry, record
from annotate.actions.spans import add_where_free
from annotate.actions.writing import announce, locked
from annotate.models import Change, Event, Label, Origin, Project, Rank, RelationType, Rule, RuleScore, User
from annotate.models.facts import fact_key
from annotate.queries import rules
from annotate.queries.labels import heirs
from annotate.queries.search import Found, query_of
from extraction.document import Document, Span, normalised
from extraction.errors import InputError
from extraction.overlaps import longest_first
from extraction.rules import suggesting
from extraction.rules.language import Query, respelled

MOST_RULES = 200


def label_hits(query: Query, hits: Sequence[Found], slot: int | None, label: Label, *, by: User) -> tuple[Change, int]:
    """With how many spans it added. Blind documents are left alone, and so is whatever a person has settled."""
    _check_slot(query, slot)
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
    judged = set(type.verdicts.values_list("key", flat=True))
    facts = (own.values[::-1] if is_reversed else own.values for own in hits)
    return judge_facts(type, [own for own in facts if fact_key(type, own) not in judged], Status.SEED, by=by)


def save_rule(text: str, slot: int | None, label: Label, *, by: User) -> Change:
    project, slot_labels = label.project, list[int]()
    ids = {normalised(name): pk for pk, name in project.labels.values_list("pk", "name")}
    _check_slot(query_of(project, text), slot)

    def position(name: str) -> str:
        if normalised(name) not in ids:
            return name.strip().upper()
        slot_labels.append(ids[normalised(name)])
        return str(len(slot_labels) - 1)

    values: dict[str, Any] = {"label": label, "pattern": respelled(text.strip(), position), "slot": slot}
    rules.usable(Rule(slot_labels=slot_labels, **values), heirs(project.pk))  # as it is stored, it may be too long
    with locked(project):
        if any(own.slot_labels == slot_labels for own in Rule.objects.filter(**values)):
            raise InputError("That rule is saved already.")
        if rules.rules_of(project.pk).count() >= MOST_RULES:
            raise InputError(f"A project can have {MOST_RULES} rules at most.")
        (entry := Entry(by)).create(Rule(slot_labels=slot_labels, author=by, **values))
        return _recorded(project, f"Save a rule for {label.name}", entry)


def delete_rule(rule: Rule, *, by: User) -> Change:
    with locked(project := rule.label.project):
        (entry := Entry(by)).delete([rule])
        return _recorded(project, f"Delete a rule for {rule.label.name}", entry)


def score_rules(project: Project, documents: Sequence[Document]) -> None:
    labels = heirs(project.pk)
    for rule in rules.rules_of(project.pk):
        right, wrong = suggesting.tally(rules.usable(rule, labels), documents, project.language)
        with locked(project):
            if Rule.objects.filter(pk=rule.pk).exists():
                RuleScore.objects.update_or_create(rule=rule, defaults={"right": right, "wrong": wrong})


def _recorded(project: Project, action: str, entry: Entry) -> Change:
    record(change := Change(project=project, author=entry.by, action=action, undo_rank=Rank.CURATOR), entry)
    jobs.request(project, "refit")
    jobs.request_bootstrap(project)
    announce(project, Event.Topic.SUGGESTIONS)
    return change


def _check_slot(query: Query, slot: int | None) -> None:
    if slot is not None and slot >= len(query.slots):
        raise InputError(f"The pattern has no slot {slot + 1}.")
