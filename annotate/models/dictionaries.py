"""Each label's dictionary."""

from django.db import models

from annotate.models.schema import Label

MAX_TERM_LENGTH = 200
MOST_TERMS = 200_000  # in a project


class Term(models.Model):
    """A person's word that these words are, or are not, of this label."""

    label = models.ForeignKey(Label, models.RESTRICT, related_name="terms", db_index=False)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    key = models.TextField()  # the text, normalised
    is_refused = models.BooleanField(default=False)  # it was proposed, and is not to be again
    is_from_seed = models.BooleanField(default=False)  # it goes when the last seed that has it does

    class Meta:
        constraints = [models.UniqueConstraint(fields=["label", "key"], name="one_term_per_label")]


class ProposedTerm(models.Model):
    """A model's guess. The best come first."""

    label = models.ForeignKey(Label, models.CASCADE, related_name="proposed_terms")
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    key = models.TextField()
    example = models.JSONField()  # what comes before it, its words, and what follows

    class Meta:
        ordering = ["id"]
