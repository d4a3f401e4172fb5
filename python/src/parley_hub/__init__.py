"""Write agents that delegate, ask and escalate through a Parley server."""

from ._reports import Step
from .actions import Actions, AsyncActions
from .client import AsyncParley, Parley
from .delegation import AsyncDelegation, Delegation
from .errors import (
    ConflictError,
    ConsultationLoopError,
    DeadlockError,
    FinalError,
    ForbiddenError,
    InvalidInputError,
    NotApprovedError,
    NotFoundError,
    ParleyError,
    QuestionLimitError,
    RetryLater,
    StageFailedError,
    Stopped,
    StopReason,
    ThreadClosedError,
    ThreadFailedError,
    TooLargeError,
    UnauthenticatedError,
    UnreachableError,
)
from .host import Host
from .models import Actor, Agent, Ask, Attachment, Capability, Draft, Event, Message, Stage, TaskResult, Thread
from .options import Budget, File, Reply, Task
from .stages import AsyncStageHandle, AsyncWorkflowRun, StageHandle, StageResult, WorkflowRun
from .turn import AsyncConsulting, AsyncTurn, Consulting, Turn
from .work import AsyncWork, Work

__all__ = [
    "Actions",
    "Actor",
    "Agent",
    "Ask",
    "AsyncActions",
    "AsyncConsulting",
    "AsyncDelegation",
    "AsyncParley",
    "AsyncStageHandle",
    "AsyncTurn",
    "AsyncWork",
    "AsyncWorkflowRun",
    "Attachment",
    "Budget",
    "Capability",
    "ConflictError",
    "ConsultationLoopError",
    "Consulting",
    "DeadlockError",
    "Delegation",
    "Draft",
    "Event",
    "File",
    "FinalError",
    "ForbiddenError",
    "Host",
    "InvalidInputError",
    "Message",
    "NotApprovedError",
    "NotFoundError",
    "Parley",
    "ParleyError",
    "QuestionLimitError",
    "Reply",
    "RetryLater",
    "Stage",
    "StageFailedError",
    "StageHandle",
    "StageResult",
    "Step",
    "StopReason",
    "Stopped",
    "Task",
    "TaskResult",
    "Thread",
    "ThreadClosedError",
    "ThreadFailedError",
    "TooLargeError",
    "Turn",
    "UnauthenticatedError",
    "UnreachableError",
    "Work",
    "WorkflowRun",
]
