"""The parent's side of tasks: it hands their questions and results to the user's callbacks until they end."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._inputs import Json, fields
from ._reading import found
from ._scope import Scope
from ._tasks import call
from .errors import ConflictError, ThreadClosedError
from .models import Ask
from .options import Reply

if TYPE_CHECKING:
    from .actions import Actions, AsyncActions

T = TypeVar("T")

OnQuestion = (
    Callable[[Ask, "Actions"], str | Reply | None] | Callable[[Ask, "AsyncActions"], Awaitable[str | Reply | None]]
)
OnReview = Callable[[str, "Actions"], str | None] | Callable[[str, "AsyncActions"], Awaitable[str | None]]


def may_need_parent(event: Json) -> bool:
    """A result that closes its thread is left out, since the closing has an event of its own."""
    message = event.get("message")
    return not message or message["keepOpen"] or message["type"] not in ("DELEGATION", "STATUS", "COMPLETION")


class Parent(Generic[T]):
    """Runs `watch` once, in the background, however many wait for its result."""

    def __init__(
        self,
        me: "AsyncActions",
        watch: Callable[[], Coroutine[Any, Any, T]],
        on_question: OnQuestion | None,
        on_review: OnReview | None,
    ) -> None:
        self._me = me
        self._watch = watch
        self._on_question = on_question
        self._on_review = on_review
        self._watching: asyncio.Task[T] | None = None
        self._failure: Exception | None = None
        # For each thread, its open asks and its review. They stay after their callback, so that it is called once.
        self.needs: dict[str, dict[str, Scope]] = {}
        # The child may ask before anybody waits for the result.
        if on_question or on_review:
            self._start()

    def _start(self) -> asyncio.Task[T]:
        async def watch() -> T:
            try:
                return await self._watch()
            finally:
                for needs in self.needs.values():
                    for scope in needs.values():
                        scope.stop("shutdown" if self._me._scope.connection.closed else "closed")

        if not self._watching:
            self._watching = self._me._scope.spawn(watch())
        return self._watching

    async def ended(self, timeout: float | None) -> T:
        """A time-out or cancellation ends only this wait."""
        watching = self._start()
        await asyncio.wait([watching], timeout=timeout)
        if self._failure:
            raise self._failure
        if not watching.done():
            raise TimeoutError(f"The work has not ended within {timeout} s, and goes on.")
        if watching.cancelled():
            self._me._scope.check()
        return watching.result()

    async def look(self, thread_id: str) -> str | None:
        """Starts the callbacks that are due, and stops those that are not. Gives a cursor while the thread is open."""
        read = await self._me._scope.query("ReadNeeds", id=thread_id)
        thread = found(read, "thread", thread_id)
        before = self.needs.pop(thread_id, {})
        now: dict[str, Scope] = {}
        for ask in map(Ask.model_validate, thread["openQuestions"]):
            if self._on_question and (not ask.needs_approval or (ask.to and ask.to.kind == "Person")):
                now[ask.id] = before.get(ask.id) or self._begin(self._answer, ask, seed=ask.id, caused_by=ask.id)
        if self._is_to_judge(thread):
            key = f"{thread['review']['resultId']}:{thread['review']['phase']}"
            now[key] = before.get(key) or self._begin(self._judge, {**thread, "id": thread_id}, seed=key)
        for key in before.keys() - now.keys():
            before[key].stop("resolved")
        if now:
            self.needs[thread_id] = now
        return read["cursor"] if thread["status"] == "ACTIVE" else None

    def _is_to_judge(self, thread: Json) -> bool:
        """With no callback, only a result that the child has left open is accepted."""
        review, parent = thread["review"], thread["parent"]
        if not review or not review["resultId"]:
            return False
        if review["phase"] == "PEOPLE":
            return parent["kind"] == "Person" and self._on_review is not None
        return review["reviewer"] == {"name": parent["name"]} and bool(self._on_review or not thread["reviewers"])

    def _begin(self, handle: Callable[[Any, "AsyncActions"], Awaitable[None]], need: object, **about: str) -> Scope:
        """Callbacks run beside the watch, so that one which hangs cannot hide the end. One that raises ends it."""
        me = self._me._inside(**about)

        async def run() -> None:
            try:
                await handle(need, me)
            except Exception as error:
                if not me._scope.stopped and not self._failure:
                    self._failure = error
                    self._start().cancel()

        me._scope.spawn(run())
        return me._scope

    async def _answer(self, ask: Ask, me: "AsyncActions") -> None:
        assert self._on_question
        reply = await call(self._on_question, ask, me._form_for(self._on_question))
        if reply is not None:
            # Somebody else may have been first.
            with suppress(ConflictError, ThreadClosedError):
                await me.answer(ask, reply)

    async def _judge(self, thread: Json, me: "AsyncActions") -> None:
        feedback = self._on_review and await call(
            self._on_review, thread["result"] or "", me._form_for(self._on_review)
        )
        verdict = fields(
            thread_id=thread["id"],
            result_id=thread["review"]["resultId"],
            verdict="SEND_BACK" if feedback else "ACCEPT",
            feedback=feedback or None,
            idempotency_key=f"{me._scope.seed}:review",
        )
        await me._scope.resumed()
        with suppress(ConflictError, ThreadClosedError):
            await me._scope.mutate("GiveVerdict", verdict)
