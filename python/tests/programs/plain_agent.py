"""The scenarios' agent in synchronous Python. With a task as its argument, it is the parent instead."""

import sys

from parley_hub import Host, Parley, Stopped, ThreadFailedError, Turn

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
    delegation = Parley().delegate("Coder", sys.argv[1])
    print(delegation.id)
    try:
        print(delegation.result())
    except ThreadFailedError as error:
        print(error)
else:
    host.run()
