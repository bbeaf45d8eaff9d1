from typing import Any

from django import forms

from annotate.models import Project
from extraction.scoring.report import THRESHOLDS
from extraction.tagging.kinds import KINDS


class AcceptForm(forms.Form):
    percent = forms.TypedChoiceField(choices=[(own, own) for own in THRESHOLDS], coerce=int)


class SettleForm(forms.Form):
    document, start, end, label = (forms.IntegerField(min_value=0, max_value=2**62) for _ in range(4))
    replaced = forms.JSONField(required=False)
    is_stray = forms.BooleanField(required=False)
    is_model_right = forms.BooleanField(required=False)


class KindsForm(forms.Form):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, initial={label.kind: label.pk for label in project.labels.reverse()})
        for kind, name in KINDS.items():
            self.fields[kind] = forms.ModelChoiceField(
                project.labels.all(), required=False, empty_label="Not suggested", label=name.capitalize()
            )
