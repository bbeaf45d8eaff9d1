from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site.api.conftest import every
from tests.site.conftest import work


def test_scores_versions_and_sure_suggestions(call, taught):
    state, [version] = call("get", "model/"), call("get", "model/versions/")
    assert state["overall"] == version["overall"]
    assert state["overall"]["f1_interval"][0] < state["overall"]["f1"] == state["curve"][-1]["f1"]
    assert sum(own["spans"] for own in state["confusion"] if own["marked"] == "ORG") == state["labels"]["ORG"]["gold"]
    assert all(own["probability"] >= 0.8 for own in call("get", "model/mistakes/"))

    call("put", "model/pin/", {"version": 9}, status=400)
    call("put", "model/pin/", {"version": 1})
    assert call("get", "model/")["pinned"] == 1
    assert call("get", "model/file/", {"version": 1}).startswith(b"PK")

    offer, job = call("get", "model/sure/")[1], call("post", "model/sure/", {"percent": 90})
    work()
    assert call("get", f"jobs/{job['id']}/")["message"].startswith(f"Accepted {offer['suggestions']} suggestions")


def test_dictionaries_and_the_pretrained_labels(call, taught):
    assert call("post", "terms/loc/", {"terms": ["Tarnby", "Orsk Vale", "--"]})["problems"]
    call(
        "post",
        "terms/LOC/",
        {"file": SimpleUploadedFile("a.txt", "Ørsk".encode("cp1252")), "encoding": "cp1252"},
        as_form=True,
    )
    assert call("post", "term-removals/LOC/", {"terms": ["tarnby"]})["terms"] == 1
    assert every(call, "terms/LOC/", limit=1) == [{"text": "Orsk Vale"}, {"text": "Ørsk"}]

    call("post", "proposed-terms/LOC/")
    work()
    assert call("get", "proposed-terms/LOC/")
    [span] = call("post", "tag/", {"text": "ørsk"})["documents"][0]["spans"]
    assert (span["label"], span["reason"]) == ("LOC", "dictionary")

    assert call("patch", "model/pretrained/", {"PER": None}) == {"PER": None, "ORG": "ORG", "LOC": "LOC"}
