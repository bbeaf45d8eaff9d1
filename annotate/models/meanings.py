"""What people have said that stretches of a text stand for."""

from django.db import models

from annotate.models.accounts import User
from annotate.models.documents import Sheet


class StoredChain(models.Model):
    """Mentions of one thing. A mention alone is to be joined to no other."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="chains")
    mentions = models.JSONField()  # [start, end] of each


class Meaning(models.Model):
    start = models.IntegerField()
    end = models.IntegerField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["sheet", "start", "end"], name="one_%(class)s_per_place")]


class StoredValue(Meaning):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="corrected_values", db_index=False)
    kind = models.CharField(max_length=8, blank=True)  # blank if there is no value here
    value = models.TextField(blank=True)
    unit = models.CharField(max_length=8, blank=True)


class Identification(Meaning):
    """This mention is of the entity that has a certain variant."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="identifications", db_index=False)
    key = models.TextField()
    spelling = models.TextField()


MEANINGS = StoredChain, StoredValue, Identification
