from hashlib import sha256

from django.contrib.auth.models import AbstractUser
from django.db import models


def digest_of(secret: str) -> str:
    """Tokens and invitations are stored hashed, so that a copy of the database opens no door."""
    return sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    """A superuser is an admin, who owns every project."""


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
