from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from annotate.api import documents
from annotate.views import converters  # noqa: F401 - registers `text` and `name`

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("projects/<name:project>/documents/<text:id>/spans/", documents.add_span, name="api-spans"),
    path("projects/<name:project>/documents/<text:id>/", documents.document, name="api-document"),
]
