"""The CRF's features: for each token, one key per template."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from extraction.kernels import Ints, Keys, kernel
from extraction.keys import EMPTY_KEY, mix
from extraction.text import tokens
from extraction.text.tokens import LOWER, NEW_DOCUMENT, NEW_LINE, SHAPE, SUFFIX_3, WORD, Batch, keys_of

TEMPLATES = 24  # even, as kernels add them in pairs
BLOCK = 2048  # tokens


def feature_keys(batch: Batch, dictionary_tags: Ints) -> Iterator[Keys]:
    """(tokens, TEMPLATES), in blocks of whole lines: all at once, the keys would outweigh everything else."""
    line_starts = np.flatnonzero(batch.gaps >= NEW_LINE)
    bounds = line_starts[np.searchsorted(line_starts, range(0, len(batch), BLOCK))]
    for first, end in pairwise([*bounds.tolist(), len(batch)]):
        yield _keys(batch.attributes, batch.gaps, dictionary_tags, keys_of(":")[0], first, end)


@kernel
def _keys(attributes: Keys, gaps: Ints, dictionary_tags: Ints, colon: np.uint64, first: int, end: int) -> Keys:
    keys = np.empty((end - first, TEMPLATES), np.uint64)
    heading = EMPTY_KEY
    for token in range(first, end):
        has_previous, has_next = gaps[token] != NEW_DOCUMENT, gaps[token + 1] != NEW_DOCUMENT
        has_earlier = has_previous and gaps[token - 1] != NEW_DOCUMENT
        has_later = has_next and gaps[token + 2] != NEW_DOCUMENT
        lower, shape = attributes[token, LOWER], attributes[token, SHAPE]
        previous = attributes[token - 1, LOWER] if has_previous else EMPTY_KEY
        following = attributes[token + 1, LOWER] if has_next else EMPTY_KEY
        previous_shape = attributes[token - 1, SHAPE] if has_previous else EMPTY_KEY
        following_shape = attributes[token + 1, SHAPE] if has_next else EMPTY_KEY
        if gaps[token] >= NEW_LINE:
            heading = EMPTY_KEY
        elif previous == colon and has_earlier and heading == EMPTY_KEY:
            heading = attributes[token - 2, LOWER]  # "speaker", on the line "Speaker: Ada Quill"
        values = (
            EMPTY_KEY,
            # The word, its shape and its affixes
            attributes[token, WORD],
            lower,
            shape,
            attributes[token, tokens.PREFIX_3],
            attributes[token, tokens.SUFFIX_2],
            attributes[token, SUFFIX_3],
            attributes[token, tokens.SUFFIX_4],
            # The window
            previous,
            previous_shape,
            attributes[token - 1, SUFFIX_3] if has_previous else EMPTY_KEY,
            following,
            following_shape,
            attributes[token + 1, SUFFIX_3] if has_next else EMPTY_KEY,
            attributes[token - 2, LOWER] if has_earlier else EMPTY_KEY,
            attributes[token - 2, SHAPE] if has_earlier else EMPTY_KEY,
            attributes[token + 2, LOWER] if has_later else EMPTY_KEY,
            attributes[token + 2, SHAPE] if has_later else EMPTY_KEY,
            mix(previous, shape),
            mix(following, shape),
            mix(mix(previous_shape, shape), following_shape),
            # The line's layout
            mix(mix(shape, gaps[token]), gaps[token + 1]),
            heading,
            # The dictionary
            mix(shape, dictionary_tags[token]),
        )
        for template in range(TEMPLATES):
            keys[token - first, template] = mix(values[template], template)
    return keys
