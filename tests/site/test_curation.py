"""Seeds, curation, patterns, the table and audits, on the demo's texts."""

import csv
import json
import re
from dataclasses import replace
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions import facts as verdicts
from annotate.actions import labels, relation_types
from annotate.actions.relation_types import RoleSpec
from annotate.demo import SEEDS
from annotate.jobs import bootstrapping
from annotate.models import Evidence, Rank, RelationType, Search, Term
from annotate.queries import curation, facts
from extraction.document import Document
from extraction.relations.facts import identity_of
from tests.algorithms.pools import head_offices
from tests.marked import marked
from tests.site.conftest import Editor, downloaded, import_documents, signed_in, work
from tests.site.test_undo import undo_from_message


@pytest.fixture
def url(project, based_in):
    return lambda name, type=based_in: reverse(name, args=[project.slug, type.pk])


@pytest.fixture
def seeded(project, based_in, demo, owner):
    import_documents(project, [replace(own, relations=(), complete_relations=frozenset()) for own in demo[:200]])
    verdicts.judge_facts(based_in, SEEDS, "seed", by=owner)
    work()
    return based_in


class Curator:
    """Reads the card's form, as a browser does."""

    def __init__(self, client, url):
        self.client, self.url, self.page = client, url, client.get(url).text

    def form(self, last=False):
        form = self.page.split('class="bar end last"')[last]
        return {name: unescape(value) for name, value in re.findall(r'<input[^>]* name="(\w+)" value="([^"]*)"', form)}

    @property
    def values(self):
        return json.loads(self.form()["values"])

    def answer(self, answer, **more):
        data = self.form(last=answer == "undo") | {"answer": answer} | more
        response = self.client.post(self.url, data, headers={"HX-Request": "true"})
        self.page = response.text if response.status_code == 200 else self.page
        return response


def listed(type):
    return dict(facts.with_status(type, facts.UNREVIEWED).values_list("key", "probability"))


@pytest.mark.parametrize(
    "given",
    [
        {"table": "Velora, Inc\tTarnby\r\n\r\nNorvik\tOrsk"},
        {"table": '"Velora, Inc",Tarnby\nNorvik,Orsk\n'},
        {"table": "Our seeds\n\nYear;PLACE;Org\n1990;Tarnby;Velora, Inc\n;;\n2001;Orsk;Norvik"},
        {"table": "", "file": b'\xef\xbb\xbforg,place\n"Velora, Inc",Tarnby\nNorvik,Orsk\nnorvik,ORSK'},
    ],
)
def test_a_table_of_seeds_as_people_paste_it_is_one_change(client, url, based_in, given):
    given = given | ({"file": SimpleUploadedFile("a.csv", given["file"])} if "file" in given else {})

    response = client.post(url("seeds"), given, follow=True)

    assert list(based_in.verdicts.values_list("first", "second")) == [("velora, inc", "tarnby"), ("norvik", "orsk")]
    undo_from_message(client, response)
    assert not based_in.verdicts.exists()


@pytest.mark.parametrize("table", ["Velora,Tarnby,1990", "Velora", ""])
def test_a_table_whose_columns_are_unclear_says_so(client, url, based_in, table):
    assert "names the columns org and place" in client.post(url("seeds"), {"table": table}, follow=True).text
    assert not based_in.verdicts.exists()


def test_a_misspelt_seed_is_offered_a_spelling_and_values_are_completed(client, url, seeded):
    client.post(url("seeds"), {"first": "Plovertyde", "second": "Wrackham", "status": "seed"})
    work()
    assert "Use Plovertide → Wrackham" in client.get(url("seeds")).text
    assert '<option value="Wrackham">' in client.get(url("seed-offers"), {"first": "plovertide", "second": "w"}).text

    right = {"first": "Plovertide", "second": "Wrackham", "status": "seed"}
    client.post(url("seeds"), right | {"instead_of": '["Plovertyde", "Wrackham"]'})

    assert list(seeded.verdicts.filter(first__startswith="plover").values_list("first", flat=True)) == ["plovertide"]


def test_seeds_start_the_dictionary_of_a_new_label_and_take_their_terms_with_them(client, project, owner):
    drug, effect = labels.create_labels(project, ["Drug", "Effect"], by=owner)
    roles = [RoleSpec("drug", [drug]), RoleSpec("effect", [effect])]
    causes = relation_types.save_relation_type(RelationType(project=project), "causes", roles, by=owner)
    seeds = [("zolam", "rash"), ("pexin", "fever"), ("pexin", "cough")]
    import_documents(
        project, [Document(f"Then {one} gave him a {other}.") for one, other in [*seeds, ("zolam", "fever")]]
    )

    verdicts.judge_facts(causes, seeds, "seed", by=owner)
    work()
    assert Search.objects.get(type=causes).candidates == 4

    verdicts.judge_fact(causes, seeds[2], None, by=owner)
    assert sorted(Term.objects.values_list("text", flat=True)) == ["fever", "pexin", "rash", "zolam"]


def test_a_verdict_ranks_again_on_the_interactive_queue_even_from_a_shortlist(client, url, seeded, monkeypatch, demo):
    monkeypatch.setattr(bootstrapping, "SHORTLIST", 150)
    seeded.project.jobs.all().delete()
    verdicts.judge_fact(seeded, ["Nobody", "Nowhere"], "seed", by=None)
    work()
    before, curator = listed(seeded), Curator(client, url("curate"))

    for _ in range(12):
        curator.answer("yes" if identity_of(curator.values) in head_offices(demo) else "no")
    work("interactive")

    after = listed(seeded)
    assert sum(after.values()) > sum(before[key] for key in after if key in before) + 3
    assert (seeded.verdicts.filter(is_reviewed=True).count(), seeded.tallies.last().verdicts) == (12, 12)
    assert not seeded.facts.filter(evidence=None).exists()
    assert "After 12 verdicts" in client.get(url("rounds")).text


def test_colleagues_are_asked_about_different_facts_and_one_can_be_skipped(client, url, seeded, member):
    one, other = Curator(client, url("curate")), Curator(signed_in(member(Rank.ANNOTATOR)), url("curate"))
    first = one.values

    one.answer("skip")

    assert len({tuple(own) for own in (first, one.values, other.values)}) == 3
    assert seeded.verdicts.count() == len(SEEDS)


def test_true_but_not_said_here_denies_the_sentence_and_is_undone_as_one(client, url, seeded):
    curator = Curator(client, url("curate"))
    asked = curator.form()

    curator.answer("elsewhere")
    work()

    assert seeded.verdicts.get(status="accepted").values == json.loads(asked["values"])
    assert seeded.rejections.get().places == json.loads(asked["places"])
    assert json.loads(asked["places"]) not in Evidence.objects.filter(document=asked["document"]).values_list(
        "places", flat=True
    )
    curator.answer("undo")
    assert (curator.values, seeded.rejections.count(), seeded.verdicts.count()) == (json.loads(asked["values"]), 0, 5)


def test_fixing_a_span_marks_the_text_and_replaces_the_fact(client, url, project, based_in, owner, org, loc):
    texts = [f"[{firm}|ORG], based in [{town}|LOC], grew." for firm, town in SEEDS] + [
        "[Zenta|ORG] Labs, based in [Orsk|LOC], grew."
    ]
    import_documents(project, [marked(text, id=str(number)) for number, text in enumerate(texts)])
    RelationType.objects.update(method="snowball")
    verdicts.judge_facts(based_in, SEEDS, "seed", by=owner)
    work()
    curator = Curator(client, url("curate"))

    assert "does not have the words “Zenta Ltd”" in curator.answer("fix", first="Zenta Ltd").text
    curator.answer("fix", first="zenta labs")
    work()

    state = Editor(client, project, "5").state()
    assert (state["spans"], len(state["relations"])) == ([[0, 10, org], [21, 25, loc]], 1)
    assert dict(based_in.verdicts.exclude(status="seed").values_list("first", "status")) == {
        "zenta": "rejected",
        "zenta labs": "accepted",
    }
    assert based_in.facts.get(first="zenta labs").probability == 1


def test_banning_a_pattern_withdraws_what_rested_on_it_alone_until_that_is_undone(client, url, seeded):
    wording = next(own["wording"] for own in curation.patterns(seeded) if "based in" in own["wording"])
    before, resting = (
        listed(seeded),
        seeded.facts.filter(wording=wording, documents=1).exclude(key__in=seeded.verdicts.values("key")),
    )
    assert all(any(list(seed) in fact.grounds for seed in SEEDS) for fact in resting)
    resting = {fact.key for fact in resting if fact.probability > 0.5}

    response = client.post(url("patterns"), {"wording": wording, "status": "banned"}, follow=True)
    work()
    assert resting
    assert not resting & listed(seeded).keys()
    assert "Banned" in client.get(url("patterns")).text

    undo_from_message(client, response)
    work()
    assert listed(seeded) == before


def test_the_table_filters_sorts_and_takes_bulk_verdicts_only_on_what_was_counted(client, url, seeded):
    address = url("facts") + "?search=ORSK&sort=-first"
    shown = client.get(address).context["facts"]
    assert [own.values[0].lower() for own in shown] == sorted((own.values[0].lower() for own in shown), reverse=True)
    assert {"orsk" in " ".join(own.values).lower() for own in shown} == {True}

    for count in len(shown) + 1, len(shown):
        assert not seeded.verdicts.filter(status="accepted").exists()
        client.post(address, {"scope": "matching", "count": count, "verdict": "accepted"})
    client.post(
        url("facts") + "?status=accepted&least=1", {"scope": "ticked", "ticked": shown[0].key, "verdict": "rejected"}
    )

    assert facts.counts(seeded) | {"unreviewed": 0} == {
        "unreviewed": 0,
        "seed": 5,
        "accepted": len(shown) - 1,
        "rejected": 1,
    }
    assert not seeded.verdicts.filter(is_reviewed=True).exists()


def test_a_key_and_a_rival_type_show_conflicts(client, url, project, based_in, owner):
    texts = [
        f"[{firm}|ORG], based in [{town}|LOC], grew."
        for firm, town in [*SEEDS, ("Velora", "Zelm"), ("Zenta", "Orsk"), ("Bo", "Ure")]
    ]
    import_documents(project, map(marked, texts))
    org, place = map(RoleSpec.of, based_in.roles.all())
    sells = relation_types.save_relation_type(
        RelationType(project=project), "sells", [org, place], by=owner, rivals=[based_in]
    )
    relation_types.save_relation_type(
        based_in, "based_in", [org._replace(is_key=True), place], by=owner, method="snowball"
    )
    verdicts.judge_facts(based_in, SEEDS, "seed", by=owner)
    verdicts.judge_fact(sells, ["Zenta", "Orsk"], "seed", by=owner)
    work()

    conflicting = client.get(url("facts"), {"flag": "conflicts"}).context["facts"]

    assert {own.values[1] for own in conflicting} == {"Zelm", "Orsk"}


def test_an_audit_measures_and_exports_the_facts_as_they_stood(client, url, seeded, demo):
    assert "No audit" in client.get(url("export-facts"), {"audited": ""}, follow=True).text
    client.post(url("audit"), {"percent": 0})
    stood, true = {identity_of(values) for values, _ in seeded.audits.get().facts}, head_offices(demo)
    curator, wrong = Curator(client, url("curate") + "?audit"), set()
    for turn in range(30):
        assert curation.audit_progress(seeded).precision is None
        wrong |= {identity_of(curator.values)} - true
        curator.answer("yes" if identity_of(curator.values) in true else "no")
        if turn == 15:
            work()

    precision = curation.audit_progress(seeded).precision
    assert precision.estimate == 1 - len(wrong) / 30
    assert precision.least <= len(stood & true) / len(stood) <= precision.most
    rows = csv.reader(downloaded(client.get(url("export-facts"), {"audited": ""})).decode("utf-8-sig").splitlines()[1:])
    assert {identity_of(row[:2]) for row in rows} == stood - wrong | set(map(identity_of, SEEDS))
    assert "at 95% confidence" in client.get(url("audit")).text


def test_a_common_phrase_becomes_a_relation_type_in_one_click(client, project, demo, org, loc):
    import_documents(project, [replace(own, relations=()) for own in demo])
    client.get(explore := reverse("explore", args=[project.slug]))
    work()
    assert ", based in" in client.get(explore).text

    client.post(explore, {"wording": ">, based in", "between": f"{org}-{loc}"})
    work()

    type = project.relation_types.get(name="based_in")
    best = facts.with_status(type, facts.UNREVIEWED)[:10]
    assert sum(identity_of(own.values) in head_offices(demo) for own in best) == 10


def test_a_role_can_take_any_noun_phrase(client, project, org):
    form = {
        "name": "makes",
        "name0": "firm",
        "labels0": org,
        "name1": "product",
        "takes_phrases1": "on",
        "method": "snowball",
    }
    client.post(reverse("new-relation-type", args=[project.slug]), form)
    texts = ["[Velora|ORG] is known for steel pipes.", "[Norvik|ORG] is known for folding chairs."]
    import_documents(project, [marked(text, state="open") for text in texts])

    verdicts.judge_fact(makes := project.relation_types.get(), ["Velora", "steel pipes"], "seed", by=None)
    work()

    assert facts.with_status(makes, facts.UNREVIEWED)[0].values == ["Norvik", "folding chairs"]
