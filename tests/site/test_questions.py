import json
import sqlite3

import pytest

from annotate.actions import entities
from annotate.actions.facts import judge_fact
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.models import Gathered, RelationType, StoredMention
from annotate.queries.questions import Question, answer
from extraction.errors import InputError
from tests.marked import marked
from tests.site.conftest import downloaded, work
from tests.site.linking import address, link_up

NEWS = [
    ("[Velora Corp.|ORG] is based in [Tarnby|LOC].", {"date": "2021-05-01", "desk": "north"}),
    ("Since 1998 [Velora|ORG] has been based in [Tarnby|LOC].", {"date": "2023-02-01", "desk": "north"}),
    ("[Norvik|ORG] is based in [Tarnby|LOC].", {"date": "2023-07-09", "desk": "north"}),
    ("[Ada Quill|PER] works for [Velora|ORG].", {"date": "2023-08-01", "desk": "south"}),
]


@pytest.fixture
def news(project, based_in, owner):
    roles = [RoleSpec(name, [project.labels.get(name=own)]) for name, own in [("person", "PER"), ("org", "ORG")]]
    works_for = save_relation_type(RelationType(project=project), "works_for", roles, by=owner)
    judge_fact(works_for, ["Ada Quill", "Velora"], "seed", by=owner)
    judge_fact(based_in, ["Velora Corp.", "Tarnby"], "seed", by=owner)
    link_up(project, *(marked(text, meta=meta) for text, meta in NEWS))
    return project


def counts(project, *arguments, **options):
    return {own.value.split()[0]: own.expected for own in answer(project, Question(*arguments, **options))}


def test_mentions_are_counted_by_entity_and_narrowed_by_their_documents(news):
    assert counts(news, "org") == {"Velora": 3, "Norvik": 1}
    assert counts(news, "ORG", where=[("document.date", "at least", "March 2023")]) == {"Velora": 1, "Norvik": 1}
    assert counts(news, "document.desk", "ORG") == {"north": 2, "south": 1}
    assert counts(news, "LOC", "ORG") == {"Tarnby": 2}


def test_facts_count_by_their_probability_and_join_on_entities(news, based_in):
    guess = based_in.facts.get(first="norvik").probability

    assert 0.1 < guess < 1
    assert counts(news, "based_in.place", "based_in.org") == {"Tarnby": pytest.approx(1 + guess, abs=0.002)}
    assert counts(news, "based_in.place", "works_for.person", joining=["based_in.org", "works_for.org"]) == {
        "Tarnby": 1
    }
    assert counts(news, "based_in.place", "works_for.person") == {}  # no document has both


def test_a_bad_question_names_its_fault(news, client):
    with pytest.raises(InputError, match="no column called firm"):
        counts(news, "firm")
    asked = {"each": "ORG", "column1": "document.date", "test1": "at least", "value1": "soon-ish"}
    assert "is no number or date" in client.get(address(news, "ask"), asked).text


def test_a_texts_segmentations_share_out_its_probability(taught, owner, client):
    entities.set_linking(taught, True, by=owner)
    work()
    uncertain = [own for own in Gathered.objects.all() if len(own.segmentations) > 1]
    mentions = StoredMention.objects.filter(segmentations__gt=0).select_related("document__gathered")

    assert uncertain
    assert all(sum(own.segmentations) == pytest.approx(1) for own in uncertain)
    for own in mentions:
        chances = own.document.gathered.segmentations
        assert own.probability == pytest.approx(sum(p for at, p in enumerate(chances) if own.segmentations >> at & 1))
    assert downloaded(client.get(address(taught, "ask"), {"each": "ORG", "csv": 1})).decode().count("\n") > 20


@pytest.mark.parametrize(
    ("facet", "count"),
    [
        ({}, 3),
        ({"relation": "works_for"}, 1),
        ({"entity": "velora"}, 2),
        ({"date": "2023"}, 2),
        ({"meta": "desk=south"}, 1),
    ],
)
def test_facets_narrow_every_view(news, client, facet, count):
    for view in "list", "timeline", "graph":
        assert client.get(address(news, "browse"), facet | {"view": view, "least": 0}).context["count"] == count


def test_the_database_joins_up_with_probabilities_and_evidence(news, client, tmp_path):
    (path := tmp_path / "news.sqlite").write_bytes(downloaded(client.get(address(news, "export-database"))))
    database = sqlite3.connect(path)
    quotes = database.execute("""
        SELECT evidence.text, fact.probability
        FROM variant JOIN filler USING (entity) JOIN fact ON fact.id = filler.fact
        JOIN relation ON relation.id = fact.relation JOIN evidence ON evidence.fact = fact.id
        WHERE variant.name = 'Velora' AND relation.name = 'works_for'""")

    assert quotes.fetchall() == [("Ada Quill works for Velora.", 1)]
    assert database.execute("PRAGMA foreign_key_check").fetchall() == []
    assert database.execute("SELECT value FROM value").fetchall() == [("1998",)]


def test_every_link_of_the_json_ld_leads_to_a_node(news, client):
    exported = json.loads(downloaded(client.get(address(news, "export-database"), {"to": "jsonld"})))
    links = [name for name, own in exported["@context"].items() if own == {"@type": "@id"}]
    targets = {node[name] for node in exported["@graph"] for name in links if name in node}

    assert {"entity", "fact", "document"} <= set(links)
    assert targets <= {node.get("@id") for node in exported["@graph"]}
