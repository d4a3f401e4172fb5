"""Reads that take more than one request: whole lists, and waits."""

from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from ._inputs import Json, fields
from ._scope import Scope
from .errors import NotFoundError, ParleyError
from .models import Ask, TaskResult, Thread


def found(data: Json, what: str, id: str) -> Json:
    value: Json | None = data[what]
    if value is None:
        raise NotFoundError(f"There is no {what} {id!r} that you can see. Check the id.")
    return value


async def all_pages(scope: Scope, name: str, page_in: Callable[[Json], Json], /, **variables: Any) -> list[Json]:
    nodes: list[Json] = []
    after = None
    while True:
        page = page_in(await scope.query(name, after=after, **variables))
        nodes += page["nodes"]
        if not page["pageInfo"]["hasNextPage"]:
            return nodes
        after = page["pageInfo"]["endCursor"]


async def whole_thread(scope: Scope, data: Json) -> Thread:
    """Adds those of the thread's prior results that did not fit into the answer that it came in."""
    thread = Thread.model_validate(data)
    while len(thread.prior_results) < thread.prior_result_count:
        read = (await scope.query("ReadPriorResults", id=thread.id, start=len(thread.prior_results)))["thread"]
        # The thread, or one of the stage before, has been deleted in the meantime.
        if not read or not read["priorResults"]:
            break
        thread.prior_results.extend(map(TaskResult.model_validate, read["priorResults"]))
    return thread


async def read_thread(scope: Scope, id: str) -> Thread:
    return await whole_thread(scope, found(await scope.query("ReadThread", id=id), "thread", id))


async def acknowledge_about(scope: Scope, ids: list[str]) -> None:
    """Takes what has just been read out of the inbox."""
    for start in range(0, len(ids), 100):
        await scope.mutate("AcknowledgeAbout", {"ids": ids[start : start + 100]})


async def next_change(scope: Scope, name: str, matters: Callable[[Json], bool], /, **variables: Any) -> None:
    """Returns when it is worth reading again: at an event that matters, the stream's end, or a restored database."""
    try:
        async with aclosing(scope.follow(name, **variables)) as events:
            async for event in events:
                if matters(event):
                    return
    except ParleyError as error:
        if error.code != "CURSOR_EXPIRED":
            raise


async def read_ask(scope: Scope, id: str, *, wait: bool) -> Ask:
    """It follows the log, because the server's own wait returns at once while somebody is blocked on the caller."""

    def is_about_it(event: Json) -> bool:
        return bool(event.get("ask") and event["ask"]["id"] == id)

    while True:
        read = await scope.query("ReadAsk", id=id)
        ask = Ask.model_validate(found(read, "ask", id))
        if not (wait and ask.is_open):
            return ask
        if ask.kind == "Question" and ask.thread_id:
            # A thread's stream also ends when the asker is shut out of it, and will see no resolution.
            await next_change(scope, "ThreadChanges", is_about_it, id=ask.thread_id, after=read["cursor"])
        else:
            only = fields(kinds=["ASK_RESOLVED"], thread_id=ask.thread_id)
            await next_change(scope, "Changes", is_about_it, filter=only, after=read["cursor"])
