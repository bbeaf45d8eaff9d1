"""What the taggers made. All of it can be rebuilt from people's annotations."""

from django.db import models

from annotate.models.documents import StoredDocument
from annotate.models.projects import TAGGERS, Project

SKIMMED = 0  # in place of a version: suggestions from a student, until the encoder has read the document


class VersionQuerySet(models.QuerySet["ModelVersion"]):
    def serving(self) -> "ModelVersion | None":
        return self.defer("report").order_by("is_pinned", "pk").last()

    def refits(self) -> "VersionQuerySet":
        return self.filter(number__isnull=False)

    def scored(self) -> "VersionQuerySet":
        return self.filter(report__isnull=False)


class ModelVersion(models.Model):
    """A trained model. A project's latest serves unless one is pinned, and never knows less than the one before."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.IntegerField(null=True)  # of a refit; an update between two refits has none
    tagger = models.CharField(max_length=32, choices=TAGGERS)
    encoders = models.JSONField(default=list)
    kinds = models.JSONField(default=dict)  # what the pretrained tagger offers, by label id
    layers = models.JSONField(default=dict)  # by label id, of those that are not in the first
    revision = models.BigIntegerField()  # of the project, when the sheets were read
    documents = models.IntegerField(default=0)  # the done ones that a refit learned from
    is_hinted = models.BooleanField(default=False)  # its refit learned from dictionaries too
    is_pinned = models.BooleanField(default=False)
    file = models.FileField(upload_to="models")  # its labels are ids, so that renaming one harms nothing
    created_at = models.DateTimeField(auto_now_add=True)
    # These come after a refit is published, from cross-validation.
    calibration = models.JSONField()
    report = models.JSONField(null=True)  # empty if too few documents were done
    # A fast tagger that it has taught, if there was much to read, and that one's F1 against it.
    student = models.FileField(blank=True)
    agreement = models.FloatField(null=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    @property
    def setup(self) -> tuple[str, list[str], dict[str, str]]:
        return self.tagger, self.encoders, self.kinds


class Comparison(models.Model):
    """Of the kinds of tagger, by cross-validation."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    results = models.JSONField()
    documents = models.IntegerField()
    made_at = models.DateTimeField(auto_now=True)


class SuggestionsQuerySet(models.QuerySet["Suggestions"]):
    def tagged(self) -> "SuggestionsQuerySet":
        return self.filter(source=Suggestions.Source.TAGGER)

    def fit_for_editing(self, version_id: int) -> "SuggestionsQuerySet":
        return self.tagged().filter(version=version_id, opinion__isnull=False)


class Suggestions(models.Model):
    """One source's spans for one document, before any sheet has had its say."""

    class Source(models.TextChoices):
        TAGGER = "tagger"
        IMPORTED = "imported"
        WRAPPER = "wrapper"

    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="suggestions", db_index=False)
    source = models.CharField(max_length=16, choices=Source)
    version = models.BigIntegerField(default=SKIMMED)  # the id of the ModelVersion, which may be gone
    teacher = models.BigIntegerField(default=0)  # the same, of the one whose student skimmed it
    revision = models.BigIntegerField(default=0)
    is_empty = models.BooleanField(default=False)
    spans = models.JSONField()  # [start, end, label id, probability] and, from the tagger, the reason
    # Of a document that is in view, so that it can be decoded again around a correction. Empty if it is too long.
    opinion = models.BinaryField(null=True)

    objects = SuggestionsQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "source"], name="one_row_per_source")]
