"""A relation type, as a form to fill in."""

from dataclasses import dataclass

from extraction.errors import InputError
from extraction.relations.facts import Role


@dataclass(frozen=True)
class Form:
    type: str
    roles: tuple[Role, ...]

    def __post_init__(self) -> None:
        if not self.roles or len({role.name for role in self.roles}) < len(self.roles):
            raise InputError("A record needs at least one role, and each role a name of its own.")
        if not all(role.labels for role in self.roles):
            raise InputError("Each role of a record needs a label that can fill it.")
