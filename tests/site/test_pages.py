import pytest
from django.urls import reverse

from annotate.actions import facts
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.demo import LABELLED, create_demo
from annotate.models import Project, Rank, RelationType
from extraction.document import Document, Span
from tests.site.conftest import VELORA, import_documents, work

MARKUP = "<i>x</i>"


def test_a_new_project_has_its_labels_with_keys(client):
    for _ in range(2):
        client.post("/", {"name": "Café news", "labels": "Person, Place,", "language": "de"})

    assert [project.slug for project in Project.objects.all()] == ["café-news", "café-news-2"]
    assert list(Project.objects.last().labels.values_list("name", "key")) == [("Person", "p"), ("Place", "l")]


@pytest.mark.parametrize(
    ("name", "labels", "cause"), [("?!", "", "letter or a digit"), ("News", "Org, ORG", "already")]
)
def test_a_bad_project_is_not_made(client, name, labels, cause):
    assert cause in client.post("/", {"name": name, "labels": labels, "language": "en"}).text
    assert not Project.objects.exists()


def test_a_label_is_renamed_and_recoloured_with_its_spans(client, project, editor, org):
    editor.edit("add", place=[*VELORA, org])

    def post(**form):
        return client.post(reverse("change-label", args=[project.slug, org]), form, follow=True).text

    assert "belongs to LOC" in post(name="FIRM", key="L", colour="rose")
    assert "saved" in post(name="FIRM", key="f", colour="rose")
    assert editor.sheet.spans.get().label.name == "FIRM"


def test_defines_edits_and_deletes_a_relation_type(client, project, org, loc, owner):
    form = {"name": "based_in", "name0": "org", "labels0": [org], "is_key0": "on", "name1": "ORG", "labels1": [loc]}
    url = reverse("new-relation-type", args=[project.slug])
    assert "names that differ" in client.post(url, form).text

    page = client.post(url, form | {"name1": "place"}).url.removesuffix("seeds/")
    client.post(f"{page}edit/", form | {"name1": "town", "labels1": [org, loc]})

    type = RelationType.objects.get()
    assert [(role.name, role.is_key, role.labels.count()) for role in type.roles.all()] == [
        ("org", True, 1),
        ("town", False, 2),
    ]
    facts.judge_fact(type, ["a", "b"], "seed", by=owner)
    assert "is kept" in client.post(f"{page}delete/", follow=True).text
    facts.judge_fact(type, ["a", "b"], None, by=owner)
    assert "is deleted" in client.post(f"{page}delete/", follow=True).text
    work()
    assert not project.jobs.filter(state="failed").exists()


def test_members_come_and_go_but_the_last_owner_stays(client, project, member):
    user, url = member(None), reverse("set-member", args=[project.slug])

    client.post(url, {"user": user.username, "rank": Rank.VIEWER})
    assert Project.objects.visible_to(user).get().rank == Rank.VIEWER
    client.post(url, {"user": user.username, "remove": ""})
    assert not Project.objects.visible_to(user).exists()
    assert "last owner" in client.post(url, {"user": "owner"}, follow=True).text


def test_users_text_stays_text(client, project, owner):
    spans = Span(0, 8, MARKUP), Span(12, 20, MARKUP)
    import_documents(project, [Document(f"{MARKUP} of <i>y</i> </script>", MARKUP, spans=spans)])
    roles = [RoleSpec(MARKUP + name, [project.labels.get(name=MARKUP)]) for name in "ab"]
    type = save_relation_type(RelationType(project=project), MARKUP, roles, by=owner)
    facts.judge_fact(type, [MARKUP, "<i>y</i>"], "accepted", by=owner)
    Project.objects.update(name=MARKUP, description=MARKUP, guidelines=MARKUP)
    work()

    for part in (
        "",
        "label/",
        "history/",
        "models/",
        "settings/",
        f"facts/{type.pk}/?status=accepted",
        f"facts/{type.pk}/edit/",
    ):
        page = client.get(project.get_absolute_url() + part, follow=True).text
        assert "&lt;i&gt;x" in page
        assert "<i>" not in page


@pytest.mark.django_db
def test_the_demo_is_made_once_and_grows_its_seeds_unaided():
    create_demo()
    create_demo()
    work()

    demo = Project.objects.get()
    assert (demo.documents.count(), demo.sheets.filter(state="done").count()) == (300, LABELLED)
    assert demo.relation_types.first().facts.count() > 30


def test_adding_a_role_keeps_what_was_typed(client, project, org, loc):
    url = reverse("new-relation-type", args=[project.slug])
    form = {"name": "move", "name0": "firm", "labels0": [org], "name1": "from", "labels1": [loc]}

    grown = client.post(url, form | {"roles": "more"}).text
    assert ('value="firm"' in grown, 'name="name2"' in grown, grown.count(" checked")) == (True, True, 2)

    client.post(url, form | {"name2": "to", "labels2": [loc]})
    assert [role.name for role in RelationType.objects.get().roles.all()] == ["firm", "from", "to"]
