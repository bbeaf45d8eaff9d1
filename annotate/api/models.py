"""The project's models, and the jobs that train them."""

from typing import Any

from rest_framework import serializers

from annotate.actions import jobs
from annotate.api.calls import MOST_AT_A_TIME, Call, PageQuery, Shape, call, found, page_of
from annotate.api.documents import Suggestion, suggestion_to_json
from annotate.models import Job, Rank
from annotate.queries import taggers
from annotate.queries.names import Names
from extraction.document import MAX_TEXT_LENGTH, Document, check_text
from extraction.errors import InputError


class Texts(Shape):
    texts = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), min_length=1, max_length=10 * MOST_AT_A_TIME
    )

    def to_internal_value(self, data: Any) -> Any:
        """`{"text": …}` will do for one."""
        is_one = isinstance(data, dict) and data.keys() == {"text"}
        return super().to_internal_value({"texts": [data["text"]]} if is_one else data)


class TaggedText(Shape):
    text = serializers.CharField()
    spans = Suggestion(many=True)


class Tagged(Shape):
    documents = TaggedText(many=True)


class Evidence(Shape):
    text = serializers.IntegerField(help_text="A position in `texts`.")
    quote = serializers.CharField()
    offsets = serializers.DictField(help_text="`[start, end]` by role.")


class ExtractedFact(Shape):
    relation = serializers.CharField()
    values = serializers.DictField(child=serializers.CharField())
    probability = serializers.FloatField()
    status = serializers.CharField(help_text="The project's verdict on this fact, or `unreviewed`.")
    evidence = Evidence(many=True)


class Extracted(Tagged):
    facts = ExtractedFact(many=True)


class JobState(Shape):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField()
    state = serializers.ChoiceField(Job.State.values)
    progress = serializers.SerializerMethodField()
    message = serializers.CharField()
    problems = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Of an import: `added`, `refused`…")
    requested_at = serializers.DateTimeField()
    seconds = serializers.SerializerMethodField(help_text="Of its own work, once it has ended.")
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_seconds(self, job: Job) -> float:
        return job.duration.total_seconds()

    def get_progress(self, job: Job) -> float:
        return 1.0 if job.state == Job.State.DONE else job.progress


def _tagged(call: Call) -> list[Document]:
    texts = [check_text(text) for text in call.given["texts"]]
    if sum(map(len, texts)) > MAX_TEXT_LENGTH:
        raise InputError(f"One call takes {MAX_TEXT_LENGTH:,} characters at most.")
    return taggers.tagged(call.project, texts)


def _shown(call: Call, documents: list[Document]) -> list[Any]:
    spelled = map(Names.of(call.project).spell, documents)
    return [{"text": own.text, "spans": [*map(suggestion_to_json, own.suggestions)]} for own in spelled]


@call(Rank.VIEWER, takes=Texts, gives=Tagged)
def tag_texts(call: Call) -> Any:
    """With the project's latest model. Nothing is stored."""
    return {"documents": _shown(call, _tagged(call))}


@call(Rank.VIEWER, takes=Texts, gives=Extracted)
def extract_facts(call: Call) -> Any:
    """Tags the texts, and applies the patterns learned for each relation type. Nothing is stored."""
    documents = _tagged(call)
    return {"documents": _shown(call, documents), "facts": taggers.facts_in(call.project, documents)}


@call(Rank.ANNOTATOR, gives=JobState, status=202)
def retrain(call: Call) -> Any:
    return JobState(jobs.retrain_now(call.project)).data


@call(Rank.VIEWER, takes=PageQuery, gives=page_of(JobState))
def list_jobs(call: Call) -> Any:
    """The latest first. Of a job that repeats, only the last run is kept."""
    rows = call.project.jobs.filter(pk__lt=call.given.get("cursor", 2**62)).order_by("-pk")
    return call.page(rows[: MOST_AT_A_TIME + 1], lambda job: job.pk, lambda shown: JobState(shown, many=True).data)


@call(Rank.VIEWER, gives=JobState)
def get_job(call: Call, id: int) -> Any:
    return JobState(found(call.project.jobs.filter(pk=id).first(), "job")).data


@call(Rank.CURATOR)
def cancel_job(call: Call, id: int) -> None:
    """It keeps what it has stored. One that has finished is taken off the list."""
    job = found(call.project.jobs.filter(pk=id).first(), "job")
    (jobs.dismiss if job.is_finished else jobs.cancel)(job)
