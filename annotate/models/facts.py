"""People's verdicts on facts and patterns, and their audits."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

from django.db import models

from annotate.models.accounts import User
from annotate.models.schema import RelationType
from extraction.document import normalised
from extraction.relations.facts import identity_of


def fact_key(relation_type: RelationType, values: Iterable[str]) -> str:
    """A fact's identity, short enough to index."""
    return sha256("\n".join(identity_of(values, relation_type.is_symmetric)).encode()).hexdigest()[:32]


class Valued(models.Model):
    key = models.CharField(max_length=32)
    values = models.JSONField()
    # The first and the rest, normalised, to search and sort by.
    first = models.TextField()
    second = models.TextField()

    class Meta:
        abstract = True

    @staticmethod
    def columns(type: RelationType, values: Sequence[str]) -> dict[str, Any]:
        first, second = normalised(values[0]), normalised(" ".join(values[1:]))
        return {"type": type, "key": fact_key(type, values), "values": list(values), "first": first, "second": second}


class Standing(models.Manager["FactVerdict"]):
    def get_queryset(self) -> models.QuerySet["FactVerdict"]:
        return super().get_queryset().filter(is_outranked=False)


class FactVerdict(Valued):
    """A person's word on a fact. It is keyed by the values that were `said`, so it outlives every round and merge.

    Its `values` are the names of their entities. Of verdicts that come to share them, the latest stands.
    """

    DERIVED = ("key", "values", "first", "second", "is_outranked")

    class Status(models.TextChoices):
        SEED = "seed"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="verdicts")
    said = models.JSONField()
    said_key = models.CharField(max_length=32)
    is_outranked = models.BooleanField(default=False)
    status = models.CharField(max_length=8, choices=Status)
    is_reviewed = models.BooleanField(default=False)  # it was found, then judged by itself; only such verdicts measure
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    objects = models.Manager()
    standing = Standing()

    class Meta:
        default_manager_name = "standing"
        constraints = [models.UniqueConstraint(fields=["type", "said_key"], name="one_verdict_per_fact")]
        indexes = [models.Index(fields=["type", "key"], name="verdicts_by_key")]


class PatternVerdict(models.Model):
    class Status(models.TextChoices):
        APPROVED = "approved"
        BANNED = "banned"

    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="pattern_verdicts")
    wording = models.CharField(max_length=200)
    status = models.CharField(max_length=8, choices=Status)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "wording"], name="one_verdict_per_pattern")]


class Audit(models.Model):
    """Unreviewed facts as they stood at one moment, so that its own verdicts cannot change what it measures."""

    type = models.ForeignKey(RelationType, models.CASCADE, related_name="audits")
    percent = models.IntegerField()  # the precision that was asked for; 0 for all facts
    facts = models.JSONField()  # [values, probability] of each, in a random order
    size = models.IntegerField()  # of the sample, which is the first of them
    created_at = models.DateTimeField(auto_now_add=True)


class FactClaim(models.Model):
    """The fact that a person is being asked about, so that a colleague is asked about another."""

    type = models.ForeignKey(RelationType, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "user"], name="one_fact_claim")]
