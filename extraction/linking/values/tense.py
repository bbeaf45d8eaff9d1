"""Whether an English clause looks back or ahead."""

from itertools import chain

from extraction.linking.values.spelling import before, compiled

_FUTURE = (
    r"will|won't|shall|would|could|should|must|ll|(?:is|are) to|to be|going to|due(?! to\b)|(?:is|are) (?:due|set)"
    r"|(?:re)?scheduled|slated|expect(?:s|ed)?|plan(?:s|ned)|intends?|hopes?|upcoming|payable|postponed|effective"
    r"|(?:begin|start|open|expire|mature|resume|arrive|meet)s|set to"
    r"|to (?:begin|start|open|expire|close|end|take|meet|hold|resume)"
)
_PAST = (
    r"was|were|had|has|have|did|been|since|said|told|took|made|came|went|gave|got|began|left|met|held|won|lost|fell"
    r"|rose|saw|sent|sold|bought|found|led|paid|spoke|wrote|became|broke|struck|flew|ran|shot|[a-z]{2,20}[^\We]ed"
)
_VERB = compiled(rf"\b(?:(?P<future>{_FUTURE})|{_PAST})\b")
_PASSIVE = compiled(r"\b(?:be|is|are|being) (?:[a-z]+ly )?\Z")
_SENTENCE_END = compiled(r"""[.?!;\t](?<![A-Z]\.)(?<![A-Z].\.)(?<![A-Z]..\.)(?<![A-Z]...\.)(?<!\..\.)["')]*\s""")
_REACH = 240


def tense_at(original: str, text: str, start: int, end: int) -> int:
    """-1 or 1, by the verb that follows at once, or the nearest before, or the nearest after. 0 if there is none."""
    first, last = max(start - _REACH, 0), end + _REACH
    first = max((own.end() for own in _SENTENCE_END.finditer(original, first, start)), default=first)
    if stop := _SENTENCE_END.search(original, end, last):
        last = stop.end()
    if (following := _VERB.match(text, end + 1)) and not following[0].startswith("to"):
        return 1 if following["future"] else -1
    for verb in chain(reversed([*_VERB.finditer(text, first, start)]), _VERB.finditer(text, end, last)):
        if verb["future"]:
            return 1
        if not before(_PASSIVE, text, verb.start()):
            return -1
    return 0
