"""The scenarios' agent in async Python. With a task as its argument, it is the parent instead."""

import asyncio
import sys

from parley_hub import AsyncParley, AsyncTurn, Host, ThreadFailedError

host = Host(concurrency=1)


@host.on_turn
async def work(task: AsyncTurn) -> str:
    print("started", task.content)
    if task.content == "spend":
        await task.usage(cost=2)
        print("resumed")
    if task.content == "hang":
        try:
            await asyncio.Event().wait()
        finally:
            print("stopped", task.stopped)
    return f"Painted {(await task.ask('Which colour?')).answer}"


async def delegate(content: str) -> None:
    async with AsyncParley() as parley:
        delegation = await parley.delegate("Coder", content)
        print(delegation.id)
        try:
            print(await delegation.result())
        except ThreadFailedError as error:
            print(error)


if sys.argv[1:]:
    asyncio.run(delegate(sys.argv[1]))
else:
    host.run()
