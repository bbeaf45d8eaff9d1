"""Reading the promising documents first."""

from typing import Any

from rest_framework import serializers

from annotate.actions import runs
from annotate.api.calls import Call, Shape, call, found
from annotate.api.facts import OfRelation, type_in
from annotate.models import Rank
from annotate.models.reading import MOST_MINUTES, PLANS
from annotate.queries.runs import standing


class Goal(OfRelation):
    percent = serializers.IntegerField(
        default=None, allow_null=True, min_value=1, max_value=100, help_text="The recall to reach."
    )
    minutes = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=MOST_MINUTES)
    plan = serializers.ChoiceField(
        list(PLANS), default="", allow_blank=True, help_text="Without it, the planner picks."
    )


class Pausing(OfRelation):
    is_paused = serializers.BooleanField()


class Prospect(Shape):
    plan, note = (serializers.CharField() for _ in range(2))
    seconds = serializers.FloatField(allow_null=True, help_text="Null if the goal is out of its reach.")
    recall = serializers.FloatField()


class Run(Shape):
    state = serializers.ChoiceField(["waiting", "running", "paused", "done", "failed"])
    problem = serializers.CharField()
    plan = serializers.CharField(source="run.plan")
    documents, total, facts = (serializers.IntegerField() for _ in range(3))
    recall = serializers.FloatField(source="run.recall", allow_null=True, help_text="Estimated.")
    seconds_left = serializers.FloatField(allow_null=True)
    prospects = Prospect(many=True)
    rounds = serializers.ListField(source="run.rounds", help_text="Seconds, documents, facts and plan, of each.")


def _shown(call: Call) -> Any:
    return Run(found(standing(type_in(call)), "run")).data


@call(Rank.VIEWER, takes=OfRelation, gives=Run)
def get_run(call: Call) -> Any:
    return _shown(call)


@call(Rank.CURATOR, takes=Goal, gives=Run, status=202)
def start_run(call: Call) -> Any:
    """It ends at the recall or after the minutes, whichever comes first."""
    runs.start(type_in(call), percent=call.given["percent"], minutes=call.given["minutes"], only=call.given["plan"])
    return _shown(call)


@call(Rank.CURATOR, takes=Pausing, gives=Run)
def pause_run(call: Call) -> Any:
    runs.pause(type_in(call), is_paused=call.given["is_paused"])
    return _shown(call)
