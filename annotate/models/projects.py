from django.db import models
from django.db.models.lookups import LessThan
from django.urls import reverse
from django.utils.text import slugify

from annotate.models.accounts import User
from extraction.document import MAX_NAME_LENGTH
from extraction.tagging.methods import DEFAULT, METHODS

LOTS = 2**31
TAGGERS = {name: method.title for name, method in METHODS.items()}


class Rank(models.IntegerChoices):
    """Each may do all that those below it may."""

    VIEWER = 10
    ANNOTATOR = 20
    CURATOR = 30
    OWNER = 40


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> "ProjectQuerySet":
        """Each comes with the user's `rank` in it."""
        if user.is_superuser:
            return self.annotate(rank=models.Value(Rank.OWNER.value))
        return self.filter(memberships__user=user).annotate(rank=models.F("memberships__rank"))

    def called(self, name: str) -> "Project | None":
        return self.filter(slug=name).first() or self.filter(slug=slugify(name, allow_unicode=True)).first()


class Project(models.Model):
    class Suggesting(models.TextChoices):
        UNLESS_BLIND = "unless_blind", "Show them, except in blind documents"
        ALWAYS = "always", "Show them everywhere"
        NEVER = "never", "Show none"

    class Order(models.TextChoices):
        USEFUL = "useful", "Most useful first"
        RANDOM = "random", "Random"
        FILE = "file", "File order"

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    slug = models.SlugField(max_length=2 * MAX_NAME_LENGTH, unique=True, allow_unicode=True)
    description = models.TextField(blank=True, max_length=2000)
    guidelines = models.TextField(blank=True)
    language = models.CharField(max_length=16, default="en")
    tagger = models.CharField(max_length=32, choices=TAGGERS, default=DEFAULT)
    uses_encoder = models.BooleanField(default=True)
    is_wrapping = models.BooleanField(default=False)
    is_linking = models.BooleanField(default=False)  # it groups mentions into entities
    order = models.CharField(max_length=8, choices=Order, default=Order.USEFUL)
    suggesting = models.CharField(max_length=16, choices=Suggesting, default=Suggesting.UNLESS_BLIND)
    blind_annotators = models.IntegerField(default=2)
    blind_percent = models.IntegerField(default=0)  # of the documents
    revision = models.BigIntegerField(default=0)  # counts changes to its sheets and dictionaries
    terms_revision = models.BigIntegerField(default=0)  # at the last change to its dictionaries or tables
    entities_revision = models.BigIntegerField(default=0)  # counts changes to the grouping
    # How many of its documents are in each state, so that no page has to count them.
    open = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()
    rank: int

    class Meta:
        ordering = ["name", "id"]

    def get_absolute_url(self) -> str:
        return reverse("documents", args=[self.slug])

    def is_blind(self, lot: int) -> bool:
        """By the last digits, as the queue and samples go by the lots' order."""
        return lot % 100 < self.blind_percent

    @property
    def blind_lots(self) -> models.Q:
        """The same, of sheets in the database."""
        return models.Q(LessThan(models.F("lot") % 100, self.blind_percent))

    def suggests(self, *, when_blind: bool) -> bool:
        return self.suggesting == self.Suggesting.ALWAYS or (
            self.suggesting != self.Suggesting.NEVER and not when_blind
        )

    @property
    def can_annotate(self) -> bool:
        return self.rank >= Rank.ANNOTATOR

    @property
    def can_curate(self) -> bool:
        return self.rank >= Rank.CURATOR

    @property
    def can_manage(self) -> bool:
        return self.rank >= Rank.OWNER


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    rank = models.IntegerField(choices=Rank)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
