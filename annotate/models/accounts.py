from hashlib import sha256

from django.contrib.auth.models import AbstractUser
from django.db import models


def digest_of(secret: str) -> str:
    """Tokens and invitations are stored hashed, so that a copy of the database opens no door."""
    return sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    """A superuser is an admin, who owns every project. An inactive user stands for someone whom a file names."""

    STAND_IN = " (imported)"  # ends a stand-in's username, which no account can then have


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]
