from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from annotate.actions.schema import RoleSpec
from annotate.models import FactVerdict, Label, Project, Rank, RelationType, Sheet, User
from extraction.document import MAX_NAME_LENGTH

LANGUAGES = {
    "ar": "Arabic", "zh": "Chinese", "da": "Danish", "nl": "Dutch", "en": "English", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "it": "Italian", "ja": "Japanese", "pl": "Polish",
    "pt": "Portuguese", "ru": "Russian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish", "und": "Another language",
}  # fmt: skip
FORMATS = {
    "": "Tell by the file's name",
    "text": "Text: one document per file",
    "lines": "Text: one document per line",
    "paragraphs": "Text: one document per paragraph",
    "jsonl": "JSON Lines",
    "conll": "CoNLL",
}


class NamesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(",") if name.strip()]


class FirstAccountForm(BaseUserCreationForm):
    class Meta(BaseUserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].help_text = ""

    def validate_unique(self) -> None:
        """The name may be that of a user who has only had tokens."""


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    labels = NamesField(
        required=False,
        help_text="What you want to mark, with commas between. You can add more later.",
        widget=forms.TextInput({"placeholder": "Person, Organisation, Place"}),
    )
    language = forms.ChoiceField(choices=LANGUAGES, initial="en", label="Language of the texts")


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))
    language = forms.ChoiceField(choices=LANGUAGES, label="Language of the texts")
    tagger = forms.ChoiceField(
        choices=Project.Tagger, help_text="The kind of model that makes the suggestions. The first is usually best."
    )


class NewLabelsForm(forms.Form):
    names = NamesField()


class LabelForm(forms.ModelForm):
    class Meta:
        model = Label
        fields = ["name", "key", "colour"]


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.all(), to_field_name="username", error_messages={"invalid_choice": "No one has this username."}
    )
    rank = forms.TypedChoiceField(choices=Rank, coerce=int, required=False, empty_value=None, label="Role")


class UploadForm(forms.Form):
    format = forms.ChoiceField(choices=FORMATS, required=False)


class DocumentFilterForm(forms.Form):
    state = forms.ChoiceField(choices=Sheet.State, required=False)
    search = forms.CharField(required=False, max_length=500)
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)


class VerdictForm(forms.Form):
    first = forms.CharField(max_length=20_000)
    second = forms.CharField(max_length=20_000)
    status = forms.ChoiceField(choices=FactVerdict.Status, required=False)


class RelationTypeForm(forms.Form):
    """Fields are numbered by role. A type made here has two; an imported one may have more."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"placeholder": "based_in"}))
    is_symmetric = forms.BooleanField(required=False, label="The order does not matter, as in “married to”")

    def __init__(self, data: Any, relation_type: RelationType) -> None:
        super().__init__(data, initial={"name": relation_type.name, "is_symmetric": relation_type.is_symmetric})
        self.fields["is_symmetric"].disabled = bool(relation_type.pk)  # verdicts are keyed by it
        roles = (
            [RoleSpec(role.name, list(role.labels.all()), role.is_key) for role in relation_type.roles.all()]
            if relation_type.pk
            else []
        )
        self.numbers = range(len(roles) or 2)
        for number, role in enumerate(roles or [RoleSpec("", [])] * 2):
            example = forms.TextInput({"placeholder": "place" if number else "org"})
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
