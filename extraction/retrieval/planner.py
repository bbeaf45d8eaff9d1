"""Picks, round by round, the plan that is expected to meet the goal most cheaply."""

from math import inf
from typing import NamedTuple

import numpy as np

from extraction.retrieval import plans
from extraction.retrieval.plans import PLANS, Forecast
from extraction.retrieval.survey import EXPANSION, SCAN, Survey, Visit

FIRST_AT_RANDOM, FIRST_BY_SEEDS = 60, 60  # documents
SMALLEST, LARGEST, GROWTH = 40, 2_000, 0.12  # of a round: in documents, and beside all that has been read
AT_RANDOM, PROBES = 0.03, 0.12  # of each round, or nothing would show what the plans pass over
FEWEST_USEFUL = 8  # documents, before anything is learned from them
LOYALTY = 0.05  # how much better another plan must look


class Goal(NamedTuple):
    recall: float = 1
    characters: float = inf  # that there is time left for


class Prospect(NamedTuple):
    cost: float  # infinite if the goal is out of its reach
    recall: float
    note: str


class Step(NamedTuple):
    plan: str
    batch: dict[int, Visit]  # documents to read; none once it is over
    recall: float | None  # none until there is something to go by
    prospects: dict[str, Prospect]


def next_step(survey: Survey, goal: Goal, only: str = "") -> Step:
    """With `only`, no other plan is considered."""
    if survey.unread and np.count_nonzero(survey.yields) < FEWEST_USEFUL:
        return Step(only or EXPANSION, _sample(survey, only) if goal.characters > 0 else {}, None, {})
    if not survey.unread:
        return Step(only or SCAN, {}, 1, {})
    forecasts = {name: own for name, plan in PLANS.items() if only in ("", name) and len((own := plan(survey)).ids)}
    prospects, recall = {name: _prospect(own, goal) for name, own in forecasts.items()}, survey.degrees.recall
    last = list(survey.read.values())[-1].plan

    def loss(name: str) -> float:
        cost, reached, _ = prospects[name]
        return (cost if goal.characters == inf else 1 - reached) * (1 - LOYALTY * (name == last))

    plan = min(prospects, key=loss, default=only or SCAN)
    if not forecasts or recall >= goal.recall or goal.characters <= 0:
        return Step(plan, {}, recall, prospects)
    size = int(np.clip(GROWTH * len(survey.read), SMALLEST, LARGEST))
    each = max(survey.sample.lengths.sum() / max(len(survey.sample.ids), 1), 1)
    size = max(int(min(size, goal.characters / each + 1)), 1)
    batch = dict.fromkeys(plans.at_random(survey)[: round(size * AT_RANDOM)].tolist(), Visit(SCAN))
    batch |= survey.probes(round(size * PROBES))
    chosen = [id for id in forecasts[plan].ids[: 2 * size].tolist() if id not in batch][: size - len(batch)]
    return Step(plan, batch | dict.fromkeys(chosen, Visit(plan)), recall, prospects)


def _sample(survey: Survey, only: str) -> dict[int, Visit]:
    """Documents at random, and those that have the seeds or, later, their values."""
    count = int(np.clip(GROWTH * len(survey.read), FIRST_AT_RANDOM, LARGEST))
    batch = dict.fromkeys(plans.at_random(survey)[:count].tolist(), Visit(SCAN))
    facts = [*survey.seeds, *survey.facts][: plans.MOST_QUERIES] if only != SCAN else []
    found = plans.in_turns(plans.results(survey.notes, facts, together=not survey.read))
    wanted = [id for id in found.tolist() if id not in survey.read and id not in batch]
    return batch | dict.fromkeys(wanted[:FIRST_BY_SEEDS], Visit(EXPANSION))


def _prospect(forecast: Forecast, goal: Goal) -> Prospect:
    _, costs, recalls, note = forecast
    needed = costs[np.argmax(recalls >= goal.recall - 1e-9)] if recalls[-1] >= goal.recall - 1e-9 else inf
    cost = float(min(needed, goal.characters))
    return Prospect(cost, float(np.interp(min(cost, costs[-1]), costs, recalls)), note)
