from dataclasses import replace

from extraction.relations.candidates import Candidates
from extraction.relations.facts import Role, identity_of
from extraction.relations.ranking import rank
from tests.marked import marked

ORG, PLACE = Role("org", frozenset({"ORG"})), Role("place", frozenset({"LOC"}))
NEWS = [
    "[Velora|ORG], based in [Tarnby|LOC], grew.",
    "[Norvik|ORG], based in [Orsk|LOC], grew.",
    "[Quillon|ORG], based in [Alden|LOC], grew.",
    "[Dravik|ORG] ships steel to [Istrel|LOC] now.",
]
KNOWN = {("velora", "tarnby"), ("norvik", "orsk")}


def numbered(documents):
    documents = [marked(each) if isinstance(each, str) else each for each in documents]
    return [replace(document, id=str(number)) for number, document in enumerate(documents)]


def pool_of(documents, roles=(ORG, PLACE), rarities=(None, None), **options):
    (candidates := Candidates(roles, **options)).add(numbered(documents))
    return candidates.pool(rarities)


def chances(ranking):
    return {fact.identity: fact.probability for fact in ranking.findings(ranking.order)}


def found(documents, known, method="snowball", **options):
    pool = pool_of(documents, **options)
    return chances(rank(pool, known, method)) if pool else {}


def head_offices(demo):
    return {
        identity_of(document.text[slice(*document.spans[i][:2])] for (i,) in relation.args.values())
        for document in demo
        for relation in document.relations
        if relation.label == "based_in"
    }
