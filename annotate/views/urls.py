from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotate.views import (
    accounts,
    adjudication,
    converters,  # noqa: F401 - registers `name` and `number`
    documents,
    editor,
    facts,
    labels,
    models,
    projects,
    relation_types,
    settings,
    streams,
    team,
)

FOR_DOCUMENTS = {"for_documents": True}

project_patterns = [
    path("", documents.documents, name="documents"),
    path("imports/", documents.imports, name="imports"),
    path("upload/", documents.upload, name="upload"),
    path("bulk/", documents.bulk, name="bulk"),
    path("progress/", team.team_progress, name="progress"),
    path("history/", team.changes, name="history"),
    path("history/<number:change_id>/revert/", team.revert, name="revert"),
    path("agreement/", adjudication.agreement, name="agreement"),
    path("agreement/merge/", adjudication.merge_agreed, name="merge-agreed"),
    path("agreement/<number:document_id>/", adjudication.adjudicate, name="adjudicate"),
    path("export/", streams.export_annotations, name="export-annotations"),
    path("events/<number:after>/", streams.events, name="events"),
    path("label/", editor.next_document, name="label"),
    path("label/<number:document_id>/", editor.document, name="editor"),
    path("label/<number:document_id>/next/", editor.next_document, name="next-document"),
    path("label/<number:document_id>/sheet/", editor.sheet_state, name="sheet"),
    path("label/<number:document_id>/sheet/edits/", editor.edit, name="edit"),
    path("label/<number:document_id>/history/", editor.sheet_history, name="sheet-history"),
    path("label/<number:document_id>/occurrences/", editor.other_occurrences, name="occurrences"),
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
    path("settings/blind/", settings.set_blind, name="set-blind"),
    path("settings/labels/", labels.add, name="add-labels"),
    path("settings/labels/<number:label_id>/", labels.change, name="change-label"),
    path("settings/labels/<number:label_id>/retire/", labels.retire, name="retire-label"),
    path("settings/document-labels/<number:label_id>/", labels.change, FOR_DOCUMENTS, "change-document-label"),
    path("settings/document-labels/<number:label_id>/retire/", labels.retire, FOR_DOCUMENTS, "retire-document-label"),
    path("settings/invitations/", settings.invite, name="invite"),
    path("settings/invitations/<number:invitation_id>/", settings.withdraw_invitation, name="withdraw-invitation"),
    path("settings/members/", settings.set_member, name="set-member"),
]

urlpatterns = [
    path("", projects.home, name="projects"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("people/", accounts.people, name="people"),
    path("welcome/<name:secret>/", accounts.invitation, name="invitation"),
    path("projects/<name:slug>/", include(project_patterns)),
]
