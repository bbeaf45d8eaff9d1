import secrets
from datetime import timedelta
from typing import Any

from axes.utils import reset as reset_lockout
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.actions.projects import set_member
from annotate.models import ApiToken, Invitation, Project, Rank, User
from annotate.models.accounts import digest_of
from extraction.document import check_name
from extraction.errors import InputError

LINKS_LAST = timedelta(days=7)


@transaction.atomic
def invite_first_account() -> str | None:
    """The secret of a new one-time link, unless an admin can sign in already. Earlier links stop working."""
    Invitation.objects.filter(project=None, user=None).delete()
    can_sign_in = User.objects.filter(is_superuser=True).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return None if can_sign_in.exists() else _invite()


def invite_member(project: Project, rank: Rank, *, by: User) -> str:
    return _invite(project=project, rank=rank, issued_by=by)


@transaction.atomic
def invite_to_set_password(user: User) -> str:
    Invitation.objects.filter(user=user).delete()
    return _invite(user=user)


def _invite(**purpose: Any) -> str:
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest_of(secret), expires_at=timezone.now() + LINKS_LAST, **purpose)
    return secret


def withdraw_invitation(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def create_account(invitation: Invitation, username: str, password: str) -> User:
    """The first account is an admin's, and may take the name of a user who has only had tokens."""
    taken = User.objects.filter(username__iexact=username)
    if invitation.project is None:
        taken = taken.exclude(username=username, password__startswith=UNUSABLE_PASSWORD_PREFIX)
    if taken.exists():
        raise InputError("Someone has this username already.")
    user = _find_or_create(username)
    user.is_superuser = invitation.project is None
    user.set_password(password)
    user.save()
    accept(invitation, user)
    return user


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Uses the link up. A member keeps a higher role."""
    if not Invitation.objects.valid().filter(pk=invitation.pk).delete()[0]:
        raise InputError("This link has been used.")
    project, rank = invitation.project, invitation.rank
    if project and rank and not project.memberships.filter(user=user, rank__gte=rank).exists():
        set_member(project, user, Rank(rank), by=user)


@transaction.atomic
def reset_password(invitation: Invitation, user: User, password: str) -> None:
    """Signs the user out everywhere, and lifts any lockout."""
    accept(invitation, user)
    user.set_password(password)
    user.save()
    reset_lockout(username=user.username)


@transaction.atomic
def issue_token(username: str, *, make_admin: bool = False) -> str:
    user = _find_or_create(username)
    if make_admin:
        user.is_superuser = True
        user.save()
    return make_token(user, "Command line")[1]


def make_token(user: User, name: str) -> tuple[ApiToken, str]:
    """With its secret, which is not stored."""
    secret = secrets.token_hex(20)
    return ApiToken.objects.create(user=user, name=check_name(name, "a token"), digest=digest_of(secret)), secret


def note_use(token: ApiToken) -> None:
    if token.used_on != (today := timezone.localdate()):
        ApiToken.objects.filter(pk=token.pk).update(used_on=today)


def revoke_token(token: ApiToken) -> None:
    token.delete()


def annotator_called(project: Project, name: str) -> User:
    """The member or admin of that name. Anyone else gets a stand-in, as a name alone does not say who they are."""
    insiders = User.objects.filter(Q(memberships__project=project) | Q(is_superuser=True), username__iexact=name)
    defaults = {"is_active": False, "password": make_password(None)}
    return insiders.first() or User.objects.get_or_create(username=name + User.STAND_IN, defaults=defaults)[0]


def _find_or_create(username: str) -> User:
    try:
        User._meta.get_field("username").clean(username, None)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    return User.objects.filter(username=User.normalize_username(username)).first() or User.objects.create_user(username)
