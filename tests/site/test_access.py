import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.urls import reverse

from annotate.actions import accounts, projects, rules, uploads
from annotate.actions.labels import create_document_labels
from annotate.models import Change, Entity, Rank, Rule, User, Variant
from annotate.views.urls import project_patterns, urlpatterns
from tests.site.conftest import signed_in

VIEWER, ANNOTATOR, CURATOR, OWNER = Rank
# The least rank for GET and for POST. None where the view does not take that method.
RANKS = {
    **dict.fromkeys(["documents", "imports", "progress", "history", "export-annotations", "events"], (VIEWER, None)),
    **dict.fromkeys(["editor", "sheet", "sheet-history", "models", "activity"], (VIEWER, None)),
    **dict.fromkeys(["first-facts", "facts-summary", "seed-offers", "rounds", "export-facts"], (VIEWER, None)),
    **dict.fromkeys(["export", "export-losses", "export-model", "export-records", "original"], (VIEWER, None)),
    **dict.fromkeys(["label", "next-document"], (VIEWER, VIEWER)),
    **dict.fromkeys(["edit", "judge", "retrain", "revert"], (None, ANNOTATOR)),
    **dict.fromkeys(
        ["upload", "discard-upload", "bulk", "merge-agreed", "cancel-job", "delete-relation-type"], (None, CURATOR)
    ),
    **dict.fromkeys(
        ["change-rule", "add-table", "add-labels", "change-label", "change-document-label"], (None, CURATOR)
    ),
    **dict.fromkeys(["new-relation-type", "edit-relation-type", "adjudicate"], (CURATOR, CURATOR)),
    **dict.fromkeys(["preview", "retire-label", "retire-document-label"], (CURATOR, CURATOR)),
    **dict.fromkeys(["set-member", "set-blind", "use-method", "invite", "withdraw-invitation"], (None, OWNER)),
    **dict.fromkeys(
        ["accept-sure", "versions", "sources", "dictionary", "explore", "search", "run"], (VIEWER, CURATOR)
    ),
    **dict.fromkeys(["mistakes", "facts", "seeds", "curate", "patterns", "audit"], (VIEWER, ANNOTATOR)),
    **dict.fromkeys(["methods", "rules", "wrappers"], (VIEWER, CURATOR)),
    **dict.fromkeys(["meanings", "referents", "browse", "ask", "export-database"], (VIEWER, None)),
    **dict.fromkeys(["entities", "entity", "pairs"], (VIEWER, ANNOTATOR)),
    **dict.fromkeys(["tables", "table"], (VIEWER, CURATOR)),
    "configure-entities": (None, CURATOR),
    "occurrences": (ANNOTATOR, None),
    "export-archive": (OWNER, None),
    "agreement": (CURATOR, None),
    "settings": (VIEWER, OWNER),
}


@pytest.fixture
def address(project, editor, based_in, org, owner):
    project.documents.update(source=default_storage.save("sources/a.pdf", ContentFile(b"Velora")))
    create_document_labels(project, ["Odd"], by=owner)
    accounts.invite_member(project, VIEWER, by=owner)
    rules.save_rule(project, "Velora", None, project.labels.first(), by=owner)
    variant = Variant.objects.create(label_id=org, key="velora", spelling="Velora")
    Entity.objects.create(id=variant.pk, label_id=org, name="Velora", mentions=1).variants.add(variant)
    project.tables.create(name="Odd", main=0).columns.create(name="name")
    ids = {
        "entity_id": variant.pk,
        "table_id": project.tables.get().pk,
        "rule_id": Rule.objects.get().pk,
        "upload_id": uploads.add_files(project, [("a.txt", ContentFile(b"Velora"))], by=owner).pk,
        "after": 0,
        "document_id": editor.sheet.document_id,
        "type_id": based_in.pk,
        "job_id": project.jobs.first().pk,
        "change_id": project.changes.first().pk,
        "invitation_id": project.invitations.get().pk,
    }
    document_label = project.document_labels.get().pk

    def address(pattern, slug=project.slug):
        own = ids | {"label_id": document_label if pattern.default_args else org}
        url = reverse(pattern.name, kwargs={"slug": slug} | {name: own[name] for name in pattern.pattern.converters})
        return f"{url}?start=0&end=6&label={org}" if pattern.name in ("occurrences", "referents") else url

    return address


def test_only_members_get_in(address, member):
    stranger, outsider = Client(), signed_in(member(None))
    for url in map(address, project_patterns):
        assert stranger.get(url).url.startswith("/sign-in/"), url
        assert stranger.post(url, headers={"HX-Request": "true"}).status_code == 401, url
        assert {outsider.get(url).status_code, outsider.post(url).status_code} in ({404}, {404, 405}), url


@pytest.mark.parametrize("rank", Rank)
def test_each_role_gets_what_its_rank_allows_and_looking_changes_nothing(rank, address, member):
    client = signed_in(member(rank))
    for pattern in project_patterns:
        for method, least in zip(("get", "post"), RANKS[pattern.name], strict=True):
            with transaction.atomic():
                changes, status = Change.objects.count(), getattr(client, method)(url := address(pattern)).status_code
                if least is None or rank < least:
                    assert status == (403 if least else 405), (method, url)
                else:
                    assert status in ((200, 302) if method == "get" else (200, 204, 302, 400, 422)), (method, url)
                assert Change.objects.count() == changes or (method == "post" and rank >= least), (method, url)
                transaction.set_rollback(True)


def test_ids_do_not_reach_across_projects(address, member, project):
    outsider, mine = signed_in(user := member(None)), projects.create_project("Mine", by=user)
    before = project.changes.count(), project.invitations.count(), project.jobs.unfinished().count()

    for url in (address(own, mine.slug) for own in project_patterns if own.pattern.converters):
        for response in outsider.get(url, follow=True), outsider.post(url, follow=True):
            assert response.streaming or not any(own in response.text for own in ("Velora", "based_in", "Odd")), url

    assert (project.changes.count(), project.invitations.count(), project.jobs.unfinished().count()) == before


@pytest.mark.parametrize(
    "pattern", [each for each in urlpatterns if getattr(each, "name", None)], ids=lambda each: each.name
)
def test_the_sites_own_pages(pattern, member):
    url = reverse(pattern.name, args=["7"] * len(pattern.pattern.converters))
    visitors = Client(), signed_in(member(OWNER)), signed_in(User.objects.create_superuser("admin"))

    assert [visitor.get(url).status_code for visitor in visitors] == {
        "projects": [302, 200, 200],
        "sign-in": [200, 200, 200],
        "sign-out": [302, 405, 405],
        "password": [302, 200, 200],
        "tokens": [302, 200, 200],
        "revoke-token": [302, 405, 405],
        "people": [302, 403, 200],
        "invitation": [404, 404, 404],
    }[pattern.name]


def test_the_list_of_projects_is_the_users_own(project, member):
    assert "News" not in signed_in(member(None)).get("/").text
    assert "News" in signed_in(User.objects.create_superuser("admin")).get("/").text


def test_a_write_needs_the_csrf_token(editor, owner):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = signed_in(owner).cookies

    assert forged.post(editor.edits).status_code == 403
