"""What the taggers made. All of it can be rebuilt from people's annotations."""

from collections.abc import Iterable

from django.db import models

from annotate.models.documents import StoredDocument
from annotate.models.projects import Project


class ModelVersion(models.Model):
    """A trained tagger. A project's latest serves, and a later one never has an older revision."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    tagger = models.CharField(max_length=32)
    revision = models.BigIntegerField()  # of the project, when the sheets were read
    file = models.FileField(upload_to="models")  # its labels are ids, so that renaming one harms nothing
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class SuggestionsQuerySet(models.QuerySet["Suggestions"]):
    def replace(self, rows: Iterable["Suggestions"]) -> None:
        rows, updated = list(rows), ["version", "revision", "is_empty", "spans"]
        for row in rows:
            row.is_empty = not row.spans
        Suggestions.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["document", "source"], update_fields=updated
        )


class Suggestions(models.Model):
    """One source's spans for one document, before any sheet has had its say."""

    class Source(models.TextChoices):
        TAGGER = "tagger"
        IMPORTED = "imported"

    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="suggestions", db_index=False)
    source = models.CharField(max_length=16, choices=Source)
    version = models.BigIntegerField(default=0)  # the id of the ModelVersion, which may be gone
    revision = models.BigIntegerField(default=0)
    is_empty = models.BooleanField(default=False)
    spans = models.JSONField()  # [start, end, label id, probability]

    objects = SuggestionsQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "source"], name="one_row_per_source")]


class Evaluation(models.Model):
    """Cross-validated counts from the last refit."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    documents = models.IntegerField()
    counts = models.JSONField()  # [label id, correct, predicted, gold]
