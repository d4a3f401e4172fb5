"""The parent's side of one task."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, cast

from pydantic import TypeAdapter
from typing_extensions import TypeVar

from ._blocking import Blocking, blocking
from ._parent import OnQuestion, OnReview, Parent, may_need_parent
from ._reading import acknowledge_about, next_change, read_thread
from .errors import ThreadClosedError, ThreadFailedError
from .models import Event, Thread

if TYPE_CHECKING:
    from .actions import AsyncActions

Output = TypeVar("Output", default=str)


class AsyncDelegation(Generic[Output]):
    """A task that has been handed over. Iterating over it gives its events, from its start until it closes."""

    def __init__(
        self,
        me: "AsyncActions",
        id: str,
        output: type[Output] | None,
        on_question: OnQuestion | None,
        on_review: OnReview | None,
    ) -> None:
        self.id = id
        self._scope = me._scope
        self._output = output
        self._parent = Parent(me, self._watch, on_question, on_review)

    async def result(self, timeout: float | None = None) -> Output:
        """The child's result. Raises a ThreadFailedError unless the thread ends as COMPLETED."""
        thread = await self.ended(timeout)
        if thread.status != "COMPLETED":
            raise ThreadFailedError(thread)
        text = thread.result or ""
        return TypeAdapter(self._output).validate_json(text) if self._output else cast(Output, text)

    async def ended(self, timeout: float | None = None) -> Thread:
        """The thread once it has closed, whatever the outcome. After a TimeoutError, the task goes on."""
        return await self._parent.ended(timeout)

    async def say(self, content: str) -> None:
        """Adds guidance or a correction."""
        await self._write("SendMessage", type="CHAT", content=content)

    async def abort(self, reason: str = "") -> None:
        """Closes the thread as ABANDONED, unless it has closed already."""
        with suppress(ThreadClosedError):
            await self._write("SendMessage", type="ABORT", content=reason)

    async def restart(self) -> None:
        """Has the child drop what it is doing and begin again."""
        await self._write("RestartThread")

    async def __aiter__(self) -> AsyncIterator[Event]:
        async for event in self._scope.follow("ThreadEvents", id=self.id, after=None):
            yield Event.model_validate(event)

    async def _write(self, name: str, /, **input: str) -> None:
        await self._scope.resumed()
        await self._scope.mutate(name, self._scope.keyed(None, thread_id=self.id, **input))

    async def _watch(self) -> Thread:
        while cursor := await self._parent.look(self.id):
            await next_change(self._scope, "ThreadChanges", may_need_parent, id=self.id, after=cursor)
        await acknowledge_about(self._scope, [self.id])
        return await read_thread(self._scope, self.id)


class Delegation(Blocking[AsyncDelegation[Output]], Generic[Output]):
    """The synchronous form of AsyncDelegation."""

    @property
    def id(self) -> str:
        return self._inner.id

    def result(self, timeout: float | None = None) -> Output:
        """The child's result. Raises a ThreadFailedError unless the thread ends as COMPLETED."""
        return self._run(self._inner.result, timeout)

    ended = blocking(AsyncDelegation.ended)
    say = blocking(AsyncDelegation.say)
    abort = blocking(AsyncDelegation.abort)
    restart = blocking(AsyncDelegation.restart)

    def __iter__(self) -> Iterator[Event]:
        return self._iterate(aiter(self._inner))
