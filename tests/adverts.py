"""Made-up adverts, and made-up pages from a template."""

import random
from dataclasses import replace

from extraction.document import Relation, Span
from extraction.formats.prose.pages import document_of
from tests.marked import marked

PLACES = ["Tarnby", "Orsk Hill", "Port Alden", "Istrel", "Corvane", "Old Mill Quay", "Brennick", "Vale End"]


def adverts(count, seed=0):
    """Each offers one flat or two, and has other numbers too."""
    chooser = random.Random(seed)
    for number in range(count):
        flats = [
            f"[{chooser.randint(1, 5)}|ROOMS] br $[{chooser.randint(300, 999)}|RENT]" for _ in range(1 + number % 2)
        ]
        text = f"{chooser.choice(PLACES)} - {' or '.join(flats)} call {chooser.randint(100, 999)}"
        records = tuple(Relation("flat", {"rooms": (2 * own,), "rent": (2 * own + 1,)}) for own in range(len(flats)))
        yield marked(text, id=f"advert-{seed}-{number}", relations=records)


def item(number):
    chooser = random.Random(number)
    name = " ".join(
        chooser.choices(["Oak", "Low", "Folding", "Chair", "Desk", "Lamp", "Blue"], k=chooser.randint(1, 3))
    )
    return {"NAME": f"{name} {chr(65 + number % 26)}", "TOWN": chooser.choice(PLACES), "PRICE": f"{7 * number + 11}.50"}


def page_of(body):
    return f"""<html><body><div id=top><a href=/>Shop</a> <b>Sale</b> <i>9.99</i></div>
        <div id=main>{body}</div><div id=foot><b>Contact</b> <i>Imprint</i></div></body></html>"""


def product(number, without="", name="<h1 class=name>{}</h1>"):
    values = {label: own for label, own in item(number).items() if label != without}
    rows = "".join(f"<tr><td>{key.title()}:</td><td>{own}</td></tr>" for key, own in values.items() if key != "NAME")
    return page_of(f"{name.format(values['NAME'])}<table>{rows}<tr><td>Stock:</td><td>{number}</td></tr></table>"), [
        values
    ]


def listing(numbers, layout, without=()):
    records = [{key: own for key, own in item(n).items() if (n, key) not in without} for n in numbers]
    return page_of(layout(records)), records


def labelled(page, count=None, state="done"):
    """With the values of its first records marked."""
    document, spans = document_of(page[0]), []
    reached = document.text.index("9.99") + 4
    for label, value in (own for record in page[1][:count] for own in record.items()):
        start = document.text.index(value, reached)
        spans.append(Span(start, reached := start + len(value), label))
    return replace(document, spans=tuple(spans), state=state)
