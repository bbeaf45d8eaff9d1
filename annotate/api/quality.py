"""How good the project's models are, their versions, and what their probabilities allow."""

from typing import Any

from rest_framework import serializers

from annotate.actions import bulk, learning
from annotate.api.calls import FILE, Call, Shape, call, found
from annotate.api.documents import Span
from annotate.api.models import JobState
from annotate.models import ModelVersion, Rank
from annotate.queries import encoders, exports, quality, status, sure
from annotate.queries.mistakes import Marked, likely_mistakes
from annotate.queries.quality import Estimate, Quality
from annotate.views.downloads import send
from extraction.scoring.report import THRESHOLDS


class Score(Shape):
    precision = serializers.FloatField()
    recall = serializers.FloatField()
    f1 = serializers.FloatField()
    f1_interval = serializers.ListField(child=serializers.FloatField(), help_text="95%.")
    gold = serializers.IntegerField()


class FullScore(Score):
    f_half = serializers.FloatField(help_text="F-beta where precision counts twice.")
    f2 = serializers.FloatField(help_text="F-beta where recall counts twice.")
    fallout = serializers.FloatField(help_text="Wrong spans for each word that starts no true one.")


class CurvePoint(Score):
    documents = serializers.IntegerField(help_text="Done ones that were learned from.")


class Bin(Shape):
    suggestions = serializers.IntegerField()
    probability = serializers.FloatField()
    right = serializers.FloatField(help_text="Their share.")


class Confused(Shape):
    marked = serializers.CharField(allow_null=True)
    suggested = serializers.CharField(allow_null=True)
    spans = serializers.IntegerField()


class Scores(Shape):
    overall = FullScore(allow_null=True)
    labels = serializers.DictField(child=FullScore())
    curve = CurvePoint(many=True)
    reliability = Bin(many=True)
    confusion = Confused(many=True)


class ModelState(Scores):
    tagger = serializers.CharField()
    encoder = serializers.CharField()
    encoder_state = serializers.ChoiceField(
        ["encoder", "words", "downloading", "reading", "unavailable"],
        help_text="Unless it is `encoder`, word features serve.",
    )
    trained_at = serializers.DateTimeField(allow_null=True)
    pinned = serializers.IntegerField(allow_null=True)
    workers = serializers.DictField(child=serializers.CharField())


class Version(Scores):
    number = serializers.IntegerField()
    tagger = serializers.CharField()
    has_encoder = serializers.BooleanField()
    documents = serializers.IntegerField()
    trained_at = serializers.DateTimeField()
    is_pinned = serializers.BooleanField()


class Pin(Shape):
    version = serializers.IntegerField(
        allow_null=True, min_value=1, max_value=2**31 - 1, help_text="Null lets the latest model serve."
    )


class VersionQuery(Shape):
    version = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="Default: the one that serves."
    )


class Mistake(Shape):
    document = serializers.CharField()
    kind = serializers.ChoiceField(["missed", "stray", "label", "edges"])
    probability = serializers.FloatField()
    marked = Span(many=True)
    suggested = Span(allow_null=True)


class Threshold(Shape):
    percent = serializers.ChoiceField(THRESHOLDS)


class Offer(Threshold):
    suggestions = serializers.IntegerField()
    documents = serializers.IntegerField()
    expected_errors = serializers.FloatField()
    tested = serializers.IntegerField(help_text="Held-out suggestions that were as sure.")
    tested_wrong = serializers.IntegerField()
    is_estimated = serializers.BooleanField(help_text="The counts are from a sample.")


def _score(estimate: Estimate) -> dict[str, Any]:
    named = {name: getattr(estimate.score, name) for name in ("precision", "recall", "f1", "gold")}
    return named | {"f1_interval": estimate[1:]}


def _full_score(estimate: Estimate, words: int) -> dict[str, Any]:
    score = estimate.score
    return _score(estimate) | {"f_half": score.f_beta(0.5), "f2": score.f_beta(2), "fallout": score.fallout(words)}


def _scores(scores: Quality | None) -> dict[str, Any]:
    if not scores:
        return {"overall": None, "labels": {}, "curve": [], "reliability": [], "confusion": []}
    return {
        "overall": _full_score(scores.overall, scores.words),
        "labels": {label.name: _full_score(own, scores.words) for label, own in scores.by_label.items()},
        "curve": [_score(own) | {"documents": size} for size, own in scores.curve],
        "reliability": [dict(zip(Bin().fields, own, strict=True)) for own in scores.reliability],
        "confusion": [
            dict(zip(Confused().fields, (*pair, count), strict=True)) for pair, count in scores.confusion.items()
        ],
    }


@call(Rank.VIEWER, gives=ModelState)
def get_model(call: Call) -> Any:
    """Scores are cross-validated, and need five done documents."""
    version, features = call.project.versions.serving(), encoders.features(call.project)
    state = {
        "tagger": call.project.tagger,
        "encoder": features.name if "/" not in features.name[:1] else "a folder",
        "encoder_state": features.state,
        "trained_at": version and version.created_at,
        "pinned": version.number if version and version.is_pinned else None,
        "workers": status.workers(),
    }
    return ModelState(state | _scores(quality.quality(call.project))).data


@call(Rank.VIEWER, takes=VersionQuery, gives=FILE)
def download_model(call: Call) -> Any:
    """For `ieweb tag`, or `ieweb.load_model` in Python."""
    if number := call.given.get("version"):
        found(call.project.versions.filter(number=number).first(), "version")
    return send(exports.model(call.project, number))


@call(Rank.VIEWER, gives=Version(many=True))
def list_versions(call: Call) -> Any:
    """Those that are kept, the latest first."""

    def shown(version: ModelVersion, scores: Quality | None) -> dict[str, Any]:
        return (
            vars(version) | {"has_encoder": bool(version.encoders), "trained_at": version.created_at} | _scores(scores)
        )

    return Version([shown(*own) for own in quality.versions(call.project)], many=True).data


@call(Rank.CURATOR, takes=Pin, gives=Pin)
def pin_version(call: Call) -> Any:
    """It makes all suggestions until it is unpinned."""
    learning.pin(call.project, call.given["version"])
    return call.given


@call(Rank.VIEWER, gives=Mistake(many=True))
def list_mistakes(call: Call) -> Any:
    """In people's labels, the likeliest first. The edit `settle` decides one."""

    def span(marked: Marked) -> dict[str, Any]:
        return {"start": marked.start, "end": marked.end, "label": marked.label.name}

    return [
        {
            "document": own.public_id,
            "kind": own.kind,
            "probability": own.chance,
            "marked": [*map(span, own.theirs)],
            "suggested": own.proposed and span(own.proposed),
        }
        for own in likely_mistakes(call.project)
    ]


@call(Rank.VIEWER, gives=Offer(many=True))
def count_sure_suggestions(call: Call) -> Any:
    """What accepting all from each probability up would do. Empty until there are scores."""
    return Offer(sure.offers(call.project), many=True).data


@call(Rank.CURATOR, takes=Threshold, gives=JobState, status=202)
def accept_sure_suggestions(call: Call) -> Any:
    """In all open documents, as one change that can be undone."""
    return JobState(bulk.start_accepting(call.project, call.given["percent"], by=call.user)).data
