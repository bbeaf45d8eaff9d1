from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache

from annotate.actions import accounts
from annotate.forms.accounts import NewAccountForm
from annotate.models import Invitation, User
from annotate.views.access import user_of
from annotate.views.pages import errors_in, number_in, telling_errors

_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"awaits_setup": Invitation.objects.filter(project=None, user=None).exists}


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed, and you are signed out everywhere else.")
        return super().form_valid(form)


def show_link(request: HttpRequest, secret: str, text: str) -> None:
    """Only its hash is stored, so this is the one time that it can be seen."""
    messages.info(
        request,
        f"{text} It works once, within 7 days.",
        extra_tags=request.build_absolute_uri(reverse("invitation", args=[secret])),
    )


@login_not_required
@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    if not (link := Invitation.objects.with_secret(secret).first()):
        return render(request, "accounts/dead_link.html", status=404)
    data = request.POST if request.method == "POST" else None
    if link.project and request.user.is_authenticated:
        with telling_errors(request):
            if data is not None:
                accounts.accept(link, user_of(request))
                return redirect(link.project)
        return render(request, "accounts/invitation.html", {"link": link})
    form: Any = SetPasswordForm(link.user, data) if link.user else NewAccountForm(data)
    if form.is_valid():
        with errors_in(form):
            if user := link.user:
                accounts.reset_password(link, user, form.cleaned_data["new_password1"])
            else:
                user = accounts.create_account(link, form.cleaned_data["username"], form.cleaned_data["password1"])
            login(request, user, _BACKEND)
            return redirect(link.project or "projects")
    return render(request, "accounts/invitation.html", {"link": link, "form": form}, status=422 if form.errors else 200)


@never_cache
def people(request: HttpRequest) -> HttpResponse:
    if not user_of(request).is_superuser:
        raise PermissionDenied("This page is for admins.")
    if request.method == "POST":
        user = get_object_or_404(User, is_active=True, pk=number_in(request.POST, "user"))
        show_link(
            request, accounts.invite_to_set_password(user), f"Send {user.username} this link, to set a new password."
        )
        return redirect("people")
    return render(request, "accounts/people.html", {"people": User.objects.filter(is_active=True).order_by("username")})
