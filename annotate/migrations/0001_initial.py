import datetime
from typing import Any

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.serializers.json
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotate.models.documents


class CreateModels(migrations.SeparateDatabaseAndState):
    """All at once. One by one, Django rebuilds every earlier model for each, which takes seconds."""

    def state_forwards(self, app_label: str, state: Any) -> None:
        vars(state).pop("apps", None)
        super().state_forwards(app_label, state)

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        for model in to_state.apps.get_app_config(app_label).get_models():
            schema_editor.create_model(model)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    tables = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, max_length=200, unique=True)),
                ("description", models.TextField(blank=True, max_length=2000)),
                ("guidelines", models.TextField(blank=True)),
                ("language", models.CharField(default="en", max_length=16)),
                (
                    "tagger",
                    models.CharField(
                        choices=[
                            ("crf", "Conditional random field"),
                            ("chain", "CRF, chain alone"),
                            ("semi-crf", "Semi-Markov CRF"),
                            ("hmm", "Hidden Markov model"),
                            ("memm", "Maximum-entropy Markov model"),
                            ("window", "Sliding window"),
                            ("boundaries", "Boosted boundaries"),
                        ],
                        default="crf",
                        max_length=32,
                    ),
                ),
                ("uses_encoder", models.BooleanField(default=True)),
                ("is_wrapping", models.BooleanField(default=False)),
                ("is_linking", models.BooleanField(default=False)),
                (
                    "order",
                    models.CharField(
                        choices=[("useful", "Most useful first"), ("random", "Random"), ("file", "File order")],
                        default="useful",
                        max_length=8,
                    ),
                ),
                (
                    "suggesting",
                    models.CharField(
                        choices=[
                            ("unless_blind", "Show them, except in blind documents"),
                            ("always", "Show them everywhere"),
                            ("never", "Show none"),
                        ],
                        default="unless_blind",
                        max_length=16,
                    ),
                ),
                ("blind_annotators", models.IntegerField(default=2)),
                ("blind_percent", models.IntegerField(default=0)),
                ("revision", models.BigIntegerField(default=0)),
                ("terms_revision", models.BigIntegerField(default=0)),
                ("entities_revision", models.BigIntegerField(default=0)),
                ("open", models.IntegerField(default=0)),
                ("done", models.IntegerField(default=0)),
                ("skipped", models.IntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("worker", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("queue", models.CharField(max_length=16)),
                ("is_ready", models.BooleanField()),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_on", models.DateField(null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="annotate.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "rank",
                    models.IntegerField(choices=[(10, "Viewer"), (20, "Annotator"), (30, "Curator"), (40, "Owner")]),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "user"), name="one_membership")],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="annotate.project"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("action", models.CharField(max_length=255)),
                (
                    "direction",
                    models.CharField(
                        choices=[("do", "Do"), ("undo", "Undo"), ("redo", "Redo")], default="do", max_length=4
                    ),
                ),
                (
                    "undo_rank",
                    models.IntegerField(
                        choices=[(10, "Viewer"), (20, "Annotator"), (30, "Curator"), (40, "Owner")], null=True
                    ),
                ),
                ("is_reverted", models.BooleanField(default=False)),
                ("is_left_in_part", models.BooleanField(default=False)),
                ("edit_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "edit_id"), name="one_change_per_edit")],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="annotate.project"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("key", models.CharField(blank=True, max_length=1)),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("blue", "Blue"),
                            ("amber", "Amber"),
                            ("green", "Green"),
                            ("violet", "Violet"),
                            ("rose", "Rose"),
                            ("teal", "Teal"),
                            ("orange", "Orange"),
                            ("lime", "Lime"),
                            ("pink", "Pink"),
                            ("slate", "Slate"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[("PER", "people"), ("ORG", "organisations"), ("LOC", "places")],
                        max_length=3,
                    ),
                ),
                (
                    "layer",
                    models.IntegerField(
                        blank=True, choices=[(1, "Layer 1"), (2, "Layer 2"), (3, "Layer 3"), (4, "Layer 4")], null=True
                    ),
                ),
                ("is_phrase", models.BooleanField(default=False)),
                ("lists_people", models.BooleanField(null=True)),
                ("merged_ids", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_label_per_name")],
            },
        ),
        migrations.CreateModel(
            name="DocumentLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="document_labels",
                        to="annotate.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name"), name="one_document_label_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="RelationType",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relation_types",
                        to="annotate.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("is_symmetric", models.BooleanField(default=False)),
                ("is_synonymy", models.BooleanField(default=False)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("ranker", "A learned ranker with Snowball's patterns"),
                            ("snowball", "Snowball"),
                            ("hits", "Snowball, scored by HITS"),
                            ("urns", "Snowball, scored by the urns model"),
                            ("spies", "Snowball, scored by EM with spies"),
                        ],
                        default="ranker",
                        max_length=16,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_relation_type_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="annotate.project"
                    ),
                ),
                ("kind", models.CharField(max_length=16)),
                ("subject", models.CharField(blank=True, max_length=255)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("queue", models.CharField(max_length=16)),
                ("priority", models.IntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("due_at", models.DateTimeField()),
                ("worker", models.CharField(blank=True, max_length=64)),
                ("attempts", models.IntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True)),
                ("problems", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("counts", models.JSONField(default=dict)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("duration", models.DurationField(default=datetime.timedelta)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["state", "queue"], name="jobs_by_state")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "waiting")),
                        fields=("project", "kind", "subject"),
                        name="one_waiting_job",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="annotate.project"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("files", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotate.project",
                    ),
                ),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("documents", "Documents"),
                            ("sheets", "Sheets"),
                            ("suggestions", "Suggestions"),
                            ("facts", "Facts"),
                            ("jobs", "Jobs"),
                        ],
                        max_length=16,
                    ),
                ),
                ("number", models.BigIntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "topic"), name="one_event_per_topic")],
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="annotate.project"
                    ),
                ),
                ("number", models.IntegerField(null=True)),
                (
                    "tagger",
                    models.CharField(
                        choices=[
                            ("crf", "Conditional random field"),
                            ("chain", "CRF, chain alone"),
                            ("semi-crf", "Semi-Markov CRF"),
                            ("hmm", "Hidden Markov model"),
                            ("memm", "Maximum-entropy Markov model"),
                            ("window", "Sliding window"),
                            ("boundaries", "Boosted boundaries"),
                        ],
                        max_length=32,
                    ),
                ),
                ("encoders", models.JSONField(default=list)),
                ("kinds", models.JSONField(default=dict)),
                ("layers", models.JSONField(default=dict)),
                ("revision", models.BigIntegerField()),
                ("documents", models.IntegerField(default=0)),
                ("is_hinted", models.BooleanField(default=False)),
                ("is_pinned", models.BooleanField(default=False)),
                ("file", models.FileField(upload_to="models")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("calibration", models.JSONField()),
                ("report", models.JSONField(null=True)),
                ("student", models.FileField(blank=True, upload_to="")),
                ("agreement", models.FloatField(null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.project"
                    ),
                ),
                ("results", models.JSONField()),
                ("documents", models.IntegerField()),
                ("made_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="StoredResolver",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.project"
                    ),
                ),
                ("weights", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="segments", to="annotate.project"
                    ),
                ),
                ("last", models.BigIntegerField()),
                ("characters", models.IntegerField()),
                ("is_whole", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ReferenceTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tables", to="annotate.project"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("main", models.IntegerField()),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_table_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotate.project",
                    ),
                ),
                (
                    "rank",
                    models.IntegerField(
                        choices=[(10, "Viewer"), (20, "Annotator"), (30, "Curator"), (40, "Owner")], null=True
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sites", to="annotate.project"
                    ),
                ),
                ("number", models.IntegerField()),
                ("title", models.TextField()),
                ("is_list", models.BooleanField()),
                ("container", models.TextField(blank=True)),
                ("fields", models.JSONField()),
                ("examples", models.IntegerField()),
                ("examples_needed", models.IntegerField()),
                ("error_bound", models.FloatField()),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("project", "number"), name="one_site_per_number")],
            },
        ),
        migrations.CreateModel(
            name="StoredDocument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="annotate.project",
                    ),
                ),
                ("public_id", models.CharField(max_length=255)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="added_documents",
                        to="annotate.change",
                    ),
                ),
                ("length", models.IntegerField()),
                ("meta", models.JSONField(default=dict)),
                ("source", models.FileField(blank=True, upload_to="sources")),
                ("page_starts", models.JSONField(default=list)),
                ("text", models.TextField()),
                ("elements", models.JSONField(default=list)),
            ],
            options={
                "base_manager_name": "objects",
                "indexes": [
                    models.Index(fields=["project", "id"], name="documents_in_order"),
                    models.Index(fields=["project", "source"], name="documents_by_source"),
                ],
                "constraints": [models.UniqueConstraint(fields=("project", "public_id"), name="one_document_per_id")],
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="terms",
                        to="annotate.label",
                    ),
                ),
                ("text", models.CharField(max_length=200)),
                ("key", models.TextField()),
                ("is_refused", models.BooleanField(default=False)),
                ("is_from_seed", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("label", "key"), name="one_term_per_label")],
            },
        ),
        migrations.CreateModel(
            name="ProposedTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposed_terms", to="annotate.label"
                    ),
                ),
                ("text", models.CharField(max_length=200)),
                ("key", models.TextField()),
                ("example", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="NameVerdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="name_verdicts", to="annotate.label"
                    ),
                ),
                ("first", models.TextField()),
                ("second", models.TextField()),
                ("spellings", models.JSONField()),
                ("is_same", models.BooleanField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Card",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="cards", to="annotate.label"
                    ),
                ),
                ("key", models.TextField()),
                ("spelling", models.TextField()),
                ("name", models.TextField(blank=True)),
                ("identifier", models.TextField(blank=True)),
                ("attributes", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="JoiningPhrase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="joining_phrases",
                        to="annotate.project",
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.label"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.label"
                    ),
                ),
                ("wording", models.CharField(max_length=200)),
                ("pairs", models.IntegerField()),
                ("examples", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entities",
                        to="annotate.label",
                    ),
                ),
                ("name", models.TextField()),
                ("identifier", models.TextField(blank=True)),
                ("mentions", models.FloatField()),
            ],
            options={
                "indexes": [models.Index(fields=["label", "-mentions", "id"], name="entities_commonest_first")],
            },
        ),
        migrations.CreateModel(
            name="LabelClassifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="classifier",
                        to="annotate.documentlabel",
                    ),
                ),
                ("arrays", models.BinaryField()),
                ("made_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rivalry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rivalries",
                        to="annotate.relationtype",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.relationtype"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Role",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "relation_type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="roles", to="annotate.relationtype"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("is_key", models.BooleanField(default=False)),
                ("least", models.FloatField(null=True)),
                ("most", models.FloatField(null=True)),
                (
                    "labels",
                    models.ManyToManyField(related_name="roles", through="annotate.RoleLabel", to="annotate.label"),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="FactVerdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("values", models.JSONField()),
                ("first", models.TextField()),
                ("second", models.TextField()),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="verdicts",
                        to="annotate.relationtype",
                    ),
                ),
                ("said", models.JSONField()),
                ("said_key", models.CharField(max_length=32)),
                ("is_outranked", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[("seed", "Seed"), ("accepted", "Accepted"), ("rejected", "Rejected")], max_length=8
                    ),
                ),
                ("is_reviewed", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_manager_name": "standing",
                "indexes": [models.Index(fields=["type", "key"], name="verdicts_by_key")],
                "constraints": [models.UniqueConstraint(fields=("type", "said_key"), name="one_verdict_per_fact")],
            },
            managers=[
                ("standing", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="PatternVerdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="pattern_verdicts",
                        to="annotate.relationtype",
                    ),
                ),
                ("wording", models.CharField(max_length=200)),
                ("status", models.CharField(choices=[("approved", "Approved"), ("banned", "Banned")], max_length=8)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("type", "wording"), name="one_verdict_per_pattern")],
            },
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audits", to="annotate.relationtype"
                    ),
                ),
                ("percent", models.IntegerField()),
                ("facts", models.JSONField()),
                ("size", models.IntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="FactClaim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="annotate.relationtype"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("type", "user"), name="one_fact_claim")],
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("values", models.JSONField()),
                ("first", models.TextField()),
                ("second", models.TextField()),
                (
                    "type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="annotate.relationtype",
                    ),
                ),
                ("probability", models.FloatField()),
                ("documents", models.IntegerField()),
                ("conflicts", models.BooleanField(default=False)),
                ("doubt", models.CharField(blank=True, max_length=8)),
                ("wording", models.CharField(blank=True, max_length=200)),
                ("grounds", models.JSONField(default=list)),
                ("found_on", models.DateField(default=django.utils.timezone.localdate)),
                ("evidence_digest", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["type", "-probability", "id"], name="facts_best_first")],
                "constraints": [models.UniqueConstraint(fields=("type", "key"), name="one_fact_per_key")],
            },
        ),
        migrations.CreateModel(
            name="Search",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="search", to="annotate.relationtype"
                    ),
                ),
                ("candidates", models.IntegerField(default=0)),
                ("listed", models.IntegerField(default=0)),
                ("has_states", models.BooleanField(default=False)),
                ("shortlist", models.FileField(blank=True, upload_to="")),
                ("catalogue", models.FileField(blank=True, upload_to="")),
                ("settings", models.JSONField(default=list)),
                ("reasons", models.JSONField(default=dict)),
                ("outlook", models.JSONField(null=True)),
                ("patterns", models.JSONField(default=list)),
                ("questions", models.JSONField(default=list)),
                ("verdicts", models.IntegerField(default=0)),
                ("arrays", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="annotate.relationtype",
                    ),
                ),
                ("verdicts", models.IntegerField()),
                ("true", models.IntegerField()),
                ("likely", models.IntegerField()),
            ],
            options={
                "ordering": ["verdicts"],
                "constraints": [models.UniqueConstraint(fields=("type", "verdicts"), name="one_tally_per_round")],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="run", to="annotate.relationtype"
                    ),
                ),
                ("percent", models.IntegerField(default=100)),
                ("minutes", models.IntegerField(null=True)),
                (
                    "only",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("scan", "Scan"),
                            ("filter", "Filtered scan"),
                            ("expansion", "Set expansion"),
                            ("qxtract", "QXtract"),
                        ],
                        max_length=16,
                    ),
                ),
                ("is_paused", models.BooleanField(default=False)),
                ("seconds", models.FloatField(default=0)),
                ("seconds_before", models.FloatField(default=0)),
                ("characters", models.BigIntegerField(default=0)),
                (
                    "plan",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("scan", "Scan"),
                            ("filter", "Filtered scan"),
                            ("expansion", "Set expansion"),
                            ("qxtract", "QXtract"),
                        ],
                        max_length=16,
                    ),
                ),
                ("recall", models.FloatField(null=True)),
                ("prospects", models.JSONField(default=dict)),
                ("rounds", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="rules", to="annotate.label"
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="rules",
                        to="annotate.relationtype",
                    ),
                ),
                ("pattern", models.TextField()),
                ("slot_labels", models.JSONField(default=list)),
                ("slot", models.IntegerField(null=True)),
                ("is_enabled", models.BooleanField(default=True)),
                ("is_learned", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="annotate.job"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("worker", models.CharField(blank=True, max_length=64)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tries", models.IntegerField(default=0)),
                ("task", models.CharField(max_length=255)),
                ("options", models.JSONField()),
                ("items", models.JSONField()),
                ("result", models.BinaryField(null=True)),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("result", None)), fields=["due_at"], name="open_chunks")],
            },
        ),
        migrations.CreateModel(
            name="Bucket",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "segment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="buckets",
                        to="annotate.segment",
                    ),
                ),
                ("number", models.IntegerField()),
                ("postings", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("segment", "number"), name="one_bucket_per_number")],
            },
        ),
        migrations.CreateModel(
            name="Column",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="columns",
                        to="annotate.referencetable",
                    ),
                ),
                ("name", models.TextField()),
                (
                    "label",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="columns",
                        to="annotate.label",
                    ),
                ),
                ("refers_to", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Row",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="rows",
                        to="annotate.referencetable",
                    ),
                ),
                ("public_id", models.TextField()),
                ("cells", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("table", "public_id"), name="one_row_per_id")],
            },
        ),
        migrations.CreateModel(
            name="Sheet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheets",
                        to="annotate.project",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sheets", to="annotate.storeddocument"
                    ),
                ),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("done", "Done"), ("skipped", "Skipped")],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("is_blind", models.BooleanField(default=False)),
                (
                    "finished_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("finished_on", models.DateField(null=True)),
                ("complete_labels", models.JSONField(default=list)),
                ("complete_relations", models.JSONField(default=list)),
                ("comments", models.JSONField(default=list)),
                ("revision", models.BigIntegerField(default=0)),
                (
                    "imported_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="imported_sheets",
                        to="annotate.change",
                    ),
                ),
                ("lot", models.IntegerField(default=annotate.models.documents.draw_lot)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "annotator", "document"], name="sheets_in_order"),
                    models.Index(fields=["project", "annotator", "state", "document"], name="sheets_by_state"),
                    models.Index(fields=["project", "annotator", "state", "lot"], name="sheets_at_random"),
                    models.Index(
                        condition=models.Q(("finished_by__isnull", False)),
                        fields=["project", "finished_by", "finished_on"],
                        name="sheets_by_person",
                    ),
                    models.Index(
                        condition=models.Q(("is_blind", True)),
                        fields=["project", "annotator", "document"],
                        name="blind_sheets",
                    ),
                    models.Index(fields=["project", "annotator", "lot"], name="sheets_in_any_state_at_random"),
                    models.Index(fields=["project", "annotator", "revision"], name="sheets_by_revision"),
                    models.Index(
                        condition=models.Q(("revision__gt", 0)),
                        fields=["project", "annotator", "lot"],
                        name="sheets_by_lot",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("annotator", None)), fields=("document",), name="one_shared_sheet"
                    ),
                    models.UniqueConstraint(fields=("document", "annotator"), name="one_sheet_per_annotator"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Opening",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="openings", to="annotate.project"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Suggestions",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[("tagger", "Tagger"), ("imported", "Imported"), ("wrapper", "Wrapper")], max_length=16
                    ),
                ),
                ("version", models.BigIntegerField(default=0)),
                ("teacher", models.BigIntegerField(default=0)),
                ("revision", models.BigIntegerField(default=0)),
                ("is_empty", models.BooleanField(default=False)),
                ("spans", models.JSONField()),
                ("opinion", models.BinaryField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("document", "source"), name="one_row_per_source")],
            },
        ),
        migrations.CreateModel(
            name="Gathered",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="gathered",
                        serialize=False,
                        to="annotate.storeddocument",
                    ),
                ),
                ("setup", models.CharField(max_length=16)),
                ("revision", models.BigIntegerField()),
                ("last_suggestions", models.BigIntegerField()),
                ("segmentations", models.JSONField()),
                ("values", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotate.project",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["project", "user", "document"], name="assignments_in_order")],
                "constraints": [models.UniqueConstraint(fields=("document", "user"), name="one_assignment")],
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="annotate.project"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("document", "user"), name="one_claim")],
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="picks", to="annotate.project"
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pick", to="annotate.storeddocument"
                    ),
                ),
                ("is_chosen", models.BooleanField(default=False)),
                ("is_drawn", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="WrappedPage",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="wrapped",
                        serialize=False,
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wrapped_pages",
                        to="annotate.project",
                    ),
                ),
                ("site", models.IntegerField(null=True)),
                ("digest", models.CharField(max_length=16)),
                ("labels", models.JSONField()),
                ("records", models.JSONField()),
                ("count", models.IntegerField()),
                ("doubt", models.FloatField()),
                ("misfit", models.CharField(blank=True, max_length=16)),
                ("misfit_label", models.CharField(blank=True, max_length=24)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "site", "document"], name="pages_by_site"),
                    models.Index(fields=["project", "site", "-doubt", "document"], name="pages_by_doubt"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="annotate.label",
                    ),
                ),
                ("key", models.TextField()),
                ("spelling", models.TextField()),
                ("value", models.TextField(blank=True)),
                ("context", models.TextField(blank=True)),
                (
                    "entity",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="variants",
                        to="annotate.entity",
                    ),
                ),
                ("chance", models.FloatField(default=1)),
                ("total", models.FloatField(db_default=0, default=0)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("label", "key"), name="one_variant_per_key")],
            },
        ),
        migrations.CreateModel(
            name="RoleLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.role"
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.label"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("role", "label"), name="one_role_label")],
            },
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "fact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="evidence", to="annotate.fact"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to="annotate.storeddocument",
                    ),
                ),
                ("rank", models.IntegerField()),
                ("probability", models.FloatField()),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("places", models.JSONField()),
                ("doubt", models.CharField(blank=True, max_length=8)),
            ],
        ),
        migrations.CreateModel(
            name="StoredVisit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="visits", to="annotate.run"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.storeddocument"
                    ),
                ),
                ("plan", models.CharField(max_length=16)),
                ("promise", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="RuleScore",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "rule",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="score", to="annotate.rule"
                    ),
                ),
                ("right", models.IntegerField()),
                ("wrong", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="ChangePart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="annotate.change"
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="annotate.sheet",
                    ),
                ),
                ("steps", models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
            ],
        ),
        migrations.CreateModel(
            name="StoredSpan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.label"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spans",
                        to="annotate.sheet",
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("drawn", "Drawn"),
                            ("accepted", "Accepted"),
                            ("bulk", "Accepted In Bulk"),
                            ("unseen", "Unseen"),
                            ("imported", "Imported"),
                            ("merged", "Merged"),
                        ],
                        max_length=8,
                    ),
                ),
                ("fragments", models.JSONField(null=True)),
                ("attributes", models.JSONField(null=True)),
                ("note", models.TextField(blank=True, db_default="", default="")),
                ("is_checked", models.BooleanField(db_default=False, default=False)),
                ("twin", models.SmallIntegerField(db_default=0, default=0)),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("start__gte", 0), ("start__lt", models.F("end"))),
                        name="storedspan_runs_forward",
                    ),
                    models.UniqueConstraint(
                        fields=("sheet", "start", "end", "label", "twin"), name="one_span_per_place"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rejection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.label"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rejections",
                        to="annotate.sheet",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("start__gte", 0), ("start__lt", models.F("end"))),
                        name="rejection_runs_forward",
                    ),
                    models.UniqueConstraint(fields=("sheet", "start", "end", "label"), name="one_rejection_per_place"),
                ],
            },
        ),
        migrations.CreateModel(
            name="SheetLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="document_labels",
                        to="annotate.sheet",
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="uses", to="annotate.documentlabel"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("sheet", "label"), name="one_use_per_sheet")],
            },
        ),
        migrations.CreateModel(
            name="StoredRelation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="relations", to="annotate.sheet"
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="relations",
                        to="annotate.relationtype",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("drawn", "Drawn"),
                            ("accepted", "Accepted"),
                            ("bulk", "Accepted In Bulk"),
                            ("unseen", "Unseen"),
                            ("imported", "Imported"),
                            ("merged", "Merged"),
                        ],
                        max_length=8,
                    ),
                ),
                ("attributes", models.JSONField(null=True)),
                ("note", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="RelationRejection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relation_rejections",
                        to="annotate.sheet",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="rejections",
                        to="annotate.relationtype",
                    ),
                ),
                ("places", models.JSONField()),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredChain",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chains", to="annotate.sheet"
                    ),
                ),
                ("mentions", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrected_values",
                        to="annotate.sheet",
                    ),
                ),
                ("kind", models.CharField(blank=True, max_length=8)),
                ("value", models.TextField(blank=True)),
                ("unit", models.CharField(blank=True, max_length=8)),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("sheet", "start", "end"), name="one_storedvalue_per_place")
                ],
            },
        ),
        migrations.CreateModel(
            name="Identification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identifications",
                        to="annotate.sheet",
                    ),
                ),
                ("key", models.TextField()),
                ("spelling", models.TextField()),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("sheet", "start", "end"), name="one_identification_per_place")
                ],
            },
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.storeddocument"
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="annotate.variant"
                    ),
                ),
                ("key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="DoubtfulPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="doubts", to="annotate.variant"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.variant"
                    ),
                ),
                ("probability", models.FloatField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="StoredMention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="annotate.storeddocument",
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="annotate.variant"
                    ),
                ),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("probability", models.FloatField()),
                ("segmentations", models.IntegerField()),
                ("is_stand_in", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Argument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "relation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arguments",
                        to="annotate.storedrelation",
                    ),
                ),
                (
                    "role",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.role"
                    ),
                ),
                (
                    "span",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="arguments", to="annotate.storedspan"
                    ),
                ),
                (
                    "inner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="annotate.storedrelation",
                    ),
                ),
            ],
        ),
    ]
    operations = [CreateModels(state_operations=tables)]
