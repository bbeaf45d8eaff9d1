"""Scores of records, where a filler is right if it is any of the wordings that the answer lists."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from extraction.document import SuggestedRelation, normalised
from extraction.scoring.spans import Score

Value = tuple[str, str]  # a role, and the normalised words that fill it
Answer = frozenset[Value]  # the wordings of one right filler


def answer_of(role: str, wordings: Collection[str]) -> Answer:
    return frozenset((role, normalised(own)) for own in wordings)


def values_in(record: SuggestedRelation, text: str) -> frozenset[Value]:
    return frozenset((role, normalised(text[start:end])) for role, (start, end, _) in record.fillers)


def of_fillers(gold: Sequence[Collection[Answer]], found: Sequence[Collection[Value]]) -> Score:
    """For one document, however they are grouped. Each answer counts once, so a second wording of it is wrong."""
    answers, values = _distinct(gold), set[Value]().union(*found)
    return Score(matched(answers, values), len(values), len(answers))


def of_records(gold: Sequence[Collection[Answer]], found: Sequence[Collection[Value]]) -> Score:
    """Fillers count only within the best one-to-one pairing of a document's records."""
    shared = [[matched(answers, values) for values in found] for answers in gold]
    return Score(_best_pairing(shared), sum(map(len, found)), sum(map(len, gold)))


def of_grouping(gold: Sequence[Collection[Answer]], found: Sequence[Collection[Value]]) -> Score:
    """Pairs of right fillers that stand in one record, so that wrong and missing fillers play no part."""
    wordings = [set[Value]().union(*answers) for answers in gold]
    right = sorted(set[Value]().union(*wordings) & set[Value]().union(*found))
    wanted, given = (
        {pair for record in records for pair in combinations([own for own in right if own in record], 2)}
        for records in (wordings, found)
    )
    return Score(len(wanted & given), len(given), len(wanted))


def matched(answers: Collection[Answer], values: Collection[Value]) -> int:
    """How many of the values can each have an answer of their own."""
    return _best_pairing([[value in answer for value in values] for answer in answers])


def _distinct(gold: Sequence[Collection[Answer]]) -> list[Answer]:
    """A filler that several records share is one answer, though they may list more or fewer of its wordings."""
    answers: list[Answer] = []
    for record in gold:
        earlier = set(range(len(answers)))
        for answer in record:
            if (same := min((own for own in earlier if answers[own] & answer), default=None)) is None:
                answers.append(answer)
            else:
                answers[same] |= answer
                earlier.remove(same)
    return answers


def _best_pairing(worth: Sequence[Sequence[int]]) -> int:
    table = np.array(worth, int, ndmin=2)
    return int(table[linear_sum_assignment(table, maximize=True)].sum())
