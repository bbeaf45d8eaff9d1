"""What the wrappers have made of a project's web pages. All of it can be learned again."""

from django.db import models

from annotate.models.documents import StoredDocument
from annotate.models.projects import Project


class Site(models.Model):
    """The pages of one template, and their wrapper in words."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sites")
    number = models.IntegerField()
    title = models.TextField()  # of its first labelled page
    is_list = models.BooleanField()
    container = models.TextField(blank=True)
    fields = models.JSONField()  # each with its `label`, `rules`, `errors` and `share`
    examples = models.IntegerField()
    examples_needed = models.IntegerField()
    error_bound = models.FloatField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_site_per_number")]


class WrappedPage(models.Model):
    """Its spans are among the `Suggestions`."""

    document = models.OneToOneField(StoredDocument, models.CASCADE, primary_key=True, related_name="wrapped")
    project = models.ForeignKey(Project, models.CASCADE, related_name="wrapped_pages", db_index=False)
    site = models.IntegerField(null=True)  # its number
    digest = models.CharField(max_length=16)  # of the wrappers that read it
    labels = models.JSONField()  # that its wrapper looks for
    records = models.JSONField()  # the fields of each SuggestedRelation
    count = models.IntegerField()
    doubt = models.FloatField()
    misfit = models.CharField(max_length=16, blank=True)
    misfit_label = models.CharField(max_length=24, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "site", "document"], name="pages_by_site"),
            models.Index(fields=["project", "site", "-doubt", "document"], name="pages_by_doubt"),
        ]
