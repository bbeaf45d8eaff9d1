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
from annotate.models.entities import Card, NameVerdict
from annotate.models.facts import Audit, FactClaim, FactVerdict, PatternVerdict
from annotate.models.findings import Evidence, Fact, JoiningPhrase, Search, Tally
from annotate.models.history import Change, ChangePart
from annotate.models.jobs import Chunk, Event, Heartbeat, Job, Upload
from annotate.models.learning import Comparison, ModelVersion, Suggestions
from annotate.models.meanings import Identification, StoredChain, StoredValue
from annotate.models.mentions import Alias, DoubtfulPair, Entity, Gathered, StoredMention, StoredResolver, Variant
from annotate.models.projects import Membership, Project, Rank
from annotate.models.reading import LabelClassifier, Run, StoredVisit
from annotate.models.schema import DocumentLabel, Label, RelationType, Rivalry, Role, RoleLabel
from annotate.models.search import Bucket, Rule, RuleScore, Segment
from annotate.models.tables import Column, ReferenceTable, Row
from annotate.models.teams import Assignment, Claim, Invitation, Pick
from annotate.models.wrappers import Site, WrappedPage

__all__ = [
    "Alias",
    "ApiToken",
    "Argument",
    "Assignment",
    "Audit",
    "Bucket",
    "Card",
    "Change",
    "ChangePart",
    "Chunk",
    "Claim",
    "Column",
    "Comparison",
    "DocumentLabel",
    "DoubtfulPair",
    "Entity",
    "Event",
    "Evidence",
    "Fact",
    "FactClaim",
    "FactVerdict",
    "Gathered",
    "Heartbeat",
    "Identification",
    "Invitation",
    "Job",
    "JoiningPhrase",
    "Label",
    "LabelClassifier",
    "Membership",
    "ModelVersion",
    "NameVerdict",
    "Opening",
    "Origin",
    "PatternVerdict",
    "Pick",
    "Project",
    "ProposedTerm",
    "Rank",
    "ReferenceTable",
    "Rejection",
    "RelationRejection",
    "RelationType",
    "Rivalry",
    "Role",
    "RoleLabel",
    "Row",
    "Rule",
    "RuleScore",
    "Run",
    "Search",
    "Segment",
    "Sheet",
    "SheetLabel",
    "Site",
    "StoredChain",
    "StoredDocument",
    "StoredMention",
    "StoredRelation",
    "StoredResolver",
    "StoredSpan",
    "StoredValue",
    "StoredVisit",
    "Suggestions",
    "Tally",
    "Term",
    "Upload",
    "User",
    "Variant",
    "WrappedPage",
]
