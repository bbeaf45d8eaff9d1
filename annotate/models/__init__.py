from annotate.models.accounts import ApiToken, User
from annotate.models.annotations import (
    Argument,
    Origin,
    Rejection,
    RelationRejection,
    SheetLabel,
    StoredRelation,
    StoredSpan,
)
from annotate.models.dictionaries import ProposedTerm, Term
from annotate.models.documents import Opening, Sheet, StoredDocument
from annotate.models.facts import Evidence, Fact, FactVerdict, StoredPatterns
from annotate.models.history import Change, ChangePart
from annotate.models.jobs import Event, Heartbeat, Job, Upload
from annotate.models.learning import ModelVersion, Suggestions
from annotate.models.projects import Membership, Project, Rank
from annotate.models.schema import DocumentLabel, Label, RelationType, Role, RoleLabel
from annotate.models.teams import Assignment, Claim, Invitation, Pick

__all__ = [
    "ApiToken",
    "Argument",
    "Assignment",
    "Change",
    "ChangePart",
    "Claim",
    "DocumentLabel",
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
    "Pick",
    "Project",
    "ProposedTerm",
    "Rank",
    "Rejection",
    "RelationRejection",
    "RelationType",
    "Role",
    "RoleLabel",
    "Sheet",
    "SheetLabel",
    "StoredDocument",
    "StoredPatterns",
    "StoredRelation",
    "StoredSpan",
    "Suggestions",
    "Term",
    "Upload",
    "User",
]
