"""Saved patterns."""

from typing import Any

from rest_framework import serializers

from annotate.actions import rules as actions
from annotate.api.calls import Call, Done, Shape, call, done, found
from annotate.api.models import JobState
from annotate.api.search import Marking
from annotate.models import Rank
from annotate.models import Rule as StoredRule
from annotate.queries import rules
from annotate.queries.names import called
from extraction.rules.language import LONGEST


class NewRule(Marking):
    label: Any = serializers.CharField(required=False, help_text="Not needed if the pattern has fields.")
    pattern = serializers.CharField(max_length=LONGEST)


class RuleChange(Shape):
    pattern = serializers.CharField()
    is_enabled = serializers.BooleanField()


class Rule(RuleChange, Marking):
    id = serializers.IntegerField()
    relation = serializers.CharField(allow_null=True, help_text="The type that its fields make.")
    is_learned = serializers.BooleanField()
    right, wrong = (
        serializers.IntegerField(help_text="In the documents that people have worked on.") for _ in range(2)
    )


@call(Rank.VIEWER, gives=Rule(many=True))
def list_rules(call: Call) -> Any:
    saved = list(rules.rules_of(call.project.pk))
    return [
        {
            "id": own.pk,
            "pattern": text,
            "label": own.label.name,
            "slot": own.slot,
            "relation": own.type and own.type.name,
        }
        | {"is_enabled": own.is_enabled, "is_learned": own.is_learned}
        | dict(zip(("right", "wrong"), rules.tally_of(own), strict=True))
        for own, text in zip(saved, rules.spellings(saved), strict=True)
    ]


@call(Rank.CURATOR, takes=NewRule, gives=Done, status=201)
def save_rule(call: Call) -> Any:
    label = called(call.given["label"], call.project.labels.all()) if "label" in call.given else None
    return done(actions.save_rule(call.project, call.given["pattern"], call.given["slot"], label, by=call.user))


@call(Rank.CURATOR, takes=RuleChange, gives=Done)
def change_rule(call: Call, id: int) -> Any:
    text, is_enabled = call.given.get("pattern"), call.given.get("is_enabled")
    return done(actions.change_rule(_rule(call, id), text=text, is_enabled=is_enabled, by=call.user))


@call(Rank.CURATOR, gives=Done)
def delete_rule(call: Call, id: int) -> Any:
    return done(actions.delete_rule(_rule(call, id), by=call.user))


@call(Rank.CURATOR, gives=JobState, status=202)
def learn_rules(call: Call) -> Any:
    """They replace those learned before, except any that has been rewritten or turned off."""
    return JobState(actions.start_learning(call.project, by=call.user)).data


def _rule(call: Call, id: int) -> StoredRule:
    return found(rules.rules_of(call.project.pk).filter(pk=id).first(), "rule")
