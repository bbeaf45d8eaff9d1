"""Questions about all that has been found, and the whole of it as a database."""

from typing import Any

from rest_framework import serializers

from annotate.api.calls import FILE, MOST_AT_A_TIME, Call, Shape, call
from annotate.models import Rank
from annotate.queries import database, questions
from annotate.views.downloads import send
from extraction.questions.conditions import TESTS


class Condition(Shape):
    column = serializers.CharField()
    test = serializers.ChoiceField(TESTS)
    value = serializers.CharField(max_length=1_000)


class Question(Shape):
    each = serializers.CharField(help_text="The column whose values are the answers.")
    count = serializers.CharField(default=questions.DOCUMENT, help_text="The column whose distinct values are counted.")
    where = Condition(many=True, default=list, max_length=10)  # type: ignore[call-arg]
    join = serializers.ListField(child=serializers.CharField(), min_length=2, max_length=2, default=list)
    limit = serializers.IntegerField(default=100, min_value=1, max_value=MOST_AT_A_TIME)


class CountedAnswer(Shape):
    value = serializers.CharField()
    expected = serializers.FloatField()
    probability = serializers.FloatField(help_text="That the count is not zero.")
    least, most = (serializers.IntegerField(help_text="An end of the count's 90% interval.") for _ in range(2))
    chance_of_first = serializers.FloatField(help_text="That no answer has a higher count. A tie is shared.")


class DatabaseQuery(Shape):
    to = serializers.ChoiceField(database.FORMATS, default=database.FORMATS[0])


@call(Rank.VIEWER, gives=serializers.ListSerializer(child=serializers.CharField()))
def list_columns(call: Call) -> Any:
    return list(questions.columns_of(call.project))


@call(Rank.VIEWER, takes=Question, gives=CountedAnswer(many=True))
def ask(call: Call) -> Any:
    """The highest expected count first. Columns of different labels or relations meet in their documents."""
    given = call.given
    where = [(own["column"], own["test"], own["value"]) for own in given["where"]]
    found = questions.answer(call.project, questions.Question(given["each"], given["count"], where, given["join"]))
    return [own._asdict() for own in found[: given["limit"]]]


@call(Rank.VIEWER, takes=DatabaseQuery, gives=FILE)
def export_database(call: Call) -> Any:
    return send(database.download(call.project, call.given["to"]))
