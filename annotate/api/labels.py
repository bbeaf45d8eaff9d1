"""Labels for spans and for documents, and relation types."""

from typing import Any

from rest_framework import serializers

from annotate.actions import labels, relation_types
from annotate.actions.relation_types import RoleSpec
from annotate.api.calls import Call, Done, Shape, call, done, named
from annotate.forms.relation_types import MOST_ROLES
from annotate.models import Rank, RelationType
from annotate.models.schema import COLOURS, LAYERS
from annotate.queries import schema
from annotate.queries.labels import usage
from annotate.queries.names import called
from extraction.document import MAX_LABELS
from extraction.errors import InputError
from extraction.relations.facts import METHODS


class Named(Shape):
    name = serializers.CharField()


class Label(Named):
    key = serializers.CharField(allow_blank=True, max_length=1)
    colour = serializers.ChoiceField(COLOURS)
    layer = serializers.ChoiceField(list(LAYERS), allow_null=True, help_text="Null leaves it to how the spans nest.")


class LabelInUse(Label):
    spans = serializers.IntegerField()
    relations = serializers.IntegerField()
    documents = serializers.IntegerField()


class NewLabels(Shape):
    names = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=MAX_LABELS)


class Merge(Shape):
    label: Any = serializers.CharField()
    into = serializers.CharField()


class Role(Named):
    labels = serializers.ListField(child=serializers.CharField())
    takes_phrases = serializers.BooleanField(required=False, help_text="Any English noun phrase fills it too.")
    least = serializers.FloatField(required=False, help_text="A value must hold a number between this and `most`.")
    most = serializers.FloatField(required=False)
    is_key = serializers.BooleanField(default=False, help_text="Each of its values has one fact at most.")


class Type(Named):
    is_symmetric = serializers.BooleanField(required=False, help_text="Fixed once the type is made.")
    is_synonymy = serializers.BooleanField(required=False, help_text="Its true facts are two names of one entity.")
    method = serializers.ChoiceField(list(METHODS), required=False)
    rivals = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Types whose true facts are false of this one."
    )
    roles = Role(many=True, min_length=2, max_length=MOST_ROLES)  # type: ignore[call-arg]


@call(Rank.VIEWER, gives=Label(many=True))
def list_labels(call: Call) -> Any:
    return Label(call.project.labels.all(), many=True).data


@call(Rank.CURATOR, takes=NewLabels, gives=Label(many=True), status=201)
def add_labels(call: Call) -> Any:
    return Label(labels.create_labels(call.project, call.given["names"], by=call.user), many=True).data


@call(Rank.CURATOR, gives=LabelInUse)
def get_label(call: Call, name: str) -> Any:
    """With what would go with it."""
    label = named(name, call.project.labels.all())
    return {**Label(label).data, **usage(label)}


@call(Rank.CURATOR, takes=Label, gives=Label)
def change_label(call: Call, name: str) -> Any:
    label = named(name, call.project.labels.all())
    labels.update_label(label, **{**Label(label).data, **call.given}, by=call.user)
    return Label(label).data


@call(Rank.CURATOR, gives=Done)
def delete_label(call: Call, name: str) -> Any:
    """With its spans and their relations. It can be undone."""
    return done(labels.delete_label(named(name, call.project.labels.all()), by=call.user))


@call(Rank.CURATOR, takes=Merge, gives=Done)
def merge_labels(call: Call) -> Any:
    label, into = (called(call.given[key], call.project.labels.all()) for key in ("label", "into"))
    return done(labels.merge_label(label, into, by=call.user))


@call(Rank.VIEWER, gives=Named(many=True))
def list_document_labels(call: Call) -> Any:
    return list(call.project.document_labels.values("name"))


@call(Rank.CURATOR, takes=NewLabels, gives=Named(many=True), status=201)
def add_document_labels(call: Call) -> Any:
    labels.create_document_labels(call.project, call.given["names"], by=call.user)
    return [{"name": name} for name in call.given["names"]]


@call(Rank.CURATOR, takes=Named, gives=Named)
def rename_document_label(call: Call, name: str) -> Any:
    label = named(name, call.project.document_labels.all())
    labels.rename_document_label(label, call.given.get("name", label.name), by=call.user)
    return {"name": label.name}


@call(Rank.CURATOR, gives=Done)
def delete_document_label(call: Call, name: str) -> Any:
    return done(labels.delete_document_label(named(name, call.project.document_labels.all()), by=call.user))


@call(Rank.VIEWER, gives=Type(many=True))
def list_relation_types(call: Call) -> Any:
    return [*map(schema.with_constraints, call.project.relation_types.all())]


@call(Rank.CURATOR, takes=Type, gives=Type, status=201)
def add_relation_type(call: Call) -> Any:
    return _saved(call, RelationType(project=call.project, is_symmetric=call.given.get("is_symmetric", False)))


@call(Rank.CURATOR, takes=Type, gives=Type)
def change_relation_type(call: Call, name: str) -> Any:
    """Its roles keep their number and order."""
    type = named(name, call.project.relation_types.all())
    if call.given.get("is_symmetric", type.is_symmetric) != type.is_symmetric:
        raise InputError("Whether a type is symmetric cannot change, as verdicts are keyed by it.")
    return _saved(call, type)


def _saved(call: Call, type: RelationType) -> Any:
    held = call.project.labels.all()
    roles = [
        RoleSpec(**role | {"labels": [called(name, held) for name in role["labels"]]}) for role in call.given["roles"]
    ]
    if not all(role.labels or role.takes_phrases for role in roles):
        raise InputError("Each role needs a label, or `takes_phrases`.")
    rivals = [called(name, call.project.relation_types.all()) for name in call.given.get("rivals", ())]
    details = {"method": call.given.get("method"), "rivals": rivals, "is_synonymy": call.given.get("is_synonymy")}
    return schema.with_constraints(
        relation_types.save_relation_type(type, call.given["name"], roles, by=call.user, **details)
    )


@call(Rank.CURATOR)
def delete_relation_type(call: Call, name: str) -> None:
    """Only one that holds no one's relations, seeds or verdicts."""
    relation_types.delete_relation_type(named(name, call.project.relation_types.all()), by=call.user)
