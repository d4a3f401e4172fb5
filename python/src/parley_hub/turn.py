"""What a host gives its handlers."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from typing_extensions import Unpack

from ._blocking import GetLoop, blocking
from ._inputs import Json
from ._reports import UsageReports
from ._scope import Scope
from ._tasks import call, call_on, log, spawn
from .actions import Actions, AsyncActions
from .errors import ParleyError, StopReason
from .models import Ask, Message, Thread, TurnKind
from .options import Usage
from .work import AsyncWork, Work

OnGuidance = TypeVar("OnGuidance", bound=Callable[[Message], object])
OnStop = TypeVar("OnStop", bound=Callable[[], object])

MAX_NOTE_LENGTH = 2000


class AsyncTurn(AsyncWork):
    """One message for a handler to deal with, and everything that it can do about it."""

    id: str
    """The same whenever this turn runs again."""
    kind: TurnKind
    """TASK, REVISION for work that was sent back, LANDING, MESSAGE or QUESTION."""
    thread: Thread
    """As it was when the turn began."""
    message: Message
    content: str
    """The message's text."""
    question: Ask | None
    """Set if the message is a QUESTION."""
    checkpoint: Any
    """What this agent last saved in the thread before this turn, on any worker."""
    token: str
    """Acts inside this thread, and ends with the attempt. Give it to any program that the handler starts."""
    traceparent: str | None
    """The W3C trace context for the agent's own spans, if the server sends traces."""

    def __init__(self, scope: Scope, claimed: Json, thread: Thread, agent: str, activity_seconds: float) -> None:
        super().__init__(scope)
        self.id, self.kind, self.token = claimed["id"], claimed["kind"], claimed["token"]
        self.thread = thread
        self.message = Message.model_validate(claimed["message"])
        self.content = self.message.content
        self.question = claimed["ask"] and Ask.model_validate(claimed["ask"])
        self.checkpoint = claimed["checkpoint"]
        self.traceparent = claimed["traceparent"]
        self._agent = agent
        self._activity_seconds = activity_seconds
        self._reported_at = time.monotonic()
        self._note = ""
        self._reporting: asyncio.Task[None] | None = None
        self._listener: Callable[[Message], object] | None = None
        self._waiting: list[Message] = []
        self._given: set[str] = set()
        self._giving = asyncio.Lock()
        # Chat that the handler has been shown, and that the server does not yet know as seen.
        self._shown: dict[str, Message] = {}
        self._on_stop: set[asyncio.Task[None]] = set()

    @property
    def stopped(self) -> StopReason | None:
        """Why the work is no longer wanted here, if it is not."""
        return self._scope.stopped

    @property
    def paused(self) -> bool:
        """Whether the work is paused. Asks, delegations and reports then wait, but a result can still be handed in."""
        return self._scope.paused_at is not None

    async def resumed(self) -> None:
        """Waits out any pause, and raises Stopped after a stop. It belongs before anything that costs money."""
        await self._scope.resumed()

    def active(self, note: str = "") -> None:
        """Shows that the handler is getting somewhere. It returns at once, and a status follows in good time."""
        call_on(self._event_loop, self._note_activity, note)

    def on_guidance(self, listener: OnGuidance) -> OnGuidance:
        """Has a function called with each piece of guidance as it comes. Unless it raises, that counts as seen."""
        self._listener = listener
        call_on(self._event_loop, lambda: self._guide(self._waiting))
        return listener

    def on_stop(self, listener: OnStop) -> OnStop:
        """Has a function called if the turn is stopped, as to end a program for which the handler waits."""

        async def listen() -> None:
            await self._scope.until_stopped()
            try:
                if self.stopped != "ended":
                    await call(listener)
            except Exception:
                log.exception("A listener for the stop of %s has failed.", self.thread_id)

        call_on(self._event_loop, lambda: self._on_stop.add(spawn(listen())))
        return listener

    def draft(self, delta: str) -> None:
        super().draft(delta)
        self.active()

    async def status(self, content: str, *, progress: float | None = None) -> None:
        self._reported_at, self._note = time.monotonic(), ""
        if self._reporting and self._reporting is not asyncio.current_task():
            self._reporting.cancel()
        self._reporting = None
        await super().status(content, progress=progress)

    async def history(self) -> list[Message]:
        messages = await super().history()
        if self._scope.attempt:
            self._shown |= {one.id: one for one in messages if one.type == "CHAT" and one.sender.name != self._agent}
        return messages

    def _synchronous(self, loop: GetLoop) -> "Turn":
        return Turn(self, loop)

    def _note_pause(self, payload: Json) -> None:
        # The answer to the report that brought a pause about comes before the heartbeat that tells of it.
        if payload["thread"]["state"] == "PAUSED":
            self._scope.set_paused(True)

    def _note_activity(self, note: str) -> None:
        async def report() -> None:
            await asyncio.sleep(self._reported_at + self._activity_seconds - time.monotonic())
            if not self._finished:
                await self.status(self._note or "Working")

        self._note = note[:MAX_NOTE_LENGTH] or self._note
        # A task takes a status from its child alone.
        may_report = not self.thread.child or self.thread.child.name == self._agent
        if may_report and not self._reporting and not self.stopped:
            self._reporting = self._scope.spawn(report())

    def _guide(self, waiting: list[Message]) -> None:
        """Takes all the guidance that a heartbeat has brought."""
        self._waiting = waiting
        for message in waiting:
            if self._listener and message.id not in self._given:
                self._given.add(message.id)
                self._scope.spawn(self._give(self._listener, message))

    async def _give(self, listener: Callable[[Message], object], message: Message) -> None:
        async with self._giving:
            self._shown[message.id] = message
            try:
                await call(listener, message)
            except Exception:
                self._shown.pop(message.id, None)
                log.exception("The listener for guidance in %s has failed.", self.thread_id)
                return
        await self._mark_seen([message])

    async def _mark_seen(self, messages: Sequence[Message]) -> None:
        await super()._mark_seen(messages)
        for message in messages:
            self._shown.pop(message.id, None)

    async def _confirm_shown(self) -> None:
        """Before the task ends, so that its senders are not told that it was missed."""
        with suppress(ParleyError):
            await self._mark_seen(list(self._shown.values()))

    async def _finish(self, name: str, input: Json, *, closing: bool = True) -> None:
        if closing:
            await self._confirm_shown()
        await super()._finish(name, input, closing=closing)


class Turn(Work):
    """The synchronous form of AsyncTurn. Once the turn is stopped, its calls raise Stopped."""

    _inner: AsyncTurn

    def __init__(self, inner: AsyncTurn, loop: GetLoop) -> None:
        super().__init__(inner, loop)
        self.id = inner.id
        self.kind = inner.kind
        self.thread = inner.thread
        self.message = inner.message
        self.content = inner.content
        self.question = inner.question
        self.checkpoint = inner.checkpoint
        self.token = inner.token
        self.traceparent = inner.traceparent

    @property
    def stopped(self) -> StopReason | None:
        """Why the work is no longer wanted here, if it is not."""
        return self._inner.stopped

    @property
    def paused(self) -> bool:
        """Whether the work is paused. Asks, delegations and reports then wait, but a result can still be handed in."""
        return self._inner.paused

    def active(self, note: str = "") -> None:
        """Shows that the handler is getting somewhere. It returns at once, and a status follows in good time."""
        self._inner._scope.check()
        self._inner.active(note)

    def on_guidance(self, listener: OnGuidance) -> OnGuidance:
        """Has a function called with each piece of guidance as it comes. Unless it raises, that counts as seen."""
        return self._inner.on_guidance(listener)

    def on_stop(self, listener: OnStop) -> OnStop:
        """Has a function called if the turn is stopped, as to end a program for which the handler waits."""
        return self._inner.on_stop(listener)

    def sleep(self, seconds: float) -> None:
        """Like `time.sleep`, but a stop interrupts it."""

        async def sleep() -> None:
            self._inner._scope.check()
            await asyncio.sleep(seconds)

        self._run(sleep)

    resumed = blocking(AsyncTurn.resumed)


class AsyncConsulting(AsyncActions):
    """What an agent can do while it answers a consultation."""

    traceparent: str | None
    """The W3C trace context for the agent's own spans, if the server sends traces."""

    def __init__(self, scope: Scope, consultation_id: str, traceparent: str | None) -> None:
        super().__init__(scope)
        self.traceparent = traceparent
        self._usage = UsageReports(scope, "ReportConsultationUsage", consultation_id=consultation_id)

    async def usage(self, *, provisional: bool = False, **amounts: Unpack[Usage]) -> None:
        """Adds what the answer has cost, which counts for the thread that asked."""
        await self._usage.report(amounts, provisional)

    def _synchronous(self, loop: GetLoop) -> "Consulting":
        return Consulting(self, loop)


class Consulting(Actions):
    """The synchronous form of AsyncConsulting."""

    def __init__(self, inner: AsyncConsulting, loop: GetLoop) -> None:
        super().__init__(inner, loop)
        self.traceparent = inner.traceparent

    usage = blocking(AsyncConsulting.usage)
