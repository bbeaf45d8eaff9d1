"""What a project looks for."""

from django.db import models
from django.urls import reverse

from annotate.models.projects import Project
from extraction.document import MAX_NAME_LENGTH
from extraction.nesting import MOST_LAYERS
from extraction.relations.facts import DEFAULT, METHODS
from extraction.tagging.kinds import KINDS

COLOURS = ["blue", "amber", "green", "violet", "rose", "teal", "orange", "lime", "pink", "slate"]
LAYERS = {number: f"Layer {number}" for number in range(1, MOST_LAYERS + 1)}


class Label(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.CharField(max_length=1, blank=True)
    colour = models.CharField(max_length=16, choices=[(colour, colour.title()) for colour in COLOURS])
    kind = models.CharField(max_length=3, blank=True, choices=KINDS)  # what the pretrained tagger offers for it
    layer = models.IntegerField(null=True, blank=True, choices=LAYERS)  # or else it follows from how its spans nest
    is_phrase = models.BooleanField(default=False)  # in a role, any noun phrase counts as one of its spans
    lists_people = models.BooleanField(null=True)  # a span can name several; null leaves it to the label's name
    merged_ids = models.JSONField(default=list)  # labels merged into it, which a waiting edit may still name

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_label_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_list(self) -> bool:
        return self.name.lower().rstrip("s") in ("author", "editor") if self.lists_people is None else self.lists_people


class DocumentLabel(models.Model):
    """A label for a whole document."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="document_labels")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_document_label_per_name")]


class RelationType(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="relation_types")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_symmetric = models.BooleanField(default=False)
    is_synonymy = models.BooleanField(default=False)  # its true facts are two names of one entity
    method = models.CharField(max_length=16, choices=METHODS, default=DEFAULT)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_relation_type_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("facts", args=[self.project.slug, self.pk])


class Rivalry(models.Model):
    """What is true of either type is false of the other."""

    type = models.ForeignKey(RelationType, models.CASCADE, related_name="rivalries")
    other = models.ForeignKey(RelationType, models.CASCADE, related_name="+")


class Role(models.Model):
    relation_type = models.ForeignKey(RelationType, models.CASCADE, related_name="roles")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_key = models.BooleanField(default=False)
    # A value must hold a number between these.
    least = models.FloatField(null=True)
    most = models.FloatField(null=True)
    labels = models.ManyToManyField(Label, through="RoleLabel", related_name="roles")

    class Meta:
        ordering = ["id"]  # a fact's values are in this order


class RoleLabel(models.Model):
    role = models.ForeignKey(Role, models.CASCADE, related_name="+")
    label = models.ForeignKey(Label, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "label"], name="one_role_label")]
