from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.actions import projects
from annotate.models import Claim, Rank, User
from extraction.document import Document
from tests.site.conftest import Editor, import_documents, signed_in
from tests.site.test_undo import undo_from_message


class Annotator:
    def __init__(self, project, name, rank=Rank.ANNOTATOR):
        self.project, self.user = project, User.objects.create_user(name)
        projects.set_member(project, self.user, rank, by=self.user)
        self.client, self.after = signed_in(self.user), 0

    def draw(self):
        document = self.client.post(reverse("next-document", args=[self.project.slug, self.after])).json()["document"]
        self.after = document["id"] if document else self.after
        return document and document["title"]

    def editor(self, title):
        return Editor(self.client, self.project, title)

    def finish(self, title, *places):
        labels = list(self.project.labels.values_list("pk", flat=True))
        return self.editor(title).edit("finish", labels=labels, places=list(places))

    def work_through(self):
        while title := self.draw():
            self.finish(title)
            yield title


@pytest.fixture
def team(project):
    import_documents(project, [Document(f"Velora is in Tarnby {name}", name) for name in "abcdef"])
    return [Annotator(project, name) for name in ("ada", "bob", "cy")]


def test_no_two_people_draw_the_same_document(team):
    ada, bob, cy = team

    assert [person.draw() for person in (ada, bob, ada, cy, bob, cy, ada)] == [*"abcdef", "a"]


def test_an_abandoned_document_goes_back_to_the_queue(team):
    ada, bob, _ = team
    ada.draw()
    Claim.objects.update(at=timezone.now() - timedelta(hours=1))

    assert bob.draw() == "a"


def test_editing_a_document_takes_it_and_looking_does_not(team, project, org):
    ada, bob, _ = team
    ada.client.get(ada.editor("b").page)
    ada.editor("a").edit("add", place=[0, 6, org])
    Annotator(project, "viewer", Rank.VIEWER).draw()

    assert (bob.editor("a").state()["others"], bob.draw()) == (["ada"], "b")


def test_assigned_batches_come_first_and_go_to_no_one_else(client, team, project):
    ada, bob, cy = team
    url = reverse("bulk", args=[project.slug]) + "?person=(none)"
    for person in (ada, bob, cy):
        response = client.post(url, {"action": f"assign-{person.user.pk}", "scope": "matching", "most": 2}, follow=True)
    undo_from_message(client, response)

    assert list(bob.work_through()) == [*"cdef"]
    assert list(cy.work_through()) == []
    people = {str(each.user): each for each in client.get(reverse("progress", args=[project.slug])).context["people"]}
    assert [(each.finished, each.days[-1].finished, each.assigned_left) for each in (people["ada"], people["bob"])] == [
        (0, 0, 2),
        (4, 4, 0),
    ]

    projects.set_member(project, ada.user, None, by=ada.user)
    assert list(cy.work_through()) == [*"ab"]


def test_work_is_not_assigned_to_a_viewer(client, team, project, member):
    form = {"action": f"assign-{member(Rank.VIEWER).pk}", "scope": "matching"}

    assert "cannot label" in client.post(reverse("bulk", args=[project.slug]), form, follow=True).text


def test_assigning_never_puts_a_document_in_two_hands(client, team, project):
    ada, bob, cy = team
    assert cy.draw() == "a"
    for person in (cy, bob, ada):
        client.post(
            reverse("bulk", args=[project.slug]), {"action": f"assign-{person.user.pk}", "scope": "matching", "most": 2}
        )

    client.post(reverse("revert", args=[project.slug, project.changes.get(action="Assign documents to bob").pk]))

    assert (ada.draw(), project.assignments.count()) == ("b", 2)
