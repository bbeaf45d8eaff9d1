import random

import pytest

from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.models import RelationType
from extraction.document import Document, Relation
from tests.marked import marked
from tests.site.conftest import Editor, downloaded, import_documents, work
from tests.site.linking import address

PEOPLE = [
    f"{a} {b}" for a in ("Ada", "Bo", "Cyd", "Dov", "Eli") for b in ("Quill", "Marlow", "Tamsin", "Orrin", "Vance")
]
FIRMS = ["Velora", "Norvik", "Plover", "Wrackham", "Elmsted", "Tarn", "Oriel", "Sable", "Fenn", "Garnet"]
NOTICE = "[{}|ORG] has a new chief. The board chose [{}|PER] on Monday. The post was left by [{}|PER], who retires."


@pytest.fixture
def succession(project, owner):
    labels = [("firm", "ORG"), ("in", "PER"), ("out", "PER")]
    roles = [RoleSpec(name, [project.labels.get(name=label)]) for name, label in labels]
    type = save_relation_type(RelationType(project=project), "succession", roles, by=owner)
    people, drawn = random.sample(PEOPLE, 20), (Relation("succession", {"firm": (0,), "in": (1,), "out": (2,)}),)
    examples = [
        marked(NOTICE.format(own, *people[2 * at : 2 * at + 2]), relations=drawn) for at, own in enumerate(FIRMS)
    ]
    import_documents(
        project, [*examples, Document(marked(NOTICE.format("Harrow", "Ida Lorne", "Jon Pike")).text, "new")]
    )
    work()
    return type


def test_a_record_is_filled_across_sentences_and_offered_in_the_editor(succession, project, client):
    editor = Editor(client, project, "new")
    [record] = editor.state()["suggestedRelations"]
    assert succession.facts.get(first="harrow").values == ["Harrow", "Ida Lorne", "Jon Pike"]

    editor.edit("link", type=record["type"], args=record["args"], accepted=True)
    work()

    assert editor.state()["suggestedRelations"] == []
    assert succession.facts.get(first="harrow").probability == 1


def test_records_are_reviewed_and_exported_like_any_fact(succession, project, client):
    assert "Ida Lorne" in client.get(address(project, "facts", succession.pk)).text
    values = {"value": ["Harrow", "Ida Lorne", "Jon Pike"]}

    client.post(address(project, "judge", succession.pk), values | {"status": "rejected"})
    work()
    assert all(len(own["args"]) < 3 for own in Editor(client, project, "new").state()["suggestedRelations"])
    assert "The board chose" in client.get(address(project, "facts", succession.pk), {"status": "rejected"}).text

    client.post(address(project, "judge", succession.pk), values | {"status": "accepted"})
    work()
    table = downloaded(client.get(address(project, "export-facts", succession.pk), {"reviewed": ""})).decode()
    assert table.splitlines()[1].startswith("Harrow,Ida Lorne,Jon Pike,1.0,accepted")
