"""Who speaks in a quotation, and to whom."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from extraction.linking.coreference import words
from extraction.linking.coreference.phrases import Phrase

_MARK = re.compile(r"[\"“”]|``|''|\n\s*\n")
_SINGLE_MARK = re.compile(r"(?<!\S)‘|(?<=[,.!?]) ?['’](?!\w)|(?:^|(?<=[,:] )|(?<=\n))'(?= ?[A-Z])|\n\s*\n")
_SENTENCE_END = re.compile(r"(?<!Mr)(?<!Mrs)(?<!Dr)[.!?]|\n\s*\n")
_PARTS = {"I": "speaks", "you": "hears"}
_NEAR = 25  # characters between a quotation and the speaker that follows it


def in_speaking_order(text: str, phrases: list[Phrase]) -> list[Phrase]:
    """Gives each its turn and part. "I" and "you" wait until their quotation is over, and its speaker named."""
    starts, waits = [phrase.start for phrase in phrases], {}
    quotations = list(_quotations(text))
    turn = previous_end = 0
    speaker = None
    for number, (start, end) in enumerate(quotations):
        following = quotations[number + 1][0] if number + 1 < len(quotations) else len(text)
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        gap = text[previous_end:start]
        is_resumed = gap.strip() and len(_SENTENCE_END.findall(gap)) <= (speaker is not None) and "\n\n" not in gap
        turn += not is_resumed
        speaker = _speaker_after(text, end, phrases[last : min(last + 1, bisect_left(starts, following))])
        leader = (
            None if is_resumed else _speaker_before(text, start, phrases[bisect_left(starts, previous_end) : first])
        )
        if reported := speaker or leader:
            reported.turn, reported.part = turn, "speaks"
        for phrase in phrases[first:last]:
            phrase.turn = turn
            phrase.part = _PARTS.get(phrase.form) or ("hears" if _is_addressed(phrase) else "third")
            if phrase.form in _PARTS:
                waits[phrase] = speaker.end if speaker else end
        previous_end = end
    return sorted(phrases, key=lambda phrase: waits.get(phrase, phrase.start))


def _quotations(text: str) -> Iterator[tuple[int, int]]:
    """None outlasts its paragraph."""
    marks = max((list(pattern.finditer(text)) for pattern in (_MARK, _SINGLE_MARK)), key=len)
    start = None
    for mark in marks:
        before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
        opens = mark[0] in ("“", "‘", "``") or (before in ("", "\n") and after != "\n" and mark[0] in "\"'")
        closes = mark[0] in ("”", "''") or mark[0].isspace() or mark[0].endswith("’") or after == "\n"
        if start is not None:
            yield start, mark.start() if opens else mark.end()
        start = mark.start() if opens or (start is None and not closes) else None


def _speaker_after(text: str, end: int, following: list[Phrase]) -> Phrase | None:
    for phrase in following:
        between = text[end : phrase.start]
        is_running_on = not text[max(end - 4, 0) : end].rstrip("\"”’' ").endswith(".") and "\n" not in between
        is_tag = phrase.before in words.SPEECH_VERBS or phrase.after in words.SPEECH_VERBS
        if len(between) < _NEAR and len(between.split()) <= 1 and (is_tag or is_running_on) and "\n\n" not in between:
            return phrase if phrase.sense.kind in ("PER", "") else None
    return None


def _speaker_before(text: str, start: int, preceding: list[Phrase]) -> Phrase | None:
    if not text[max(start - 4, 0) : start].rstrip().endswith((",", ":")):
        return None
    subjects = (own for own in reversed(preceding) if own.role == "subject" and own.sentence == preceding[-1].sentence)
    return next((own for own in subjects if own.sense.kind in ("PER", "")), None)


def _is_addressed(phrase: Phrase) -> bool:
    """As in "Come in, Tom." """
    is_set_off = not phrase.before.isalnum() and phrase.after in (",", ".", "!", "?", ";")
    return is_set_off and phrase.form in ("name", "bare", "owned") and phrase.sense.kind in ("PER", "")
