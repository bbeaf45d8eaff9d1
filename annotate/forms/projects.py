from typing import Any

from django import forms

from annotate.models import Label, Project
from annotate.models.projects import TAGGERS
from extraction.document import MAX_NAME_LENGTH

LANGUAGES = {
    "ar": "Arabic", "zh": "Chinese", "da": "Danish", "nl": "Dutch", "en": "English", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "it": "Italian", "ja": "Japanese", "pl": "Polish",
    "pt": "Portuguese", "ru": "Russian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish", "und": "Another language",
}  # fmt: skip


class NamesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(",") if name.strip()]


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
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 2}))
    guidelines = forms.CharField(
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 7}),
        help_text="Shown beside the editor. Markdown works.",
    )
    language = forms.ChoiceField(choices=LANGUAGES, label="Language of the texts")
    tagger = forms.ChoiceField(
        choices=TAGGERS,
        help_text="The kind of model that makes the suggestions. The first is usually best; Models compares them.",
    )
    uses_encoder = forms.BooleanField(
        required=False,
        label="Use a pretrained encoder",
        help_text="The CRF then needs far fewer labels, but reads only a few thousand words a second.",
    )
    order = forms.ChoiceField(
        choices=Project.Order,
        label="Order of the queue",
        help_text="Useful documents teach the model most for their length. One in five is still random.",
    )


class NewLabelsForm(forms.Form):
    names = NamesField()
    for_documents = forms.BooleanField(required=False)


class LabelForm(forms.ModelForm):
    class Meta:
        model = Label
        fields = ["name", "key", "colour", "layer"]


class BlindForm(forms.Form):
    blind_percent = forms.IntegerField(min_value=0, max_value=100, label="Share of documents, in percent")
    blind_annotators = forms.IntegerField(min_value=2, max_value=20, label="Annotators on each")
    suggesting = forms.ChoiceField(
        choices=Project.Suggesting,
        label="Suggestions",
        help_text="People who are shown the same suggestions agree more than they would.",
    )
