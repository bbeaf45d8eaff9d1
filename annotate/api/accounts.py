"""Your tokens and, for admins, everyone's accounts."""

from typing import Any

from django.urls import reverse
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from annotate.actions import accounts
from annotate.api.calls import Call, Shape, call, found
from annotate.models import User


class Token(Shape):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    created_at = serializers.DateTimeField(read_only=True)
    used_on = serializers.DateField(read_only=True, allow_null=True)


class NewToken(Token):
    token = serializers.CharField(help_text="It is not shown again.")


class Person(Shape):
    username = serializers.CharField()
    is_admin = serializers.BooleanField(source="is_superuser")


class Link(Shape):
    link = serializers.URLField(help_text="It works once, within 7 days.")


def link_to(call: Call, secret: str) -> Any:
    return {"link": call.request.build_absolute_uri(reverse("invitation", args=[secret]))}


@call(gives=Token(many=True))
def list_tokens(call: Call) -> Any:
    return Token(call.user.tokens.all(), many=True).data


@call(takes=Token, gives=NewToken, status=201)
def make_token(call: Call) -> Any:
    token, secret = accounts.make_token(call.user, call.given["name"])
    return {**Token(token).data, "token": secret}


@call()
def revoke_token(call: Call, id: int) -> None:
    accounts.revoke_token(found(call.user.tokens.filter(pk=id).first(), "token"))


def _people(call: Call) -> Any:
    if not call.user.is_superuser:
        raise PermissionDenied("This call is for admins.")
    return User.objects.filter(is_active=True).order_by("username")


@call(gives=Person(many=True))
def list_people(call: Call) -> Any:
    """For admins."""
    return Person(_people(call), many=True).data


@call(gives=Link, status=201)
def make_password_link(call: Call, username: str) -> Any:
    """For admins: a link with which that person sets a new password."""
    return link_to(
        call, accounts.invite_to_set_password(found(_people(call).filter(username=username).first(), "user"))
    )
