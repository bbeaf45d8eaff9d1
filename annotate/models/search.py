"""The index of a project's texts, which can be rebuilt, and people's saved patterns."""

from django.db import models

from annotate.models.accounts import User
from annotate.models.projects import Project
from annotate.models.schema import Label, RelationType


class Segment(models.Model):
    """The index of the documents after the previous segment's, up to `last`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="segments")
    last = models.BigIntegerField()
    characters = models.IntegerField()
    is_whole = models.BooleanField(default=False)


class Bucket(models.Model):
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="buckets", db_index=False)
    number = models.IntegerField()
    postings = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "number"], name="one_bucket_per_number")]


class Rule(models.Model):
    """Its hits are suggested wherever a document is read, so nothing of them is stored."""

    label = models.ForeignKey(Label, models.RESTRICT, related_name="rules")  # its first field's, if it has fields
    type = models.ForeignKey(RelationType, models.RESTRICT, null=True, related_name="rules")  # that its fields make
    pattern = models.TextField()  # it names roles by position, and labels by theirs in `slot_labels`
    slot_labels = models.JSONField(default=list)
    slot = models.IntegerField(null=True)  # the one that gets the label, or else the whole hit
    is_enabled = models.BooleanField(default=True)
    is_learned = models.BooleanField(default=False)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]


class RuleScore(models.Model):
    """Of its suggestions in the documents that people have worked on."""

    rule = models.OneToOneField(Rule, models.CASCADE, related_name="score")
    right = models.IntegerField()
    wrong = models.IntegerField()
