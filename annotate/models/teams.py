"""Who is in a project's team, and who is to work on what."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from annotate.models.accounts import User, digest_of
from annotate.models.documents import StoredDocument
from annotate.models.projects import Project, Rank

CLAIM_LASTS = timedelta(minutes=30)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def valid(self) -> "InvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now())

    def with_secret(self, secret: str) -> "InvitationQuerySet":
        return self.valid().filter(digest=digest_of(secret))


class Invitation(models.Model):
    """A link that works once: to join a project, to set a user's password or, with neither, for the first account."""

    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    rank = models.IntegerField(choices=Rank, null=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()


class Assignment(models.Model):
    """A curator's word that this person is to label this document."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments", db_index=False)
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_assignment")]
        indexes = [models.Index(fields=["project", "user", "document"], name="assignments_in_order")]


class ClaimQuerySet(models.QuerySet["Claim"]):
    def live(self) -> "ClaimQuerySet":
        return self.filter(at__gt=timezone.now() - CLAIM_LASTS)


class Claim(models.Model):
    """This person drew or edited this document lately, so the queue gives it to no one else."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="claims", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField()

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_claim")]


class Pick(models.Model):
    """A place in the queue that is ordered by usefulness. The ids give the order."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="picks")
    document = models.OneToOneField(StoredDocument, models.CASCADE, related_name="pick")
    is_chosen = models.BooleanField(default=False)  # by a model, so it is no fair test of one
    is_drawn = models.BooleanField(default=False)  # until then, a new order may drop it
