import csv

from annotate.demo import SEEDS
from tests.marked import marked

ROLES = ("--roles", "org:ORG,place:LOC")


def test_bootstrap_ranks_every_candidate(ieweb, save, demo):
    seeds = save("seeds.csv", "Place;Org\n" + "".join(f"{place};{org}\n" for org, place in SEEDS))
    rejected = save("rejected.csv", "org,place\nplovertide,wrackham\n")

    result = ieweb("bootstrap", save("demo.jsonl", demo), *ROLES, "--seeds", seeds, "--rejected", rejected)

    header, *rows = csv.reader(result.stdout.splitlines())
    probabilities = [float(row[2]) for row in rows]
    assert header[:4] == ["org", "place", "probability", "status"]
    assert {tuple(row[:2]) for row in rows[:5]} == set(SEEDS)
    assert rows[-1][:4] == ["Plovertide", "Wrackham", "0.0", "rejected"]
    assert probabilities == sorted(probabilities, reverse=True)
    assert len(rows) > 120


def test_a_noun_phrase_fills_a_role_within_its_range_and_against_its_rivals(ieweb, save):
    hired = {"Velora": 20, "Norvik": 30, "Quillon": 40, "Dravik": 50, "Halden": 9000}
    documents = save("a.jsonl", [marked(f"[{firm}|ORG] hired {count} welders.") for firm, count in hired.items()])
    seeds = save("seeds.csv", "org,staff\nVelora,20 welders\nNorvik,30 welders\n")
    rivals = save("rivals.csv", "org,staff\nDravik,50 welders\n")
    options = "--roles", "org:ORG,staff:NP", "--method", "snowball", "--range", "staff::1000"

    result = ieweb("bootstrap", documents, "--seeds", seeds, "--rivals", rivals, *options)

    chances = {row["org"]: float(row["probability"]) for row in csv.DictReader(result.stdout.splitlines())}
    assert chances["Quillon"] > chances["Dravik"] > chances["Halden"] == 0
