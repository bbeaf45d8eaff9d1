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
from annotate.queries.naming import naming_of
from annotate.views.downloads import send
from extraction.document import normalised
from extraction.errors import InputError

QUOTES = 3


class Quote(Shape):
    text = serializers.CharField()
    document = serializers.CharField(source="public_id")
    offset = serializers.IntegerField()
    page = serializers.IntegerField(allow_null=True)
    doubt = serializers.CharField(help_text="`negated`, `hedged` or empty.")


class Verdict(Shape):
    values = serializers.DictField(
        child=serializers.CharField(max_length=20_000, allow_blank=True), help_text="By role."
    )
    status = serializers.ChoiceField([*FactVerdict.Status.values, facts.UNREVIEWED])


class FoundFact(Verdict):
    probability = serializers.FloatField(help_text="From its evidence, whatever the verdict.")
    documents = serializers.IntegerField()
    quotes = Quote(many=True)
    conflicts = serializers.BooleanField(help_text="With a true or likely fact, by a key role or a rival type.")
    wording = serializers.CharField(help_text="Of the pattern that it matches, if any.")
    grounds = serializers.ListField(help_text="The values of true facts that it rests on.")


class OfRelation(Shape):
    relation = serializers.CharField()


class FactQuery(OfRelation, PageQuery):
    status = serializers.ChoiceField([facts.UNREVIEWED, *FactVerdict.Status.values], default=facts.UNREVIEWED)
    search = serializers.CharField(default="", max_length=200, help_text="Words in its values.")
    since = serializers.DateField(default=None, help_text="Only those first found on that day or later, in UTC.")
    cursor: Any = serializers.RegexField(r"^[0-9]{1,18}(_[01]\.[0-9]{1,20})?$", required=False)


class Verdicts(OfRelation):
    verdicts = Verdict(many=True, max_length=MOST_AT_A_TIME)  # type: ignore[call-arg]


class TableQuery(OfRelation):
    to = serializers.ChoiceField(["csv", "xlsx"], default="csv")
    reviewed = serializers.BooleanField(required=False, help_text="Seeds and accepted facts alone.")
    audited = serializers.BooleanField(required=False, help_text="Those, and the facts of the last audit.")


def type_in(call: Call) -> RelationType:
    return called(call.given["relation"], call.project.relation_types.all())


def shown_facts(type: RelationType, rows: list[Any]) -> Any:
    roles, views = [role.name for role in type.roles.all()], facts.describe(type, rows, QUOTES)
    return FoundFact(
        [view._asdict() | {"values": dict(zip(roles, view.values, strict=False))} for view in views], many=True
    ).data


@call(Rank.VIEWER, takes=FactQuery, gives=page_of(FoundFact))
def list_facts(call: Call) -> Any:
    """Unreviewed ones come best first, and the others in the order of their verdicts."""
    type, status = type_in(call), call.given["status"]
    pk, _, probability = call.given.get("cursor", "0").partition("_")
    rows = facts.matching(type, facts.Wanted(status, call.given["search"], since=call.given["since"]))
    if status != facts.UNREVIEWED:
        rows = rows.filter(pk__gt=pk).order_by("pk")
    elif probability:
        rows = rows.filter(Q(probability__lt=probability) | Q(probability=probability, pk__gt=pk))

    def cursor(row: Fact | FactVerdict) -> str:
        return f"{row.pk}_{row.probability}" if isinstance(row, Fact) else str(row.pk)

    return call.page(rows[: MOST_AT_A_TIME + 1], cursor, lambda shown: shown_facts(type, shown))


@call(Rank.ANNOTATOR, takes=Verdicts, gives=FoundFact(many=True))
def judge_facts(call: Call) -> Any:
    """Adds seeds, accepts and rejects, all or nothing. The status `unreviewed` takes a verdict back."""
    type = type_in(call)
    roles, keys = [normalised(role.name) for role in type.roles.all()], []
    with locked(call.project):
        for verdict in call.given["verdicts"]:
            given = {normalised(role): value for role, value in verdict["values"].items()}
            if given.keys() != set(roles):
                raise InputError(f"A fact needs a value for each role, and no others: {', '.join(roles)}.")
            values, status = [given[role] for role in roles], verdict["status"]
            judge_fact(type, values, None if status == facts.UNREVIEWED else status, by=call.user)
            keys.append(fact_key(type, naming_of(type)(values)))
    rows: dict[str, Any] = {row.key: row for table in (type.facts, type.verdicts) for row in table.filter(key__in=keys)}
    return shown_facts(type, [rows[key] for key in keys if key in rows])


@call(Rank.VIEWER, takes=TableQuery, gives=FILE)
def export_facts(call: Call) -> Any:
    unreviewed = "none" if call.given.get("reviewed") else "audited" if call.given.get("audited") else "all"
    return send(exports.fact_table(type_in(call), call.given["to"], unreviewed=unreviewed))
