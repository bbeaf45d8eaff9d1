"""Entities, and the verdicts that shape them."""

from typing import Any

from rest_framework import serializers

from annotate.actions import entities as actions
from annotate.api.calls import MOST_AT_A_TIME, Call, Done, PageQuery, Shape, call, done, found, page_of
from annotate.api.documents import sheet_of
from annotate.api.methods import Switch
from annotate.models import Entity as StoredEntity
from annotate.models import Label, Rank, Variant
from annotate.queries import entities
from annotate.queries.meanings import shown_meanings
from annotate.queries.names import Names, called


class OfLabel(Shape):
    label: Any = serializers.CharField()


class EntityQuery(OfLabel, PageQuery):
    search = serializers.CharField(default="", max_length=200, help_text="Words in a variant, or an identifier.")


class Name(Shape):
    id = serializers.IntegerField()
    spelling = serializers.CharField()


class NameInUse(Name):
    mentions = serializers.FloatField(source="total")
    probability = serializers.FloatField(source="chance", help_text="That it is this entity's.")


class Description(Shape):
    name = serializers.CharField(allow_blank=True)
    identifier = serializers.CharField(allow_blank=True)
    attributes = serializers.DictField(child=serializers.CharField(allow_blank=True))


class Entity(Description):
    id = serializers.IntegerField(help_text="Its chief variant's. Any other variant's leads to it too.")
    label: Any = serializers.CharField()
    mentions = serializers.FloatField(help_text="Their expected number.")
    variants = NameInUse(many=True)


class Pair(Shape):
    first, second = Name(), Name()
    probability = serializers.FloatField()


class PairVerdict(Shape):
    first, second = (
        serializers.IntegerField(min_value=0, max_value=2**62, help_text="A variant's id.") for _ in range(2)
    )
    is_same = serializers.BooleanField()


class Merger(Shape):
    entities = serializers.ListField(child=serializers.IntegerField(min_value=0, max_value=2**62), max_length=100)


class NewName(Shape):
    spelling = serializers.CharField()


class Meanings(Shape):
    mentions = serializers.ListField(help_text="Each span and stand-in, with the `name` and `entity` it stands for.")
    chains = serializers.ListField(help_text="Each with its `mentions`: `[start, end, probability]`, or null if sure.")
    values = serializers.ListField(help_text="Each with `start`, `end`, `kind`, `value`, `unit` and `is_ambiguous`.")
    date = serializers.DateField(allow_null=True, help_text="The document's own.")
    is_available = serializers.BooleanField(help_text="False in a blind or very long document.")


def _shown(label: Label, rows: list[StoredEntity]) -> Any:
    variants, attributes = entities.variants_of(rows), entities.attributes_of(label, rows)
    listed = (
        vars(own) | {"label": label.name, "variants": variants[own.pk], "attributes": attributes.get(own.pk, {})}
        for own in rows
    )
    return Entity(list(listed), many=True).data


def _entity(call: Call, id: int) -> StoredEntity:
    return found(entities.with_variant(call.project, id), "entity")


def _variant(call: Call, id: int) -> Variant:
    return found(Variant.objects.filter(label__project=call.project, pk=id).first(), "variant")


@call(Rank.CURATOR, takes=Switch, gives=Switch)
def switch_grouping(call: Call) -> Any:
    """People's verdicts are kept while it is off."""
    actions.set_linking(call.project, call.given["is_on"], by=call.user)
    return call.given


@call(Rank.VIEWER, takes=EntityQuery, gives=page_of(Entity))
def list_entities(call: Call) -> Any:
    """The commonest first."""
    label, first = called(call.given["label"], call.project.labels.all()), call.given.get("cursor", 0)
    rows = enumerate(entities.listed(label, call.given["search"])[first : first + MOST_AT_A_TIME + 1], first + 1)
    return call.page(rows, lambda own: own[0], lambda page: _shown(label, [own for _, own in page]))


@call(Rank.VIEWER, gives=Entity)
def get_entity(call: Call, id: int) -> Any:
    entity = _entity(call, id)
    return _shown(entity.label, [entity])[0]


@call(Rank.ANNOTATOR, takes=Description, gives=Done)
def describe_entity(call: Call, id: int) -> Any:
    """A blank attribute is removed. Like every change to an entity, it shows once the job `link` has run."""
    return done(actions.describe(_entity(call, id), **call.given, by=call.user))


@call(Rank.ANNOTATOR, takes=NewName, gives=Done)
def add_variant(call: Call, id: int) -> Any:
    return done(actions.add_variant(_entity(call, id), call.given["spelling"], by=call.user))


@call(Rank.ANNOTATOR, gives=Done)
def split_off_variant(call: Call, id: int) -> Any:
    return done(actions.split(_variant(call, id), by=call.user))


@call(Rank.ANNOTATOR, takes=Merger, gives=Done)
def merge_entities(call: Call) -> Any:
    return done(actions.merge([*{_entity(call, own): None for own in call.given["entities"]}], by=call.user))


@call(Rank.VIEWER, takes=OfLabel, gives=Pair(many=True))
def list_doubtful_pairs(call: Call) -> Any:
    """The most useful to answer come first."""
    return Pair(entities.doubts(called(call.given["label"], call.project.labels.all())), many=True).data


@call(Rank.ANNOTATOR, takes=PairVerdict, gives=Done)
def judge_pair(call: Call) -> Any:
    first, second = (_variant(call, call.given[own]) for own in ("first", "second"))
    found(first.label_id == second.label_id or None, "pair of one label")
    return done(actions.judge_pair(first.label, first, second, call.given["is_same"], by=call.user))


@call(Rank.VIEWER, gives=Meanings)
def get_meanings(call: Call, id: str) -> Any:
    """A document's chains and values, and what its spans stand for."""
    shown, names = shown_meanings(sheet_of(call, id)), Names.of(call.project).labels
    return shown | {"mentions": [own | {"label": names.get(str(own["label"]))} for own in shown["mentions"]]}
