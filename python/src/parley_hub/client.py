"""One actor's way to a Parley server."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence

from typing_extensions import Self, Unpack

from ._blocking import blocking, run_on
from ._connection import Connection
from ._inputs import fields, known
from ._scope import Scope
from ._tasks import background_loop
from .actions import Actions, AsyncActions
from .models import Actor, Capability, Draft, Event
from .options import AgentOptions, Strings
from .work import AsyncWork, Work

CONNECT_SECONDS = 10


class AsyncParley(AsyncActions):
    """A client for asyncio. Unless given, `url` is PARLEY_URL or http://127.0.0.1:4000, and `token` is PARLEY_TOKEN.

    A server that has never answered is tried for `connect_seconds`. One that has is tried without end.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, connect_seconds: float = CONNECT_SECONDS
    ) -> None:
        super().__init__(Scope(Connection(url, token, connect_seconds)))

    @property
    def url(self) -> str:
        return self._scope.connection.url

    @property
    def token(self) -> str:
        return self._scope.connection.token

    async def me(self) -> Actor:
        """Whom the token stands for."""
        return Actor.model_validate((await self._scope.query("Me"))["me"])

    async def register_agent(self, name: str, **options: Unpack[AgentOptions]) -> "AsyncParley":
        """Registers an agent, or updates it, and returns a client with its new token."""
        made = await self._scope.mutate("RegisterAgent", fields(name=name, **known(options, AgentOptions)))
        return AsyncParley(self.url, made["token"], connect_seconds=self._scope.connection.connect_seconds)

    async def retire_agent(self, name: str) -> None:
        """Takes an agent out of service."""
        await self._scope.mutate("RetireAgent", fields(name=name))

    async def set_capabilities(self, capabilities: Sequence[Capability | str]) -> None:
        """Replaces what this agent publishes."""
        await self._scope.mutate("SetCapabilities", fields(capabilities=capabilities))

    async def work(self, thread_id: str, *, attempt: int | None = None) -> AsyncWork:
        """The agent's side of a thread, without a host, as for a program that `parley work` runs."""
        return AsyncWork(Scope(self._scope.connection, thread_id=thread_id, attempt=attempt))

    async def cursor(self) -> str:
        """The log's present end, to give to `events` later."""
        cursor: str = (await self._scope.query("Cursor"))["cursor"]
        return cursor

    async def events(
        self,
        *,
        after: str | None = None,
        kinds: Strings | None = None,
        run: str | None = None,
        thread_id: str | None = None,
    ) -> AsyncIterator[Event]:
        """All that this actor may see, with no gap and no repeat: after a cursor, or from the loop's start."""
        only = fields(kinds=kinds, run=run, thread_id=thread_id)
        # Without a cursor, a connection that is lost before the first event would leave a gap.
        async for event in self._scope.follow("Events", filter=only, after=after or await self.cursor()):
            yield Event.model_validate(event)

    async def drafts(self, thread_id: str) -> AsyncIterator[Draft]:
        """The pieces of replies that are being written, until the thread closes."""
        async for draft in self._scope.follow("Drafts", id=thread_id):
            yield Draft.model_validate(draft)

    async def close(self) -> None:
        """Ends every request and wait. What has been delegated goes on."""
        tasks = [task for task in self._scope.tasks if task.cancel()]
        await self._scope.connection.close()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Parley(Actions):
    """The synchronous form of AsyncParley. Threads may share one."""

    _inner: AsyncParley

    def __init__(
        self, url: str | None = None, token: str | None = None, *, connect_seconds: float = CONNECT_SECONDS
    ) -> None:
        super().__init__(AsyncParley(url, token, connect_seconds=connect_seconds), background_loop)

    @property
    def url(self) -> str:
        return self._inner.url

    @property
    def token(self) -> str:
        return self._inner.token

    def register_agent(self, name: str, **options: Unpack[AgentOptions]) -> "Parley":
        """Registers an agent, or updates it, and returns a client with its new token."""
        connection = self._run(self._inner.register_agent, name, **options)._scope.connection
        return Parley(connection.url, connection.token, connect_seconds=connection.connect_seconds)

    def work(self, thread_id: str, *, attempt: int | None = None) -> Work:
        """The agent's side of a thread, without a host, as for a program that `parley work` runs."""
        return Work(self._run(self._inner.work, thread_id, attempt=attempt), self._loop)

    def events(
        self,
        *,
        after: str | None = None,
        kinds: Strings | None = None,
        run: str | None = None,
        thread_id: str | None = None,
    ) -> Iterator[Event]:
        """All that this actor may see, with no gap and no repeat: after a cursor, or from now."""
        return self._iterate(
            self._inner.events(after=after or self.cursor(), kinds=kinds, run=run, thread_id=thread_id)
        )

    def drafts(self, thread_id: str) -> Iterator[Draft]:
        """The pieces of replies that are being written, until the thread closes."""
        return self._iterate(self._inner.drafts(thread_id))

    def close(self) -> None:
        """Ends every request and wait. What has been delegated goes on. A program need not call this to exit."""
        run_on(self._loop(), self._inner.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    me = blocking(AsyncParley.me)
    retire_agent = blocking(AsyncParley.retire_agent)
    set_capabilities = blocking(AsyncParley.set_capabilities)
    cursor = blocking(AsyncParley.cursor)
