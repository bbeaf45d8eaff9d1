from collections.abc import Sequence

import sentencex

from extraction.document import Span


def sentence_ends(text: str, language: str) -> list[int]:
    return [*(boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, text)[:-1]), len(text)]


def by_sentence(text: str, spans: Sequence[Span], language: str) -> list[tuple[int, int, list[Span]]]:
    """The start, end and spans of each sentence that has any. No sentence ends inside a span."""
    waiting = sorted(spans, key=lambda span: span.place, reverse=True)
    sentences, start, reach = [], 0, 0
    inside: list[Span] = []
    for end in sentence_ends(text, language):
        while waiting and waiting[-1].start < end:
            inside.append(waiting.pop())
            reach = max(reach, inside[-1].end)
        if reach <= end:
            if inside:
                sentences.append((start, end, inside))
            start, inside = end, []
    return sentences
