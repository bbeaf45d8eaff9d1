"""Searching, acting on hits, and rules."""

from typing import Any

from rest_framework import serializers

from annotate.actions import hits
from annotate.api.calls import Call, Done, Shape, call, done
from annotate.models import Rank
from annotate.queries.names import called
from annotate.queries.search import REACHES, Found, Results, query_of, search
from extraction.rules.language import LONGEST


class Wanted(Shape):
    q = serializers.CharField(max_length=LONGEST, help_text="Keywords, or a pattern.")
    reach = serializers.IntegerField(
        default=REACHES[0], min_value=1, max_value=REACHES[-1], help_text="How many documents to look through."
    )
    cursor = serializers.IntegerField(default=0, min_value=0, max_value=10**9, help_text="The last answer's `next`.")


class Hit(Shape):
    document = serializers.CharField()
    start, end = (serializers.IntegerField() for _ in range(2))
    slots = serializers.ListField(help_text="The start and end of each.")
    values = serializers.ListField(child=serializers.CharField())
    context: Any = serializers.CharField()


class Binding(Shape):
    values = serializers.ListField(child=serializers.CharField())
    hits, documents = (serializers.IntegerField() for _ in range(2))


class Answer(Shape):
    candidates = serializers.IntegerField(help_text="Documents that have its words.")
    next = serializers.IntegerField(allow_null=True, help_text="A cursor, if there are more to look through.")
    bindings = Binding(many=True)
    hits = Hit(many=True)


class Chosen(Wanted):
    values = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), required=False, help_text="Only these bindings."
    )


class Marking(Shape):
    label: Any = serializers.CharField()
    slot = serializers.IntegerField(
        default=None, allow_null=True, min_value=0, help_text="From 0; or else the whole hit."
    )


class Labelling(Chosen, Marking):
    pass


class Seeding(Chosen):
    relation = serializers.CharField()
    is_reversed = serializers.BooleanField(default=False, help_text="The second slot fills the first role.")


class Saved(Done):
    added = serializers.IntegerField()


def _results(call: Call) -> Results:
    given = call.given
    return search(call.project, query_of(call.project, given["q"]), given["reach"], skipped=given["cursor"])


def _shown(found: Found) -> dict[str, Any]:
    _, start, end, slots = found.hit
    context = "".join(text for text, _ in found.pieces)
    return {
        "document": found.public_id,
        "start": start,
        "end": end,
        "slots": slots,
        "values": found.values,
        "context": context,
    }


@call(Rank.VIEWER, takes=Wanted, gives=Answer)
def search_documents(call: Call) -> Any:
    """Keywords give the best documents first, and a pattern gives them in file order."""
    results = _results(call)
    return {
        "candidates": results.candidates,
        "next": None if results.is_whole else call.given["cursor"] + results.examined,
        "bindings": [own._asdict() for own in results.bindings()],
        "hits": [*map(_shown, results.hits)],
    }


@call(Rank.CURATOR, takes=Labelling, gives=Saved)
def label_hits(call: Call) -> Any:
    results, label = _results(call), called(call.given["label"], call.project.labels.all())
    chosen = results.having(call.given.get("values"))
    change, count = hits.label_hits(results.query, chosen, call.given["slot"], label, by=call.user)
    return done(change) | {"added": count}


@call(Rank.CURATOR, takes=Seeding, gives=Saved)
def seed_with_hits(call: Call) -> Any:
    results, type = _results(call), called(call.given["relation"], call.project.relation_types.all())
    chosen, is_reversed = results.having(call.given.get("values")), call.given["is_reversed"]
    change, count = hits.seed_with(results.query, chosen, type, is_reversed=is_reversed, by=call.user)
    return done(change) | {"added": count}
