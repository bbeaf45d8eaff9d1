"""Facts, seeds and verdicts."""

from typing import Any

from django.db.models import Q
from rest_framework import serializers

from annotate.actions.facts import judge_fact
from annotate.actions.writing import locked
from annotate.api.calls import FILE, MOST_AT_A_TIME, Call, PageQuery, Shape, call, page_of
from annotate.models import Fact, FactVerdict, Rank, RelationType
from annotate.models.facts import fact_key
from annotate.queries import exports, facts
from annotate.queries.names import called
from annotate.views.downloads import send
from extraction.document import normalised
from extraction.errors import InputError

QUOTES = 3


class Quote(Shape):
    text = serializers.CharField()
    document = serializers.CharField(source="public_id")
    offset = serializers.IntegerField()
    page = serializers.IntegerField(allow_null=True)


class Verdict(Shape):
    values = serializers.DictField(child=serializers.CharField(max_length=20_000), help_text="By role.")
    status = serializers.ChoiceField([*FactVerdict.Status.values, facts.UNREVIEWED])


class FoundFact(Verdict):
    probability = serializers.FloatField(help_text="From the patterns, whatever the verdict.")
    documents = serializers.IntegerField()
    quotes = Quote(many=True)


class OfRelation(Shape):
    relation = serializers.CharField()


class FactQuery(OfRelation, PageQuery):
    status = serializers.ChoiceField([facts.UNREVIEWED, *FactVerdict.Status.values], default=facts.UNREVIEWED)
    cursor: Any = serializers.RegexField(r"^[0-9]{1,18}(_[01]\.[0-9]{1,20})?$", required=False)


class Verdicts(OfRelation):
    verdicts = Verdict(many=True, max_length=MOST_AT_A_TIME)  # type: ignore[call-arg]


class TableQuery(OfRelation):
    to = serializers.ChoiceField(["csv", "xlsx"], default="csv")
    reviewed = serializers.BooleanField(required=False, help_text="Seeds and accepted facts alone.")


def _type(call: Call) -> RelationType:
    return called(call.given["relation"], call.project.relation_types.all())


def _shown(type: RelationType, rows: list[Any]) -> Any:
    roles, views = [role.name for role in type.roles.all()], facts.describe(type, rows, QUOTES)
    return FoundFact(
        [view._asdict() | {"values": dict(zip(roles, view.values, strict=False))} for view in views], many=True
    ).data


@call(Rank.VIEWER, takes=FactQuery, gives=page_of(FoundFact))
def list_facts(call: Call) -> Any:
    """Unreviewed ones come best first, and the others in the order of their verdicts."""
    type, status = _type(call), call.given["status"]
    pk, _, probability = call.given.get("cursor", "0").partition("_")
    rows = facts.with_status(type, status)
    if status != facts.UNREVIEWED:
        rows = rows.filter(pk__gt=pk).order_by("pk")
    elif probability:
        rows = rows.filter(Q(probability__lt=probability) | Q(probability=probability, pk__gt=pk))

    def cursor(row: Fact | FactVerdict) -> str:
        return f"{row.pk}_{row.probability}" if isinstance(row, Fact) else str(row.pk)

    return call.page(rows[: MOST_AT_A_TIME + 1], cursor, lambda shown: _shown(type, shown))


@call(Rank.ANNOTATOR, takes=Verdicts, gives=FoundFact(many=True))
def judge_facts(call: Call) -> Any:
    """Adds seeds, accepts and rejects, all or nothing. The status `unreviewed` takes a verdict back."""
    type = _type(call)
    roles, keys = [normalised(role.name) for role in type.roles.all()], []
    with locked(call.project):
        for verdict in call.given["verdicts"]:
            given = {normalised(role): value for role, value in verdict["values"].items()}
            if given.keys() != set(roles):
                raise InputError(f"A fact needs a value for each role, and no others: {', '.join(roles)}.")
            values, status = [given[role] for role in roles], verdict["status"]
            judge_fact(type, values, None if status == facts.UNREVIEWED else status, by=call.user)
            keys.append(fact_key(type, values))
    rows: dict[str, Any] = {row.key: row for table in (type.facts, type.verdicts) for row in table.filter(key__in=keys)}
    return _shown(type, [rows[key] for key in keys if key in rows])


@call(Rank.VIEWER, takes=TableQuery, gives=FILE)
def export_facts(call: Call) -> Any:
    return send(exports.fact_table(_type(call), call.given["to"], with_unreviewed=not call.given.get("reviewed")))
