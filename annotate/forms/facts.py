from typing import Any

from django import forms

from annotate.actions.relation_types import RoleSpec
from annotate.models import FactVerdict, RelationType
from extraction.document import MAX_NAME_LENGTH

MOST_ROLES = 20


class VerdictForm(forms.Form):
    first = forms.CharField(max_length=20_000)
    second = forms.CharField(max_length=20_000)
    status = forms.ChoiceField(choices=FactVerdict.Status, required=False)


class RelationTypeForm(forms.Form):
    """Fields are numbered by role. A new type has as many as `role_count`."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"placeholder": "based_in"}))
    is_symmetric = forms.BooleanField(required=False, label="The order does not matter, as in “married to”")

    def __init__(self, data: Any, relation_type: RelationType, role_count: int = 2) -> None:
        super().__init__(data, initial={"name": relation_type.name, "is_symmetric": relation_type.is_symmetric})
        self.fields["is_symmetric"].disabled = bool(relation_type.pk)  # verdicts are keyed by it
        roles = (
            [RoleSpec(role.name, list(role.labels.all()), role.is_key) for role in relation_type.roles.all()]
            if relation_type.pk
            else []
        )
        self.numbers = range(len(roles) or role_count)
        for number, role in enumerate(roles or [RoleSpec("", [])] * role_count):
            example = forms.TextInput({"placeholder": {0: "org", 1: "place"}.get(number, "")})
            self.fields[f"name{number}"] = forms.CharField(label="Name", initial=role.name, widget=example)
            self.fields[f"labels{number}"] = forms.ModelMultipleChoiceField(
                relation_type.project.labels.all(),
                label="Filled by",
                initial=role.labels,
                widget=forms.CheckboxSelectMultiple,
            )
            self.fields[f"is_key{number}"] = forms.BooleanField(
                required=False, initial=role.is_key, label="Each has one fact at most, as a firm has one head office"
            )

    def role_fields(self) -> list[list[forms.BoundField]]:
        return [[self[f"{part}{number}"] for part in RoleSpec._fields] for number in self.numbers]

    def roles(self) -> list[RoleSpec]:
        return [RoleSpec(*(self.cleaned_data[field.name] for field in fields)) for fields in self.role_fields()]
