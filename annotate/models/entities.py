"""What people have said of entities. It is keyed by names, so it outlives every grouping."""

from django.db import models

from annotate.models.accounts import User
from annotate.models.schema import Label


class NameVerdict(models.Model):
    """Two names are one entity's, or are not. Where verdicts contradict each other, the later stands."""

    label = models.ForeignKey(Label, models.RESTRICT, related_name="name_verdicts")
    first, second = models.TextField(), models.TextField()  # variants' keys
    spellings = models.JSONField()
    is_same = models.BooleanField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]


class Card(models.Model):
    """A description of whichever entity has a certain variant."""

    label = models.ForeignKey(Label, models.RESTRICT, related_name="cards")
    key = models.TextField()
    spelling = models.TextField()
    name = models.TextField(blank=True)
    identifier = models.TextField(blank=True)
    attributes = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]
