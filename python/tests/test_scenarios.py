"""What every SDK has to come through. The same agent is written on each, and runs as a process."""

import asyncio
import sys
from functools import partial
from pathlib import Path

import pytest
from support import Server, Team, eventually, soon

PROGRAMS = Path(__file__).parent / "programs"
Command = list[str | Path]
SDKS: dict[str, Command] = {
    "typescript": ["node", PROGRAMS / "agent.mjs"],
    "async": [sys.executable, PROGRAMS / "async_agent.py"],
    "plain": [sys.executable, PROGRAMS / "plain_agent.py"],
}
PAINTED = ["DELEGATION paint", "QUESTION Which colour?", "ANSWER red", "COMPLETION Painted red"]

on_each_sdk = pytest.mark.parametrize("agent", SDKS.values(), ids=SDKS)


async def test_children_and_parents_outlast_a_restart_of_the_server_in_mid_question(team: Team, server: Server) -> None:
    """One restart serves all the SDKs, since it costs more than the rest of a scenario."""
    pairs = []
    for name, agent in SDKS.items():
        async with await team.admin.register_agent(name) as coder:
            pairs.append((await team.run(coder, agent), await team.run(team.lead, [*agent, name])))
    thread_ids = [await parent.line() for _, parent in pairs]
    questions = [await eventually(partial(team.read, id, "openQuestions { id }")) for id in thread_ids]

    server.kill()
    server.start()

    for (child, parent), thread_id, [question] in zip(pairs, thread_ids, questions, strict=True):
        await team.admin.answer(question["id"], "red")
        assert await parent.line() == "Painted red"
        assert await soon(parent.process.wait()) == 0
        assert await team.transcript(thread_id) == PAINTED
        assert await team.outcomes(thread_id) == ["COMPLETED"]
        assert await child.kill() == "started paint\n"


@on_each_sdk
async def test_two_workers_share_tasks_and_one_takes_over_when_the_other_is_killed(agent: Command, team: Team) -> None:
    await team.set_lease(3)
    first = await team.run(team.coder, agent)
    doomed = await team.lead.delegate("Coder", "paint")
    assert await first.line() == "started paint"
    question = await team.open_ask()
    other = await team.lead.delegate("Coder", "varnish", on_question=lambda ask, me: "clear")
    second = await team.run(team.coder, agent)
    assert await soon(other.result()) == "Painted clear"

    assert await first.kill() == ""
    await team.set_lease(15)
    await eventually(lambda: team.outcomes(doomed.id), ["LOST", None])
    await team.admin.answer(question, "red")

    assert await soon(doomed.result()) == "Painted red"
    assert await team.transcript(doomed.id) == PAINTED
    assert await second.kill() == "started varnish\nstarted paint\n"


@on_each_sdk
async def test_a_worker_obeys_a_restart_an_abort_a_pause_and_a_signal(agent: Command, team: Team) -> None:
    child = await team.run(team.coder, agent)
    hanging = await team.lead.delegate("Coder", "hang")
    assert await child.line() == "started hang"
    await hanging.restart()
    assert [await child.line(), await child.line()] == ["stopped restarted", "started hang"]
    await hanging.abort("No longer needed")
    assert await child.line() == "stopped closed"
    assert await team.outcomes(hanging.id) == ["STOPPED", "STOPPED"]

    costly = await team.lead.delegate("Coder", "spend", budget={"cost": 1})
    assert await child.line() == "started spend"
    await eventually(lambda: team.read(costly.id, "state"), "PAUSED")
    with pytest.raises(asyncio.TimeoutError):
        await asyncio.wait_for(child.line(), 0.3)
    await team.mutate("setBudget", threadId=costly.id, budget={"cost": 10})
    assert await child.line() == "resumed"

    await eventually(lambda: team.read(costly.id, "openQuestions { id }"))
    child.process.terminate()
    assert await soon(child.process.wait()) == 0
    assert await team.outcomes(costly.id) == ["RELEASED"]
    assert await team.read(costly.id, "openQuestions { question }") == [{"question": "Which colour?"}]
