from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.actions import accounts, projects
from annotate.models import Invitation, Rank, User
from tests.site.conftest import signed_in

PASSWORD = "tarnby-harbour"


def sign_in(username, password=PASSWORD):
    return Client().post("/sign-in/", {"username": username, "password": password}).status_code


def link_from(response):
    return list(get_messages(response.wsgi_request))[-1].extra_tags


@pytest.fixture
def invite(client, project):
    return lambda rank: link_from(client.post(reverse("invite", args=[project.slug]), {"rank": rank}))


def test_an_invitation_makes_one_member_who_is_no_admin(invite, project):
    link, form = invite(Rank.CURATOR), {"password1": PASSWORD, "password2": PASSWORD}

    assert "username already" in Client().post(link, form | {"username": "Owner"}).text
    assert Client().post(link, form | {"username": "grace"}).url == project.get_absolute_url()
    assert Client().post(link, form | {"username": "eve"}).status_code == 404
    assert project.memberships.get(user__username="grace", user__is_superuser=False).rank == Rank.CURATOR


def test_an_invitation_cannot_take_over_a_token_user(invite):
    accounts.issue_token("script", make_admin=True)

    response = Client().post(invite(Rank.VIEWER), {"username": "script", "password1": PASSWORD, "password2": PASSWORD})

    assert (response.status_code, sign_in("script")) == (422, 200)


def test_someone_with_an_account_joins_and_keeps_a_higher_role(invite, project, member):
    user = member(None)
    for rank in (Rank.ANNOTATOR, Rank.VIEWER):
        link = invite(rank)
        assert signed_in(user).get(link).status_code == 200  # looking does not use it up
        signed_in(user).post(link)

    assert project.memberships.get(user=user).rank == Rank.ANNOTATOR


def test_an_old_or_withdrawn_invitation_is_dead(client, invite, project):
    old = invite(Rank.VIEWER)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    withdrawn = invite(Rank.VIEWER)
    client.post(reverse("withdraw-invitation", args=[project.slug, Invitation.objects.last().pk]))

    assert [Client().get(link).status_code for link in (old, withdrawn)] == [404, 404]


def test_changing_a_password_needs_the_old_one(db):
    client = signed_in(User.objects.create_user("ada", password="the-old-one"))
    form = {"new_password1": PASSWORD, "new_password2": PASSWORD}

    client.post("/password/", form | {"old_password": "a guess"})
    assert sign_in("ada") == 200
    client.post("/password/", form | {"old_password": "the-old-one"})
    assert sign_in("ada") == 302


def test_guessing_is_throttled_and_an_admins_link_lets_the_user_back_in(db):
    ada, _ = (User.objects.create_user(name, password=PASSWORD) for name in ("ada", "bob"))
    old_session = signed_in(ada)
    assert [sign_in("ada", "guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert (sign_in("ada"), sign_in("bob")) == (429, 302)

    link = link_from(signed_in(User.objects.create_superuser("admin")).post("/people/", {"user": ada.pk}))
    Client().post(link, {"new_password1": "a-new-harbour", "new_password2": "a-new-harbour"})

    assert (sign_in("ada", "a-new-harbour"), old_session.get("/").status_code, Client().get(link).status_code) == (
        302,
        302,
        404,
    )


@pytest.mark.django_db
class TestFirstAccount:
    FORM = {"username": "ada", "password1": "tarnby-harbour", "password2": "tarnby-harbour"}

    def test_the_link_works_once(self):
        link = reverse("invitation", args=[accounts.invite_first_account()])

        assert Client().post(link, self.FORM | {"password2": "typo"}).status_code == 422
        assert Client().post(link, self.FORM).status_code == 302
        assert Client().post(link, self.FORM | {"username": "eve"}).status_code == 404
        assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]
        assert accounts.invite_first_account() is None
        assert sign_in("ada") == 302

    def test_an_older_or_guessed_link_does_not(self):
        older, _ = accounts.invite_first_account(), accounts.invite_first_account()

        for secret in (older, "guess"):
            assert Client().post(reverse("invitation", args=[secret]), self.FORM).status_code == 404

    def test_a_user_made_for_a_token_has_no_password_and_can_take_the_link(self):
        accounts.issue_token("ada")
        assert not User.objects.get().has_usable_password()

        assert (
            Client().post(reverse("invitation", args=[accounts.invite_first_account()]), self.FORM).status_code == 302
        )
        assert User.objects.get().has_usable_password()


def test_an_owners_links_end_with_their_ownership(invite, project, owner, member):
    link, successor = invite(Rank.OWNER), member(Rank.OWNER)

    projects.set_member(project, owner, None, by=successor)

    assert signed_in(owner).post(link).status_code == 404
