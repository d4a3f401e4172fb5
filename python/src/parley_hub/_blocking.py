"""Gives each async class its synchronous form, which runs the same code on a loop in another thread."""

import asyncio
import functools
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from ._scope import Scope
from ._tasks import call_on, is_current, spawn

P = ParamSpec("P")
T = TypeVar("T")
GetLoop = Callable[[], asyncio.AbstractEventLoop]

# How long Ctrl-C waits for the interrupted call to tidy up, as by withdrawing its ask.
TIDY_SECONDS = 3


def run_on(loop: asyncio.AbstractEventLoop, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Blocks until the work has ended there."""
    if is_current(loop):
        raise RuntimeError("A synchronous call would block the loop that has to run it. Use the async form here.")
    ended = threading.Event()
    tasks: list[asyncio.Task[T]] = []

    def start() -> None:
        tasks.append(spawn(work()))
        tasks[0].add_done_callback(lambda _: ended.set())

    call_on(loop, start)
    try:
        # In slices, since Windows cannot interrupt a wait without end.
        while not ended.wait(0 if loop.is_closed() else 0.5):
            if loop.is_closed():
                raise asyncio.CancelledError
    except KeyboardInterrupt:
        call_on(loop, lambda: [task.cancel() for task in tasks])
        ended.wait(TIDY_SECONDS)
        raise
    return tasks[0].result()


class _Scoped(Protocol):
    _scope: Scope


Inner = TypeVar("Inner", bound=_Scoped, covariant=True)


class Blocking(Generic[Inner]):
    def __init__(self, inner: Inner, loop: GetLoop) -> None:
        self._inner = inner
        self._loop = loop

    def _run(self, method: Callable[P, Coroutine[Any, Any, T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        scope = self._inner._scope

        async def work() -> T:
            if task := asyncio.current_task():
                scope.adopt(task)
            return await method(*args, **kwargs)

        try:
            return run_on(self._loop(), work)
        except asyncio.CancelledError:
            if not scope.stopped and not scope.connection.closed:
                raise
        scope.check()
        raise AssertionError("A scope that has ended always raises.")

    def _iterate(self, items: AsyncIterator[T]) -> Iterator[T]:
        """An iterator that is dropped is closed by its loop, as any async generator is."""

        async def step() -> list[T]:
            async for item in items:
                return [item]
            return []

        while item := self._run(step):
            yield item[0]


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """The synchronous form of an async method, with its signature and documentation."""

    @functools.wraps(method)
    def call(self: Blocking[Any], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = self._run(getattr(self._inner, method.__name__), *args, **kwargs)
        return result

    return call
