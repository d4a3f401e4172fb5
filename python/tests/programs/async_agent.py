"""The scenarios' agent in async Python. With an agent's name as its argument, it is the parent instead."""

import asyncio
import sys

from parley_hub import AsyncParley, AsyncTurn, Host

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


async def delegate(child: str) -> None:
    async with AsyncParley() as parley:
        delegation = await parley.delegate(child, "paint")
        print(delegation.id)
        print(await delegation.result())


if sys.argv[1:]:
    asyncio.run(delegate(sys.argv[1]))
else:
    host.run()
