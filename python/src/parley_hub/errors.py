"""What calls raise, and what a handler can raise."""

import asyncio
from collections.abc import Mapping
from typing import Any, Literal

from .models import Ask, Stage, Thread


class ParleyError(Exception):
    """A call has failed. `code` is the server's, or that of a subclass, and `details` has what else the server said."""

    code: str = "INTERNAL"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        retryable: bool = False,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code or self.code
        self.retryable = retryable
        self.details = dict(details or {})

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would otherwise give the message to the constructor of a subclass that takes something else.
        return type(self).__new__, (type(self), *self.args), vars(self)


class InvalidInputError(ParleyError):
    """The request or a value is malformed."""

    code = "INVALID_INPUT"


class UnauthenticatedError(ParleyError):
    """The token is missing, unknown, expired or revoked."""

    code = "UNAUTHENTICATED"


class ForbiddenError(ParleyError):
    """The caller may not do this."""

    code = "FORBIDDEN"


class NotFoundError(ParleyError):
    """It does not exist, or the caller may not see it."""

    code = "NOT_FOUND"


class ConflictError(ParleyError):
    """It has already happened another way."""

    code = "CONFLICT"


class ThreadClosedError(ParleyError):
    """The thread is final."""

    code = "THREAD_CLOSED"


class QuestionLimitError(ParleyError):
    """The thread's questions are used up."""

    code = "QUESTION_LIMIT"


class DeadlockError(ParleyError):
    """The addressee is already blocked on the caller."""

    code = "DEADLOCK"


class ConsultationLoopError(ParleyError):
    """The ask would go back to somebody who caused it."""

    code = "CONSULTATION_LOOP"


class TooLargeError(ParleyError):
    """It is past one of the server's limits."""

    code = "TOO_LARGE"


_BY_CODE = {kind.code: kind for kind in ParleyError.__subclasses__()}


def from_server(reported: Mapping[str, Any]) -> ParleyError:
    details = dict(reported.get("extensions") or {})
    code, retryable = details.pop("code", "INTERNAL"), details.pop("retryable", False)
    return _BY_CODE.get(code, ParleyError)(reported["message"], code=code, retryable=retryable, details=details)


class UnreachableError(ParleyError):
    """No Parley server answers at the address."""

    code = "UNREACHABLE"


class ThreadFailedError(ParleyError):
    """A delegation ended as FAILED, TIMEOUT or ABANDONED."""

    code = "THREAD_FAILED"

    def __init__(self, thread: Thread) -> None:
        task = f"The task for {thread.child.name}" if thread.child else "The conversation"
        super().__init__(f"{task} ended as {thread.status}{f': {thread.error}' if thread.error else '.'}")
        self.thread = thread


class StageFailedError(ParleyError):
    """A stage ended as FAILED or CANCELLED."""

    code = "STAGE_FAILED"

    def __init__(self, stage: Stage, threads: list[Thread]) -> None:
        super().__init__(
            f"The stage {stage.name} ended as {stage.status}{f': {stage.reason}' if stage.reason else '.'}"
        )
        self.stage = stage
        self.threads = threads


class NotApprovedError(ParleyError):
    """An approval was rejected, expired or was cancelled. It is raised, so that none of these can pass for a yes."""

    code = "NOT_APPROVED"

    def __init__(self, ask: Ask) -> None:
        why = f"it ended as {ask.status} before anybody decided."
        if ask.answered_by:
            why = f"{ask.answered_by.name} rejected it{f': {ask.answer}' if ask.answer else '.'}"
        super().__init__(f"The request was not approved: {why}")
        self.ask = ask


StopReason = Literal["closed", "aborted", "restarted", "removed", "resolved", "shutdown", "lost", "ended"]


class Stopped(asyncio.CancelledError):
    """The work in hand is no longer wanted here. Like any cancellation, it passes through `except Exception`."""

    def __init__(self, reason: StopReason) -> None:
        super().__init__(reason)
        self.reason = reason


class RetryLater(Exception):
    """Raise it from a handler that cannot go on yet, as at a provider's rate limit. It uses up no retry."""

    def __init__(self, seconds: float, why: str) -> None:
        if not 0 < seconds < float("inf"):
            raise ValueError(f"RetryLater takes a number of seconds above 0, not {seconds}.")
        super().__init__(why)
        self.seconds = seconds


class FinalError(Exception):
    """Raise it from a handler whose task would fail again, so that no retry follows."""
