"""Every call."""

import re
from collections import Counter

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotate.api.urls import project_patterns
from annotate.demo import SEEDS
from annotate.models import Change, Rank, User
from extraction.document import Document
from extraction.formats.labelled import native_writer
from tests.marked import marked
from tests.site.api.conftest import NEWS, every
from tests.site.conftest import TEXT, import_documents, work
from tests.site.test_api import api_of

ORG, LOC = [0, 6, "ORG"], [13, 19, "LOC"]


LEAST = {
    Rank.VIEWER: "get project documents document original export losses labels document-labels relation-types facts "
    "facts-export model model-file jobs job members progress history versions mistakes sure pretrained "
    "terms proposed-terms outlook questions patterns audit phrases search rules run "
    "methods wrappers records entities entity pairs meanings tables table ask database; post tag extract ask",
    Rank.ANNOTATOR: "get occurrences; post spans next edits facts retrain revert patterns audit phrases "
    "merge-entities pairs variants split; patch entity",
    Rank.OWNER: "get archive invitations; post invitations; patch project; put member; delete member invitation",
}


def test_each_call_needs_its_role_and_the_rest_need_a_curator(project, member):
    clients = {rank: api_of(member(rank)) for rank in (None, *Rank)}
    rules = {
        (verb, f"api-{name}"): rank
        for rank, own in LEAST.items()
        for verb, *names in map(str.split, own.split(";"))
        for name in names
    }
    changes = Change.objects.count()

    for pattern in project_patterns:
        url = NEWS + re.sub(r"<.*?>", "999", str(pattern.pattern))
        for verb in {"get", "post", "put", "patch", "delete"} & vars(pattern.callback.cls).keys():
            statuses = {rank: getattr(client, verb)(url).status_code for rank, client in clients.items()}
            least = rules.get((verb, pattern.name), Rank.CURATOR)
            assert (getattr(Client(), verb)(url).status_code, statuses.pop(None)) == (401, 404), (verb, url)
            refused = [rank for rank, status in statuses.items() if status == 403]
            assert refused == [rank for rank in Rank if rank < least], (verb, url)
    assert Change.objects.count() == changes


def test_a_project_and_its_schema(call):
    made = call("post", "/api/projects/", {"name": "Second", "labels": ["A"], "language": "de"})
    assert (made["slug"], made["role"], made["documents"]["all"]) == ("second", "owner", 0)
    assert [own["slug"] for own in every(call, "/api/projects/", limit=1)] == ["news", "second"]
    assert call("patch", "", {"guidelines": "Be brief"}) == call("get", "") | {"guidelines": "Be brief", "name": "News"}

    call("post", "labels/", {"names": ["A/B", "Firm"]})
    assert call("patch", "labels/a/b/", {"colour": "pink"}) == {
        "name": "A/B",
        "key": "a",
        "colour": "pink",
        "layer": None,
    }
    call("post", "label-merges/", {"label": "Firm", "into": "ORG"})
    call("post", f"history/{call('delete', 'labels/PER/')['change']}/revert/")
    assert [label["name"] for label in call("get", "labels/")] == ["ORG", "LOC", "PER", "A/B"]
    assert call("get", "labels/ORG/")["spans"] == 0
    call("get", "labels/Firm/", status=404)

    call("post", "document-labels/", {"names": ["Odd", "Old"]})
    call("patch", "document-labels/Odd/", {"name": "Strange"})
    call("delete", "document-labels/Old/")
    assert call("get", "document-labels/") == [{"name": "Strange"}]

    roles = [{"name": "org", "labels": ["ORG"], "is_key": True}, {"name": "place", "labels": ["LOC"], "is_key": False}]
    call("post", "relation-types/", {"name": "in", "roles": roles})
    call("put", "relation-types/in/", {"name": "at", "roles": roles})
    call("put", "relation-types/at/", {"name": "at", "roles": [*roles, roles[0] | {"name": "x"}]}, status=400)
    assert call("get", "relation-types/") == [{"name": "at", "is_symmetric": False, "roles": roles}]
    call("delete", "relation-types/at/")
    assert call("get", "relation-types/") == []


def test_documents_in_bulk_and_page_by_page(call):
    documents = [{"id": f"n{number}", "text": f"Note {number}", "meta": {"odd": number % 2}} for number in range(7)]

    added = call("post", "documents/", {"documents": [*documents, {"text": 5}]})

    assert (added["ids"][-2:], added["problems"]) == (["n6", None], ['Document 8: "text" must be a string'])
    assert call("post", "documents/", documents)["summary"] == "7 there already."
    assert call("post", "bulk/", {"action": "skip", "documents": ["n1", "n2"]})["documents"] == 2
    call("post", "bulk/", {"action": "assign", "documents": ["n4"], "user": "owner"})
    assert [own["id"] for own in every(call, "documents/", limit=2)] == [own["id"] for own in documents]
    assert [own["id"] for own in every(call, "documents/", limit=1, state="open", meta_key="odd", meta_value=1)] == [
        "n3",
        "n5",
    ]
    assert call("post", "next/", {})["id"] == "n4"
    assert "colour" in call("get", "documents/", {"colour": "red"}, status=400)


def test_edits_by_name(call, project, based_in):
    import_documents(project, [Document(TEXT, "n1"), Document("Velora grew", "n2")])
    [occurrence] = call("get", "occurrences/", {"phrase": "Velora", "label": "org", "document": "n2"})
    edits = [
        {"kind": "link", "type": "based_in", "args": [["org", ORG], ["place", LOC]]},
        {"kind": "add", "place": [25, 31, "FIRM"]},
        {"kind": "add"},
        {"kind": "describe", "place": ORG, "note": "A firm"},
        {"kind": "apply", "label": "ORG", "targets": [[occurrence[key] for key in ("document", "start", "end")]]},
        {"kind": "add", "place": [25, 31, "PER"]},
        {"kind": "undo"},
        {"kind": "finish"},
    ]

    answer = call("post", "edits/", {"edits": [edit | {"document": "n1"} for edit in edits]})

    assert [number for number, own in enumerate(answer["results"]) if "problem" in own] == [1, 2]
    first, second = every(call, "documents/")
    assert (len(first["spans"]), first["spans"][0]["note"], len(first["relations"]), first["done"]) == (
        2,
        "A firm",
        1,
        True,
    )
    assert len(second["spans"]) == 1
    assert every(call, "history/", document="n1", limit=2)[-1]["details"][0] == "Added ORG “Velora”"
    assert [(own["username"], own["finished"]) for own in call("get", "progress/")] == [("owner", 1)]


def test_files_in_and_out(call):
    def files():
        return [
            SimpleUploadedFile("a.csv", b"a;b\nThe first note is here;The second note is here"),
            SimpleUploadedFile("b.md", b"*Hi*"),
        ]

    upload = f"uploads/{call('post', 'uploads/', {'files': files()}, as_form=True)['id']}/"
    assert call("get", upload)["questions"] == ["text_column"]
    assert call("get", upload, {"text_column": "b"})["documents"][0]["text"] == "The second note is here"
    jobs = (
        call("post", upload, {"text_column": "b"}),
        call("post", "imports/", {"files": files(), "text_column": "a"}, as_form=True),
    )
    work()

    assert [call("get", f"jobs/{job['id']}/")["message"] for job in jobs] == ["2 added.", "1 added, 1 there already."]
    assert call("get", "export/").count(b"\n") == 3
    assert call("get", "export/losses/", {"to": "conll"})["losses"]["documents left out, as they are not done"] == 3
    assert call("get", f"originals/{every(call, 'documents/', search='Hi')[0]['id']}/") == b"*Hi*"
    assert call("get", "archive/").startswith(b"PK")
    call("delete", f"jobs/{jobs[0]['id']}/")
    assert Counter(job["kind"] for job in every(call, "jobs/", limit=1))["import"] == 1
    call("delete", upload, status=404)


def test_seeds_grow_and_new_text_is_tagged_and_gives_facts(call, project, based_in, demo):
    assert "no model yet" in call("post", "tag/", {"text": TEXT}, status=400)["detail"]
    call(
        "post",
        "documents/",
        [native_writer.to_json(Document(own.text, own.id, spans=own.spans, state="done")) for own in demo],
    )
    seeds = [{"values": {"place": place, "ORG": org}, "status": "seed"} for org, place in SEEDS]
    call("post", "facts/", {"relation": "based_in", "verdicts": seeds})
    call("post", "model/retrain/")
    work()

    facts = every(call, "facts/", relation="based_in", limit=7)
    assert facts == call("get", "facts/", {"relation": "based_in", "limit": 1000})["results"]
    assert len(facts) > 14
    [rejected] = call(
        "post", "facts/", {"relation": "based_in", "verdicts": [{"values": facts[0]["values"], "status": "rejected"}]}
    )
    assert every(call, "facts/", relation="based_in", status="rejected") == [rejected]
    assert call("get", "facts/export/", {"relation": "based_in", "reviewed": "true"}).count(b"seed") == len(SEEDS)
    assert call("get", "model/")["overall"]["f1"] > 0.8

    texts, count = ["Nothing here.", "The deal went to Halden Foods, based in Tarnby."], project.documents.count()
    assert [span["label"] for span in call("post", "tag/", {"texts": texts})["documents"][1]["spans"]] == ["ORG", "LOC"]
    [fact] = call("post", "extract/", {"texts": texts})["facts"]
    assert (fact["values"], fact["evidence"][0]["text"]) == ({"org": "Halden Foods", "place": "Tarnby"}, 1)
    assert 0.1 < fact["probability"] < 1
    assert project.documents.count() == count


def test_agreement_and_adjudication(call, project):
    def both(id, label):
        return Document(
            "Orsk", id, sheets=(marked("[Orsk|LOC]", annotator="ada"), marked(f"[Orsk|{label}]", annotator="bo"))
        )

    import_documents(project, [both("same", "LOC"), both("other", "ORG")])

    assert call("get", "agreement/")["span_f1"] == 0.5
    assert call("post", "agreement/merge/")["documents"] == 1
    assert every(call, "adjudications/") == [{"document": "other"}]
    call("post", "adjudications/other/", {"seen": call("get", "adjudications/other/")["seen"], "choices": [1]})
    assert [own["spans"][0]["label"] for own in every(call, "documents/")] == ["LOC", "ORG"]


def test_members_and_people(call, caller, member):
    name = member(None).username
    call("put", f"members/{name}/", {"role": "curator"})
    assert call("get", "members/")[1] == {"username": name, "role": "curator"}
    call("delete", f"members/{name}/")
    call("delete", "members/owner/", status=400)

    link = call("post", "invitations/", {"role": "viewer"})["link"]
    assert Client().get(link).status_code == 200
    call("delete", f"invitations/{call('get', 'invitations/')[0]['id']}/")
    assert Client().get(link).status_code == 404

    admin = caller(User.objects.create_superuser("admin"))
    call("get", "/api/people/", status=403)
    call("post", "/api/password-links/admin/", status=403)
    assert len(admin("get", "/api/people/")) == 3
    assert Client().get(admin("post", "/api/password-links/owner/")["link"]).status_code == 200


def test_tokens_are_made_and_revoked_by_their_owner_alone(call, caller, client, member, project):
    page = client.post("/tokens/", {"name": "Nightly"}, follow=True).text
    script = Client(headers={"Authorization": f"Token {re.search('[0-9a-f]{40}', page)[0]}"})
    assert script.get(NEWS).status_code == 200
    token = call("get", "/api/tokens/")[-1]
    assert (token["name"], bool(token["used_on"])) == ("Nightly", True)
    assert "Nightly" in client.get("/projects/news/settings/").text

    caller(member(Rank.OWNER))("delete", f"/api/tokens/{token['id']}/", status=404)
    client.post(f"/tokens/{token['id']}/revoke/")

    assert script.get(NEWS).status_code == 401
    call("delete", f"/api/tokens/{call('post', '/api/tokens/', {'name': 'Another'})['id']}/")
