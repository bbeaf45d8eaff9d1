"""A project's saved patterns."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from django.db.models import QuerySet

from annotate.models import Project, Rule
from annotate.queries.labels import heirs
from extraction.document import Document, Span
from extraction.rules import suggesting
from extraction.rules.language import Query, parse, respelled

ASSUMED_RIGHT, ASSUMED_WRONG = 3, 1  # whoever saved it has seen its hits


def rules_of(project_id: int) -> QuerySet[Rule]:
    return Rule.objects.filter(label__project=project_id).select_related("score", "label__project")


def spelled(rule: Rule) -> str:
    """Its pattern, with the names that its labels have now."""
    names, labels = dict(rule.label.project.labels.values_list("pk", "name")), heirs(rule.label.project_id)
    now = {
        str(number): names.get(int(labels.get(str(id), 0)), "deleted label")
        for number, id in enumerate(rule.slot_labels)
    }
    return respelled(rule.pattern, lambda name: now.get(name, name))


def usable(rule: Rule, labels: Mapping[str, str]) -> suggesting.Rule:
    """`labels` is from `heirs`."""
    right, wrong = (rule.score.right, rule.score.wrong) if hasattr(rule, "score") else (0, 0)
    chance = (right + ASSUMED_RIGHT) / (right + wrong + ASSUMED_RIGHT + ASSUMED_WRONG)
    query = _parsed(rule.pattern, tuple(labels.get(str(id), "") for id in rule.slot_labels))
    return suggesting.Rule(query, rule.slot, str(rule.label_id), round(chance, 4))


@lru_cache(maxsize=1_000)
def _parsed(pattern: str, labels: tuple[str, ...]) -> Query:
    return parse(pattern, {str(number): own for number, own in enumerate(labels)})


def suggestions(project_id: int, documents: Sequence[Document], labels: Mapping[str, str]) -> list[list[Span]]:
    rules, language = rules_of(project_id), Project.objects.values_list("language", flat=True).get(pk=project_id)
    return suggesting.suggestions([usable(own, labels) for own in rules], documents, language)
