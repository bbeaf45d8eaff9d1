from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from annotate.models import Rank, User


class NewAccountForm(BaseUserCreationForm):
    class Meta(BaseUserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].help_text = ""

    def validate_unique(self) -> None:
        """The action decides whether the name is free."""


class InvitationForm(forms.Form):
    rank = forms.TypedChoiceField(choices=Rank, coerce=int, label="Role")


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True),
        to_field_name="username",
        error_messages={"invalid_choice": "No one has this username."},
    )
    rank = forms.TypedChoiceField(choices=Rank, coerce=int, required=False, empty_value=None, label="Role")
