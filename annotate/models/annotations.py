"""People's work on a sheet. Models' guesses never enter these tables."""

from typing import ClassVar

from django.db import models
from django.db.models import F, Q

from annotate.models.accounts import User
from annotate.models.documents import Sheet
from annotate.models.schema import DocumentLabel, Label, RelationType, Role


class Origin(models.TextChoices):
    DRAWN = "drawn"
    ACCEPTED = "accepted"
    ACCEPTED_IN_BULK = "bulk"
    UNSEEN = "unseen"  # accepted for its probability alone
    IMPORTED = "imported"
    MERGED = "merged"  # from annotators' own sheets


class Placed(models.Model):
    """Half-open offsets in code points, with a label."""

    start = models.IntegerField()
    end = models.IntegerField()
    label = models.ForeignKey(Label, models.RESTRICT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(condition=Q(start__gte=0, start__lt=F("end")), name="%(class)s_runs_forward")
        ]


class StoredSpan(Placed):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="spans", db_index=False)
    origin = models.CharField(max_length=8, choices=Origin)
    fragments = models.JSONField(null=True)
    attributes = models.JSONField(null=True)
    note = models.TextField(blank=True, default="", db_default="")
    is_checked = models.BooleanField(default=False, db_default=False)  # a person has kept it against a model's doubt
    twin = models.SmallIntegerField(
        default=0, db_default=0
    )  # tells apart imported spans that differ only in their fragments

    class Meta(Placed.Meta):
        constraints = [
            *Placed.Meta.constraints,
            models.UniqueConstraint(fields=["sheet", "start", "end", "label", "twin"], name="one_span_per_place"),
        ]


class Rejection(Placed):
    """The verdict that there is no such span. It is keyed by content, so it outlives every suggestion."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="rejections", db_index=False)

    class Meta(Placed.Meta):
        constraints = [
            *Placed.Meta.constraints,
            models.UniqueConstraint(fields=["sheet", "start", "end", "label"], name="one_rejection_per_place"),
        ]


class SheetLabel(models.Model):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="document_labels", db_index=False)
    label = models.ForeignKey(DocumentLabel, models.RESTRICT, related_name="uses")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "label"], name="one_use_per_sheet")]


class StoredRelation(models.Model):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="relations")
    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="relations")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    origin = models.CharField(max_length=8, choices=Origin)
    attributes = models.JSONField(null=True)
    note = models.TextField(blank=True)


class Argument(models.Model):
    """One filler of one role: a span, which may stand for another relation, as a trigger does for its event."""

    relation = models.ForeignKey(StoredRelation, models.CASCADE, related_name="arguments")
    role = models.ForeignKey(Role, models.RESTRICT, related_name="+")
    span = models.ForeignKey(StoredSpan, models.RESTRICT, related_name="arguments")
    inner = models.ForeignKey(StoredRelation, models.RESTRICT, null=True, related_name="+")


class RelationRejection(models.Model):
    """The verdict that the text does not say so here, whether or not the fact is true."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="relation_rejections")
    type = models.ForeignKey(RelationType, models.RESTRICT, related_name="rejections")
    places = models.JSONField()  # [start, end, label id] for each role
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
