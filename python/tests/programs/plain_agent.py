"""The scenarios' agent in synchronous Python. With an agent's name as its argument, it is the parent instead."""

import sys

from parley_hub import Host, Parley, Stopped, Turn

host = Host(concurrency=1)


@host.on_turn
def work(task: Turn) -> str:
    print("started", task.content)
    if task.content == "spend":
        task.usage(cost=2)
        print("resumed")
    if task.content == "hang":
        try:
            task.sleep(3600)
        except Stopped as stop:
            print("stopped", stop.reason)
            raise
    return f"Painted {task.ask('Which colour?').answer}"


if sys.argv[1:]:
    delegation = Parley().delegate(sys.argv[1], "paint")
    print(delegation.id)
    print(delegation.result())
else:
    host.run()
