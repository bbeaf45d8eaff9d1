from typing import Any

from django import forms

from annotate.models import Project
from annotate.queries.search import REACHES
from extraction.rules.language import MOST_SLOTS


class ValuesField(forms.JSONField):
    def validate(self, value: Any) -> None:
        if value and not (isinstance(value, list) and all(isinstance(own, str) for own in value)):
            raise forms.ValidationError("It is malformed. Reload the page.")


class SearchForm(forms.Form):
    reach = forms.TypedChoiceField(choices=[(own, own) for own in REACHES], coerce=int, required=False)
    values = ValuesField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=10**6)


class HitsForm(forms.Form):
    action = forms.ChoiceField(choices=[(own, own) for own in ("label", "seed", "rule")])
    scope = forms.ChoiceField(choices=[(own, own) for own in ("ticked", "all")])
    slot = forms.IntegerField(required=False, min_value=0, max_value=MOST_SLOTS)
    is_reversed = forms.BooleanField(required=False)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.fields["label"] = forms.ModelChoiceField(project.labels.all(), required=data.get("action") != "seed")
        self.fields["type"] = forms.ModelChoiceField(
            project.relation_types.all(), required=data.get("action") == "seed"
        )
