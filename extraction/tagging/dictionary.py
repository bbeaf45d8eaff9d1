"""The names that people have labelled, looked up as a feature."""

from dataclasses import dataclass

import numpy as np

from extraction.kernels import Ints, Keys, kernel
from extraction.keys import ABSENT, EMPTY_KEY, Vocabulary, find, mix
from extraction.tagging.examples import Examples
from extraction.tagging.scheme import OUTSIDE, runs_of
from extraction.text.tokens import LOWER, NEW_DOCUMENT, WORD, Batch

LONGEST_NAME = 24  # tokens
_SEVERAL = np.uint64(0)


def is_too_long(name: str) -> bool:
    return len(name) > LONGEST_NAME and len(Batch.of([name])) > LONGEST_NAME


@dataclass(frozen=True, eq=False)
class Dictionary:
    phrases: Vocabulary  # every name in lower case, and every beginning of one, so that a search can stop early
    tags: Ints  # the tag that begins each name; OUTSIDE for a mere beginning
    sources: Keys  # the one text that each name was labelled in, or _SEVERAL

    def __post_init__(self) -> None:
        if not len(self.phrases) == len(self.tags) == len(self.sources):
            raise ValueError("The dictionary's columns differ in length.")

    @classmethod
    def empty(cls) -> "Dictionary":
        return cls(Vocabulary.empty(), np.empty(0, np.int32), np.empty(0, np.uint64))

    def including(self, examples: Examples) -> "Dictionary":
        batch = examples.batch
        firsts, ends = runs_of(examples.path)
        is_short = ends - firsts <= LONGEST_NAME
        firsts, ends = firsts[is_short], ends[is_short]
        beginnings = _beginnings(batch.attributes, firsts, ends)
        phrases, numbers = self.phrases.extended([beginnings], len(beginnings))
        growth = 0, len(phrases) - len(self.phrases)
        tags, sources = np.pad(self.tags, growth), np.pad(self.sources, growth)
        own = text_keys(batch.attributes, batch.first_tokens)
        tags[np.isin(sources, own)] = OUTSIDE  # these texts now speak for themselves again
        names = numbers[np.cumsum(ends - firsts) - 1]
        _enter(names, examples.path[firsts], own[batch.text_of_tokens()[firsts]], tags, sources)
        return Dictionary(phrases, tags, sources)

    def match(self, batch: Batch, *, held_out: bool = False) -> Ints:
        """Tags for the longest names found, left to right.

        With `held_out`, a name counts only if another text has it. Otherwise the dictionary would be perfect on
        the training texts, and the model would learn to trust nothing else.
        """
        own = np.full(len(batch), EMPTY_KEY)
        if held_out:
            own = text_keys(batch.attributes, batch.first_tokens)[batch.text_of_tokens()]
        return _match(batch.attributes, batch.gaps, own, self.phrases.keys, self.phrases.slots, self.tags, self.sources)


@kernel
def _beginnings(attributes: Keys, firsts: Ints, ends: Ints) -> Keys:
    keys, count = np.empty(len(attributes), np.uint64), 0
    for name in range(len(firsts)):
        key = EMPTY_KEY
        for token in range(firsts[name], ends[name]):
            keys[count] = key = mix(key, attributes[token, LOWER])
            count += 1
    return keys[:count]


@kernel
def text_keys(attributes: Keys, first_tokens: Ints) -> Keys:
    keys = np.empty(len(first_tokens) - 1, np.uint64)
    for text in range(len(keys)):
        keys[text] = EMPTY_KEY
        for token in range(first_tokens[text], first_tokens[text + 1]):
            keys[text] = mix(keys[text], attributes[token, WORD])
    return keys


@kernel
def _enter(names: Ints, name_tags: Ints, name_sources: Keys, tags: Ints, sources: Keys) -> None:
    for i in range(len(names)):
        name = names[i]
        is_only_source = tags[name] == OUTSIDE or sources[name] == name_sources[i]
        tags[name], sources[name] = name_tags[i], name_sources[i] if is_only_source else _SEVERAL


@kernel
def _match(attributes: Keys, gaps: Ints, own: Keys, keys: Keys, slots: Ints, tags: Ints, sources: Keys) -> Ints:
    """Grows all phrases together, a token at a time, so that their look-ups overlap in memory and need no branches."""
    count = len(attributes)
    path, lengths = np.zeros(count, np.int32), np.zeros(count, np.int32)
    firsts, phrases = np.empty(count, np.int32), np.empty(count, np.uint64)
    for token in range(count):
        firsts[token], phrases[token] = token, mix(EMPTY_KEY, attributes[token, LOWER])
    for length in range(1, LONGEST_NAME + 1 if len(tags) else 0):
        numbers, growing = find(phrases[:count], keys, slots), 0
        for i in range(count):
            first, number = firsts[i], numbers[i]
            is_name = (number != ABSENT) & (tags[number] != OUTSIDE) & (sources[number] != own[first])
            lengths[first] += is_name * (length - lengths[first])
            path[first] += is_name * (tags[number] - path[first])
            following = attributes[min(first + length, len(path) - 1), LOWER]
            firsts[growing], phrases[growing] = first, mix(phrases[i], following)
            growing += (number != ABSENT) & (gaps[first + length] != NEW_DOCUMENT)
        count = growing
    end = continues = 0
    for token in range(len(path)):
        if token < end:
            path[token] = continues
        else:
            end, continues = token + lengths[token], path[token] + 1
    return path
