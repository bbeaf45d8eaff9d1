"""The geometry of the timeline and the graph. Templates draw them."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from annotate.queries.known import Known

WIDTH, HEIGHT, MARGIN = 860, 600, (80, 28)
MOST_NODES, STEPS, EXAMPLES = 44, 200, 3


class Period(NamedTuple):
    name: str
    expected: float  # facts
    share: float  # of the fullest period's
    size: int
    examples: list[Known]


class Node(NamedTuple):
    name: str
    x: float
    y: float
    radius: float


class Edge(NamedTuple):
    start: Node
    end: Node
    fact: Known


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    left_out: int  # facts


def timeline(periods: Sequence[tuple[str, list[Known]]]) -> list[Period]:
    sums = [sum(own.probability for own in facts) for _, facts in periods]
    return [
        Period(name, total, total / max(sums), len(facts), facts[:EXAMPLES])
        for (name, facts), total in zip(periods, sums, strict=True)
    ]


def graph(facts: Sequence[Known]) -> Graph:
    """Of the facts about the best connected values. A record joins its first value to each of the others."""
    values = [[name for names in own.fillers for name in names] for own in facts]
    degrees, numbers = Counter(name for own in values for name in own), dict[str, int]()
    links, shown = list[tuple[int, int, Known]](), 0
    for names, fact in sorted(zip(values, facts, strict=True), key=lambda own: -prod(degrees[it] for it in own[0][:2])):
        if names and len(numbers.keys() | names) <= MOST_NODES and len(links) < 3 * MOST_NODES:
            first, *rest = (numbers.setdefault(own, len(numbers)) for own in names)
            links, shown = links + [(first, own, fact) for own in rest], shown + 1
    places = _laid_out(len(numbers), [own[:2] for own in links]).round(1).tolist()
    nodes = [
        Node(name, places[at][0], places[at][1], round(3 + min(degrees[name], 60) ** 0.5, 1))
        for name, at in numbers.items()
    ]
    return Graph(nodes, [Edge(nodes[a], nodes[b], fact) for a, b, fact in links], len(facts) - shown)


def _laid_out(count: int, links: list[tuple[int, int]]) -> np.ndarray:
    """Nodes repel each other and links attract, within the frame. Names are wide, so distance across counts less."""
    size, joined = np.array([WIDTH, HEIGHT]) - 2 * np.array(MARGIN), np.zeros((count, count))
    for a, b in links:
        joined[a, b] = joined[b, a] = 1
    scale, spacing = np.array([0.33, 1]), 0.5 * np.sqrt(size.prod() / max(count, 4))
    places = np.random.default_rng(0).random((count, 2)) * size
    for step in range(STEPS):
        gaps = (places[:, None] - places) * scale
        distances = np.linalg.norm(gaps, axis=2) + 1e-6
        pushes = (spacing / distances) ** 3 - joined * 2 * distances / spacing
        moves = (gaps * pushes[:, :, None]).sum(axis=1) - 0.5 * (places - size / 2) * scale
        lengths = np.linalg.norm(moves, axis=1, keepdims=True) + 1e-6
        places = (places + moves / lengths * np.minimum(lengths, 60 * (1 - step / STEPS))).clip(0, size)
    return places + MARGIN
