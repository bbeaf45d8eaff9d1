"""Learns a wrapper for each template among the labelled pages. Unlabelled pages settle what those leave open."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from extraction.rules.wrappers.extractors import Scope
from extraction.rules.wrappers.fields import Lesson, Look, choices_for
from extraction.rules.wrappers.pages import Page
from extraction.rules.wrappers.proposing import common_steps, loosened
from extraction.rules.wrappers.records import Key, Record, containers, extent, marked_records
from extraction.rules.wrappers.wrapper import SAME_TEMPLATE, Field, Wrapper, likeness

OTHER_PAGES, OTHER_RECORDS = 60, 200  # that each wrapper is tried on


def by_template(labelled: Sequence[Page]) -> list[list[Page]]:
    sites: list[list[Page]] = []
    for page in (own for own in labelled if own.document.spans):
        alike = (site for site in sites if likeness(site[0].template, page.template) >= SAME_TEMPLATE)
        if site := next(alike, None):
            site.append(page)
        else:
            sites.append([page])
    return sites


def induced(labelled: Sequence[Page], unlabelled: Sequence[Page]) -> Wrapper:
    """The labelled pages are of one template."""
    type, roles = _relation_in(labelled)
    records = {page: found for page in labelled if (found := marked_records(page, type, roles))}
    held = {page: containers(page, own) for page, own in records.items()}
    nodes = [node for own in held.values() for node in own]
    is_flat = any(len(own) > 1 and not held[page] for page, own in records.items())
    levels = [] if is_flat or not nodes else common_steps(nodes, [list(own.upwards())[-1] for own in nodes])
    paths, examples = [steps for steps, _ in loosened(levels)] if levels else [()], sum(map(len, records.values()))
    is_flat = not levels and any(len(own) > 1 for own in records.values())
    wrapper = Wrapper([own.template for own in labelled], paths[0], is_flat, [], type, examples)
    pages = [*labelled, *[own for own in unlabelled if wrapper.likeness(own) >= SAME_TEMPLATE][:OTHER_PAGES]]
    others = [scope for page in pages for scope in wrapper.scopes(page)]
    others = others[:: len(others) // OTHER_RECORDS + 1]
    taught = [scoped for page, own in records.items() for scoped in _scoped(wrapper, page, own)]
    keys = dict.fromkeys(key for own in records.values() for record in own for key in record)
    wrapper = wrapper._replace(fields=[own for key in keys if (own := _field(key, taught, others)).choices])
    return max((wrapper._replace(container=own) for own in paths), key=lambda own: _whole_records(own, pages))


def _relation_in(pages: Sequence[Page]) -> tuple[str, dict[str, str]]:
    """The commonest type, with each label's usual role in it."""
    relations = [(own.document, relation) for own in pages for relation in own.document.relations]
    [(type, _)] = Counter(own.label for _, own in relations).most_common(1) or [("", 0)]
    roles = Counter(
        (document.spans[filler].label, role)
        for document, relation in relations
        if relation.label == type
        for role, fillers in relation.args.items()
        for filler in fillers
    )
    return type, dict(pair for pair, _ in reversed(roles.most_common()))


def _scoped(wrapper: Wrapper, page: Page, records: list[Record]) -> Iterator[tuple[Scope, list[Record]]]:
    for scope in wrapper.scopes(page):
        if inside := [own for own in records if scope.node.first <= extent(own)[0] < scope.node.end]:
            yield scope, inside


def _field(key: Key, taught: list[tuple[Scope, list[Record]]], others: list[Scope]) -> Field:
    lessons = [_lesson(key, *own) for own in taught]
    if not (texts := [own.scope.page.text_of(value) for own in lessons for value in own.values]):
        return Field(key, [], Look.of([""]), False, 0)
    is_required = all(key in record for _, own in taught for record in own)
    field = Field(key, choices_for(lessons, others, look := Look.of(texts)), look, is_required, 0)
    return field._replace(share=mean(bool(field.values(own)) for own in others))


def _lesson(key: Key, scope: Scope, records: list[Record]) -> Lesson:
    """On an open sheet, a person may have stopped in the middle of a list, or not have come to a field yet."""
    page, document = scope.page, scope.page.document
    values, judged = sorted(value for own in records for value in own.get(key, ())), (scope.node.first, scope.node.end)
    if scope.node is page.root and not document.is_complete_for(key.label):
        is_list = len(records) > 1 or (len(values) > 1 and len(records[0]) == 1)
        judged = (0, extent(records[-1])[1]) if is_list else judged if values else (0, 0)
    rejected = (page.range_of(own.start, own.end) for own in document.rejected if own.label == key.label)
    return Lesson(scope, values, judged, frozenset(filter(None, rejected)))


def _whole_records(wrapper: Wrapper, pages: list[Page]) -> int:
    """Those that a looser path finds twice, in elements that hold each other, count against it."""
    usual, count = [own.key for own in wrapper.fields if own.is_required], 0
    for page in pages[:10] if wrapper.container else ():
        found = [own for scope in wrapper.scopes(page) for own in wrapper.records(scope)]
        values = Counter(value for own in found for values in own.values() for value in set(values))
        whole = sum(all(key in own for key in usual) for own in found)
        count += 2 * whole - len(found) - 2 * sum(own > 1 for own in values.values())
    return count
