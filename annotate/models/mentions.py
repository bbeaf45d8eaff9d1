"""Mentions, and the entities that they are grouped into. All of it can be rebuilt."""

from django.db import models

from annotate.models.documents import StoredDocument
from annotate.models.projects import Project
from annotate.models.schema import Label
from extraction.linking.referents import row_of


class Entity(models.Model):
    id = models.BigIntegerField(primary_key=True)  # that of its chief variant, so an address outlasts a merge
    label = models.ForeignKey(Label, models.CASCADE, related_name="entities", db_index=False)
    name = models.TextField()  # no other entity of the label has it
    identifier = models.TextField(blank=True)
    mentions = models.FloatField()  # expected

    class Meta:
        indexes = [models.Index(fields=["label", "-mentions", "id"], name="entities_commonest_first")]


class Variant(models.Model):
    """A spelling, or a row of a reference table."""

    label = models.ForeignKey(Label, models.CASCADE, related_name="variants", db_index=False)
    key = models.TextField()
    spelling = models.TextField()
    value = models.TextField(blank=True)  # if it is a date or an amount
    context = models.TextField(blank=True)  # words around its first mentions
    entity = models.ForeignKey(Entity, models.SET_NULL, null=True, related_name="variants")
    chance = models.FloatField(default=1)  # that it belongs there
    total = models.FloatField(default=0, db_default=0)  # the expected number of its mentions

    class Meta:
        constraints = [models.UniqueConstraint(fields=["label", "key"], name="one_variant_per_key")]

    @property
    def row(self) -> tuple[str, str] | None:
        return row_of(self.key)


class Alias(models.Model):
    """A name that a chain joins to a variant: evidence that the two are one entity in other documents too."""

    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+")
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="aliases")
    key = models.TextField()


class DoubtfulPair(models.Model):
    """The most useful to ask about come first."""

    first = models.ForeignKey(Variant, models.CASCADE, related_name="doubts")
    second = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    probability = models.FloatField()

    class Meta:
        ordering = ["id"]


class StoredMention(models.Model):
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="mentions")
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="mentions")
    start = models.IntegerField()
    end = models.IntegerField()
    probability = models.FloatField()
    segmentations = models.IntegerField()  # a bit for each of its document's that has it; 0 if it is independent
    is_stand_in = models.BooleanField()  # a pronoun or a phrase, and no span


class Gathered(models.Model):
    """A document whose mentions are stored, and what they were made from."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True, related_name="gathered")
    setup = models.CharField(max_length=16)  # a digest
    revision = models.BigIntegerField()  # of its sheet
    last_suggestions = models.BigIntegerField()  # the id of its newest row of them
    segmentations = models.JSONField()  # their probabilities
    values = models.JSONField()  # the fields of each Value


class StoredResolver(models.Model):
    """What people's chains have taught."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    weights = models.JSONField()
