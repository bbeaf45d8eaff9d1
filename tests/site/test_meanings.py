from annotate.actions.facts import judge_fact
from annotate.actions.labels import create_labels
from annotate.actions.projects import create_project
from tests.marked import marked
from tests.site.conftest import Editor, exported, import_documents, work
from tests.site.linking import address, groups, link_up

STORY = "[Velora Corp.|ORG] grew last year. The company is based in [Tarnby|LOC]."
COMPANY = [29, 40]


def meanings(editor):
    return editor.client.get(address(editor.sheet.project, "meanings", editor.sheet.document_id)).json()


def chains(editor):
    text = editor.sheet.document.text
    return [[text[start:end] for start, end, _ in own["mentions"]] for own in meanings(editor)["chains"]]


def test_a_relation_reaches_through_a_chain_until_a_person_breaks_it(project, based_in, client, owner):
    judge_fact(based_in, ["Norvik", "Orsk"], "seed", by=owner)
    link_up(project, marked(STORY, id="a"), "[Norvik|ORG] is based in [Orsk|LOC].")
    editor = Editor(client, project, "a")

    assert chains(editor) == [["Velora Corp.", "The company"]]
    assert based_in.facts.get(second="tarnby").values == ["Velora Corp.", "Tarnby"]

    editor.edit("isolate", stretch=COMPANY)
    work()
    assert chains(editor) == []
    assert not based_in.facts.filter(second="tarnby")

    editor.edit("undo")
    assert chains(editor) == [["Velora Corp.", "The company"]]


def test_fixing_a_fact_never_marks_a_stand_in_as_a_name(project, based_in, client, owner):
    judge_fact(based_in, ["Norvik", "Orsk"], "seed", by=owner)
    link_up(project, marked(STORY.replace("].", "] East."), id="a"), "[Norvik|ORG] is based in [Orsk|LOC].")
    evidence = based_in.facts.get(second="tarnby").evidence.get()
    given = {"values": '["Velora Corp.", "Tarnby"]', "places": str(evidence.places), "document": evidence.document_id}

    client.post(
        address(project, "curate", based_in.pk),
        given | {"answer": "fix", "first": "Velora Corp.", "second": "Tarnby East"},
    )

    assert based_in.verdicts.get(status="accepted").values == ["Velora Corp.", "Tarnby East"]
    assert COMPANY not in [own[:2] for own in Editor(client, project, "a").state()["spans"]]


def test_a_persons_chain_joins_what_no_rule_would(project, client):
    link_up(project, marked("[Velora|ORG] grew. Old grumpy paid.", id="a"))
    editor = Editor(client, project, "a")

    editor.edit("join", pieces=[[0, 6], [13, 23]])

    assert chains(editor) == [["Velora", "Old grumpy"]]
    assert meanings(editor)["mentions"][1]["name"] == "Velora"
    assert editor.post("join", pieces=[[0, 6], [13, 99]]).status_code == 422


def test_a_corrected_date_anchors_those_after_it(project, client):
    link_up(project, marked("It began on 03/04/05. The day after that it ended.", id="a"))
    editor = Editor(client, project, "a")
    first = meanings(editor)["values"][0]
    assert first["is_ambiguous"]
    assert "2005-04-03" in first["readings"]

    editor.edit("value", stretch=[12, 20], valueKind="date", value="2005-04-03")

    assert [own["value"] for own in meanings(editor)["values"]] == ["2005-04-03", "2005-04-04"]
    assert "Write the date like" in editor.post("value", stretch=[12, 20], valueKind="date", value="2005-02-30").text


def test_spellings_of_a_date_are_one_entity_and_ambiguous_ones_are_not(project, owner):
    create_labels(project, ["when"], by=owner)
    dated = marked("It opened [yesterday|when].", meta={"date": "2024-03-04"})

    link_up(project, dated, "It opened on [March 3, 2024|when].", "It shut on [03/04/05|when].")

    assert dict(project.labels.get(name="when").entities.values_list("name", "mentions")) == {
        "2024-03-03": 2,
        "03/04/05": 1,
    }


def test_a_list_of_authors_counts_person_by_person(project, owner):
    create_labels(project, ["author"], by=owner)

    link_up(project, "[Ada Quill and B. Marlow.|author] On tides.", "[Marlow, B.|author] On winds.")

    assert [len(own) for own in groups(project, "author")] == [1, 2]


def test_corrections_travel_in_the_native_format(project, client, owner, org):
    link_up(project, marked("[Velora|ORG] grew on 03/04/05. Old grumpy paid.", id="a"))
    editor = Editor(client, project, "a")
    editor.edit("join", pieces=[[0, 6], [25, 35]])
    editor.edit("value", stretch=[15, 23], valueKind="date", value="2005-04-03")
    editor.edit("identify", place=[0, 6, org], entity=None)

    import_documents(copy := create_project("Copy", by=owner), exported(project))

    assert [*map(len, exported(copy)[0].meanings)] == [1, 1, 1]
    assert exported(copy) == exported(project)
