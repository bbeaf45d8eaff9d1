"""Reading the promising documents first."""

from django.db import models

from annotate.models.documents import StoredDocument
from annotate.models.schema import DocumentLabel, RelationType

PLANS = {"scan": "Scan", "filter": "Filtered scan", "expansion": "Set expansion", "qxtract": "QXtract"}
MOST_MINUTES = 1_000_000


class Run(models.Model):
    """It ends at its recall, or when its time is up."""

    type = models.OneToOneField(RelationType, models.CASCADE, related_name="run")
    percent = models.IntegerField(default=100)
    minutes = models.IntegerField(null=True)
    only = models.CharField(max_length=16, choices=PLANS, blank=True)  # else the planner picks
    is_paused = models.BooleanField(default=False)
    # How it stands.
    seconds = models.FloatField(default=0)
    seconds_before = models.FloatField(default=0)  # when its goal was set
    characters = models.BigIntegerField(default=0)
    plan = models.CharField(max_length=16, choices=PLANS, blank=True)
    recall = models.FloatField(null=True)
    prospects = models.JSONField(default=dict)  # by plan: seconds to the goal or none, recall by then, and a note
    rounds = models.JSONField(default=list)  # seconds, documents, facts, plan


class StoredVisit(models.Model):
    """A run has read this document."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="visits")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+")
    plan = models.CharField(max_length=16)
    promise = models.FloatField()


class LabelClassifier(models.Model):
    label = models.OneToOneField(DocumentLabel, models.CASCADE, related_name="classifier")
    arrays = models.BinaryField()
    made_at = models.DateTimeField(auto_now=True)
