from collections import defaultdict

from annotate.models import Argument, Sheet


def surplus_relations(sheet: Sheet) -> list[int]:
    """Those that repeat an earlier one."""
    fillers = defaultdict(set)
    arguments = Argument.objects.filter(relation__sheet=sheet).order_by("relation")
    for relation, role, span in arguments.values_list("relation", "role", "span"):
        fillers[relation].add((role, span))
    firsts: dict[frozenset[tuple[int, int]], int] = {}
    return [relation for relation, own in fillers.items() if firsts.setdefault(frozenset(own), relation) != relation]
