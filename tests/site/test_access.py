import pytest
from django.test import Client
from django.urls import reverse

from annotate.actions import accounts, projects
from annotate.models import Change, Rank, User
from annotate.views.urls import project_patterns
from tests.site.conftest import signed_in

# The least rank that may POST; None where the view takes no POST. Any member may GET, except where noted.
WRITERS = {
    "sheet": Rank.ANNOTATOR,
    "judge": Rank.ANNOTATOR,
    "retrain": Rank.ANNOTATOR,
    "upload": Rank.CURATOR,
    "new-relation-type": Rank.CURATOR,
    "edit-relation-type": Rank.CURATOR,
    "delete-relation-type": Rank.CURATOR,
    "cancel-job": Rank.CURATOR,
    "add-labels": Rank.CURATOR,
    "change-label": Rank.CURATOR,
    "settings": Rank.OWNER,
    "set-member": Rank.OWNER,
}


@pytest.fixture
def address(project, editor, based_in, org):
    parts = {"after": 0, "document_id": editor.sheet.document_id, "type_id": based_in.pk, "label_id": org, "job_id": 1}
    return lambda pattern, slug=project.slug: reverse(
        pattern.name, kwargs={"slug": slug} | {name: parts[name] for name in pattern.pattern.converters}
    )


every_view = pytest.mark.parametrize("pattern", project_patterns, ids=lambda pattern: pattern.name)


@every_view
def test_only_members_get_in(pattern, address, member):
    stranger, outsider, url = Client(), signed_in(member(None)), address(pattern)

    assert stranger.get(url).url.startswith("/sign-in/")
    assert stranger.post(url, headers={"HX-Request": "true"}).status_code == 401
    assert {outsider.get(url).status_code, outsider.post(url).status_code} in ({404}, {404, 405})


@every_view
def test_a_write_needs_its_rank(pattern, address, member):
    for rank in Rank:
        status = signed_in(member(rank)).post(address(pattern)).status_code
        if pattern.name not in WRITERS:
            assert status == 405
        elif rank < WRITERS[pattern.name]:
            assert status == 403
        else:
            assert status in (204, 302, 400, 404, 422)


@every_view
def test_looking_changes_no_ones_work(pattern, address, member):
    viewer, changes = signed_in(member(Rank.VIEWER)), Change.objects.count()

    response = viewer.get(address(pattern), follow=True)

    assert response.status_code in ((200, 403, 405) if pattern.name in WRITERS else (200,))
    assert Change.objects.count() == changes


@pytest.mark.parametrize(
    "pattern",
    [
        each
        for each in project_patterns
        if set(each.pattern.converters) & {"type_id", "label_id"} or each.name in ("editor", "sheet")
    ],
    ids=str,
)
def test_ids_do_not_reach_across_projects(pattern, address, member):
    outsider = member(None)
    url = address(pattern, projects.create_project("Mine", by=outsider).slug)

    assert {signed_in(outsider).get(url).status_code, signed_in(outsider).post(url).status_code} <= {404, 405}


def test_the_list_of_projects_is_the_users_own(project, member):
    assert "News" not in signed_in(member(None)).get("/").text
    assert "News" in signed_in(User.objects.create_superuser("admin")).get("/").text


def test_a_write_needs_the_csrf_token(editor, owner):
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(owner)

    assert forged.post(editor.url).status_code == 403


@pytest.mark.django_db
class TestFirstAccount:
    FORM = {"username": "ada", "password1": "tarnby-harbour", "password2": "tarnby-harbour"}

    def test_the_link_works_once(self):
        link = reverse("setup", args=[accounts.invite_first_account()])

        assert Client().post(link, self.FORM | {"password2": "typo"}).status_code == 422
        assert Client().post(link, self.FORM).status_code == 302
        assert Client().post(link, self.FORM | {"username": "eve"}).status_code == 404
        assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]
        assert accounts.invite_first_account() is None
        assert Client().login(username="ada", password="tarnby-harbour")

    def test_an_older_or_guessed_link_does_not(self):
        older, _ = accounts.invite_first_account(), accounts.invite_first_account()

        for secret in (older, "guess"):
            assert Client().post(reverse("setup", args=[secret]), self.FORM).status_code == 404

    def test_a_user_made_for_a_token_has_no_password_and_can_take_the_link(self):
        accounts.issue_token("ada")
        assert not User.objects.get().has_usable_password()

        assert Client().post(reverse("setup", args=[accounts.invite_first_account()]), self.FORM).status_code == 302
        assert User.objects.get().has_usable_password()
