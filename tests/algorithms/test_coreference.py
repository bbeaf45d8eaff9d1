import json
import random
import re
from itertools import permutations

import pytest

from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.linking.coreference.learning import Lesson, shifts_from
from extraction.linking.coreference.reaching import stand_ins
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.coreference.said import Said
from extraction.linking.names import Name, likeness
from extraction.scoring.chains import chain_scores, mean_f1

KINDS = {"PER": "PER", "ORG": "ORG", "LOC": "LOC"}
UNTRAINED, NOTHING = Resolver(), Said()
STORY = (
    "[Norvik Corp|ORG] said it hired [Ann Lowe|PER], a lawyer. She met [Tom Lowe|PER] and [Bolt Inc|ORG] in "
    '[Oslo|LOC]. "I like the city," he said. The company pays [Lowe|PER]. [Norvik|ORG] sold its stake in [Bolt|ORG].'
)


def marked(markup):
    """Spans are written [words|label]."""
    text, spans = "", []
    for plain, words, label in re.findall(r"([^\[]*)(?:\[(.*?)\|(\w*)\])?", markup):
        text += plain + words
        if words:
            spans.append(Span(len(text) - len(words), len(text), label))
    return Document(text, spans=tuple(spans))


def at(document, words):
    """Where they last occur."""
    return [*re.finditer(rf"\b{words}\b", document.text)][-1].span()


def chains_in(document, said=NOTHING, resolver=UNTRAINED, language="en"):
    return resolver.chains(document, said, kinds=KINDS, language=language)


def linked(markup, resolver=UNTRAINED, language="en", said=NOTHING):
    """The links that are sure enough to reach a fact, as "first = second"."""
    document = marked(markup)
    chains = (
        [document.text[start:end] for start, end, chance in chain.mentions if (chance or 1) >= 0.5]
        for chain in chains_in(document, said, resolver, language)
    )
    return [" = ".join(chain) for chain in chains if len(chain) > 1]


def taught(*corrections):
    """Each is a text and its chains, as words."""
    documents = [(marked(markup), chains) for markup, *chains in corrections]
    examples = [
        (own, Said(tuple(tuple(at(own, words) for words in chain) for chain in chains))) for own, chains in documents
    ]
    return UNTRAINED.trained_on(examples, KINDS, "en")


@pytest.mark.parametrize(
    ("a", "b", "way"),
    [
        ("The Acme Co.", "ACME", "same_core"),
        ("Dr. Zoë Sørby", "Zoe Sorby", "same_core"),
        ("Lowe, A. B.", "Ann Lowe", "initials_agree"),
        ("Bank of Upper Norvik", "BUN", "acronym"),
        ("Ann Lowe", "Lowe", "surname"),
        ("Ann Lowe", "Tom Lowe", "given_names_conflict"),
        ("Mr Lowe", "Mrs Lowe", "titles_conflict"),
        ("Olav IV", "Olav V", "numbers_conflict"),
    ],
)
def test_names_are_alike_in_either_order(a, b, way):
    assert getattr(likeness(Name.of(a), Name.of(b)), way)
    assert likeness(Name.of(a), Name.of(b)) == likeness(Name.of(b), Name.of(a))
    assert not getattr(likeness(Name.of(a), Name.of("Quill Pen")), way)


@pytest.mark.parametrize(
    ("markup", "chains"),
    [
        ("[4Q Corp.|ORG] makes tape. [4Q|ORG] grew. The company expects more.", ["4Q Corp. = 4Q = The company"]),
        ("The [Upland Grain Board|ORG] met. Later the [UGB|ORG] voted.", ["Upland Grain Board = UGB"]),
        ("We saw [Lowe disease|ILL] ([LD|ILL]) twice.", ["Lowe disease = LD"]),
        ("[Ann Lowe|PER], a lawyer, left.", ["Ann Lowe = a lawyer"]),
        ("[Ann Lowe|PER] is the chairman.", ["Ann Lowe = the chairman"]),
        ("[Ann Lowe|PER] met [Tom Fox|PER]. She thanked him.", ["Ann Lowe = She", "Tom Fox = him"]),
        ("[Bob Ray|PER] came. [Tom Fox|PER] hit him.", ["Bob Ray = him"]),
        ("[Norvik Inc|ORG] said it sold its mill.", ["Norvik Inc = it = its"]),
        ('"I agree," said [Ann Lowe|PER].', ["I = Ann Lowe"]),
        ("[Tom Lowe|PER] met [Ann Lowe|PER]. [Mr Lowe|PER] left.", ["Tom Lowe = Mr Lowe"]),
        ("[Kestrel|SHIP], also known as [Old Grey|SHIP], sank.", ["Kestrel = Old Grey"]),
    ],
)
def test_the_prior_links(markup, chains):
    assert linked(markup) == chains


@pytest.mark.parametrize(
    "markup",
    [
        "[Last March|DATE], the company bought a mill. He left.",
        "In [1990|DATE], a storm came.",
        "[Asthma|ILL], the company claims, is rare. He agrees.",
        "The [chairman|TITLE] said he would stay.",
        "[Smith, J.|AUTHOR], [Smith, A.|AUTHOR] and [Smyth, J.|AUTHOR] ([1999|DATE]).",
        "[Li, X.|PER], [Wu, B.|PER], & [Li, X. Y.|PER] ([1999|DATE]).",
        "[Breast cancer|ILL] is common, like any [cancer|ILL].",
        "[Type 1 diabetes|ILL] differs from [type 2 diabetes|ILL].",
        "[Aspirin|DRUG] or [ibuprofen|DRUG] helps.",
        "[Paris|LOC] ([France|LOC]) won, and [West Virginia|LOC] beat [Virginia|LOC].",
        "[Henry Norvik|PER] founded [Norvik|ORG].",
        "[Norvik Inc|ORG] grew. It is hard to say why.",
        "[ |PER] [...|PER] ['s|ORG]",
    ],
)
def test_the_prior_leaves_apart(markup):
    assert linked(markup) == []


def test_other_languages_have_names_only():
    assert linked("[Иван Петров|PER] пришёл. [Петров|PER] ушёл.", language="ru") == ["Иван Петров = Петров"]
    assert linked("[Anna Berg|PER] kam her. [Berg|PER] ging.", language="de") == ["Anna Berg = Berg"]


def test_a_name_is_found_again_however_far_back():
    others = "".join(f"[Firm {number}|ORG] grew. " for number in range(100))
    assert linked(f"[Norvik Mills Inc|ORG] fell. {others}[Norvik|ORG] rose.") == ["Norvik Mills Inc = Norvik"]


def test_a_pronoun_is_no_surer_than_the_one_it_follows():
    (chain,) = chains_in(marked("[Tom Fox|PER] met [Bob Ray|PER]. He left. He took his hat."))
    _, first, *later = (link.probability for link in chain.mentions)
    assert len(later) == 2
    assert max(later) <= first < 0.99


@pytest.mark.parametrize("seed", range(30))
def test_a_persons_chains_bind(seed):
    rng, document = random.Random(seed), marked(STORY)
    places = [span[:2] for span in document.spans] + [at(document, own) for own in ("it", "She", "I", "he", "pays")]
    chosen, count = rng.sample(places, rng.randint(1, 9)), rng.randint(1, 4)
    said = Said(tuple(tuple(chosen[number::count]) for number in range(count)), is_complete=seed % 5 == 0)

    chains = chains_in(document, said, UNTRAINED.trained_on([(document, said)], KINDS, "en"))

    links = [link for chain in chains for link in chain.mentions]
    spoken = [{link[:2] for link in chain.mentions} & set(chosen) for chain in chains]
    assert sorted(map(sorted, filter(None, spoken))) == sorted(sorted(own) for own in said.chains if len(own) > 1)
    assert len({link[:2] for link in links}) == len(links)
    assert all(link.probability is None if link[:2] in chosen else 0 < link.probability < 1 for link in links)
    assert not said.is_complete or {link[:2] for link in links} <= set(chosen)


def test_a_pronoun_does_not_reach_past_a_name_that_was_set_apart():
    markup = "[Tom Fox|PER] came. [Fox|PER] said he was cold."
    assert linked(markup) == ["Tom Fox = Fox = he"]
    assert linked(markup, said=Said(((at(marked(markup), "Fox"),),))) == []


@pytest.mark.parametrize(("chains", "message"), [((((0, 3),), ((0, 3),)), "two chains"), ((((0, 99),),), "not fit")])
def test_impossible_chains_are_refused(chains, message):
    with pytest.raises(InputError, match=message):
        chains_in(Document("Tom left."), Said(chains))


def test_three_corrections_teach_a_labels_phrase():
    texts = (f"[{name}|SHIP] sailed. The vessel sank." for name in ("Kestrel", "Petrel", "Osprey"))
    resolver = taught(*((text, (marked(text).text.split()[0], "The vessel")) for text in texts))
    unseen = "A storm hit [Curlew|SHIP]. The vessel was lost."
    assert linked(unseen) == []
    assert linked(unseen, resolver) == ["Curlew = The vessel"]
    assert linked(STORY, resolver) == linked(STORY)
    assert Resolver.from_json(json.loads(json.dumps(resolver.to_json()))) == resolver


def test_three_corrections_teach_a_nickname():
    texts = (f"[Norvik Corp|ORG] {verb}. [Big Green|ORG] was quiet." for verb in ("grew", "fell", "paid"))
    resolver = taught(*((text, ("Norvik Corp", "Big Green")) for text in texts))
    unseen = "[Big Green|ORG] sued [Bolt Inc|ORG]. Now [Norvik|ORG] waits."
    assert linked(unseen) == []
    assert linked(unseen, resolver) == ["Big Green = Norvik"]


@pytest.mark.parametrize(
    ("markup", "apart"),
    [
        ("[Tom {}|PER] said he left.", "he"),
        ("[Tom {0}|PER] came. [{0}|PER] left.", "{}"),
        ("[{} Inc|ORG] grew. The company hired.", "The company"),
    ],
)
def test_three_exceptions_do_not_become_the_rule(markup, apart):
    resolver = taught(*((markup.format(name), (apart.format(name),)) for name in ("Fox", "Ray", "Orr")))
    assert resolver != UNTRAINED
    assert linked(markup.format("Dahl"), resolver) == linked(markup.format("Dahl")) != []


def test_silence_teaches_nothing_unless_the_document_is_complete():
    document = marked(STORY)
    assert UNTRAINED.trained_on([(document, NOTHING)], KINDS, "en") == UNTRAINED
    assert linked(STORY, UNTRAINED.trained_on([(document, Said(is_complete=True))] * 20, KINDS, "en")) == []
    assert linked(STORY, taught(*[(STORY, ("Bolt Inc", "Bolt"))] * 20)) == linked(STORY)


def test_many_lessons_give_the_odds_of_their_answers():
    lessons = [Lesson([[], ["sign"]], [number % 4 == 0, number % 4 > 0]) for number in range(2000)]
    assert shifts_from(lessons, {"sign": 0.5})["sign"] == pytest.approx(1.0986 - 0.5, abs=0.01)  # log 3


def test_weights_of_another_format_count_as_untrained():
    assert Resolver.from_json({"format": 0, "shifts": {"he new": 9}}) == Resolver.from_json(None) == UNTRAINED


def test_mentions_stand_in_for_the_fullest_name_unless_rejected():
    plain = marked("[Lowe|PER] said she won. [Ann Lowe|PER] took her prize.")
    document = Document(plain.text, spans=plain.spans, rejected=(Span(*at(plain, "her"), "PER"),))
    pairs = stand_ins(document, chains_in(document))
    assert [span.place for span, _ in pairs] == [(0, 4, "PER"), (10, 13, "PER")]
    assert [name for _, name in pairs] == [plain.spans[1]] * 2


def test_scores_of_a_worked_example():
    """That of Pradhan et al., "Scoring Coreference Partitions of Predicted Mentions"."""
    scores = chain_scores([(["abc", "defg"], ["ab", "cd", "fghi"])])
    expected = {"muc": (0.4, 0.4), "b_cubed": (35 / 84, 0.5), "ceaf_e": (0.65, 1.3 / 3), "ceaf_m": (4 / 7, 0.5)}
    for metric, pair in expected.items():
        assert (scores[metric].recall, scores[metric].precision) == pytest.approx(pair)
    assert mean_f1(scores) == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)
    assert mean_f1(chain_scores([([], [])])) == 0


@pytest.mark.parametrize("seed", range(20))
def test_ceaf_finds_the_best_of_all_alignments(seed):
    rng = random.Random(seed)
    numbers = [[rng.randrange(5) for _ in range(10)] for _ in range(2)]
    gold, given = ([{place for place in range(10) if own[place] == chain} for chain in range(4)] for own in numbers)
    best = max(
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(gold, order, strict=True) if a)
        for order in permutations(given)
    )
    assert chain_scores([(gold, given)])["ceaf_e"].recalled == pytest.approx(best)
