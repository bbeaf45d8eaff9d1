from typing import Any

from django import forms

from annotate.actions.relation_types import RoleSpec
from annotate.models import RelationType
from annotate.queries.knowledge import rivals_of
from extraction.document import MAX_NAME_LENGTH
from extraction.relations.facts import METHODS

MOST_ROLES = 20


class RelationTypeForm(forms.Form):
    """Fields are numbered by role. A new type has as many as `role_count`."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"placeholder": "based_in"}))
    is_symmetric = forms.BooleanField(required=False, label="The order does not matter, as in “married to”")
    is_synonymy = forms.BooleanField(required=False, label="Both values name one entity, as in “also known as”")
    method = forms.ChoiceField(choices=METHODS, required=False, label="Facts are ranked by")

    def __init__(self, data: Any, relation_type: RelationType, role_count: int = 2) -> None:
        project, is_new = relation_type.project, not relation_type.pk
        initial = {
            "name": relation_type.name,
            "is_symmetric": relation_type.is_symmetric,
            "is_synonymy": relation_type.is_synonymy,
            "method": relation_type.method,
        }
        super().__init__(data, initial=initial)
        self.fields["is_symmetric"].disabled = not is_new  # verdicts are keyed by it
        self.fields["rivals"] = forms.ModelMultipleChoiceField(
            project.relation_types.exclude(pk=relation_type.pk),
            label="What is true of these is false of this one, as “treats” is of “causes”",
            required=False,
            initial=[] if is_new else list(rivals_of(relation_type)),
            widget=forms.CheckboxSelectMultiple,
        )
        roles = [RoleSpec("", [])] * role_count if is_new else [*map(RoleSpec.of, relation_type.roles.all())]
        self.numbers = range(len(roles))
        self.has_constraints = bool(self.fields["rivals"].initial) or any(
            {role.least, role.most} != {None} for role in roles
        )
        for number, role in enumerate(roles):
            example = forms.TextInput({"placeholder": {0: "org", 1: "place"}.get(number, "")})
            fields = {
                "name": forms.CharField(label="Name", widget=example),
                "labels": forms.ModelMultipleChoiceField(
                    project.labels.filter(is_phrase=False),
                    label="Filled by",
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                ),
                "takes_phrases": forms.BooleanField(required=False, label="Any noun phrase, in English"),
                "is_key": forms.BooleanField(
                    required=False, label="Each has one fact at most, as a firm has one head office"
                ),
                "least": forms.FloatField(required=False, label=f"Role {number + 1}: at least"),
                "most": forms.FloatField(required=False, label=f"Role {number + 1}: at most"),
            }
            for name, field in fields.items():
                field.initial = getattr(role, name)
                self.fields[f"{name}{number}"] = field

    def role_fields(self) -> list[dict[str, list[forms.BoundField]]]:
        groups = {"usual": ("name", "labels", "takes_phrases", "is_key"), "bounds": ("least", "most")}
        return [
            {group: [self[f"{name}{own}"] for name in names] for group, names in groups.items()} for own in self.numbers
        ]

    def roles(self) -> list[RoleSpec]:
        return [
            RoleSpec(*(self.cleaned_data[f"{name}{number}"] for name in RoleSpec._fields)) for number in self.numbers
        ]
