"""Questions, patterns, audits and open extraction."""

from typing import Any

from rest_framework import serializers

from annotate.actions import audits, jobs
from annotate.actions.facts import judge_pattern
from annotate.api.calls import Call, Done, Shape, call, done, found
from annotate.api.facts import FoundFact, OfRelation, shown_facts, type_in
from annotate.api.models import JobState
from annotate.models import PatternVerdict, Rank, RelationType
from annotate.queries import curation, facts, seeds

QUESTIONS = 10


class Outlook(Shape):
    candidates = serializers.IntegerField()
    has_states = serializers.BooleanField(help_text="Whether the ranker has the encoder's help yet.")
    rating = serializers.ChoiceField(["good", "fair", "poor"], required=False)
    found = serializers.IntegerField(required=False, help_text="True facts that a sentence has.")
    divergence = serializers.FloatField(required=False, help_text="Of their contexts from all, in bits.")
    by_chance = serializers.FloatField(required=False)
    advice = serializers.ListField(child=serializers.CharField(), required=False)


class Judged(Shape):
    wording = serializers.CharField(
        max_length=200, help_text="`>`, or `<` if the second role comes first, then the words between, in lower case."
    )
    status = serializers.ChoiceField([*PatternVerdict.Status.values, facts.UNREVIEWED])


class Pattern(Judged):
    confidence = serializers.FloatField(required=False)
    right, wrong, unknown = (serializers.IntegerField(required=False) for _ in range(3))
    grounds = serializers.ListField(required=False, help_text="The values of true facts that it rests on.")


class PatternJudgement(OfRelation, Judged):
    pass


class NewAudit(OfRelation):
    percent = serializers.IntegerField(min_value=0, max_value=99, help_text="The precision to expect; 0 for all facts.")


class Audit(Shape):
    facts = serializers.IntegerField()
    sample = serializers.ListField(help_text="The values of the facts to judge.")
    judged = serializers.IntegerField()
    precision = serializers.DictField(allow_null=True, help_text="`estimate`, `least` and `most`, once all are judged.")


class JoiningPhrase(Shape):
    first, second, wording = (serializers.CharField() for _ in range(3))
    pairs = serializers.IntegerField()
    examples = serializers.ListField()


@call(Rank.VIEWER, takes=OfRelation, gives=Outlook)
def get_outlook(call: Call) -> Any:
    """Whether its seeds are likely to work."""
    search = seeds.search_of(type_in(call))
    return {"candidates": search.candidates, "has_states": search.has_states} | (search.outlook or {})


@call(Rank.VIEWER, takes=OfRelation, gives=FoundFact(many=True))
def list_questions(call: Call) -> Any:
    """The facts whose verdicts would teach most."""
    return shown_facts(type := type_in(call), curation.questions(type, call.user, QUESTIONS))


@call(Rank.VIEWER, takes=OfRelation, gives=Pattern(many=True))
def list_patterns(call: Call) -> Any:
    return curation.patterns(type_in(call))


@call(Rank.ANNOTATOR, takes=PatternJudgement, gives=Done)
def judge_a_pattern(call: Call) -> Any:
    status = None if call.given["status"] == facts.UNREVIEWED else call.given["status"]
    return done(judge_pattern(type_in(call), call.given["wording"], status, by=call.user))


@call(Rank.VIEWER, takes=OfRelation, gives=Audit)
def get_audit(call: Call) -> Any:
    return _audit(type_in(call))


@call(Rank.ANNOTATOR, takes=NewAudit, gives=Audit, status=201)
def start_audit(call: Call) -> Any:
    """It replaces the last one. Judge its sample as any other facts."""
    return _audit(audits.start_audit(type_in(call), call.given["percent"]).type)


def _audit(type: RelationType) -> Any:
    audit, judged, *_ = progress = found(curation.audit_progress(type), "audit")
    sample, precision = [values for values, _ in audit.facts[: audit.size]], progress.precision
    return {
        "facts": len(audit.facts),
        "sample": sample,
        "judged": judged,
        "precision": precision and precision._asdict(),
    }


@call(Rank.VIEWER, gives=JoiningPhrase(many=True))
def list_joining_phrases(call: Call) -> Any:
    """The words that most often stand between spans, as of the last search."""
    return JoiningPhrase(call.project.joining_phrases.select_related("first", "second"), many=True).data


@call(Rank.ANNOTATOR, gives=JobState, status=202)
def find_joining_phrases(call: Call) -> Any:
    return JobState(jobs.request_now(call.project, "explore")).data
