from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotate.views import (
    accounts,
    converters,  # noqa: F401 - registers `name` and `number`
    documents,
    editor,
    facts,
    models,
    projects,
    relation_types,
    settings,
    streams,
)

project_patterns = [
    path("", documents.documents, name="documents"),
    path("imports/", documents.imports, name="imports"),
    path("upload/", documents.upload, name="upload"),
    path("export/", streams.export_annotations, name="export-annotations"),
    path("events/<number:after>/", streams.events, name="events"),
    path("label/", editor.next_document, name="label"),
    path("label/<number:document_id>/", editor.document, name="editor"),
    path("label/<number:document_id>/next/", editor.next_document, name="next-document"),
    path("label/<number:document_id>/sheet/", editor.sheet_state, name="sheet"),
    path("facts/", facts.first_type, name="first-facts"),
    path("facts/new/", relation_types.define, name="new-relation-type"),
    path("facts/<number:type_id>/", facts.review, name="facts"),
    path("facts/<number:type_id>/summary/", facts.summary, name="facts-summary"),
    path("facts/<number:type_id>/verdicts/", facts.judge, name="judge"),
    path("facts/<number:type_id>/export/", streams.export_facts, name="export-facts"),
    path("facts/<number:type_id>/edit/", relation_types.define, name="edit-relation-type"),
    path("facts/<number:type_id>/delete/", relation_types.delete, name="delete-relation-type"),
    path("models/", models.models, name="models"),
    path("models/activity/", models.activity, name="activity"),
    path("models/retrain/", models.retrain, name="retrain"),
    path("models/jobs/<number:job_id>/cancel/", models.cancel, name="cancel-job"),
    path("settings/", settings.settings, name="settings"),
    path("settings/labels/", settings.add_labels, name="add-labels"),
    path("settings/labels/<number:label_id>/", settings.change_label, name="change-label"),
    path("settings/members/", settings.set_member, name="set-member"),
]

urlpatterns = [
    path("", projects.home, name="projects"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("setup/<name:secret>/", accounts.setup, name="setup"),
    path("projects/<name:slug>/", include(project_patterns)),
]
