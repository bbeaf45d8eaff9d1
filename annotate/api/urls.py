from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView

from annotate.api import accounts, documents, editing, facts, files, labels, models, projects, team
from annotate.api.calls import route
from annotate.views import converters  # noqa: F401 - registers `text`, `name` and `number`

# An id or a name can hold slashes, so whatever concerns one has it last.
project_patterns = [
    route("", "project", get=projects.get_project, patch=projects.change_project),
    route("documents/", "documents", get=documents.list_documents, post=documents.add_documents),
    route("documents/<text:id>/spans/", "spans", post=editing.add_span),
    route("documents/<text:id>/", "document", get=documents.get_document),
    route("originals/<text:id>/", "original", get=documents.get_original),
    route("bulk/", "bulk", post=documents.act_on_many),
    route("next/", "next", post=documents.take_next_document),
    route("edits/", "edits", post=editing.make_edits),
    route("occurrences/", "occurrences", get=editing.find_occurrences),
    route("imports/", "imports", has_files=True, post=files.import_files),
    route("uploads/", "uploads", has_files=True, post=files.upload_files),
    route(
        "uploads/<number:id>/",
        "upload",
        get=files.preview_upload,
        post=files.import_upload,
        delete=files.discard_upload,
    ),
    route("export/", "export", get=files.export_annotations),
    route("export/losses/", "losses", get=files.count_losses),
    route("archive/", "archive", get=files.export_archive),
    route("labels/", "labels", get=labels.list_labels, post=labels.add_labels),
    route("labels/<text:name>/", "label", get=labels.get_label, patch=labels.change_label, delete=labels.delete_label),
    route("label-merges/", "label-merges", post=labels.merge_labels),
    route("document-labels/", "document-labels", get=labels.list_document_labels, post=labels.add_document_labels),
    route(
        "document-labels/<text:name>/",
        "document-label",
        patch=labels.rename_document_label,
        delete=labels.delete_document_label,
    ),
    route("relation-types/", "relation-types", get=labels.list_relation_types, post=labels.add_relation_type),
    route(
        "relation-types/<text:name>/",
        "relation-type",
        put=labels.change_relation_type,
        delete=labels.delete_relation_type,
    ),
    route("facts/", "facts", get=facts.list_facts, post=facts.judge_facts),
    route("facts/export/", "facts-export", get=facts.export_facts),
    route("tag/", "tag", post=models.tag_texts),
    route("extract/", "extract", post=models.extract_facts),
    route("model/", "model", get=models.get_model),
    route("model/file/", "model-file", get=models.download_model),
    route("model/retrain/", "retrain", post=models.retrain),
    route("jobs/", "jobs", get=models.list_jobs),
    route("jobs/<number:id>/", "job", get=models.get_job, delete=models.cancel_job),
    route("members/", "members", get=team.list_members),
    route("members/<text:username>/", "member", put=team.set_member, delete=team.remove_member),
    route("invitations/", "invitations", get=team.list_invitations, post=team.invite),
    route("invitations/<number:id>/", "invitation", delete=team.withdraw_invitation),
    route("progress/", "progress", get=team.get_progress),
    route("history/", "history", get=team.list_changes),
    route("history/<number:id>/revert/", "revert", post=team.revert_change),
    route("agreement/", "agreement", get=team.get_agreement),
    route("agreement/merge/", "merge-agreed", post=team.merge_agreed),
    route("adjudications/", "adjudications", get=team.list_adjudications),
    route("adjudications/<text:id>/", "adjudication", get=team.get_disputes, post=team.adjudicate),
]

urlpatterns = [
    path("", login_not_required(TemplateView.as_view(template_name="api.html")), name="api-browser"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    route("projects/", "projects", get=projects.list_projects, post=projects.create_project),
    path("projects/<name:project>/", include(project_patterns)),
    route("tokens/", "tokens", get=accounts.list_tokens, post=accounts.make_token),
    route("tokens/<number:id>/", "token", delete=accounts.revoke_token),
    route("people/", "people", get=accounts.list_people),
    route("password-links/<text:username>/", "password-link", post=accounts.make_password_link),
]
