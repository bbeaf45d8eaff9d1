import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.keys import ABSENT, Vocabulary
from extraction.text.tokens import LOWER, SHAPE, WORD, Batch


def words(text):
    batch = Batch.of([text])
    return [text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A Norvik-based firm's", ["A", "Norvik", "-", "based", "firm", "'", "s"]),
        ("U.S. paid 1,234.5.", ["U.S.", "paid", "1,234.5", "."]),
        ("🚲 Velora\r\nCafe\u0301", ["🚲", "Velora", "Cafe\u0301"]),
        ("星河公司ABC", ["星", "河", "公", "司", "ABC"]),
        ("בעיר חיפה", ["בעיר", "חיפה"]),
        ("👩🏽\u200d🔬🚲", ["👩🏽\u200d🔬", "🚲"]),
        (" \n", []),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@given(st.lists(st.text(), max_size=4))
def test_stacking_texts_changes_no_token(texts):
    batch = Batch.of(texts)

    for number, text in enumerate(texts):
        own, alone = slice(*batch.first_tokens[number : number + 2]), Batch.of([text])
        assert (batch.starts[own] - batch.text_starts[number]).tolist() == alone.starts.tolist()
        assert batch.attributes[own].tolist() == alone.attributes.tolist()


@given(st.text())
def test_no_letter_or_digit_is_lost(text):
    assert [c for c in "".join(words(text)) if c.isalnum()] == [c for c in text if c.isalnum()]


def test_attributes_agree_where_they_should():
    title, upper, other = Batch.of(["Ölund ÖLUND Velora"]).attributes

    assert title[WORD] != upper[WORD]
    assert title[LOWER] == upper[LOWER] != other[LOWER]
    assert title[SHAPE] == other[SHAPE] != upper[SHAPE]


@given(st.lists(st.lists(st.integers(0, 300), max_size=200), max_size=4))
def test_vocabulary_numbers_keys_as_a_dict_does(blocks):
    arrays = [np.array(block, np.uint64) << np.uint64(30) for block in blocks]  # many share a slot
    expected = {}
    numbers = [expected.setdefault(key, len(expected)) for block in blocks for key in block]

    vocabulary, found = Vocabulary.empty().extended(arrays, len(numbers))

    assert found.tolist() == numbers
    everything = np.arange(301, dtype=np.uint64) << np.uint64(30)
    assert vocabulary.find(everything).tolist() == [expected.get(key, ABSENT) for key in range(301)]
