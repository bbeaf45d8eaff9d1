from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from annotate.models.accounts import User
from annotate.models.projects import Project, Rank


class Change(models.Model):
    """One action. Its parts hold all that undoing it needs; an import's rows point here instead."""

    IMPORT = "Import files"
    ACCEPT_UNSEEN = "Accept the surest suggestions in all documents"

    class Direction(models.TextChoices):
        DO = "do"
        UNDO = "undo"
        REDO = "redo"

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # none on the command line
    action = models.CharField(max_length=255)
    direction = models.CharField(max_length=4, choices=Direction, default=Direction.DO)
    undo_rank = models.IntegerField(choices=Rank, null=True)  # what reverting it takes; none if the pages cannot
    is_reverted = models.BooleanField(default=False)
    is_left_in_part = models.BooleanField(default=False)  # reverting it had to pass over some sheets
    edit_id = models.UUIDField(null=True)  # made by the client, so that sending an edit twice is harmless
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "edit_id"], name="one_change_per_edit")]

    @property
    def title(self) -> str:
        return {"undo": f"Undo: {self.action}", "redo": f"Redo: {self.action}"}.get(self.direction, self.action)


class ChangePart(models.Model):
    """What a change did to one sheet or, without one, to the project. Each step is {table, id, before, after}."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="parts")
    sheet = models.ForeignKey("Sheet", models.CASCADE, null=True, related_name="parts")
    steps = models.JSONField(encoder=DjangoJSONEncoder)
