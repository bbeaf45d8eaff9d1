"""What the bootstrapper found. All of it can be found again."""

from django.db import models
from django.utils import timezone

from annotate.models.documents import StoredDocument
from annotate.models.facts import Valued
from annotate.models.projects import Project
from annotate.models.schema import Label, RelationType


class Fact(Valued):
    type = models.ForeignKey(RelationType, models.CASCADE, related_name="facts", db_index=False)
    probability = models.FloatField()
    documents = models.IntegerField()
    conflicts = models.BooleanField(default=False)
    doubt = models.CharField(max_length=8, blank=True)  # of its best evidence
    wording = models.CharField(max_length=200, blank=True)  # of the pattern that this matches
    grounds = models.JSONField(default=list)  # the values of the true facts that it rests on
    found_on = models.DateField(default=timezone.localdate)
    evidence_digest = models.BigIntegerField()  # lets a round leave the evidence alone where it has not changed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "key"], name="one_fact_per_key")]
        indexes = [models.Index(fields=["type", "-probability", "id"], name="facts_best_first")]


class Evidence(models.Model):
    """A sentence that may state a fact. The editor shows it as a suggested relation."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="evidence")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="evidence")
    rank = models.IntegerField()  # 0 for the fact's best
    probability = models.FloatField()
    start = models.IntegerField()
    end = models.IntegerField()
    places = models.JSONField()  # [start, end, label id] for each role. A record's fillers add their role's position.
    doubt = models.CharField(max_length=8, blank=True)


class Search(models.Model):
    """The last pass over the corpus for a relation type, and the last round."""

    type = models.OneToOneField(RelationType, models.CASCADE, related_name="search")
    candidates = models.IntegerField(default=0)
    listed = models.IntegerField(default=0)  # facts that are worth reviewing, so that no page has to count them
    has_states = models.BooleanField(default=False)
    shortlist = models.FileField(blank=True)  # the pool that is ranked again after each verdict
    catalogue = models.FileField(blank=True)  # the candidates' values, for picking seeds
    settings = models.JSONField(default=list)  # Snowball's
    reasons = models.JSONField(default=dict)  # by a seed's key: why it may have no sentence
    # Of the last round.
    outlook = models.JSONField(null=True)
    patterns = models.JSONField(default=list)
    questions = models.JSONField(default=list)  # facts' keys
    verdicts = models.IntegerField(default=0)  # that it knew
    arrays = models.BinaryField(null=True)  # the patterns, for finding facts in new text


class Tally(models.Model):
    """How things stood after so many verdicts."""

    type = models.ForeignKey(RelationType, models.CASCADE, related_name="tallies", db_index=False)
    verdicts = models.IntegerField()
    true = models.IntegerField()
    likely = models.IntegerField()  # unreviewed facts that are more likely true than not

    class Meta:
        ordering = ["verdicts"]
        constraints = [models.UniqueConstraint(fields=["type", "verdicts"], name="one_tally_per_round")]


class JoiningPhrase(models.Model):
    """Words that often stand between spans of two labels. The commonest come first."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="joining_phrases")
    first = models.ForeignKey(Label, models.CASCADE, related_name="+")
    second = models.ForeignKey(Label, models.CASCADE, related_name="+")
    wording = models.CharField(max_length=200)
    pairs = models.IntegerField()
    examples = models.JSONField()

    class Meta:
        ordering = ["id"]
