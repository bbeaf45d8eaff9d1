"""Saved patterns: people's own, and those that they have had learned."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.writing import announce, locked
from annotate.models import Change, Event, Job, Label, Project, Rank, RelationType, Rule, RuleScore, User
from annotate.queries import rules
from annotate.queries.labels import heirs
from annotate.queries.search import query_of
from extraction.document import normalised
from extraction.errors import InputError
from extraction.rules.language import Query, parse, respelled

MOST_RULES = 200


def save_rule(project: Project, text: str, slot: int | None, label: Label | None, *, by: User) -> Change:
    """A pattern with fields needs neither a slot nor a label."""
    with locked(project):
        rule = Rule(author=by, **_unused(project, _typed(project, text, slot, label)))
        if rules.rules_of(project.pk).count() >= MOST_RULES:
            raise InputError(f"A project can have {MOST_RULES} rules at most.")
        (entry := Entry(by)).create(rule)
        return _recorded(project, f"Save a rule for {rule.type or rule.label}", entry)


def change_rule(rule: Rule, *, text: str | None = None, is_enabled: bool | None = None, by: User) -> Change:
    """One that a person has rewritten is theirs, and learning again leaves it alone."""
    with locked(project := rule.label.project):
        entry = Entry(by)
        if text is not None and text.strip() != rules.spelled(rule):
            entry.update(
                rule,
                **_unused(project, _typed(project, text, rule.slot, rule.label, rule.type), rule),
                is_learned=False,
            )
            RuleScore.objects.filter(rule=rule).delete()
        if is_enabled is not None:
            entry.update(rule, is_enabled=is_enabled)
        return _recorded(project, f"Change a rule for {rule.type or rule.label}", entry)


def delete_rule(rule: Rule, *, by: User) -> Change:
    with locked(project := rule.label.project):
        (entry := Entry(by)).delete([rule])
        return _recorded(project, f"Delete a rule for {rule.type or rule.label}", entry)


def start_learning(project: Project, *, by: User) -> Job:
    with locked(project):
        jobs.request(project, "whisk", by=by)
        return project.jobs.get(kind="whisk", state=Job.State.WAITING)


def replace_learned(project: Project, found: Sequence[tuple[str, str]], *, by: User | None) -> int:
    """From each one's type and pattern, which names labels and roles by id. One that is turned off stays off."""
    with locked(project):
        entry, ids = Entry(by), {str(pk): pk for pk in project.labels.values_list("pk", flat=True)}
        types = {str(own.pk): own for own in project.relation_types.all()}
        entry.delete(rules.rules_of(project.pk).filter(is_learned=True, is_enabled=True))
        room, count = MOST_RULES - rules.rules_of(project.pk).count(), 0
        for type, text in (own for own in found if not own[0] or own[0] in types):
            roles = [str(own.pk) for own in types[type].roles.all()] if type else []
            with suppress(InputError):  # it is there already, or its label has gone meanwhile
                label = int(parse(text, {own: own for own in ids}).fields[0].label)
                values = _stored(text, ids, roles) | {
                    "label_id": label,
                    "type_id": int(type) if type else None,
                    "slot": None,
                }
                if count < room:
                    entry.create(Rule(author=by, is_learned=True, **_unused(project, values)))
                    count += 1
        _recorded(project, "Learn rules", entry)
    return count


def store_scores(project: Project, tallies: Mapping[int, tuple[int, int]]) -> None:
    with locked(project):
        held = list(rules.rules_of(project.pk).filter(pk__in=tallies).values_list("pk", flat=True))
        RuleScore.objects.filter(rule__in=held).delete()
        RuleScore.objects.bulk_create(RuleScore(rule_id=pk, right=tallies[pk][0], wrong=tallies[pk][1]) for pk in held)


def check_slot(query: Query, slot: int | None) -> None:
    if slot is not None and slot >= len(query.slots):
        raise InputError(f"The pattern has no slot {slot + 1}.")


def _typed(
    project: Project, text: str, slot: int | None, label: Label | None, usual: RelationType | None = None
) -> dict[str, Any]:
    query, ids = query_of(project, text), {normalised(own.name): own.pk for own in project.labels.all()}
    if query.fields:
        slot, label_id = None, int(query.fields[0].label)
    elif label:
        label_id = label.pk
    else:
        raise InputError("Say what gets which label, as in based in {LOC: <NP>}.")
    check_slot(query, slot)
    type = _type_of(project, query, usual)
    roles = [normalised(own.name) for own in type.roles.all()] if type else []
    return _stored(text, ids, roles) | {"label_id": label_id, "type_id": type and type.pk, "slot": slot}


def _type_of(project: Project, query: Query, usual: RelationType | None) -> RelationType | None:
    """The one whose roles its fields name."""
    wanted = {(normalised(own.role), int(own.label)) for own in query.fields}
    if not any(role for role, _ in wanted):
        return None
    if len({role for role, _ in wanted}) < 2 or not all(role for role, _ in wanted):
        raise InputError("For a relation, each field names its role, and there are two roles at least.")
    types = [
        type
        for type in project.relation_types.prefetch_related("roles__labels")
        if wanted <= {(normalised(role.name), label.pk) for role in type.roles.all() for label in role.labels.all()}
    ]
    if usual not in types and len(types) != 1:
        raise InputError(
            f"{'Several relation types have' if types else 'No relation type has'} these roles for these labels."
        )
    return usual if usual in types else types[0]


def _stored(text: str, ids: Mapping[str, int], roles: list[str]) -> dict[str, Any]:
    slot_labels = list[int]()

    def position(name: str) -> str:
        if normalised(name) not in ids:
            return name.strip().upper()
        slot_labels.append(ids[normalised(name)])
        return str(len(slot_labels) - 1)

    pattern = respelled(text.strip(), position, lambda role: str(roles.index(normalised(role))))
    return {"pattern": pattern, "slot_labels": slot_labels}


def _unused(project: Project, values: dict[str, Any], own: Rule | None = None) -> dict[str, Any]:
    rules.usable(Rule(**values), heirs(project.pk))  # as it is stored, it may be too long
    alike = Rule.objects.filter(**{name: value for name, value in values.items() if name != "slot_labels"})
    if any(other.slot_labels == values["slot_labels"] and other != own for other in alike):
        raise InputError("That rule is saved already.")
    return values


def _recorded(project: Project, action: str, entry: Entry) -> Change:
    record(change := Change(project=project, author=entry.by, action=action, undo_rank=Rank.CURATOR), entry)
    jobs.request(project, "refit")
    jobs.request_bootstrap(project)
    announce(project, Event.Topic.SUGGESTIONS)
    return change
