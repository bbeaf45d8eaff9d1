"""WHISK: grows a rule around a labelled record that no rule covers yet, term by term, while its error falls."""

import random
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.rules.language import LONGEST, WIDEST_GAP, parse
from extraction.rules.matching import Texts
from extraction.rules.suggesting import Fillers, fillers_of, records_in, verdict_on
from extraction.text.tokens import NEW_LINE, Batch

FEWEST_COVERED, MOST_ERROR = 2, 0.3  # of a rule that is kept; the error is Laplace's, (wrong + 1) / (hits + 2)
MOST_RULES, PATIENCE = 40, 12  # for each kind of record; seeds in a row that give none
HELD_OUT_EVERY = 5
NEAR = 2  # tokens around a field that may become terms


class Draft(NamedTuple):
    insides: tuple[str, ...]  # of each field
    terms: frozenset[tuple[float, str]] = frozenset()  # by token; an edge stands half a token from its neighbours


class Seed:
    def __init__(self, text: str, record: Fillers) -> None:
        batch, self._record = Batch.of([text]), sorted(record, key=lambda own: own[1])
        self._words, self._gaps = [text[a:b] for a, b in zip(batch.starts, batch.ends, strict=True)], batch.gaps
        self._ranges = [
            (int((batch.ends <= start).sum()), int((batch.starts < end).sum())) for _, (start, end, _) in self._record
        ]
        labels = [label for _, (*_, label) in self._record]
        self._options = [
            self._insides(self._words[first:end], label if len(labels) > 1 else "")
            for (first, end), label in zip(self._ranges, labels, strict=True)
        ]

    @staticmethod
    def _insides(words: list[str], label: str) -> list[str]:
        """Any words, their kinds, and the words themselves. In a record, the tagger's span too."""
        loose = [f"{_kind(words[0])} *{min(len(words) + 3, WIDEST_GAP)}", " ".join(map(_kind, words))]
        exact = [
            " ".join(_kind(own) if own[0].isdigit() else _quoted(own) for own in words),
            " ".join(map(_quoted, words)),
        ]
        return [*loose, *exact, *[f"<{label}>"] * bool(label)]

    def starts(self) -> Iterator[Draft]:
        """With terms inside the fields, and with terms just outside them."""
        yield Draft(tuple(own[-1 if len(self._ranges) > 1 else 2] for own in self._options))
        around = (self._terms(place)[:1] for first, end in self._ranges for place in (first - 1, end))
        yield Draft(tuple(own[0] for own in self._options), frozenset(term for own in around for term in own))

    def moves(self, draft: Draft) -> Iterator[Draft]:
        for field, options in enumerate(self._options):
            for inside in options:
                yield draft._replace(insides=(*draft.insides[:field], inside, *draft.insides[field + 1 :]))
        places = {own for first, end in self._ranges for own in range(first - NEAR, end + NEAR)}
        for term in (term for place in sorted(places) for term in self._terms(place)):
            yield draft._replace(terms=frozenset(own for own in draft.terms if own[0] != term[0]) | {term})
        yield from (draft._replace(terms=draft.terms - {own}) for own in sorted(draft.terms))

    def _terms(self, place: int) -> list[tuple[float, str]]:
        terms = list[tuple[float, str]]()
        for first, end in self._ranges:
            if (place == first - 1 and self._gaps[first] >= NEW_LINE) or (place == end and self._gaps[end] >= NEW_LINE):
                terms.append((first - 0.5, "<^>") if place < first else (end - 0.5, "<$>"))
        if 0 <= place < len(self._words) and not any(first <= place < end for first, end in self._ranges):
            word = self._words[place]
            terms += ((place, own) for own in ([_kind(word)] if word[0].isdigit() else []) + [_quoted(word)])
        return terms

    def pattern(self, draft: Draft) -> str:
        parts: list[tuple[float, float, str]] = [
            (first, end, f"{{{role}{'=' * bool(role)}{label}: {inside}}}")
            for (first, end), (role, (*_, label)), inside in zip(self._ranges, self._record, draft.insides, strict=True)
        ]
        parts += ((at + 0.5, at + 0.5, own) if at % 1 else (at, at + 1, own) for at, own in draft.terms)
        pieces, reached = list[str](), None
        for first, end, piece in sorted(parts):
            if reached is not None and first > reached:
                pieces.append(f"*{min(int(first - reached) * 2 + 1, WIDEST_GAP)}")
            pieces.append(piece)
            reached = end
        return " ".join(pieces)


def is_held_out(document: Document) -> bool:
    """Rules never learn from these, so that these can tell their precision."""
    return crc32(document.text.encode()) % HELD_OUT_EVERY == 0


def as_unseen(documents: Sequence[Document], guesses: Iterable[Sequence[Span]], language: str) -> Texts:
    """`guesses` fill the slots of labels, as they will in new text. Their tagger must not have seen these documents."""
    pairs = zip(documents, guesses, strict=True)
    return Texts([Document(own.text, suggestions=tuple(spans)) for own, spans in pairs], language)


class Learner:
    def __init__(self, documents: Sequence[Document], guesses: Sequence[Sequence[Span]], language: str) -> None:
        self._documents, self._texts = documents, as_unseen(documents, guesses, language)
        self._labels = {span.label: span.label for own in documents for span in own.spans}

    def rules(self, type: str = "", label: str = "") -> Generator[float, None, list[str]]:
        """For a relation type's records, or else for one label's spans."""
        records = [records_in(own, type, label) for own in self._documents]
        waiting = [(number, own) for number, found in enumerate(records) for own in sorted(found, key=sorted)]
        random.Random(0).shuffle(waiting)
        uncovered, rules, failures = set(waiting), list[str](), 0
        tested: dict[str, tuple[set[tuple[int, Fillers]], int]] = {}

        def error(pattern: str, seed: tuple[int, Fillers]) -> float:
            if pattern not in tested:
                tested[pattern] = self._test(pattern, type, records, 3 * len(waiting))
            right, wrong = tested[pattern]
            return (wrong + 1) / (len(right & uncovered) + wrong + 2) + 1e-5 * len(pattern) if seed in right else 1

        for done, record in enumerate(waiting):
            if record not in uncovered or failures >= PATIENCE or len(rules) >= MOST_RULES:
                continue
            seed, grown = Seed(self._documents[record[0]].text, record[1]), []
            for draft in seed.starts():
                least = error(seed.pattern(draft), record)
                while (
                    best := min((error(seed.pattern(own), record), seed.pattern(own), own) for own in seed.moves(draft))
                )[0] < least:
                    least, _, draft = best
                grown.append((least, seed.pattern(draft)))
            least, pattern = min(grown)
            is_good = least <= MOST_ERROR and len(tested[pattern][0] & uncovered) >= FEWEST_COVERED
            failures = 0 if is_good else failures + 1
            if is_good:
                rules.append(pattern)
                uncovered -= tested[pattern][0]
            yield max(done / len(waiting), len(rules) / MOST_RULES)
        return _joined(rules)

    def _test(
        self, pattern: str, type: str, records: list[set[Fillers]], most: int
    ) -> tuple[set[tuple[int, Fillers]], int]:
        right, wrong = set[tuple[int, Fillers]](), 0
        try:
            query = parse(pattern, self._labels)
        except InputError:  # too long, or a gap at its edge
            return right, wrong
        hits = list(islice(self._texts.every_hit(query.patterns[0]), most + 1))
        for hit in hits if len(hits) <= most else ():
            fillers = frozenset(fillers_of(query, hit))
            if (verdict := verdict_on(fillers, type, self._documents[hit.document], records[hit.document])) is not None:
                right.update([(hit.document, fillers)] * verdict)
                wrong += not verdict
        return right, wrong


def _joined(rules: list[str]) -> list[str]:
    """Rules that only name a value become one list of alternatives."""
    values, joined = defaultdict[str, list[str]](list), []
    for rule in rules:
        name, _, inside = rule.partition(": ")
        if rule[0] == "{" and rule[-1] == "}" and not any(sign in inside[:-1] for sign in "<*{"):
            values[name].append(inside[:-1])
        else:
            joined.append(rule)
    for name, own in values.items():
        for some in in_batches(sorted(own, key=len, reverse=True), lambda value: len(value) + 1, LONGEST // 3):
            joined.append(f"{name}: ({'|'.join(some)})}}" if len(some) > 1 else f"{name}: {some[0]}}}")
    return joined


def _kind(word: str) -> str:
    return "<NUMBER>" if word[0].isdigit() else "<WORD>" if word[0].isalnum() else _quoted(word)


def _quoted(word: str) -> str:
    return f'"{word}"' if word in "()<>*|{}?" else word.lower()
