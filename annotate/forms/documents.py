from typing import Any

from django import forms

from annotate.models import DocumentLabel, Label, Project, Sheet
from annotate.queries.listing import Filters
from annotate.queries.progress import people


class DocumentFilterForm(forms.Form):
    state = forms.ChoiceField(choices=Sheet.State, required=False, widget=forms.HiddenInput)
    search = forms.CharField(required=False, max_length=500)
    meta_key = forms.CharField(
        required=False,
        max_length=200,
        label="Metadata",
        widget=forms.TextInput({"list": "meta-keys", "placeholder": "Key"}),
    )
    meta_value = forms.CharField(
        required=False, max_length=500, label="equals", widget=forms.TextInput({"placeholder": "Any value"})
    )
    has_suggestions = forms.BooleanField(required=False)
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self._labels: dict[str, Label | DocumentLabel] = {f"span-{label.pk}": label for label in project.labels.all()}
        self._labels |= {f"document-{label.pk}": label for label in project.document_labels.all()}
        self.people = {user.username: user for user in people(project)}
        self.fields["label"] = forms.ChoiceField(
            required=False, choices={"": "Any"} | {key: label.name for key, label in self._labels.items()}
        )
        choices = {"": "Anyone", "(none)": "Assigned to no one"} | {name: name for name in self.people}
        self.fields["person"] = forms.ChoiceField(required=False, label="Annotator", choices=choices)

    def filters(self) -> Filters:
        """One that makes no sense is left out."""
        self.is_valid()
        given = self.cleaned_data
        plain = {
            name: given[name]
            for name in ("state", "search", "meta_key", "meta_value", "has_suggestions")
            if name in given
        }
        label, person = self._labels.get(given.get("label", "")), self.people.get(given.get("person", ""))
        return Filters(label=label, person=person, is_unassigned=given.get("person") == "(none)", **plain)


class BulkForm(forms.Form):
    action = forms.RegexField(r"^(finish|skip|reopen|unassign|(assign|label|unlabel)-[0-9]{1,18})$")
    scope = forms.ChoiceField(choices={"ticked": "the ticked documents", "matching": "all that match"})
    most = forms.IntegerField(required=False, min_value=1, max_value=10**9)
