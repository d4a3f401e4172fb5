"""What the server tells of threads, asks and events."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field, SkipValidation
from pydantic.alias_generators import to_camel

AskStatus = Literal["OPEN", "ESCALATED", "ANSWERED", "EXPIRED", "CANCELLED"]
ConsultationType = Literal["CLARIFICATION", "DEPENDENCY", "ESCALATION", "REVIEW"]
Decision = Literal["APPROVED", "REJECTED"]
MessageType = Literal[
    "DELEGATION", "QUESTION", "ANSWER", "STATUS", "CHAT", "ERROR", "ESCALATION", "COMPLETION", "ABORT"
]
Priority = Literal["LOW", "MEDIUM", "HIGH", "URGENT"]
StageStatus = Literal["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "CANCELLED", "SKIPPED"]
StepKind = Literal["READ", "SEARCH", "FETCH", "THINK", "EDIT", "MOVE", "DELETE", "EXECUTE", "OTHER"]
StepStatus = Literal["RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"]
ThreadState = Literal["QUEUED", "RUNNING", "WAITING", "PAUSED", "IN_REVIEW", "ENDED"]
ThreadStatus = Literal["ACTIVE", "COMPLETED", "FAILED", "TIMEOUT", "ABANDONED"]
TurnKind = Literal["TASK", "REVISION", "LANDING", "MESSAGE", "QUESTION", "CONSULTATION"]

_RunKey = Annotated[str, Field(validation_alias=AliasPath("run", "key"))]


class _Model(BaseModel):
    """Enums skip validation, since a newer server may have more values."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, frozen=True, defer_build=True)


class Actor(_Model):
    """An agent or a person."""

    kind: SkipValidation[Literal["Agent", "Person"]]
    name: str


class Capability(_Model):
    """Something that an agent can do."""

    name: str
    description: str | None = None
    input_schema: Any = None
    tags: list[str] = Field(default_factory=list)


class Agent(_Model):
    """An entry in the registry."""

    name: str
    description: str | None
    online: bool
    active_thread_count: int
    capabilities: list[Capability]


class Ask(_Model):
    """A question or consultation. `answer` is None unless `status` is ANSWERED."""

    kind: SkipValidation[Literal["Question", "Consultation"]]
    id: str
    status: SkipValidation[AskStatus]
    question: str
    priority: SkipValidation[Priority]
    choices: list[str]
    needs_approval: bool
    default_answer: str | None
    proceed_on_expiry: bool
    expires_at: datetime
    answer: str | None
    decision: SkipValidation[Decision | None]
    confidence: float | None
    sources: list[str]
    sender: Actor
    to: Actor | None
    answered_by: Actor | None
    thread_id: str | None = Field(None, validation_alias=AliasPath("thread", "id"))
    type: SkipValidation[ConsultationType | None] = None
    context: str | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("OPEN", "ESCALATED")


class Attachment(_Model):
    """A file that came with a message. `download` gives its bytes."""

    id: str
    name: str
    content_type: str
    size: int


class Message(_Model):
    """One entry in a thread."""

    id: str
    thread_id: str
    sequence: int
    type: SkipValidation[MessageType]
    content: str
    progress: int | None
    attempt: int
    metadata: Any
    created_at: datetime
    sender: Actor
    to: Actor | None
    ask_id: str | None = Field(None, validation_alias=AliasPath("ask", "id"))
    attachments: list[Attachment]


class TaskResult(_Model):
    """How one task of the stage before ended."""

    child: Actor
    status: SkipValidation[ThreadStatus]
    result: str | None


class Thread(_Model):
    """A task or a conversation."""

    id: str
    title: str
    status: SkipValidation[ThreadStatus]
    state: SkipValidation[ThreadState | None]
    attempt: int
    progress: int | None
    in_review: bool
    result: str | None
    error: str | None
    last_error: str | None
    capability: str | None
    arguments: Any
    output_schema: Any
    review_of_id: str | None
    files: list[str]
    topics: list[str]
    metadata: Any
    parent: Actor
    child: Actor | None
    run_key: _RunKey
    prior_result_count: int
    prior_results: list[TaskResult]


class Stage(_Model):
    """Several tasks with one outcome."""

    id: str
    name: str
    status: SkipValidation[StageStatus]
    reason: str | None
    task_count: int
    completed_count: int
    finished_at: datetime | None
    run_key: _RunKey


class Event(_Model):
    """One entry in the log. Its `kind`, such as MESSAGE_SENT, decides which of the optional fields are set."""

    id: str
    kind: str
    cursor: str
    at: datetime
    actor: Actor | None
    message: Message | None = None
    thread_id: str | None = None
    change: str | None = None
    ask: Ask | None = None
    stage: Stage | None = None
    agent: Actor | None = None
    reason: str | None = None


class Draft(_Model):
    """A piece of a reply that is being written. `offset` counts UTF-16 code units."""

    delta: str
    offset: int | None
    sender: Actor
