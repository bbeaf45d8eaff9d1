"""Facts from ten seeds: alone, after verdicts, from raw text and for new labels; and how long they take."""

import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks import fact_tasks, new_types, rounds, snowball_extractor
from benchmarks.fact_tasks import Task
from benchmarks.ranking import after_verdicts, from_seeds, pool_of, with_suggestions
from benchmarks.teaching import recipe_for
from extraction.document import Document
from extraction.relations import ranking
from extraction.relations.facts import Knowledge, identity_of
from extraction.relations.fillers import SeedSpans


def run(data: Path, quick: bool) -> dict[str, float]:
    """The quick form has the conll04 tasks' first three figures, and the share on raw text."""
    tasks, by_task = (
        [own for own in fact_tasks.tasks(data) if not quick or "conll04" in own.name],
        defaultdict[str, dict[str, float]](dict),
    )
    for task in tasks:
        pool = pool_of(task.documents, task.roles)
        by_task["snowball_ap"][task.name], by_task["seeds_ap"][task.name] = (
            from_seeds(task, pool, "snowball"),
            from_seeds(task, pool),
        )
        by_task["reviewed_ap"][task.name] = after_verdicts(task, pool)
        if "conll04" in task.name:
            tagged = with_suggestions(task.documents, recipe_for(task.documents).trained_on([]))
            by_task["raw_text_ap"][task.name] = _from_raw_text(task, tagged)
            by_task["any_edges_ap"][task.name] = _from_raw_text(task, [*map(_with_gold_edges, tagged, task.documents)])
    figures = {figure: mean(own.values()) for figure, own in by_task.items()}
    with_gold = mean(by_task["seeds_ap"][name] for name in by_task["raw_text_ap"])
    figures |= {f"{name}_share": figures[f"{name}_ap"] / with_gold for name in ("raw_text", "any_edges")}
    if not quick:
        redocred = [own for own in tasks if "redocred" in own.name]
        figures |= _new_types(data) | _speed(redocred) | _rounds(redocred[1])
    return figures | {f"{name}_{figure}": value for figure, own in by_task.items() for name, value in own.items()}


def _from_raw_text(task: Task, tagged: list[Document]) -> float:
    """As in a project with the corpus's labels, and no span marked."""
    scores = []
    for seeds in task.seed_sets:
        pool = pool_of([*map(SeedSpans(task.roles, seeds).added_to, tagged)], task.roles)
        scores.append(from_seeds(task._replace(seed_sets=[seeds]), pool))
    return mean(scores)


def _with_gold_edges(tagged: Document, gold: Document) -> Document:
    """The corpus counts titles, states and full stops as parts of names, and the pretrained tagger does not."""
    spans = {}
    for span in tagged.suggestions:
        start, end = next((own[:2] for own in gold.spans if own.label == span.label and own.overlaps(span)), span[:2])
        spans[start, end] = span._replace(start=start, end=end)
    return replace(tagged, suggestions=tuple(spans.values()))


def _new_types(data: Path) -> dict[str, float]:
    """The second figure has the sentences without any fact too, whose drugs and effects the corpus leaves unmarked."""
    stating, others = fact_tasks.adverse_effects(data)
    figures = {}
    for name, documents in ("new_types_f1", stating), ("new_types_f1_among_others", stating + others):
        numbered = [replace(own, id=str(number)) for number, own in enumerate(documents)]
        task = fact_tasks.task_of("ade", numbered, "causes", ["Drug", "Effect"], [])
        runs = [new_types.f1(task, seed) for seed in range(3)]
        figures[name], figures[f"{name}_if_likely"] = map(mean, zip(*runs, strict=True))
    return figures


def _speed(tasks: list[Task]) -> dict[str, float]:
    def seconds(task: Task) -> float:
        start, seeds = time.perf_counter(), set(map(identity_of, task.seed_sets[0]))
        found = ranking.rank(pool_of(task.documents, task.roles, with_states=False), Knowledge(seeds), "snowball")
        list(found.findings(found.order))
        return time.perf_counter() - start

    ours = [median(seconds(task) for _ in range(3)) for task in tasks]
    theirs = [snowball_extractor.seconds(task, task.seed_sets[0]) for task in tasks]
    return {"speed_ratio": sum(theirs) / sum(ours), "snowball_seconds": mean(ours), "peer_seconds": mean(theirs)}


def _rounds(task: Task) -> dict[str, float]:
    """Both roles take every label, which makes enough candidates."""
    labels = frozenset(span.label for own in task.documents for span in own.spans)
    times, candidates = rounds.times(task._replace(roles=[role._replace(labels=labels) for role in task.roles]), 100)
    return {
        "round_p95_ms": quantiles(times, n=20, method="inclusive")[-1],
        "round_p50_ms": median(times),
        "round_candidates": candidates,
    }
