"""The kinds of tagger, and wrappers."""

from typing import Any

from rest_framework import serializers

from annotate.actions import jobs
from annotate.actions.wrappers import set_wrapping
from annotate.api.calls import FILE, MOST_AT_A_TIME, Call, Shape, call, found
from annotate.api.models import JobState
from annotate.models import Rank
from annotate.queries import methods, records, wrappers
from annotate.queries.names import called
from annotate.views.downloads import send
from extraction.errors import InputError


class Result(Shape):
    precision, recall, f1, seconds = (serializers.FloatField() for _ in range(4))
    gain, least_gain, most_gain = (serializers.FloatField(help_text="In F1, over the CRF.") for _ in range(3))
    words_per_s = serializers.FloatField(allow_null=True, help_text="Null where an encoder sets the pace.")
    is_recommended = serializers.BooleanField()


class Method(Shape):
    name = serializers.CharField(help_text="For the project's `tagger`.")
    title = serializers.CharField(source="method.title")
    result = Result(allow_null=True, help_text="Of the last comparison.")


class Switch(Shape):
    is_on = serializers.BooleanField()


class Site(Shape):
    number, pages, records, doubtful, examples, examples_needed = (serializers.IntegerField() for _ in range(6))
    verdict = serializers.ChoiceField(["inconsistent", "doubtful", "agreed", "enough"])
    rules = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), help_text="By label.")
    next = serializers.CharField(allow_null=True, help_text="The document to label next.")


class Misfit(Shape):
    document, reason = (serializers.CharField() for _ in range(2))


class Wrappers(Switch):
    sites = Site(many=True)
    misfits = Misfit(many=True, help_text=f"The first {MOST_AT_A_TIME}.")


class RecordQuery(Shape):
    site = serializers.IntegerField(required=False, min_value=0, max_value=10**6, help_text="A wrapper's `number`.")
    relation = serializers.CharField(required=False, help_text="Or else a relation type.")
    to = serializers.ChoiceField(["csv", "xlsx"], default="csv")


@call(Rank.VIEWER, gives=Method(many=True))
def list_methods(call: Call) -> Any:
    return Method(methods.offers(call.project)[0], many=True).data


@call(Rank.CURATOR, gives=JobState, status=202)
def compare_methods(call: Call) -> Any:
    """By cross-validation on the project's labels."""
    return JobState(jobs.request_now(call.project, "compare")).data


@call(Rank.VIEWER, gives=Wrappers)
def get_wrappers(call: Call) -> Any:
    sites = [
        {name: getattr(own.site, name) for name in ("number", "examples", "examples_needed")}
        | {name: getattr(own, name) for name in ("pages", "records", "doubtful", "verdict")}
        | {"rules": {label.name: [text for _, text in field["rules"]] for label, field in own.fields}}
        | {"next": own.next and own.next.document.public_id}
        for own in wrappers.standings(call.project)
    ]
    listed, _ = wrappers.misfits(call.project, MOST_AT_A_TIME)
    misfits = [{"document": page.document.public_id, "reason": reason} for page, reason in listed]
    return {"is_on": call.project.is_wrapping, "sites": sites, "misfits": misfits}


@call(Rank.CURATOR, takes=Switch, gives=Switch)
def switch_wrappers(call: Call) -> Any:
    set_wrapping(call.project, call.given["is_on"], by=call.user)
    return call.given


@call(Rank.VIEWER, takes=RecordQuery, gives=FILE)
def export_records(call: Call) -> Any:
    """A row for each record, marked or suggested."""
    project, given = call.project, call.given
    if "site" in given:
        table = records.of_site(project, found(project.sites.filter(number=given["site"]).first(), "site"))
    elif "relation" in given:
        table = records.of_type(project, called(given["relation"], project.relation_types.all()))
    else:
        raise InputError("Name a `site` or a `relation`.")
    return send(table.download(given["to"]))
