from django.core.files.uploadedfile import SimpleUploadedFile

from tests.marked import marked
from tests.site.api.conftest import every
from tests.site.conftest import import_documents, work


def test_from_mentions_to_answers(call, project):
    texts = ["[Velora Corp.|ORG] paid $5 million.", "[The Mill|ORG] grew.", "[Velora|ORG] shrank."]
    import_documents(project, [marked(own, id=str(number)) for number, own in enumerate(texts)])
    call("put", "grouping/", {"is_on": True})
    work()
    velora, mill = every(call, "entities/", label="org", limit=1)
    assert (velora["mentions"], len(velora["variants"])) == (2, 2)
    assert call("get", "meanings/0/")["values"][0]["value"] == "5000000"

    call("post", "entities/merge/", {"entities": [velora["id"], mill["id"]]})
    call("patch", f"entities/{velora['id']}/", {"name": "Velora Group", "attributes": {"founded": "1902"}})
    work()
    assert call("get", f"entities/{mill['id']}/")["attributes"] == {"founded": "1902"}
    assert [(own["value"], own["expected"]) for own in call("post", "questions/", {"each": "ORG"})] == [
        ("Velora Group", 3)
    ]

    call("post", f"variants/{mill['id']}/split/")
    call(
        "post",
        "edits/",
        {"edits": [{"document": "2", "kind": "identify", "place": [0, 6, "ORG"], "entity": mill["id"]}]},
    )
    work()
    assert [own["expected"] for own in call("post", "questions/", {"each": "ORG"})] == [2, 1]
    assert "ORG" in call("get", "questions/")
    assert call("get", "entities/pairs/", {"label": "LOC"}) == []
    assert call("get", "database/").startswith(b"SQLite format 3")


def test_a_table_is_added_described_and_deleted(call, project):
    call("post", "tables/", {"files": [SimpleUploadedFile("firms.csv", b"id,firm\nA1,Velora\n")]}, as_form=True)
    call("put", "tables/firms/", {"main": 0, "columns": [{"label": "ORG"}]})
    work()

    assert call("get", "tables/")[0]["columns"] == [{"name": "firm", "label": "ORG", "refers_to": ""}]
    assert every(call, "entities/", label="ORG")[0]["identifier"] == "A1"
    assert b"A1,Velora" in call("get", "tables/firms/")
    call("delete", "tables/firms/")
    assert call("get", "tables/") == []
