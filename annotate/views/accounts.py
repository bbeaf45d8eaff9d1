from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotate.actions import accounts
from annotate.models import Invitation
from annotate.models.accounts import digest_of
from annotate.views.forms import FirstAccountForm
from annotate.views.pages import errors_in


class SignIn(LoginView):
    template_name = "sign_in.html"
    extra_context = {"awaits_setup": Invitation.objects.exists}


@login_not_required
@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not Invitation.objects.filter(digest=digest_of(secret)).exists():
        return render(request, "setup.html", status=404)
    form = FirstAccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_in(form):
            login(
                request,
                accounts.create_first_account(secret, form.cleaned_data["username"], form.cleaned_data["password1"]),
            )
            return redirect("projects")
    return render(request, "setup.html", {"form": form}, status=422 if form.errors else 200)
