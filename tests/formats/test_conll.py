import pytest

from extraction.document import Document, Relation, Span
from tests.formats.files import lines, read, written
from tests.marked import marked, quoted


@pytest.mark.parametrize(
    "tags",
    [
        "I-LOC I-LOC B-LOC I-ORG O",
        "B-LOC I-LOC B-LOC B-ORG O",
        "B-LOC L-LOC U-LOC U-ORG O",
        "b-LOC e-loc s-LOC s-ORG o",
    ],
)
@pytest.mark.parametrize(
    "row",
    [
        "{word} {tag}",
        "{word}\tNN\t{tag}\r",
        "{number}\t{word}\t{tag}\t-",
        "{tag}  {word}",
        "NNP {word} {tag}",
        "{word} {tag} B-NP",
        "{number} {word} {tag} O",
    ],
)
def test_any_scheme_and_column_order(tags, row):
    pairs = enumerate(zip(["Port", "Alden", "Orsk", "Velora", "#"], tags.split(), strict=True), start=1)

    document = read(
        "# a comment\n" + "\n".join(row.format(number=n, word=w, tag=t) for n, (w, t) in pairs), "a.conll"
    ).one

    assert document.text == "Port Alden Orsk Velora #"
    assert quoted(document.text, document.spans) == [("Port Alden", "LOC"), ("Orsk", "LOC"), ("Velora", "ORG")]


@pytest.mark.parametrize("name", ["train.txt", "train.tsv", "train"])
def test_it_is_known_by_its_rows_and_may_have_a_header(name):
    assert read("word\ttag\nOrsk\tB-LOC\nis\tO\nvery\tO\ncold\tO\n", name).one.spans == (Span(0, 4, "LOC"),)


def test_documents_start_at_their_marker():
    found = read("-DOCSTART- O\n\na B-X\n\nb I-X\n-DOCSTART- O\nc O\n", "a.conll").only_good()

    assert [(document.text, len(document.spans)) for document in found] == [("a\nb", 2), ("c", 0)]


def test_label_studio_has_one_marker_for_all_its_tasks():
    assert read("-DOCSTART- -X- O\nOrsk -X- _ B-LOC\n\ncold -X- _ O\n", "a.conll").texts == ["Orsk", "cold"]


def test_a_bad_row_costs_only_its_document():
    found, problems, _ = read("a O\nb O\n\nc O\nd\n\ne PERSON\n\nf O\n", "a.conll")

    assert [document.text for document in found] == ["a b", "f"]
    assert [problem.line for problem in problems] == [5, 7]


def test_a_span_inside_a_word_splits_it():
    content, losses = written([marked("A [Norvik|ORG]-based firm")], "conll")

    assert (content.decode().split()[2:], losses) == (["A", "O", "Norvik", "B-ORG", "-based", "O", "firm", "O"], {})


def test_of_overlapping_spans_the_longest_is_kept_and_the_rest_are_counted():
    spans, inside = (Span(0, 9, "ORG"), Span(0, 4, "LOC")), Relation("r", {"a": (0,), "b": (1,)})
    bank = Document("Orsk Bank\nfirm", spans=spans, relations=(inside,), state="done")

    content, losses = written([bank, marked("[Not|X] yet", state="open")], "conll")

    assert content == b"-DOCSTART-\tO\n\nOrsk\tB-ORG\nBank\tI-ORG\n\nfirm\tO\n\n"
    assert losses == {
        "overlapping spans dropped": 1,
        "relations dropped": 1,
        "documents left out, as they are not done": 1,
        "spans left out with them": 1,
    }


def test_json_with_tokens_and_tags():
    sentence = {"tokens": ["Velora", "in", "Port", "Alden"], "tags": ["U-ORG", "O", "B-LOC", "L-LOC"]}
    numbered = {"tokens": ["a"], "ner_tags": [3]}

    [document], [problem], _ = read(
        lines(sentence | {"relations": [{"head": 0, "tail": 1, "type": "in"}]}, numbered), "a.json"
    )

    assert quoted(document.text, document.spans) == [("Velora", "ORG"), ("Port Alden", "LOC")]
    assert document.relations == (Relation("in", {"head": (0,), "tail": (1,)}),)
    assert "a number does not say" in problem.cause


def test_conllu_gives_running_text():
    def sentence(comments, word):
        return f"{comments}# text = {word}.\n1\t{word}" + "\t_" * 8 + "\n\n"

    content = sentence("# newdoc id = a\n", "One") + sentence("", "Two") + sentence("# newpar\n", "Three")

    found = read(content + sentence("# newdoc id = b\n", "Four"), "a.conllu").only_good()

    assert [(own.id, own.text) for own in found] == [("a", "One. Two.\n\nThree."), ("b", "Four.")]


def test_coreference_brackets_become_mentions():
    rows = "d\t0\t0\tHer\t(1|(0)\nd\t0\t1\tfirm\t1)\nd\t0\t2\tgrew\t\n\nd\t0\t0\tIt\t(1)\n"

    document = read(f"#begin document (d); part 0\n{rows}#end document\n", "a.conll").one

    assert (document.id, document.text) == ("d", "Her firm grew\nIt")
    assert [(*span[:2], span.attributes["chain"]) for span in document.spans] == [
        (0, 3, "0"),
        (0, 8, "1"),
        (14, 16, "1"),
    ]
