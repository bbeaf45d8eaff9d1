"""Open extraction: the phrases that most often join two kinds of span."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from extraction.document import Document
from extraction.relations.facts import Identity, identity_of
from extraction.relations.wordings import wording_of
from extraction.text.noun_phrases import FUNCTION_WORDS

LONGEST, FEWEST_PAIRS, EXAMPLES = 70, 2, 5  # characters; distinct pairs
SURE = 0.5  # of a suggested span

_Key = tuple[str, str, str]


class Link(NamedTuple):
    labels: tuple[str, str]
    wording: str
    pairs: int
    examples: list[tuple[str, str]]


@dataclass
class Links:
    """Phrases that end alike, such as “agreed to buy” and “said it will buy”, count as one."""

    _pairs: dict[_Key, dict[Identity, tuple[str, str]]] = field(default_factory=lambda: defaultdict(dict))
    _wordings: dict[_Key, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, document: Document) -> None:
        text, spans = document.text, sorted(document.spans + document.suggestions, key=lambda span: span.place)
        for first, second in pairwise(span for span in spans if (span.probability or 1) >= SURE):
            between = text[first.end : second.start]
            if len(between) <= LONGEST and any(map(str.isalpha, between)) and not set(between) & set(".!?;"):
                one, other = (" ".join(text[span.start : span.end].split()) for span in (first, second))
                if len(set(identity := identity_of((one, other)))) == 2:
                    wording = wording_of(text, first, second, ())
                    key = first.label, second.label, _ending(wording) or wording
                    self._pairs[key][identity] = one, other
                    self._wordings[key][wording] += 1

    def commonest(self, count: int) -> list[Link]:
        """Each under its commonest wording. One such as “and” or “of” says little, so it needs far more pairs."""
        links = [
            Link(key[:2], self._wordings[key].most_common(1)[0][0], len(pairs), list(pairs.values())[:EXAMPLES])
            for key, pairs in self._pairs.items()
            if len(pairs) >= FEWEST_PAIRS
        ]
        return sorted(links, key=lambda link: -(link.pairs if _ending(link.wording) else link.pairs**0.3))[:count]


def _ending(wording: str) -> str:
    """From its last word that is not mere grammar."""
    words = re.findall(r"[^\W\d]+", wording)
    telling = [number for number, word in enumerate(words) if len(word) > 1 and word not in FUNCTION_WORDS]
    return " ".join(words[telling[-1] :]) if telling else ""
