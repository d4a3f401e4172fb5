"""What calls can be given. The server checks the values, and the schema describes each of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typing_extensions import Required, TypedDict

from .models import Capability, ConsultationType, Decision, Priority, StepKind, StepStatus

# A bare string is a sequence of strings too, and is never what is meant.
Strings = list[str] | tuple[str, ...]


@dataclass(frozen=True)
class File:
    """A file to attach. A `Path` will do for one that is on disk."""

    name: str
    content: bytes | str
    content_type: str | None = None


@dataclass(frozen=True)
class Reply:
    """An answer with more than its text."""

    answer: str
    confidence: float | None = None
    sources: Strings | None = None
    decision: Decision | None = None


class Budget(TypedDict, total=False):
    """Limits on a task and all that is split from it. `cost` is in US dollars."""

    cost: float
    tokens: int
    steps: int
    threads: int


class MessageOptions(TypedDict, total=False):
    metadata: Any
    attachments: Sequence[File | Path]


class TaskOptions(MessageOptions, total=False):
    capability: str
    arguments: Any
    files: Strings
    topics: Strings
    budget: Budget
    retries: int
    reviewers: Strings
    max_rounds: int
    max_questions: int
    output_schema: Mapping[str, Any]
    timeout_seconds: float
    idle_timeout_seconds: float


class Task(TaskOptions, total=False):
    """One task of a stage. Name a child, a capability, or both."""

    child: str
    content: Required[str]


class StageOptions(TypedDict, total=False):
    quorum: int
    needs_approval: bool
    phase: str
    grace_seconds: float
    timeout_seconds: float


class AskOptions(TypedDict, total=False):
    choices: Strings
    default_answer: str
    priority: Priority
    blocking: bool
    needs_approval: bool
    caused_by: str
    escalate_after_seconds: float
    expire_after_seconds: float


class QuestionOptions(AskOptions, MessageOptions, total=False):
    to: str


class ConsultOptions(AskOptions, total=False):
    context: str
    type: ConsultationType


class CompleteOptions(MessageOptions, total=False):
    uncertainty: float
    keep_open: bool
    lands: bool


class StepOptions(TypedDict, total=False):
    title: str
    kind: StepKind
    status: StepStatus
    input: str
    files: Strings
    log: bool


class Usage(TypedDict, total=False):
    """Amounts to add. `input_tokens` includes `cached_tokens`, and `cost` is in US dollars."""

    model: str | None
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    cost: float | None


class AgentOptions(TypedDict, total=False):
    description: str
    capabilities: Sequence[Capability | str]
    grants: Strings
    can_spawn: bool
    concurrent: bool
    unrestricted: bool
