from typing import Any

from django import forms

from annotate.actions.audits import PERCENTS
from annotate.actions.facts import LONGEST_VALUE
from annotate.models import FactVerdict, PatternVerdict
from annotate.models.reading import MOST_MINUTES, PLANS
from annotate.queries.facts import SORTS, UNREVIEWED, Wanted


class VerdictForm(forms.Form):
    status = forms.ChoiceField(choices=FactVerdict.Status, required=False)


class PairField(forms.JSONField):
    """JSON for two things of one kind."""

    def __init__(self, is_right: Any, **options: Any) -> None:
        super().__init__(**options)
        self.is_right = is_right

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not (isinstance(value, list) and len(value) == 2 and all(map(self.is_right, value))):
            raise forms.ValidationError("It is malformed. Reload the page.")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_place(value: object) -> bool:
    return isinstance(value, list) and len(value) == 3 and all(type(own) is int and 0 <= own < 2**31 for own in value)


class SeedForm(VerdictForm):
    first, second = (forms.CharField(max_length=LONGEST_VALUE) for _ in range(2))
    instead_of = PairField(_is_text, required=False)


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(choices=[(own, own) for own in ("yes", "no", "elsewhere", "fix", "skip", "undo")])
    values = PairField(_is_text)
    places = PairField(_is_place, required=False)
    document, change = (forms.IntegerField(required=False, min_value=0, max_value=2**62) for _ in range(2))
    first, second = (forms.CharField(required=False, max_length=LONGEST_VALUE) for _ in range(2))


class TableForm(forms.Form):
    status = forms.ChoiceField(choices=[(own, own) for own in (UNREVIEWED, "accepted", "rejected")], required=False)
    search = forms.CharField(required=False, max_length=200)
    least = forms.IntegerField(required=False, min_value=0, max_value=100)
    flag = forms.ChoiceField(
        choices=[("conflicts", "With a key conflict"), ("doubt", "Negated or hedged")], required=False
    )
    since = forms.DateField(required=False)
    sort = forms.ChoiceField(choices=[(own, own) for own in SORTS], required=False)

    def wanted(self) -> Wanted:
        """A filter that makes no sense is left out."""
        self.is_valid()
        return Wanted(**{name: value for name, value in self.cleaned_data.items() if value})


class BulkForm(forms.Form):
    verdict = forms.ChoiceField(choices=[("accepted", "Accept"), ("rejected", "Reject")], required=False)
    scope = forms.ChoiceField(choices=[("ticked", "ticked"), ("matching", "matching")])
    count = forms.IntegerField(required=False)


class PatternForm(forms.Form):
    wording = forms.CharField(max_length=200, strip=False)
    status = forms.ChoiceField(choices=PatternVerdict.Status, required=False)


class RunForm(forms.Form):
    percent = forms.IntegerField(required=False, min_value=1, max_value=100, label="Share of the facts")
    minutes = forms.IntegerField(required=False, min_value=1, max_value=MOST_MINUTES)
    only = forms.ChoiceField(choices=PLANS, required=False, label="Plan")


class AuditForm(forms.Form):
    percent = forms.TypedChoiceField(choices=[(own, own) for own in PERCENTS], coerce=int)
