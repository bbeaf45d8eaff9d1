"""Gathers a document's mentions, and notes how they stand to each other."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

import regex

from extraction.document import Document, Span, check_offsets
from extraction.linking.coreference import words
from extraction.linking.coreference.phrases import Phrase, phrase_at
from extraction.linking.coreference.said import Mention, Said
from extraction.linking.coreference.speech import in_speaking_order
from extraction.overlaps import clear_of
from extraction.text.noun_phrases import noun_phrases
from extraction.text.sentences import sentence_ends

_PRONOUN = regex.compile(
    r"\b(?:[Hh](?:e|im|is|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|m|ir)|I(?![./-])|me|[Mm]y|(?:him|her|it|my)self)\b(?!-)"
)
# These are matched backwards from where a phrase starts.
_DETERMINER = regex.compile(r"(?r)\b(?:[Tt]he|[Tt]his|[Aa]n?|[Hh]is|[Hh]er|[Ii]ts)\s+")
_TIE = regex.compile(
    r"""(?r)(?<=\S)(?:
        (?<bracket>\s*["”]?\s*[(<\[（](?:[^()<>\[\]（）]*[:;,])?[\s"“]*)
        | (?:\s*\([^()]*\))? (?:
            (?<copula>\s+(?:is|was|are|were|became|remains)\s+(?:(?:also|now|still)\s+)?)
            | (?<apposition>(?:\s*,\s*\d\d)?\s*,\s*)
    ))""",
    regex.VERBOSE,
)
_ALIAS = regex.compile(
    r"""(?r)\b(?:
        (?<=(?:[,(;]|\b(?:also|better|best|often|sometimes|now|later|or|is|was|\w+ly))\s*)
          (?:known|referred\s+to|abbreviated|renamed)(?:\s+\w+ly|\s+in\s+\w+)?\s+as
        | (?:also|later|sometimes|often|\w+ly)\s+(?:called|named|spelled|spelt|translated)
        | aka | a\.k\.a\s?\. | née | (?<=[(;]\s?)born | nicknamed | renamed | formerly | abbreviated | simply
        | (?:stage|pen|ring|common)\s+name | short\s+for | (?<=\(\s?)(?:or|now|also)
    )[\s"“]+(?:[Tt]he\s+)?""",
    regex.VERBOSE,
)
_COPULA_AFTER_ASIDE = regex.compile(r"(?r)[,)]\s+(?:is|was)\s+")
_OR = regex.compile(r"(?r)\bor[\s\"“]+(?:the\s+)?")
_LISTING = regex.compile(r"\.?(?:\s*+(?:[,;&、，]|and|und|et|[eyи])){1,2}\s*+")
_DEFINING = regex.compile(r"\b(?:is|was|are|were)\s+(?:an?|the|one)\b")
_OPENING = 10  # characters before the name that a document opens with
_REACH = 200  # characters between two phrases that are tied


def spans_by_place(document: Document) -> dict[Mention, Span]:
    """A person's span comes before a suggestion."""
    return {span[:2]: span for span in reversed(document.spans + document.suggestions)}


def phrases_of(
    document: Document, said: Said, kinds: Mapping[str, str], language: str, finds_mentions: bool
) -> list[Phrase]:
    """In the order in which they are resolved."""
    text, is_english = document.text, regex.split("[-_]", language.lower())[0] == "en"
    spans = {own: Span(*own, "") for chain in said.chains for own in chain} | spans_by_place(document)
    for start, end in spans:
        check_offsets(start, end, text)
    if finds_mentions and is_english:
        spans |= {own: Span(*own, "") for own in _found(text, list(spans.values()))}
    ends = sentence_ends(text, language)
    phrases = [
        phrase_at(text, span, kinds.get(span.label, ""), bisect_right(ends, span.start), is_english)
        for span in sorted(spans.values(), key=lambda span: (span.start, -span.end))
    ]
    if phrases and phrases[0].start < _OPENING:
        phrases[0].is_topic = bool(_DEFINING.search(text, phrases[0].end, ends[0]))
    _relate(text, phrases)
    return in_speaking_order(text, phrases) if is_english else phrases


def _found(text: str, taken: list[Span]) -> Iterator[Mention]:
    """Pronouns, and phrases with a determiner. Most name nothing, but keep a pronoun from a name further off."""
    starts = {match.end(): match.start() for match in _PRONOUN.finditer(text)}  # by where they end
    for start, end in noun_phrases(text):
        if text[end - 1].isalpha() and (determiner := _DETERMINER.match(text, max(start - 20, 0), start)):
            starts[_without_verb(text, start, end)] = determiner.start()
    last_letters = (Span(end - 1, end, "") for end in starts)
    return ((starts[span.end], span.end) for span in clear_of(taken, last_letters))


def _without_verb(text: str, start: int, end: int) -> int:
    """Where "the company expects" ends."""
    *others, last = text[start:end].split()
    if others and others[-1] in words.NOUNS and last.endswith("s") and not words.sense_of(last).kind:
        return start + len(text[start : end - len(last)].rstrip())
    return end


def _relate(text: str, phrases: list[Phrase]) -> None:
    ending_at: dict[int, Phrase] = {}
    latest_name: dict[str, Phrase] = {}  # by label
    openers: dict[int, Phrase] = {}  # by sentence
    around: list[Phrase] = []
    for phrase in phrases:
        opener = openers.setdefault(phrase.sentence, phrase)
        while around and around[-1].end < phrase.end:
            around.pop()
        phrase.container = around[-1] if around else None
        around.append(phrase)
        reach, named = (max(phrase.start - _REACH, 0), phrase.start), latest_name.get(phrase.label)
        if phrase.name:
            is_listed = named and named.end >= reach[0] and _LISTING.fullmatch(text, named.end, phrase.start)
            phrase.listed_from = named.listed_from if named and is_listed else phrase.start
        named = named if phrase.name and named and named.sentence == phrase.sentence else None
        if named and _ALIAS.match(text, *reach):
            phrase.tie = "alias", named
        elif named and _OR.match(text, *reach):
            phrase.tie = "or", named
        elif (tie := _TIE.match(text, *reach)) and (other := ending_at.get(tie.start())):
            phrase.tie = tie.lastgroup, other
        elif opener is not phrase and opener.role != "owner" and _COPULA_AFTER_ASIDE.match(text, *reach):
            phrase.tie = "copula", opener
        ending_at.setdefault(phrase.end, phrase)
        if phrase.name:
            latest_name[phrase.label] = phrase
