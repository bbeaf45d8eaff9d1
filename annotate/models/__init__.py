from annotate.models.accounts import ApiToken, Invitation, User
from annotate.models.annotations import Argument, Origin, Rejection, RelationRejection, StoredRelation, StoredSpan
from annotate.models.documents import Opening, Sheet, StoredDocument
from annotate.models.facts import Evidence, Fact, FactVerdict
from annotate.models.history import Change
from annotate.models.jobs import Event, Heartbeat, Job
from annotate.models.learning import Evaluation, ModelVersion, Suggestions
from annotate.models.projects import Membership, Project, Rank
from annotate.models.schema import Label, RelationType, Role, RoleLabel

__all__ = [
    "ApiToken",
    "Argument",
    "Change",
    "Evaluation",
    "Event",
    "Evidence",
    "Fact",
    "FactVerdict",
    "Heartbeat",
    "Invitation",
    "Job",
    "Label",
    "Membership",
    "ModelVersion",
    "Opening",
    "Origin",
    "Project",
    "Rank",
    "Rejection",
    "RelationRejection",
    "RelationType",
    "Role",
    "RoleLabel",
    "Sheet",
    "StoredDocument",
    "StoredRelation",
    "StoredSpan",
    "Suggestions",
    "User",
]
