"""Invented reference tables, and adverts that only a table can explain."""

import random
from io import BytesIO

from extraction.linking.tables.table import Table, with_guesses
from extraction.tagging import model_file
from tests.marked import marked


def table(name, header, *lines):
    """Each line is an id and cells, between bars."""
    rows, columns = [line.split("|") for line in lines], tuple(header.split("|"))
    blank = ("",) * len(columns)
    return Table(name, columns, tuple(own[0] for own in rows), tuple(tuple(own[1:]) for own in rows), 0, blank, blank)


def guessed(labels, *tables):
    return [with_guesses(own, labels, tables) for own in tables]


LIBRARY = guessed(
    ["Author", "Title", "Year", "Venue"],
    table(
        "Papers",
        "year|title|author_ids|venue",
        "p1|1998|Sorting wet gravel|1; 3|v1",
        "p2|2004|Sorting wet gravel|2|v2",
        "p3|2001|Kilns of the north coast|3|v2",
    ),
    table("Authors", "name", "1|Ada Quill", "2|Anton Quill", "3|Björn Lundqvist"),
    table("Venues", "name", "v1|Journal of Applied Masonry", "v2|Quarry Letters"),
)


def adverts():
    """Nothing but the table tells an inn's words from a town's or from chatter."""
    dice = random.Random(0)

    def name():
        return " ".join("".join(dice.choices("abcdefghiklmnoprstuv", k=6)) for _ in range(dice.randint(1, 2)))

    rows = [(name(), name()) for _ in range(32)]
    inns = table("inns", "inn|town|owner", *(f"i{i}|{inn}|{town}|Private" for i, (inn, town) in enumerate(rows)))
    posts = [marked(" ".join(dice.sample([f"[{inn}|INN]", f"[{town}|TOWN]", name()], 3))) for inn, town in rows]
    return guessed(["INN", "TOWN"], inns), posts[:20], posts[20:]


INNS, TAUGHT, UNSEEN = adverts()


def wrong(model, documents=UNSEEN):
    return sum(
        len({span.place for span in own.spans} ^ {span.place for span in model.tag(own.text)}) for own in documents
    )


def stored(value):
    return model_file.load(BytesIO(model_file.to_bytes(value)), type(value))
