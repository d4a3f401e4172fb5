"""Runs one claimed turn: calls its handler, passes news on to it, and says how it ended."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._connection import Connection
from ._inputs import Json, fields
from ._reading import whole_thread
from ._scope import Scope, stop_reason
from ._tasks import call, log, spawn
from .actions import reply_fields
from .errors import FinalError, ParleyError, RetryLater, StopReason
from .models import Ask, Message
from .turn import AsyncConsulting, AsyncTurn
from .work import as_text, describe

RELEASE = {"release": True}
# Before a turn that could not start goes back, so that it is not tried again at once.
AFTER_FAULT_SECONDS = 1
# How long a handler may go on after it has closed its own thread. Nobody can restart it then if it hangs.
AFTER_CLOSING_SECONDS = 600


@dataclass
class Settings:
    concurrency: int
    grace_seconds: float
    activity_seconds: float
    worker: str | None
    on_turn: Callable[..., Any] | None = None
    on_consultation: Callable[..., Any] | None = None


class Job:
    def __init__(self, settings: Settings, connection: Connection, agent: str, claimed: Json) -> None:
        self.claimed = claimed
        self.is_consultation = claimed["kind"] == "CONSULTATION"
        self._settings = settings
        self._agent = agent
        self._scope = Scope(connection, token=claimed["token"])
        self._me: AsyncTurn | AsyncConsulting | None = None
        self._guidance: list[Message] = []
        self._cut_off: asyncio.TimerHandle | None = None

    def stop(self, reason: StopReason) -> None:
        if reason != "closed" or not (isinstance(self._me, AsyncTurn) and self._me._closing):
            self._scope.stop(reason)
        elif not self._cut_off:
            self._cut_off = asyncio.get_running_loop().call_later(AFTER_CLOSING_SECONDS, self._scope.stop, reason)

    def hear(self, news: Json, sent_at: float) -> None:
        attempt_id, scope = self.claimed["attemptId"], self._scope
        for stop in news["stops"]:
            if stop["attemptId"] == attempt_id:
                self.stop(stop_reason(stop["reason"]))
        # A report can have told of a pause since this heartbeat was sent.
        if attempt_id in news["paused"] or sent_at > (scope.paused_at or 0):
            scope.set_paused(attempt_id in news["paused"])
        own = [one["message"] for one in news["guidance"] if one["attemptId"] == attempt_id and one["message"]]
        self._guidance = [Message.model_validate(message) for message in own]
        if isinstance(self._me, AsyncTurn):
            self._me._guide(self._guidance)

    async def run(self) -> Json:
        """Once stopped, the handler has its grace, and the host then goes on without it."""
        scope = self._scope
        if scope.stopped:
            return RELEASE
        handling, stopping = scope.spawn(self._handle()), spawn(scope.until_stopped())
        try:
            await asyncio.wait([handling, stopping], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            # The loop is ending, and has cancelled the handler too. A second time would interrupt its clean-up.
            scope.tasks.clear()
            scope.stop("shutdown")
        scope.stop("ended")
        if self._cut_off:
            self._cut_off.cancel()
        listeners = self._me._on_stop if isinstance(self._me, AsyncTurn) else set()
        await asyncio.wait([handling, *listeners], timeout=self._settings.grace_seconds)
        if handling.cancel():
            log.warning(
                "The handler of attempt %s has not ended in its grace, and is left behind.", self.claimed["attemptId"]
            )
        if self._me:
            await self._me._usage.flush()
        return handling.result() if scope.stopped == "ended" else RELEASE

    async def _handle(self) -> Json:
        try:
            return await (self._consult() if self.is_consultation else self._take_turn())
        except RetryLater as later:
            if self._scope.attempt:
                return fields(release=True, retry_after_seconds=later.seconds, error=describe(later))
            # The server holds only a task back.
            await asyncio.sleep(later.seconds)
            return RELEASE
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            # A cancellation is a failure too, unless a stop has caused it. At a loop's end, the stop is yet to come.
            await asyncio.sleep(0)
            if isinstance(error, Exception) or not self._scope.stopped:
                log.exception("The handler of attempt %s has failed.", self.claimed["attemptId"])
            if isinstance(self._me, AsyncTurn) and self._me.kind == "TASK" and not self._scope.stopped:
                await self._me._confirm_shown()
            return fields(error=describe(error), final=isinstance(error, FinalError))

    async def _take_turn(self) -> Json:
        scope, handler = self._scope, self._settings.on_turn
        if not self.claimed["thread"] or not self.claimed["message"]:
            return RELEASE
        if not handler:
            raise FinalError(f"{self._agent} only answers consultations.")
        try:
            thread = await whole_thread(scope, self.claimed["thread"])
        except ParleyError as error:
            log.warning("A turn could not start: %s", error)
            await asyncio.sleep(AFTER_FAULT_SECONDS)
            return RELEASE
        scope.thread_id = thread.id
        if thread.child and thread.child.name == self._agent and not thread.in_review:
            scope.attempt = thread.attempt
        turn = self._me = AsyncTurn(scope, self.claimed, thread, self._agent, self._settings.activity_seconds)
        turn._guide(self._guidance)
        reply = await call(handler, turn._form_for(handler))
        await turn._drafts.flush()
        if reply is None or turn._finished:
            return {}
        if turn.kind == "TASK":
            await turn._confirm_shown()
        return {"reply": as_text(reply)}

    async def _consult(self) -> Json:
        handler = self._settings.on_consultation
        if not handler or not self.claimed["ask"]:
            return RELEASE
        ask = Ask.model_validate(self.claimed["ask"])
        me = self._me = AsyncConsulting(self._scope, ask.id, self.claimed["traceparent"])
        reply = await call(handler, ask, me._form_for(handler))
        if reply is None:
            return {}
        given = reply_fields(reply)
        return fields(reply=given["answer"], confidence=given.get("confidence"), sources=given.get("sources"))
