"""A project's saved patterns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from django.db.models import QuerySet

from annotate.models import Rule
from annotate.queries.labels import heirs
from extraction.document import Document, Span, SuggestedRelation
from extraction.rules import suggesting
from extraction.rules.language import Field, Query, parse, respelled

ASSUMED_RIGHT, ASSUMED_WRONG = 3, 1  # whoever saved it has seen its hits
LEARNED_RIGHT, LEARNED_WRONG = 2, 1  # no one has


def rules_of(project_id: int) -> QuerySet[Rule]:
    rules = Rule.objects.filter(label__project=project_id)
    return rules.select_related("score", "label__project", "type").prefetch_related("type__roles")


def spelled(rule: Rule) -> str:
    return spellings([rule])[0]


def spellings(rules: Sequence[Rule]) -> list[str]:
    """Of one project's patterns, with the names that their labels and roles have now."""
    if not rules:
        return []
    project = rules[0].label.project
    names, labels = dict(project.labels.values_list("pk", "name")), heirs(project.pk)

    def spelling(rule: Rule) -> str:
        now = _by_position(names.get(int(labels.get(str(id), 0)), "deleted label") for id in rule.slot_labels)
        roles = _by_position(own.name for own in rule.type.roles.all()) if rule.type else {}
        return respelled(rule.pattern, lambda name: now.get(name, name), roles.__getitem__)

    return [*map(spelling, rules)]


def tally_of(rule: Rule) -> tuple[int, int]:
    return (rule.score.right, rule.score.wrong) if hasattr(rule, "score") else (0, 0)


def usable(rule: Rule, labels: Mapping[str, str]) -> suggesting.Rule:
    """`labels` is from `heirs`."""
    (right, wrong), prior = (
        tally_of(rule),
        (LEARNED_RIGHT, LEARNED_WRONG) if rule.is_learned else (ASSUMED_RIGHT, ASSUMED_WRONG),
    )
    roles = tuple(str(own.pk) for own in rule.type.roles.all()) if rule.type else ()
    query = _parsed(rule.pattern, tuple(labels.get(str(id), "") for id in rule.slot_labels), roles)
    chance = round((right + prior[0]) / (right + wrong + sum(prior)), 4)
    return suggesting.Rule(query, rule.slot, str(rule.label_id), chance, str(rule.type_id or ""), rule.is_learned)


@lru_cache(maxsize=1_000)
def _parsed(pattern: str, labels: tuple[str, ...], roles: tuple[str, ...]) -> Query:
    query = parse(pattern, _by_position(labels))
    named = (
        own._replace(role=roles[int(own.role)]) if isinstance(own, Field) and own.role else own
        for own in query.patterns[0]
    )
    return query._replace(patterns=(tuple(named), *query.patterns[1:]))


def _by_position(names: Iterable[str]) -> dict[str, str]:
    return {str(number): own for number, own in enumerate(names)}


def suggestions(
    project_id: int, documents: Sequence[Document], labels: Mapping[str, str]
) -> list[tuple[list[Span], list[SuggestedRelation]]]:
    rules = list(rules_of(project_id).filter(is_enabled=True))
    language = rules[0].label.project.language if rules else "en"
    return suggesting.suggestions([usable(own, labels) for own in rules], documents, language)
