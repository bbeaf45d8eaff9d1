"""Who may see and do what. Every view of a project goes through `project_for`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.models import Project, Rank, User

View = Callable[..., HttpResponseBase]


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """A script is told so, as it would take the sign-in page for its answer."""
        if "HX-Request" in request.headers:
            return HttpResponse("You are signed out.", status=401, content_type="text/plain")
        return super().handle_no_permission(request, view_func)


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def project_for(request: HttpRequest, slug: str, rank: Rank) -> Project:
    """An outsider cannot tell a project from none."""
    if not (project := Project.objects.visible_to(user_of(request)).filter(slug=slug).first()):
        raise Http404("None of your projects has this name.")
    if project.rank < rank:
        raise PermissionDenied(f"This needs the role {rank.label.lower()} or higher in the project.")
    return project


def project_view(*, get: Rank | None = None, post: Rank | None = None) -> Callable[[View], View]:
    """The least rank for each method that the view takes. It gets the project in place of its slug."""
    ranks = {method: rank for method, rank in (("GET", get), ("HEAD", get), ("POST", post)) if rank}

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            return view(request, project_for(request, slug, ranks[str(request.method)]), **parts)

        return never_cache(require_http_methods(list(ranks))(checked))

    return decorate
