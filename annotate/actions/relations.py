from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.actions.spans import delete_relations, ensure_span
from annotate.models import Argument, Origin, RelationRejection, RelationType, Role, StoredRelation
from extraction.document import check_offsets
from extraction.errors import InputError


class Link(NamedTuple):
    """A relation, named by its content. A role may appear more than once, or not at all."""

    type: RelationType
    fillers: list[tuple[Role, Mark]]

    def readings(self) -> list[set[tuple[int, ...]]]:
        """As sets of (role, start, end, label). A symmetric pair has two."""
        roles, marks = [role.pk for role, _ in self.fillers], [mark for _, mark in self.fillers]
        orders = [marks, marks[::-1]] if self.type.is_symmetric and len(marks) == 2 else [marks]
        return [{(role, *mark.packed()) for role, mark in zip(roles, order, strict=True)} for order in orders]

    def pairs(self) -> list[list[list[int]]]:
        """The places of each pair that the bootstrapper could suggest for it. With more roles, all of them together."""
        roles = list(self.type.roles.all())
        places = [[mark.packed() for own, mark in self.fillers if own == role] for role in roles]
        return [list(pair) for pair in product(*places)] if len(roles) == 2 else [sorted(chain(*places))]


def draw(edit: Edit, link: Link, origin: Origin = Origin.DRAWN, extending: Link | None = None) -> None:
    """Spans that were only suggestions are accepted. `extending` is the same relation with fewer roles filled."""
    held = extending.fillers if extending else []
    if len({role for role, _ in link.fillers}) < 2 or len({mark for _, mark in link.fillers}) < len(link.fillers):
        raise InputError(f"{link.type.name} joins different spans in at least two roles.")
    if not set(held) <= set(link.fillers):
        raise InputError("A relation that is extended keeps the spans that it had.")
    for role, mark in link.fillers:
        if (role, mark) not in held and mark.label not in role.labels.all():
            raise InputError(f"The role {role.name} of {link.type.name} does not take {mark.label.name} spans.")
    spans = [ensure_span(edit, mark, Origin.ACCEPTED) for _, mark in link.fillers]
    edit.delete(_rejections(edit, link))
    smaller = _relations(edit, extending) if extending else []
    if _relations(edit, link):
        delete_relations(edit, smaller if held != link.fillers else [])
        return
    # One that is extended stays the same row, so it keeps its attributes and its place in other relations.
    for relation in smaller or [
        edit.create(StoredRelation(sheet=edit.sheet, type=link.type, author=edit.by, origin=origin))
    ]:
        filled = set(relation.arguments.values_list("role", "span")) if smaller else set()
        fillers = [(role, span) for (role, _), span in zip(link.fillers, spans, strict=True)]
        edit.create_all([Argument(relation=relation, role=r, span=s) for r, s in fillers if (r.pk, s.pk) not in filled])


def draw_where_marked(edit: Edit, links: Sequence[Link]) -> None:
    """Passes over one that someone has rejected, or whose spans they have marked otherwise."""
    marked = set(edit.sheet.spans.values_list("start", "end", "label")) if links else set()
    for link in links:
        is_allowed = all(mark.label in role.labels.all() for role, mark in link.fillers)
        if (
            is_allowed
            and marked.issuperset(tuple(mark.packed()) for _, mark in link.fillers)
            and not _rejections(edit, link)
        ):
            draw(edit, link, Origin.ACCEPTED_IN_BULK)


add_relation = sheet_action("Add a relation")(draw)


@sheet_action("Remove a relation")
def remove_relation(edit: Edit, link: Link) -> None:
    """It is rejected too, so that it does not come back as a suggestion."""
    if relations := _relations(edit, link):
        delete_relations(edit, relations)
        _reject(edit, link)


@sheet_action("Reject a suggested relation")
def reject_relation(edit: Edit, link: Link) -> None:
    for _, mark in link.fillers:
        check_offsets(mark.start, mark.end, edit.sheet.document.text)
    if not _relations(edit, link):
        _reject(edit, link)


def deny(edit: Edit, link: Link) -> None:
    """The text does not say so, whether or not someone had drawn it."""
    for _, mark in link.fillers:
        check_offsets(mark.start, mark.end, edit.sheet.document.text)
    delete_relations(edit, _relations(edit, link))
    _reject(edit, link)


def _reject(edit: Edit, link: Link) -> None:
    if len(link.fillers) > 1 and not _rejections(edit, link):
        edit.create_all(
            [RelationRejection(sheet=edit.sheet, type=link.type, places=pair, author=edit.by) for pair in link.pairs()]
        )


def _rejections(edit: Edit, link: Link) -> list[RelationRejection]:
    pairs = link.pairs()
    pairs += [pair[::-1] for pair in pairs if link.type.is_symmetric]
    return [
        rejection for rejection in edit.sheet.relation_rejections.filter(type=link.type) if rejection.places in pairs
    ]


def _relations(edit: Edit, link: Link) -> list[StoredRelation]:
    near = edit.sheet.relations.filter(
        type=link.type, arguments__span__start__in=[mark.start for _, mark in link.fillers[:1]]
    )
    fillers = defaultdict(set)
    for relation, *filler in Argument.objects.filter(relation__in=near).values_list(
        "relation", "role", "span__start", "span__end", "span__label"
    ):
        fillers[relation].add(tuple(filler))
    return list(StoredRelation.objects.filter(pk__in=[pk for pk, own in fillers.items() if own in link.readings()]))
