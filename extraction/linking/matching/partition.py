"""Groups that grow by joining, while some items are kept apart."""

from collections.abc import Hashable, Iterable


class Partition:
    """Each item starts alone. Two groups that bear the same mark can never be joined."""

    def __init__(self, marks: Iterable[tuple[int, Hashable]] = ()) -> None:
        self._parents: dict[int, int] = {}
        self._marks: dict[int, set[Hashable]] = {item: {mark} for item, mark in marks}

    def group(self, item: int) -> int:
        parents, root = self._parents, item
        while root in parents:
            root = parents[root]
        while item != root:
            parents[item], item = root, parents[item]
        return root

    def are_apart(self, a: int, b: int) -> bool:
        a, b = self.group(a), self.group(b)
        return a != b and a in self._marks and not self._marks[a].isdisjoint(self._marks.get(b, ()))

    def join(self, a: int, b: int) -> bool:
        """False if they are kept apart."""
        if self.are_apart(a, b):
            return False
        a, b = self.group(a), self.group(b)
        if a != b:
            if len(self._marks.get(a, ())) < len(self._marks.get(b, ())):
                a, b = b, a
            self._parents[b] = a
            if b in self._marks:
                self._marks[a] |= self._marks.pop(b)
        return True

    def part(self, a: int, b: int) -> bool:
        """False if they are already together."""
        groups = self.group(a), self.group(b)
        if groups[0] == groups[1]:
            return False
        for group in groups:
            self._marks.setdefault(group, set()).add((a, b))
        return True
