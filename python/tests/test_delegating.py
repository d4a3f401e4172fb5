"""The parent's side: tasks, asks, reviews, stages and workflows."""

import asyncio
import pickle
from typing import Any

import pytest
from pydantic import BaseModel
from support import Team, eventually, hosting, soon
from typing_extensions import assert_type

from parley_hub import (
    Actions,
    Ask,
    AsyncActions,
    AsyncTurn,
    Capability,
    ConflictError,
    NotApprovedError,
    NotFoundError,
    Parley,
    Reply,
    StageFailedError,
    ThreadFailedError,
    Turn,
)


class Plan(BaseModel):
    first_step: str
    days: int


def asking(task: Turn) -> str:
    if task.content == "Fail":
        raise ValueError("No paint")
    before = "".join(f" after {prior.result}" for prior in task.thread.prior_results)
    return f"{task.content} {task.ask('Which colour?').answer}{before}"


def test_the_plain_form_needs_no_loop(team: Team) -> None:
    def plan(task: Turn) -> object:
        if task.kind == "TASK":
            return {"first_step": "A misfit"}
        return f"Here it is:\n```json\n{Plan(first_step=task.thread.arguments['to_do'], days=2).model_dump_json()}\n```"

    with Parley(team.admin.url, team.admin.token) as admin:
        planner = admin.register_agent("Planner", capabilities=["guess"])
        planner.set_capabilities([Capability(name="plan", input_schema={"required": ["to_do"]})])
        assert [agent.name for agent in admin.find_agents(capability="plan")] == [planner.me().name]
        events = admin.events(kinds=["THREAD_CLOSED"])
        task = admin.delegate(None, "Plan it", capability="plan", arguments={"to_do": "Dig"}, output=Plan)
        with pytest.raises(TimeoutError, match="goes on"):
            task.result(timeout=0.01)
        with planner, hosting(planner, plan):
            assert assert_type(task.result(60), Plan) == Plan(first_step="Dig", days=2)
        assert next(events).thread_id == task.id
        assert [event.kind for event in task][-1] == "THREAD_CLOSED"

        by_hand = admin.delegate("Coder", "Do it with no host")
        with Parley(team.coder.url, team.coder.token) as coder:
            coder.work(by_hand.id).complete("Done by hand")
        assert assert_type(admin.follow(by_hand.id).result(60), str) == "Done by hand"


async def test_a_question_passes_up_a_tier_and_is_withdrawn_if_somebody_else_answers(team: Team) -> None:
    async def pass_up(question: Ask, me: AsyncActions) -> str | None:
        return (await me.consult("Expert", question.question)).answer

    async def consultations() -> Any:
        query = "{ asks(filter: { kind: CONSULTATION }) { nodes { id status causedBy { id } } } }"
        return (await team.admin.request(query))["asks"]["nodes"]

    async def consultation(place: int) -> Any:
        return next(iter((await consultations())[place:]), None)

    async with hosting(team.coder, asking):
        task = await team.lead.delegate("Coder", "Paint", on_question=pass_up)
        await team.expert.answer((await eventually(lambda: consultation(0)))["id"], "red")
        assert await soon(task.result()) == "Paint red"

        task = await team.lead.delegate("Coder", "Paint", on_question=pass_up)
        second = await eventually(lambda: consultation(1))
        await team.admin.answer(second["causedBy"]["id"], "blue")
        assert await soon(task.result()) == "Paint blue"
        await eventually(lambda: consultation(1), {**second, "status": "CANCELLED"})


async def test_a_failure_of_the_child_or_of_a_callback_is_raised_to_the_parent(team: Team) -> None:
    def broken(question: Ask, me: Actions) -> str:
        raise LookupError("No colours")

    async with hosting(team.coder, asking):
        with pytest.raises(ThreadFailedError, match="for Coder ended as FAILED: ValueError: No paint") as failure:
            await soon((await team.lead.delegate("Coder", "Fail")).result())
        copy = pickle.loads(pickle.dumps(failure.value))
        assert (str(copy), copy.code, copy.thread.status) == (str(failure.value), "THREAD_FAILED", "FAILED")
        with pytest.raises(LookupError, match="No colours"):
            await soon((await team.lead.delegate("Coder", "Paint", on_question=broken)).result())


async def test_asks_end_with_an_answer_a_refusal_or_a_withdrawal(team: Team) -> None:
    approving = asyncio.create_task(team.coder.request_approval("Deploy?"))
    await team.admin.answer(await team.open_ask(), Reply("Go", decision="APPROVED"))
    assert (await soon(approving)).answer == "Go"

    approving = asyncio.create_task(team.coder.request_approval("Deploy again?"))
    ask = await team.admin.answer(await team.open_ask(), Reply("Not on Friday", decision="REJECTED"))
    with pytest.raises(NotApprovedError, match="admin rejected it: Not on Friday"):
        await soon(approving)
    with pytest.raises(ConflictError):
        await team.admin.answer(ask, Reply("Go", decision="APPROVED"))

    with pytest.raises(NotApprovedError, match="EXPIRED"):
        await soon(team.coder.request_approval("Anybody?", expire_after_seconds=0.01, default_answer="Go"))

    asks = await team.coder.broadcast(["Lead", "Expert"], "Ready?", wait=False)
    await team.lead.answer(asks[0], "Yes")
    await team.expert.answer(asks[1], "No")
    assert [(await team.coder.wait_for_ask(one)).answer for one in asks] == ["Yes", "No"]

    escalating = asyncio.create_task(team.coder.escalate("Two specs disagree", context="A and B"))
    ask = await team.open_ask()
    assert (ask.type, ask.context, ask.sender.name) == ("ESCALATION", "A and B", "Coder")
    escalating.cancel()
    assert (await soon(team.admin.wait_for_ask(ask))).status == "CANCELLED"


async def test_work_goes_past_a_reviewer_and_its_parent(team: Team) -> None:
    async def write(turn: AsyncTurn) -> str | None:
        if turn.content == "Leave it open":
            await turn.complete("Left open", keep_open=True)
        return "Draft" if turn.kind == "TASK" else f"Now with {turn.content}"

    def review(turn: Turn) -> None:
        assert turn.thread.review_of_id
        if "Now with" in turn.content:
            turn.accept()
        else:
            turn.send_back("tests")

    judged = []

    def judge(result: str, me: Actions) -> str | None:
        judged.append(result)
        return None if "docs" in result else "docs"

    async with hosting(team.coder, write), hosting(team.expert, review):
        task = await team.lead.delegate("Coder", "Write", reviewers=["Expert", "Lead"], on_review=judge)
        assert await soon(task.result()) == "Now with docs"
        assert judged == ["Now with tests", "Now with docs"]
        assert await soon((await team.lead.delegate("Coder", "Leave it open")).result()) == "Left open"


async def test_stages_follow_each_other_and_their_questions_reach_the_owner(team: Team) -> None:
    async with hosting(team.coder, asking):
        first = await team.lead.start_stage(
            "walls",
            [{"child": "Coder", "content": content} for content in ("North", "Fail", "South")],
            quorum=2,
            on_question=lambda ask, me: "red",
        )
        second = await team.lead.start_stage(
            "roof", [{"child": "Coder", "content": "Roof"}], follows=first, on_question=lambda ask, me: "grey"
        )
        assert await soon(first.result()) == ["North red", "South red"]
        assert (await soon(second.result()))[0].startswith("Roof grey after North red")

    third = await team.lead.start_stage("shed", [{"child": "Coder", "content": "Shed"}])
    await third.cancel()
    with pytest.raises(StageFailedError, match="The stage shed ended as CANCELLED"):
        await soon(third.result())


async def test_a_workflow_gives_each_stages_results_also_inside_a_task(team: Team) -> None:
    definition = {
        "inputs": {"first_job": {}},
        "stages": {
            "base": {"agent": "Coder", "task": "{{ inputs.first_job }}"},
            "top": {"agent": "Coder", "needs": ["base"], "task": "{{ stages.base.result }}, then"},
        },
    }

    def manage(task: Turn) -> object:
        run = task.start_workflow("paint", {"first_job": task.content}, on_question=lambda ask, me: "red")
        return run.result()["base"]

    await team.mutate("saveWorkflow", name="paint", definition=definition)
    async with hosting(team.coder, asking), hosting(team.expert, manage):
        run = await team.lead.start_workflow(
            "paint", {"first_job": "Prime"}, run="one", on_question=lambda ask, me: "red"
        )
        results = await soon(run.result())
        assert (run.key, results["base"]) == ("one", ["Prime red"])
        assert results["top"][0].startswith("Prime red, then red")

        assert await soon((await team.lead.delegate("Expert", "Sand")).result()) == '["Sand red"]'

        failing = await team.lead.start_workflow("own", {"first_job": "Fail"}, definition=definition)
        with pytest.raises(StageFailedError, match="The stage base ended as FAILED"):
            await soon(failing.result())

        unwanted = await team.lead.start_workflow("paint", {"first_job": "Wait"})
        await unwanted.abort()
        assert [one.stage.status for one in (await soon(unwanted.ended())).values()] == ["CANCELLED", "CANCELLED"]


async def test_a_mistake_is_named(team: Team) -> None:
    with pytest.raises(NotFoundError, match="Coder") as refusal:
        await team.lead.delegate("Codr", "Work")
    assert (refusal.value.code, refusal.value.details["nearest"][0]) == ("NOT_FOUND", "Coder")
    with pytest.raises(NotFoundError, match="There is no thread 'thr_none'"):
        await (await team.lead.follow("thr_none")).result()
    with pytest.raises(TypeError, match=r"There is no option 'retrys'.*retries"):
        await team.lead.delegate("Coder", "Work", retrys=1)  # type: ignore[call-arg]
    with pytest.raises(ValueError, match="not JSON compliant"):
        await team.lead.delegate("Coder", "Work", metadata=float("nan"))
