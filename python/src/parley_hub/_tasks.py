"""Tasks, threads and background loops."""

import asyncio
import contextvars
import inspect
import logging
import os
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

log = logging.getLogger("parley_hub")

# A loop keeps only weak references to its tasks.
_running: set[asyncio.Task[Any]] = set()
_loops: dict[tuple[str, int], asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def spawn(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """A task that nobody has to await, and whose exception is only for those who do."""
    task = asyncio.ensure_future(work)
    _running.add(task)
    task.add_done_callback(_forget)
    return task


def _forget(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled():
        task.exception()


def abandon(task: asyncio.Task[Any]) -> None:
    """Cancels until it ends, because httpx can swallow a cancellation that comes just as it has connected."""
    if not task.get_loop().is_closed() and task.cancel():
        task.get_loop().call_later(0.1, abandon, task)


async def within(seconds: float, work: Coroutine[Any, Any, T]) -> T:
    """Unlike `asyncio.wait_for`, it never loses a cancellation of its caller."""
    task = spawn(work)
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        abandon(task)
    if not task.done():
        raise TimeoutError("no answer in time")
    return task.result()


def background_loop(name: str = "parley") -> asyncio.AbstractEventLoop:
    """A loop on a thread of its own. A forked process has none of its parent's threads, and so gets another."""
    key = (name, os.getpid())
    with _starting:
        if key not in _loops:
            _loops[key] = asyncio.new_event_loop()
            threading.Thread(target=_loops[key].run_forever, name=name, daemon=True).start()
        return _loops[key]


def is_current(loop: asyncio.AbstractEventLoop) -> bool:
    try:
        return asyncio.get_running_loop() is loop
    except RuntimeError:
        return False


def call_on(loop: asyncio.AbstractEventLoop, function: Callable[..., object], *args: object) -> None:
    """Calls it on the loop from any thread, unless the loop has closed."""
    if is_current(loop):
        function(*args)
    else:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(function, *args)


def is_async(function: Callable[..., object]) -> bool:
    """It sees through decorators and partials, and knows objects that can be called."""
    return any(map(inspect.iscoroutinefunction, (function, inspect.unwrap(function), type(function).__call__)))


async def call(function: Callable[..., Any], *args: object) -> Any:
    """Runs a user's function: an async one here, and a plain one on a thread."""
    result = function(*args) if is_async(function) else await _on_thread(function, *args)
    return await result if inspect.isawaitable(result) else result


async def _on_thread(function: Callable[..., Any], *args: object) -> Any:
    """Not the loop's executor, which has few threads, and keeps a process alive for one that hangs."""
    loop = asyncio.get_running_loop()
    ended = asyncio.Event()
    result: Any = None
    failure: BaseException | None = None

    def run() -> None:
        nonlocal result, failure
        try:
            result = function(*args)
        except SystemExit as error:
            failure = RuntimeError(f"The handler called sys.exit({error.code!r}).")
        except BaseException as error:
            failure = error
        call_on(loop, ended.set)

    threading.Thread(target=contextvars.copy_context().run, args=[run], name="parley-handler", daemon=True).start()
    try:
        await ended.wait()
    except asyncio.CancelledError:
        # A thread cannot be interrupted. Its task lasts as long as it does, unless that is cancelled a second time.
        await ended.wait()
        raise
    if failure:
        raise failure
    return result
