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
    # The first two, normalised, to search and sort by.
    first = models.TextField()
    second = models.TextField()

    class Meta:
        abstract = True

    @staticmethod
    def columns(type: RelationType, values: Sequence[str]) -> dict[str, Any]:
        first, second = map(normalised, values[:2])
        return {"type": type, "key": fact_key(type, values), "values": list(values), "first": first, "second": second}


class FactVerdict(Valued):
    """A person's word on a fact. It is keyed by the fact's values, so it outlives every round."""

    class Status(models.TextChoices):
        SEED = "seed"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="verdicts")
    status = models.CharField(max_length=8, choices=Status)
    is_reviewed = models.BooleanField(default=False)  # it was found, then judged by itself; only such verdicts measure
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "key"], name="one_verdict_per_fact")]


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
