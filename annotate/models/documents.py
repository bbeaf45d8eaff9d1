import random

from django.db import models

from annotate.models.accounts import User
from annotate.models.history import Change
from annotate.models.projects import LOTS, Project
from extraction.document import MAX_ID_LENGTH, Document


class WithoutElements(models.Manager["StoredDocument"]):
    """A web page's elements outweigh its text, and few readers want them."""

    def get_queryset(self) -> models.QuerySet["StoredDocument"]:
        return super().get_queryset().defer("elements")


class StoredDocument(models.Model):
    """Its text never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    public_id = models.CharField(max_length=MAX_ID_LENGTH)
    added_by = models.ForeignKey(Change, models.RESTRICT, related_name="added_documents")
    length = models.IntegerField()
    meta = models.JSONField(default=dict)
    source = models.FileField(upload_to="sources", blank=True)  # named by its content, so documents can share one
    page_starts = models.JSONField(default=list)
    # The long columns are last, so that SQLite can read the others without passing over them.
    text = models.TextField()
    elements = models.JSONField(default=list)  # the fields of each Element

    objects = WithoutElements()

    class Meta:
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["project", "public_id"], name="one_document_per_id")]
        indexes = [
            models.Index(fields=["project", "id"], name="documents_in_order"),
            models.Index(fields=["project", "source"], name="documents_by_source"),
        ]

    @property
    def title(self) -> str:
        return Document("", self.public_id, self.meta).title


def draw_lot() -> int:
    return random.randrange(LOTS)


class SheetQuerySet(models.QuerySet["Sheet"]):
    def shared(self) -> "SheetQuerySet":
        """Only these feed models, facts and exports."""
        return self.filter(annotator=None)

    def worked_on(self) -> "SheetQuerySet":
        return self.shared().filter(revision__gt=0)


class Sheet(models.Model):
    """One set of annotations on one document. Every document has a shared one."""

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        SKIPPED = "skipped"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sheets", db_index=False)
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="sheets")
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # On a shared sheet: annotators work on sheets of their own, and it stays empty until a curator merges them.
    is_blind = models.BooleanField(default=False)
    finished_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    finished_on = models.DateField(null=True)
    # Ids of the labels and relation types that a done sheet has every instance of.
    complete_labels = models.JSONField(default=list)
    complete_relations = models.JSONField(default=list)
    comments = models.JSONField(default=list)  # [text, author], from the tool that it came from
    revision = models.BigIntegerField(default=0)  # the project's, at the last change
    imported_by = models.ForeignKey(Change, models.RESTRICT, null=True, related_name="imported_sheets")
    lot = models.IntegerField(default=draw_lot)  # a random order, for samples that need no scan

    objects = SheetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document"], condition=models.Q(annotator=None), name="one_shared_sheet"),
            models.UniqueConstraint(fields=["document", "annotator"], name="one_sheet_per_annotator"),
        ]
        indexes = [
            models.Index(fields=["project", "annotator", "document"], name="sheets_in_order"),
            models.Index(fields=["project", "annotator", "state", "document"], name="sheets_by_state"),
            models.Index(fields=["project", "annotator", "state", "lot"], name="sheets_at_random"),
            models.Index(
                fields=["project", "finished_by", "finished_on"],
                condition=models.Q(finished_by__isnull=False),
                name="sheets_by_person",
            ),
            models.Index(
                fields=["project", "annotator", "document"], condition=models.Q(is_blind=True), name="blind_sheets"
            ),
            models.Index(fields=["project", "annotator", "lot"], name="sheets_in_any_state_at_random"),
            models.Index(fields=["project", "annotator", "revision"], name="sheets_by_revision"),
            models.Index(
                fields=["project", "annotator", "lot"], condition=models.Q(revision__gt=0), name="sheets_by_lot"
            ),
        ]

    @property
    def is_private(self) -> bool:
        """Whether whoever is shown this sheet is annotating blind."""
        return self.is_blind or self.annotator_id is not None


class Opening(models.Model):
    """Someone looked at this document lately, so it gets suggestions first."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="openings")
    at = models.DateTimeField(db_index=True)
