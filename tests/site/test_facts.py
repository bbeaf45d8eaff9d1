import csv

import pytest
from django.urls import reverse

from annotate.models import FactVerdict, RelationType
from annotate.queries import exports
from tests.marked import marked
from tests.site.conftest import Editor, import_documents, link, work

NEWS = {
    "a": "[Velora|ORG], based in [Tarnby|LOC], grew.",
    "b": "It rained. 🚲 [Norvik|ORG], based in [Orsk|LOC], grew.",
    "c": "[=Quillon|ORG], based in [Alden|LOC], grew.",
    "d": "[Dravik|ORG] ships steel to [Istrel|LOC] now.",
    "e": "[Norvik|ORG] has its seat in [Orsk|LOC] still.",
    "f": "[Halden|ORG] has its seat in [Zelm|LOC] still.",
}


@pytest.fixture
def judge(client, project, based_in):
    RelationType.objects.update(method="snowball")  # six sentences give the ranker no background
    import_documents(project, [marked(text, id=id) for id, text in NEWS.items()])

    def judge(first, second, status):
        url = reverse("judge", args=[project.slug, based_in.pk])
        response = client.post(url, {"value": [first, second], "status": status})
        work()
        return response

    return judge


def table(type, **options):
    return {
        row["org"]: row
        for row in csv.DictReader(b"".join(exports.fact_table(type, "csv", **options).chunks).decode().splitlines())
    }


def test_a_seed_grows_into_facts_with_their_evidence(client, judge, based_in):
    judge("VELORA ", "tarnby", "seed")

    facts = table(based_in)
    assert (facts["VELORA"]["status"], facts["VELORA"]["documents"]) == ("seed", "1")
    assert [facts["Norvik"][column] for column in ("place", "status", "documents", "quote", "document_id")] == [
        "Orsk", "unreviewed", "2", "🚲 Norvik, based in Orsk, grew.", "b",
    ]  # fmt: skip
    assert "'=Quillon" in facts
    assert "Dravik" not in facts
    assert (
        '🚲 <mark class="blue">Norvik</mark>, based in <mark class="amber">Orsk</mark>'
        in client.get(based_in.get_absolute_url()).text
    )


def test_verdicts_feed_the_next_round_and_outlive_it(judge, based_in):
    judge("Velora", "Tarnby", "seed")
    before = float(table(based_in).get("Halden", {"probability": 0})["probability"])

    assert "Accepted" in judge("Norvik", "Orsk", "accepted").text
    judge("=Quillon", "Alden", "rejected")

    assert float(table(based_in)["Halden"]["probability"]) > max(before, 0.5)
    assert "'=Quillon" not in table(based_in)
    assert list(table(based_in, unreviewed="none")) == ["Velora", "Norvik"]


def test_withdrawing_the_only_seed_withdraws_its_facts(judge, based_in):
    judge("Velora", "Tarnby", "seed")
    judge("velora", "TARNBY", "")

    assert table(based_in) == {}


def test_a_seed_that_does_not_occur_says_so(client, judge, based_in):
    judge("Nobody", "Nowhere", "seed")

    assert "No document has “Nobody” or “Nowhere”" in client.get(reverse("seeds", args=["news", based_in.pk])).text
    assert table(based_in)["Nobody"]["documents"] == "0"


def test_a_bad_seed_is_refused(judge):
    response = judge("Velora", " ", "seed")

    assert (response.status_code, FactVerdict.objects.count()) == (400, 0)
    assert "needs a value for each role" in response.text


def test_found_relations_are_suggested_in_the_editor_until_someone_objects(client, project, judge, based_in):
    judge("Velora", "Tarnby", "seed")
    norvik, quillon = Editor(client, project, "b"), Editor(client, project, "c")
    [suggested] = norvik.state()["suggestedRelations"]
    assert quillon.state()["suggestedRelations"]

    assert norvik.edit("rejectLink", **suggested)["suggestedRelations"] == []
    assert not based_in.verdicts.filter(status="rejected").exists()  # the fact may still be true
    judge("=Quillon", "Alden", "rejected")
    assert quillon.state()["suggestedRelations"] == []


def test_a_relation_drawn_in_the_editor_teaches_as_a_seed_does(client, project, judge, based_in):
    editor = Editor(client, project, "e")

    [relation] = editor.edit("link", **link(based_in, *editor.state()["spans"]))["relations"]
    work()
    assert "Halden" in table(based_in)

    editor.edit("unlink", **relation)
    work()
    assert table(based_in) == {}


def test_the_taggers_spans_count_too(judge, taught, based_in, demo):
    judge("Velora", "Tarnby", "seed")

    assert {row["document_id"] for row in table(based_in).values()} & {document.id for document in demo[60:]}
