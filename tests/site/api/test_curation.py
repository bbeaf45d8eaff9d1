from dataclasses import replace

from annotate.demo import SEEDS
from tests.site.conftest import import_documents, work

OF = {"relation": "based_in"}


def verdicts(facts, status):
    return OF | {"verdicts": [{"values": {"org": org, "place": place}, "status": status} for org, place in facts]}


def test_questions_patterns_and_an_audit(call, project, based_in, demo):
    import_documents(project, [replace(own, relations=(), complete_relations=frozenset()) for own in demo])
    call("post", "facts/", verdicts(SEEDS, "seed"))
    call("post", "phrases/", {})
    work()
    assert call("get", "facts/outlook/", OF)["found"] == 5
    assert {"first": "ORG", "second": "LOC", "wording": ">, based in"}.items() <= call("get", "phrases/")[0].items()
    assert {own["status"] for own in call("get", "facts/questions/", OF)} == {"unreviewed"}

    wording = call("get", "facts/patterns/", OF)[0]["wording"]
    call("post", "facts/patterns/", OF | {"wording": wording, "status": "approved"})
    call("post", "facts/patterns/", OF | {"wording": "based in", "status": "approved"}, status=400)
    assert call("get", "facts/patterns/", OF)[0]["status"] == "approved"

    call("get", "facts/audit/", OF, status=404)
    audit = call("post", "facts/audit/", OF | {"percent": 0})
    call("post", "facts/", verdicts(audit["sample"][:27], "accepted"))
    assert call("get", "facts/audit/", OF)["precision"] is None
    call("post", "facts/", verdicts(audit["sample"][27:], "rejected"))
    assert call("get", "facts/audit/", OF)["precision"]["estimate"] == 0.9


def test_constraints_come_back_as_they_were_set(call, based_in):
    roles = [{"name": "org", "labels": ["ORG"], "is_key": False}, {"name": "size", "labels": [], "is_key": False}]
    roles[1] |= {"takes_phrases": True, "least": 1.0, "most": 9.0}
    given = {"name": "has", "is_symmetric": False, "method": "hits", "rivals": ["based_in"], "roles": roles}

    made = call("post", "relation-types/", given)

    assert made == given | {"roles": [roles[0], roles[1] | {"labels": ["Noun phrase"]}]}
    assert call("get", "relation-types/")[0]["rivals"] == ["has"]
