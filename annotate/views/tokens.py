from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.actions import accounts
from annotate.views.access import user_of
from annotate.views.pages import back, tell, telling_errors


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/tokens.html")
    with telling_errors(request):
        token, secret = accounts.make_token(user_of(request), request.POST.get("name", ""))
        messages.info(request, f"Copy the token “{token.name}” now. It is not shown again.", extra_tags=secret)
    return back(request, reverse("tokens"))


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    for token in user_of(request).tokens.filter(pk=token_id):
        accounts.revoke_token(token)
        tell(request, f"The token “{token.name}” is revoked.")
    return back(request, reverse("tokens"))
