from collections import defaultdict

from annotate.models import Argument, Sheet


def surplus_relations(sheet: Sheet) -> list[int]:
    """Those that repeat an earlier one."""
    fillers = defaultdict(set)
    arguments = Argument.objects.filter(relation__sheet=sheet).order_by("relation")
    columns = "role", "span", "inner", "relation__attributes", "relation__note"
    for relation, *filler in arguments.values_list("relation", *columns):
        fillers[relation].add(str(filler))
    firsts: dict[frozenset[str], int] = {}
    return [relation for relation, own in fillers.items() if firsts.setdefault(frozenset(own), relation) != relation]
