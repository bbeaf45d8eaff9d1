"""What each sign adds to the log odds before any correction. A sign that is not here adds nothing."""

from extraction.linking.coreference.phrases import NOMINALS


def _each(stem: str, **weights: float) -> dict[str, float]:
    return {f"{stem} {last}": weight for last, weight in weights.items()}


def _steps(stem: str, *weights: float) -> dict[str, float]:
    return {f"{stem} {step}": weight for step, weight in enumerate(weights)}


def _salience(form: str) -> dict[str, float]:
    """Readers look to what is near, often mentioned, and a subject."""
    return {
        **_steps(f"{form} sentences", 0, -0.5, -1.5, -2.5, -3.5, -4.5),
        **_steps(f"{form} rank", 0, -1, -2, -3, -3.5, -4),
        **_steps(f"{form} size", 0, 0.5, 1, 1, 1.5, 1.5),
        **_steps(f"{form} subject", 1, 1),
        **_each(form, first=1),
        f"{form} after oblique": -0.5,
    }


_PRONOUNS = {
    **_salience("he"),
    **_salience("it"),
    **_salience("they"),
    **_each("he for", PER=3, unknown=1.5, thing=-2, other=-9),
    **_each("it for", ORG=0, LOC=-2, unknown=-1, thing=-1, other=-4),
    **_each("they for", PER=0.5, ORG=-1, LOC=-4, unknown=-2, thing=0, other=-7),
    **_each("he", again=0.5, reported=2),
    **_each("it", new=2, reported=4),
    **_each("they", new=1, again=1, reported=2),
    **_each("it new as", owner=-2, object=2, oblique=2),
    **{f"{form} object near subject": -4 for form in ("he", "it", "they")},  # that would be "himself"
    **{f"{form} self near subject": 3 for form in ("he", "it", "they")},
    **{f"{form} owner {far} subject": 1 for form in ("he", "it", "they") for far in ("near", "far")},
    "he gender same": 1,
    "he speaks again": 1,
    "it speaks again": 2,
    "he across quotes": -2,
    "it owner near object": 1.5,
    "it owner near oblique": 1.5,
    "it new empty": 1.5,
    "they number unknown": -1,
    "they number differs": -1,
    "there new": 4,
    "inside: other": -8,
}

_SPEECH = {
    **_each("I told", narrator=10),
    **_each("we told", again=6),
    **_each("we quoted", again=5),
    **_each("you told", again=5),
    **_each("narrator as", third=-6),
    **{"I new": 4, "you new": 4, "we new": 4},
    **_steps("speaks who speaks", 9, 0, 3),
    **_steps("speaks who hears", -6, 3),
    **_steps("hears who hears", 8, -2, 2),
    **_steps("hears who speaks", -6, 5),
    **_steps("third who speaks", -5, -2),
    **_steps("third who hears", -5, -2),
}

_NOMINALS = {
    **_salience("the"),
    **_steps("the sentences", 0, 0, -0.5, -1, -1.5, -2),
    **_each("the", new=2, company=3, trade=-1, incorporated=1),
    **_each("the same", words=5, head=4),
    **_each("owned same", words=5, head=1),
    **_each("bare same", words=3),
    **{f"{form} new": 4 for form in ("a", "owned", "bare")},
    **{f"{form} other head": -4 for form in NOMINALS},
    **_steps("the new with words", 0, 2, 3, 3),
    **{f"{form} {sort}": -3 for form in ("a", "owned", "bare") for sort in ("company", "trade")},
    "the new restricted": 3,
    "the number differs": -3,
    "same head beyond its words": -2,
    "PER noun for PER": 1,
    "LOC noun for LOC": 1,
    "ORG noun for ORG": 1,
    **{f"{kind} noun for other": -4 for kind in ("PER", "ORG", "LOC")},
}

_NAMES = {
    **_each("name", new=3, same=8, repeated=2, acronym=7, initials=3, official=5, middle=3, spelling=3),
    **_each("name", last=2, first=2, within=1, letters=4, overlap=-1, unlike=-5, sibling=-2),
    **_each("name last", PER=4, unknown=2, LOC=-1),
    **_each("name first", PER=3, unknown=2, ORG=1.5, LOC=-0.5),
    **_each("name within", PER=3),
    **_each("name initials", PER=4, ORG=1),
    **_each("name middle", PER=4, ORG=1),
    **_each("name spelling", PER=2),
    **_each("name letters", LOC=-2),
    **_each("name shortened", PER=1, ORG=1, proper=0.5, topic=1.5),
    **_each("name lengthened", ORG=-1, LOC=-1, proper=-1),
    "name unlike the first": -1,
    **_each("name conflict", titles=-10, gender=-8, listed=-12, numbers=-6),
    **_each("name for nameless", PER=-3, ORG=-4, LOC=-4, thing=-6),
    **_steps("name size", 0, 0, 0.25, 0.5, 0.5, 0.5),
    **_steps("name rank", 0, 0, -0.25, -0.25, -0.5, -0.5),
    "name shortened after the": 1,
    "name conflict full names": -3,
    "name conflict given names": -3,
    "name new figure": 8,  # a number or a date that is repeated is only equal
}

_TIES = {
    "apposition: name, noun": 10,
    "apposition: noun, name": 8,
    "apposition to oblique": -3,
    "apposition to another kind": -6,
    "apposition opens a clause": -8,
    "copula: name, noun": 11,
    "copula: pronoun, noun": 10,
    "copula: noun, name": 8,
    "copula to oblique": -6,
    "copula opens a clause": -8,
    "tied to a figure": -10,
    "alias: name, name": 10,
    "or: name, name": 3,
    "or of the topic": 8,
    "bracket: name, name": 6,
    **_each("bracket", closed=1.5, LOC=-1),
    "bracket in capitals": 1.5,
    "bracket of the topic": 4,
    "bracket as a heading": -8,
    "bracket in another script": 4,
}

PRIOR: dict[str, float] = {**_PRONOUNS, **_SPEECH, **_NOMINALS, **_NAMES, **_TIES}
