from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from annotate.models.accounts import User
from annotate.models.projects import Project


class Change(models.Model):
    """One action, with all that undoing it needs.

    Each step is {"table", "id", "before", "after"}. An import has too many rows for that: they point here instead.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    sheet = models.ForeignKey("Sheet", models.CASCADE, null=True, related_name="changes")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # none on the command line
    action = models.CharField(max_length=64)
    edit_id = models.UUIDField(null=True)  # made by the client, so that sending an edit twice is harmless
    steps = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "edit_id"], name="one_change_per_edit")]
