"""The user's own reference tables."""

from django.db import models

from annotate.models.projects import Project
from annotate.models.schema import Label
from extraction.document import MAX_NAME_LENGTH

MOST_ROWS = 200_000  # in a project


class ReferenceTable(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    main = models.IntegerField()  # the position of the column that names a row

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_table_per_name")]


class Column(models.Model):
    table = models.ForeignKey(ReferenceTable, models.RESTRICT, related_name="columns")
    name = models.TextField()
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="columns")  # whose spans it holds
    refers_to = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # the table whose ids it holds

    class Meta:
        ordering = ["id"]  # a row's cells are in this order


class Row(models.Model):
    table = models.ForeignKey(ReferenceTable, models.RESTRICT, related_name="rows", db_index=False)
    public_id = models.TextField()
    cells = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["table", "public_id"], name="one_row_per_id")]
