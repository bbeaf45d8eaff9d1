from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from django.db.models import QuerySet

from annotate.actions import jobs
from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.actions.spans import delete_relation, ensure_span
from annotate.models import Argument, Origin, RelationRejection, RelationType, Role, StoredRelation
from extraction.document import check_offsets
from extraction.errors import InputError


@sheet_action
def add_relation(edit: Edit, type: RelationType, marks: Sequence[Mark], origin: Origin = Origin.DRAWN) -> None:
    """A mark for each role. Those that were only suggestions are accepted."""
    roles = _roles_for(type, marks)
    spans = [ensure_span(edit, mark, Origin.ACCEPTED) for mark in marks]
    edit.delete(_rejections(edit, type, marks))
    if not _relations(edit, type, marks):
        relation = edit.create(StoredRelation(sheet=edit.sheet, type=type, author=edit.by, origin=origin))
        for role, span in zip(roles, spans, strict=True):
            edit.create(Argument(relation=relation, role=role, span=span))
        jobs.request_bootstrap(edit.sheet.project, type)


@sheet_action
def remove_relation(edit: Edit, relation_id: int) -> None:
    """It is rejected too, so that it does not come back as a suggestion."""
    for relation in edit.sheet.relations.filter(pk=relation_id):
        fillers = defaultdict(list)
        for role, *place in relation.arguments.order_by("role_id").values_list(
            "role", "span__start", "span__end", "span__label"
        ):
            fillers[role].append(place)
        type = relation.type
        delete_relation(edit, relation)
        if len(fillers) == type.roles.count() == 2:  # only those are ever suggested
            for places in product(*fillers.values()):
                edit.create(RelationRejection(sheet=edit.sheet, type=type, places=list(places), author=edit.by))


@sheet_action
def reject_relation(edit: Edit, type: RelationType, marks: Sequence[Mark]) -> None:
    _roles_for(type, marks)
    for mark in marks:
        check_offsets(mark.start, mark.end, edit.sheet.document.text)
    if not _relations(edit, type, marks) and not _rejections(edit, type, marks):
        places = [mark.packed() for mark in marks]
        edit.create(RelationRejection(sheet=edit.sheet, type=type, places=places, author=edit.by))
        jobs.request_bootstrap(edit.sheet.project, type)


def _roles_for(type: RelationType, marks: Sequence[Mark]) -> list[Role]:
    roles = list(type.roles.prefetch_related("labels"))
    if len(marks) != len(roles) or len(set(marks)) < len(marks):
        raise InputError(f"{type.name} joins {len(roles)} different spans.")
    for role, mark in zip(roles, marks, strict=True):
        if mark.label not in role.labels.all():
            raise InputError(f"The role {role.name} of {type.name} does not take {mark.label.name} spans.")
    return roles


def _orders(type: RelationType, marks: Sequence[Mark]) -> list[Sequence[Mark]]:
    return [marks, marks[::-1]] if type.is_symmetric else [marks]


def _rejections(edit: Edit, type: RelationType, marks: Sequence[Mark]) -> list[RelationRejection]:
    wanted = [[mark.packed() for mark in order] for order in _orders(type, marks)]
    return [rejection for rejection in edit.sheet.relation_rejections.filter(type=type) if rejection.places in wanted]


def _relations(edit: Edit, type: RelationType, marks: Sequence[Mark]) -> list[StoredRelation]:
    found: list[StoredRelation] = []
    for order in _orders(type, marks):
        relations: QuerySet[StoredRelation] = edit.sheet.relations.filter(type=type)
        for role, mark in zip(type.roles.all(), order, strict=True):
            relations = relations.filter(
                arguments__role=role, arguments__span__in=edit.sheet.spans.filter(**mark._asdict())
            )
        found += relations
    return found
