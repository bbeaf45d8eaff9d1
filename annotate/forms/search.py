from typing import Any

from django import forms

from annotate.models import Project
from annotate.queries.search import REACHES
from extraction.document import check_characters
from extraction.errors import InputError
from extraction.rules.language import MOST_SLOTS


class ValuesField(forms.JSONField):
    def to_python(self, value: Any) -> Any:
        try:
            found = super().to_python(value)
            return found and [check_characters(str(own)) for own in found]
        except (InputError, RecursionError, TypeError, ValueError):
            raise forms.ValidationError("It is malformed. Reload the page.") from None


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
