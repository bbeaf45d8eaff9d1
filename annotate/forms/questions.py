from typing import Any

from django import forms

from annotate.queries.browsing import Facets
from annotate.queries.questions import DOCUMENT, Question
from extraction.questions.conditions import TESTS

CONDITIONS = 3


class FacetForm(forms.Form):
    relation, entity, date, meta = (forms.CharField(required=False, max_length=1_000) for _ in range(4))
    least = forms.IntegerField(required=False, min_value=0, max_value=100)

    def facets(self) -> Facets:
        """One that makes no sense is left out."""
        self.is_valid()
        return Facets(**{name: value for name, value in self.cleaned_data.items() if value not in (None, "")})


class QuestionForm(forms.Form):
    def __init__(self, data: Any, columns: list[str]) -> None:
        super().__init__(data, initial={"each": columns[-1]})
        choices = [(own, own) for own in columns]

        def optional(label: str) -> forms.ChoiceField:
            widget = forms.Select({"aria-label": label})
            return forms.ChoiceField(choices=[("", "–"), *choices], required=False, label=label, widget=widget)

        self.fields["each"] = forms.ChoiceField(choices=choices, label="For each")
        self.fields["count"] = forms.ChoiceField(choices=choices, required=False, label="count each different")
        self.fields |= {"left": optional("First column to join"), "right": optional("Second column to join")}
        for number in range(1, CONDITIONS + 1):
            test, value = (widget({"aria-label": f"{name} {number}"}) for widget, name in _CONDITION)
            self.fields |= {
                f"column{number}": optional(f"Column {number}"),
                f"test{number}": forms.ChoiceField(choices=[(own, own) for own in TESTS], required=False, widget=test),
                f"value{number}": forms.CharField(required=False, max_length=1_000, widget=value),
            }

    def conditions(self) -> list[list[forms.BoundField]]:
        return [[self[f"{own}{at}"] for own in ("column", "test", "value")] for at in range(1, CONDITIONS + 1)]

    def clean(self) -> None:
        given = self.cleaned_data
        if bool(given.get("left")) != bool(given.get("right")):
            raise forms.ValidationError("A join needs two columns.")
        if any(bool(given.get(column.name)) != bool(given.get(value.name)) for column, _, value in self.conditions()):
            raise forms.ValidationError("A condition needs a column and a value.")

    def question(self) -> Question:
        given = self.cleaned_data
        rows = ([given[own.name] for own in fields] for fields in self.conditions())
        where = [(column, test or TESTS[0], value) for column, test, value in rows if column]
        joining = [given["left"], given["right"]] if given["left"] else []
        return Question(given["each"], given["count"] or DOCUMENT, where, joining)


_CONDITION = (forms.Select, "Test"), (forms.TextInput, "Value")
