import secrets

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db import transaction

from annotate.models import ApiToken, Invitation, User
from annotate.models.accounts import digest_of
from extraction.errors import InputError


@transaction.atomic
def invite_first_account() -> str | None:
    """The secret of a new one-time link, unless someone can sign in already. Earlier links stop working."""
    Invitation.objects.all().delete()
    if User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        return None
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest_of(secret))
    return secret


@transaction.atomic
def create_first_account(secret: str, username: str, password: str) -> User:
    """A user who has only had tokens so far can take their own name."""
    if not Invitation.objects.filter(digest=digest_of(secret)).delete()[0]:
        raise InputError("This link has been used.")
    user = _find_or_create(username)
    user.is_superuser = True
    user.set_password(password)
    user.save()
    return user


@transaction.atomic
def issue_token(username: str, *, make_admin: bool = False) -> str:
    user = _find_or_create(username)
    if make_admin:
        user.is_superuser = True
        user.save()
    secret = secrets.token_hex(20)
    ApiToken.objects.create(user=user, digest=digest_of(secret))
    return secret


def _find_or_create(username: str) -> User:
    try:
        User._meta.get_field("username").clean(username, None)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    return User.objects.filter(username=User.normalize_username(username)).first() or User.objects.create_user(username)
