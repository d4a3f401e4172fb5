"""The work in hand, from which each call takes what it would otherwise have to be told."""

import asyncio
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ._connection import Connection
from ._documents import DOCUMENTS
from ._inputs import Json, fields, to_json
from ._tasks import spawn
from .errors import Stopped, StopReason, UnauthenticatedError

T = TypeVar("T")

_STOPS: dict[str, StopReason] = {
    "ABORTED": "aborted",
    "RESTARTED": "restarted",
    "REMOVED": "removed",
    "RESOLVED": "resolved",
    "RELEASED": "shutdown",
}


def stop_reason(reason: str) -> StopReason:
    return _STOPS.get(reason, "closed")


def new_key() -> str:
    """It starts with the time, so that the server stores it beside the last one."""
    return f"{time.time_ns() // 1_000_000:x}-{secrets.token_hex(16)}"


@dataclass(eq=False)
class Scope:
    connection: Connection
    # An attempt's token, for as long as that stands in for the connection's own.
    token: str = ""
    thread_id: str | None = None
    attempt: int | None = None
    # The ask that is being answered.
    caused_by: str | None = None
    # Makes keys come out the same when the same work runs again, so that it finds what it did before.
    seed: str | None = None
    # The scope that this one was made in. It holds the token and the pause.
    outer: "Scope | None" = None

    stopped: StopReason | None = field(default=None, init=False)
    paused_at: float | None = field(default=None, init=False)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set, init=False)
    _inner: set["Scope"] = field(default_factory=set, init=False)
    _uses: Counter[str] = field(default_factory=Counter, init=False)
    _changed: asyncio.Event = field(default_factory=asyncio.Event, init=False)

    @property
    def root(self) -> "Scope":
        return self.outer.root if self.outer else self

    def inside(self, **changes: Any) -> "Scope":
        """A scope that can be stopped alone, and stops with this one."""
        inner = replace(self, outer=self, **changes)
        inner.stopped = self.stopped
        self._inner.add(inner)
        return inner

    def keyed(self, given: str | None, /, **input: Any) -> Json:
        made = fields(**input)
        if given is None and self.seed:
            digest = hashlib.sha256(to_json(made).encode(errors="backslashreplace")).hexdigest()[:16]
            self._uses[digest] += 1
            given = f"{self.seed}:{digest}:{self._uses[digest]}"
        return {**made, "idempotencyKey": new_key() if given is None else given}

    def check(self) -> None:
        if self.stopped:
            raise Stopped(self.stopped)
        self.connection.check()

    def adopt(self, task: asyncio.Task[T]) -> asyncio.Task[T]:
        """Has a stop cancel it."""
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        return self.adopt(spawn(work))

    def stop(self, reason: StopReason) -> None:
        if self.stopped:
            return
        self.stopped = reason
        if self.outer:
            self.outer._inner.discard(self)
        for inner in list(self._inner):
            inner.stop(reason)
        # The task that has found out raises for itself. Cancelling it too would interrupt its clean-up.
        for task in self.tasks - {asyncio.current_task()}:
            task.cancel()
        self._announce()

    def set_paused(self, paused: bool) -> None:
        changed = paused != (self.paused_at is not None)
        self.paused_at = time.monotonic() if paused else None
        if changed:
            self._announce()

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def resumed(self) -> None:
        self.check()
        while self.root.paused_at is not None:
            await self.root._changed.wait()
            self.check()

    async def until_stopped(self) -> None:
        while not self.stopped:
            await self._changed.wait()

    async def request(self, query: str, variables: Json) -> Json:
        while True:
            self.check()
            token = self.root.token
            try:
                return await self.connection.request(query, variables, token=token)
            except UnauthenticatedError as error:
                self._refused(token, error)

    async def query(self, name: str, /, **variables: Any) -> Json:
        return await self.request(DOCUMENTS[name], variables)

    async def mutate(self, name: str, input: Json) -> Json:
        """Gives the mutation's payload."""
        payload: Json
        [payload] = (await self.query(name, input=input)).values()
        return payload

    async def follow(self, name: str, /, **variables: Any) -> AsyncGenerator[Json, None]:
        while True:
            self.check()
            token = self.root.token
            try:
                async with aclosing(self.connection.follow(DOCUMENTS[name], variables, token=token)) as results:
                    async for result in results:
                        yield result
                        self.check()
                return
            except UnauthenticatedError as error:
                self._refused(token, error)

    def _refused(self, token: str, error: UnauthenticatedError) -> None:
        """A refusal of an attempt's token is often the first news of a stop."""
        if not token or "outcome" not in error.details:
            raise error
        outcome, stop = error.details["outcome"], error.details.get("stop")
        if outcome in ("COMPLETED", "FAILED") and stop in (None, "CLOSED"):
            # The attempt has given its result. The agent's own token takes over, so that its handler can go on.
            self.root.token = ""
        else:
            self.root.stop(stop_reason(stop) if stop and outcome != "LOST" else "lost")
            self.check()
