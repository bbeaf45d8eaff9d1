from collections.abc import Iterable
from hashlib import sha256

from django.db import models

from annotate.models.accounts import User
from annotate.models.documents import StoredDocument
from annotate.models.schema import RelationType
from extraction.relations.facts import identity_of


def fact_key(relation_type: RelationType, values: Iterable[str]) -> str:
    """A fact's identity, short enough to index."""
    return sha256("\n".join(identity_of(values, relation_type.is_symmetric)).encode()).hexdigest()[:32]


class FactVerdict(models.Model):
    """A person's word on a fact. It is keyed by the fact's values, so it outlives every round."""

    class Status(models.TextChoices):
        SEED = "seed"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="verdicts")
    key = models.CharField(max_length=32)
    values = models.JSONField()
    status = models.CharField(max_length=8, choices=Status)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "key"], name="one_verdict_per_fact")]


class Fact(models.Model):
    """What the bootstrapper found. Disposable."""

    type = models.ForeignKey(RelationType, models.CASCADE, related_name="facts")
    key = models.CharField(max_length=32)
    values = models.JSONField()
    probability = models.FloatField()
    documents = models.IntegerField()
    evidence_digest = models.BigIntegerField()  # lets a round leave the evidence alone where it has not changed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "key"], name="one_fact_per_key")]
        indexes = [models.Index(fields=["type", "-probability", "id"], name="facts_best_first")]


class StoredPatterns(models.Model):
    """What the bootstrapper learned, for finding facts in new text. Disposable."""

    type = models.OneToOneField(RelationType, models.CASCADE, related_name="patterns")
    arrays = models.BinaryField()


class Evidence(models.Model):
    """A sentence that may state a fact. The editor shows it as a suggested relation."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="evidence")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="evidence")
    rank = models.IntegerField()  # 0 for the fact's best
    probability = models.FloatField()
    start = models.IntegerField()
    end = models.IntegerField()
    places = models.JSONField()  # [start, end, label id] for each role
