import pytest

from annotate.actions import entities
from annotate.actions.facts import judge_fact
from annotate.actions.labels import delete_label, merge_label
from annotate.actions.projects import update_project
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.archives.projects import archive_of, read_archive
from annotate.models import FactVerdict, RelationType, StoredMention
from annotate.queries import facts
from tests.marked import marked
from tests.site.conftest import import_documents, work
from tests.site.linking import address, entity, groups, link_up, undo

NEWS = [
    "[Velora Corp.|ORG] is based in [Tarnby|LOC].",
    "Sales rose. [Velora|ORG] is based in [Tarnby|LOC].",
    "Costs fell. [Big Blue Mill|ORG] is based in [Tarnby|LOC].",
    "[Norvik|ORG] is based in [Orsk|LOC].",
    "[Quill Works|ORG] is based in [Elmsted|LOC].",
]
APART = [["Big Blue Mill"], ["Norvik"], ["Quill Works"], ["Velora", "Velora Corp."]]
MERGED = [["Big Blue Mill", "Velora", "Velora Corp."], ["Norvik"], ["Quill Works"]]


@pytest.fixture
def news(project, based_in, owner):
    judge_fact(based_in, ["Norvik", "Orsk"], "seed", by=owner)
    link_up(project, *NEWS)
    return project


def merge(client, project, *spellings):
    found = [entity(project, own) for own in spellings]
    client.post(f"{address(project, 'entities')}?label={found[0].label_id}", {"ticked": [own.pk for own in found]})
    work()


def test_nothing_is_grouped_until_someone_asks(project, client):
    import_documents(project, [marked(NEWS[0])])
    work()

    assert not StoredMention.objects.exists()
    assert "Group the mentions" in client.get(address(project, "entities")).text


def test_variants_pool_their_evidence_and_later_documents_join(news, based_in):
    name = entity(news, "Velora").name
    assert groups(news) == APART
    assert based_in.facts.get(values__0=name).documents == 2

    import_documents(news, [marked("We hear that [VELORA Inc|ORG] is based in [Tarnby|LOC].")])
    work()

    assert entity(news, "VELORA Inc") == entity(news, "Velora")
    assert [own.documents for own in based_in.facts.filter(first__contains="velora")] == [3]


def test_a_merge_and_a_split_bind_and_can_be_undone(news, client):
    merge(client, news, "Velora", "Big Blue Mill")
    assert groups(news) == MERGED

    joined = entity(news, "Velora")
    client.post(address(news, "entity", joined.pk), {"split": joined.variants.get(spelling="Velora Corp.").pk})
    work()
    assert [own for own in groups(news) if "Velora" in own[-1]] == [["Big Blue Mill", "Velora"], ["Velora Corp."]]

    undo(client, news)
    assert groups(news) == MERGED


def test_no_verdict_on_a_fact_is_lost_in_a_merge_or_its_undoing(news, based_in, client, owner):
    def standing():
        return sorted(based_in.verdicts.filter(second="tarnby").values_list("status", flat=True))

    judge_fact(based_in, ["Big Blue Mill", "Tarnby"], "rejected", by=owner)
    judge_fact(based_in, ["Velora", "Tarnby"], "accepted", by=owner)
    merge(client, news, "Velora", "Big Blue Mill")

    assert standing() == ["accepted"]
    assert facts.describe(based_in, list(facts.with_status(based_in, "accepted")), 1)[0].documents == 3
    assert not facts.with_status(based_in, facts.UNREVIEWED).filter(second="tarnby")

    undo(client, news)
    assert standing() == ["accepted", "rejected"]


def test_a_verdict_on_a_pooled_fact_speaks_for_all_its_spellings(news, based_in, client, owner):
    first = judge_fact(based_in, ["Big Blue Mill", "Tarnby"], "rejected", by=owner)
    merge(client, news, "Velora", "Big Blue Mill")

    client.post(address(news, "revert", first.pk))
    assert not FactVerdict.objects.filter(second="tarnby")

    judge_fact(based_in, ["Big Blue Mill", "Tarnby"], "accepted", by=owner)
    judge_fact(based_in, ["Velora", "Tarnby"], None, by=owner)
    assert not FactVerdict.objects.filter(second="tarnby")


def test_a_key_holds_for_every_variant(news, based_in, owner):
    import_documents(news, [marked("Some say [Velora Inc|ORG] is based in [Orsk|LOC].")])
    judge_fact(based_in, ["Velora", "Tarnby"], "seed", by=owner)
    work()
    rival = based_in.facts.filter(first__contains="velora", second="orsk", conflicts=False)
    assert rival.exists()

    based_in.roles.filter(name="org").update(is_key=True)
    judge_fact(based_in, ["Velora Corp.", "Tarnby"], "accepted", by=owner)
    work()

    assert not rival.exists()


def test_an_accepted_synonym_becomes_a_variant(news, owner):
    roles = [RoleSpec(own, [news.labels.get(name="ORG")]) for own in ("name", "alias")]
    known_as = save_relation_type(RelationType(project=news), "known_as", roles, by=owner, is_synonymy=True)

    judge_fact(known_as, ["Velora", "Big Blue Mill"], "accepted", by=owner)
    work()
    assert groups(news) == MERGED

    judge_fact(known_as, ["Velora", "Big Blue Mill"], "rejected", by=owner)
    work()
    assert groups(news) == APART


def test_a_doubtful_pair_is_asked_about_until_it_is_answered(project, client):
    link_up(project, "[John Marlow|PER] spoke.", "[Jane Marlow|PER] left.", "[J. Marlow|PER] wrote.")
    url = address(project, "pairs", project.labels.get(name="PER").pk)
    pair = client.get(url).context["pair"]
    assert len(groups(project, "PER")) == 3

    after = client.post(url, {"first": pair.first_id, "second": pair.second_id, "answer": "same"}).context["pair"]
    work()

    assert after != pair
    assert sorted([pair.first.spelling, pair.second.spelling]) in groups(project, "PER")


def test_a_page_shows_what_people_have_said_of_an_entity(news, client):
    url = address(news, "entity", entity(news, "Velora").pk)
    for given in {"name": "Velora <b>Group", "identifier": "Q42"}, {"attribute": "founded", "value": "1902"}:
        client.post(url, given)
    client.post(url, {"variant": "The V"})
    work()
    page = client.get(url).text

    assert all(own in page for own in ("Velora &lt;b&gt;Group", "Q42", "1902", "The V", "based_in", "Sales rose."))
    assert "Another entity goes by" in client.post(url, {"name": "norvik"}, follow=True).text


def test_verdicts_outlast_a_pause_a_label_merge_and_an_archive(news, client, owner, tmp_path):
    merge(client, news, "Velora", "Big Blue Mill")
    entities.set_linking(news, False, by=owner)
    work()
    assert groups(news) == []

    entities.set_linking(news, True, by=owner)
    merge_label(news.labels.get(name="ORG"), news.labels.get(name="PER"), by=owner)
    (path := tmp_path / "news.ieweb").write_bytes(b"".join(archive_of(news).chunks))
    copy, _ = read_archive(path, "Copy")
    work()

    for own in news, copy:
        assert entity(own, "Velora") == entity(own, "Big Blue Mill")


def test_deleting_a_label_can_be_undone_with_its_verdicts(news, client, owner):
    merge(client, news, "Velora", "Big Blue Mill")
    delete_label(news.labels.get(name="ORG"), by=owner)
    work()
    undo(client, news)

    assert groups(news) == MERGED


def test_suggestions_that_blind_annotation_hides_are_no_mentions(taught, owner):
    suggested = StoredMention.objects.filter(document__sheets__state="open")
    entities.set_linking(taught, True, by=owner)
    work()
    assert suggested.exists()

    update_project(taught, by=owner, blind_percent=100)
    work()

    assert not suggested.exists()
    assert StoredMention.objects.exists()
