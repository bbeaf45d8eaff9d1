from django.urls import include, path

from annotate.api.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("api/", include("annotate.api.urls")),
    path("", include("annotate.views.urls")),
]
