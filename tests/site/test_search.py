import json

import pytest
from django.urls import reverse

from annotate.actions import labels, rules, undoing
from annotate.jobs import indexing
from annotate.models import Project, Rule
from annotate.queries.listing import Filters, matching
from extraction.document import Document, Span
from tests.marked import marked
from tests.site.conftest import Editor, exported, import_documents, work
from tests.site.test_api import api_of

NEWS = [
    "[Velora|ORG] is based in [Tarnby|LOC], near the harbour.",
    "A harbour, a harbour, a harbour!",
    "[VELORA|ORG] is based in [Tarnby|LOC]. [Norvik|ORG] was based in [Orsk|LOC].",
]
OFFICES = "<ORG> (is|was) based in <LOC>"


@pytest.fixture
def api(project, owner):
    import_documents(
        project, [*map(marked, NEWS), Document("We met towns such as <b>Corvane</b>, such as Istrel.", "raw")]
    )
    client = api_of(owner)
    return lambda **query: client.get("/api/projects/news/search/", query).json()


@pytest.fixture
def act(client, project, api):
    def act(query, **form):
        url = reverse("search", args=[project.slug], query={"q": query})
        return client.post(url, {"scope": "all"} | form, follow=True).text

    return act


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_pattern_gives_a_table_of_bindings(api, is_indexed):
    if is_indexed:
        work()

    answer = api(q=OFFICES)

    assert [tuple(own.values()) for own in answer["bindings"]] == [
        (["Velora", "Tarnby"], 2, 2),
        (["Norvik", "Orsk"], 1, 1),
    ]
    assert answer["candidates"] == (2 if is_indexed else 4)


def test_noun_phrases_come_from_the_index(api, monkeypatch):
    before = api(q="(near|met) <NP>")["bindings"]
    work()
    monkeypatch.setattr("extraction.text.noun_phrases.noun_phrases", None)

    assert [own["values"] for own in before] == [["harbour"], ["towns"]]
    assert api(q="(near|met) <NP>")["bindings"] == before


def test_keywords_are_ranked_and_a_cursor_goes_on(api):
    work()

    first = api(q="HARBOUR", reach=1)
    second = api(q="HARBOUR", reach=1, cursor=first["next"])

    assert [len(own["hits"]) for own in (first, second)] == [3, 1]
    assert (second["next"], second["hits"][0]["context"]) == (None, marked(NEWS[0]).text)
    assert api(q='"harbour the"')["hits"] == []


def test_the_index_grows_in_segments_and_outlives_documents(api, project, owner, monkeypatch):
    work()
    for number, small in enumerate([indexing.SMALL, 0, 0]):
        monkeypatch.setattr(indexing, "SMALL", small)
        import_documents(project, [Document(f"Harbour {number}", str(number), {"Tags": ["Sea", number]})])
        work()
    project.rank = 40
    undoing.revert(project, project.changes.filter(action="Import files").last(), by=owner)

    assert project.segments.count() == 3
    assert len({own["document"] for own in api(q="harbour")["hits"]}) == 4
    for filters, count in (
        (Filters(search="a HARBOUR"), 1),
        (Filters(meta_key="tags", meta_value="sea"), 2),
        (Filters(search="raw"), 1),
    ):
        assert len(list(matching(project, filters))) == count


def test_the_page_keeps_markup_as_text_and_points_at_a_mistake(client, api):
    assert "&lt;b&gt;<mark" in client.get("/projects/news/search/?q=corvane").text
    assert "a <mark>&lt;i&gt;</mark> b" in client.get("/projects/news/search/?q=a <i> b").text
    assert "NUL" in client.get("/projects/news/search/?q=a%00").text


@pytest.mark.parametrize("values", ['["\\ud800"]', "9" * 5_000, "[" * 50_000, "7"], ids=len)
def test_odd_values_are_left_out(client, api, values):
    assert "4 hits" in client.get("/projects/news/search/", {"q": "harbour", "values": values}).text


def test_a_blind_annotator_finds_no_hidden_suggestion(project, member, owner):
    import_documents(project, [Document("Velora grew.", suggestions=(Span(0, 6, "ORG", 0.9),))])
    project.sheets.update(is_blind=True)

    answers = (api_of(user).get("/api/projects/news/search/", {"q": "<ORG>"}) for user in (owner, member(20)))

    assert [len(own.json()["hits"]) for own in answers] == [1, 0]


def test_undoing_an_import_keeps_a_label_that_has_a_rule(project, owner):
    import_documents(project, [marked("[Orsk|TOWN]")])
    change, project.rank = project.changes.last(), 40
    rules.save_rule(project, "in <WORD>", 0, project.labels.get(name="TOWN"), by=owner)

    undoing.revert(project, change, by=owner)

    assert (project.documents.count(), Rule.objects.count()) == (0, 1)


def test_ticked_hits_are_labelled_as_one_change(act, project, loc, client):
    assert "Labelled 1 of 1" in act(
        "such as <NP>", action="label", scope="ticked", ticked='["istrel"]', slot=0, label=loc
    )
    assert [span.place for span in exported(project)[-1].spans] == [(45, 51, "LOC")]
    assert "Labelled 0 of" in act("harbour", action="label", label=loc)  # those documents are done

    client.post(reverse("revert", args=[project.slug, project.changes.last().pk]))

    assert exported(project)[-1].spans == ()


def test_hits_become_seeds_but_overrule_no_verdict(act, based_in, client, project):
    client.post(reverse("judge", args=[project.slug, based_in.pk]), {"value": ["Norvik", "Orsk"], "status": "rejected"})

    assert "Added 1 seed" in act(OFFICES, action="seed", type=based_in.pk)
    assert "two slots" in act("harbour", action="seed", type=based_in.pk)
    assert sorted(based_in.verdicts.values_list("first", "status")) == [("norvik", "rejected"), ("velora", "seed")]


def test_a_rule_suggests_in_new_documents_and_follows_its_labels(act, project, client, owner, org, loc):
    act("<ORG> visited <WORD>", action="rule", slot=1, label=loc)
    assert "saved already" in act("<org> visited <word>", action="rule", slot=1, label=loc)
    import_documents(project, [Document("Velora visited xyzzy", "new")])
    editor = Editor(client, project, "new")
    assert editor.edit("add", place=[0, 6, org])["suggestions"] == [[15, 20, loc, 0.75]]

    labels.update_label(project.labels.get(pk=org), "Firm", "f", "blue", by=owner)
    merge = labels.merge_label(project.labels.get(pk=loc), person := project.labels.get(name="PER"), by=owner)
    assert editor.state()["suggestions"] == [[15, 20, person.pk, 0.75]]
    assert editor.edit("reject", place=[15, 20, person.pk])["suggestions"] == []
    work()
    [rule] = api_of(owner).get("/api/projects/news/rules/").json()
    assert (rule["pattern"], rule["right"], rule["wrong"]) == ("<Firm> visited <WORD>", 0, 1)

    client.post(reverse("revert", args=[project.slug, merge.pk]))
    assert Rule.objects.get().label_id == loc
    client.post(reverse("change-rule", args=[project.slug, rule["id"]]), {"delete": ""})
    assert not Rule.objects.exists()


def test_a_document_label_is_suggested_unless_suggestions_are_off(project, client, demo):
    done = [
        Document(own.text, own.id, state="done", document_labels=frozenset({"Seat"} if "based" in own.text else ()))
        for own in demo
    ]
    import_documents(
        project, [*done, Document("Zenta, which is based in Orsk, grew.", "yes"), Document("She left on Friday.", "no")]
    )
    work()

    def suggested(id):
        page = client.get(Editor(client, project, id).page).text
        return json.loads(page.split('type="application/json">')[1].split("</script>")[0])["document"][
            "suggestedLabels"
        ]

    assert (list(suggested("yes")), suggested("no")) == ([str(project.document_labels.get().pk)], {})
    Project.objects.update(suggesting="never")
    assert suggested("yes") == {}
