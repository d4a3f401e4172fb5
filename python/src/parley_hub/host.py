"""Puts Python functions to work as an agent."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from typing_extensions import Self

from ._blocking import run_on
from ._job import Settings
from ._tasks import background_loop, call_on, spawn
from ._worker import Worker
from .client import AsyncParley, Parley
from .models import Ask
from .options import Reply
from .turn import AsyncConsulting, AsyncTurn, Consulting, Turn

OnTurn = TypeVar("OnTurn", bound=Callable[[Turn], object] | Callable[[AsyncTurn], Awaitable[object]])
OnConsultation = TypeVar(
    "OnConsultation",
    bound=Callable[[Ask, Consulting], str | Reply | None]
    | Callable[[Ask, AsyncConsulting], Awaitable[str | Reply | None]],
)


class Host:
    """One worker of an agent. Register a handler, and then call `run`, await `serve`, or use it in a `with` block.

    Args:
        client: Says which server and agent. Unless given, PARLEY_URL and PARLEY_TOKEN do.
        concurrency: How many threads, and how many consultations, it handles at once. The rest stay in the queue.
        grace_seconds: How long a stopped handler gets to end before the host goes on without it.
        activity_seconds: The longest that a call of `active` or `draft` goes unreported.
        worker: Its name in attempts, with a random ending. Unless given, the machine and the process id.
    """

    def __init__(
        self,
        client: Parley | AsyncParley | None = None,
        *,
        concurrency: int = 100,
        grace_seconds: float = 5,
        activity_seconds: float = 25,
        worker: str | None = None,
    ) -> None:
        if not isinstance(client, Parley | AsyncParley | None):
            raise TypeError(f"A host takes a Parley or an AsyncParley, not {type(client).__name__}.")
        if not isinstance(concurrency, int) or concurrency < 1:
            raise ValueError(f"concurrency must be a whole number of at least 1, not {concurrency!r}.")
        if not (grace_seconds >= 0 and activity_seconds >= 0):
            raise ValueError("grace_seconds and activity_seconds must be at least 0.")
        self._client = client._inner if isinstance(client, Parley) else client
        self._settings = Settings(concurrency, grace_seconds, activity_seconds, worker)
        self._running: tuple[Worker, asyncio.Task[None]] | None = None

    def on_turn(self, handler: OnTurn) -> OnTurn:
        """Registers the function that gets each task, chat message and question. What it returns is the reply.

        An `async` one gets an AsyncTurn, and a stop cancels it. A plain one gets a Turn, and runs on its own thread.
        """
        if self._settings.on_turn:
            raise RuntimeError("This host has a handler for turns already. Make another host for another agent.")
        self._settings.on_turn = handler
        return handler

    def on_consultation(self, handler: OnConsultation) -> OnConsultation:
        """Registers the function that answers consultations. If it returns None, the consultation goes to people."""
        if self._settings.on_consultation:
            raise RuntimeError("This host has a handler for consultations already.")
        self._settings.on_consultation = handler
        return handler

    def run(self) -> None:
        """Serves until Ctrl-C or SIGTERM, and then hands unfinished work back."""
        asyncio.run(self._serve_until_signalled())

    async def serve(self) -> None:
        """Serves until it is cancelled or stopped. Raises if it cannot go on, as when its token is revoked."""
        async with self:
            assert self._running
            await asyncio.wait([self._running[1]])

    def stop(self) -> None:
        """Has it hand back its work and end. This returns at once, and any thread may call it."""
        if running := self._running:
            call_on(running[0].loop, running[0].close)

    async def __aenter__(self) -> Self:
        if not (self._settings.on_turn or self._settings.on_consultation):
            raise RuntimeError("This host has no handler. Put @host.on_turn above a function.")
        if self._running:
            raise RuntimeError("This host is running already.")
        worker = Worker(self._settings, (self._client or AsyncParley())._scope.connection.copy())
        self._running = worker, await worker.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        assert self._running
        self.stop()
        try:
            await asyncio.shield(self._running[1])
        finally:
            self._running = None

    def __enter__(self) -> Self:
        return run_on(background_loop("parley-hosts"), self.__aenter__)

    def __exit__(self, *_: object) -> None:
        run_on(background_loop("parley-hosts"), self.__aexit__)

    async def _serve_until_signalled(self) -> None:
        serving = spawn(self.serve())
        on_main_thread = threading.current_thread() is threading.main_thread()
        before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if on_main_thread}

        def restore() -> None:
            for number, handler in before.items():
                signal.signal(number, handler)

        def interrupt(*_: object) -> None:
            # A second signal then ends the process, even if a handler blocks the loop.
            restore()
            serving.get_loop().call_soon_threadsafe(serving.cancel)

        for number in before:
            signal.signal(number, interrupt)
        try:
            with suppress(asyncio.CancelledError):
                await serving
        finally:
            restore()
