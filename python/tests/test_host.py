"""What a handler can do, and what becomes of it."""

import asyncio
import re
import sys
import threading
import time
from functools import partial
from typing import Any

import pytest
from support import PATIENCE_SECONDS, Team, eventually, hosting, soon

from parley_hub import (
    Ask,
    AsyncTurn,
    Consulting,
    File,
    FinalError,
    Host,
    Message,
    QuestionLimitError,
    Reply,
    RetryLater,
    Stopped,
    ThreadFailedError,
    Turn,
    UnauthenticatedError,
)


async def test_a_handler_reports_status_steps_usage_and_files(team: Team) -> None:
    def build(task: Turn) -> None:
        [plan] = task.message.attachments
        task.status(f"Reading {plan.content_type}", progress=33.3)
        with task.step("Search", kind="SEARCH", input="login") as step:
            step.output = "3 files"
        with pytest.raises(KeyError), task.step("Edit"):
            raise KeyError("form")
        for piece in ("🙂 one", ", two"):
            task.report_step("log", output=piece, append=True, log=True)
        task.report_step("long", input="i" * 9_000_000, output="🙂" * 200_001, status="SUCCEEDED")
        task.usage(model="small", input_tokens=900, provisional=True)
        task.usage(model="small", input_tokens=100, output_tokens=10, cost=0.5)
        task.usage(input_tokens=1)
        with pytest.raises(QuestionLimitError):
            task.ask("May I ask?")
        task.complete(task.download(plan).decode(), attachments=[File("out.bin", b"\x00\xff")])

    plan = team.home / "plan.txt"
    plan.write_text("The plan")
    async with hosting(team.coder, build):
        task = await team.lead.delegate("Coder", "Build it", attachments=[plan], max_questions=0)
        assert await soon(task.result()) == "The plan"

    _, status, result = [event.message async for event in task if event.message]
    assert (status.content, status.progress) == ("Reading text/plain", 33)
    assert await team.lead.download(result.attachments[0]) == b"\x00\xff"
    search, edit, log, long = (await team.read(task.id, "steps { nodes { status output outputLength } }"))["nodes"]
    assert (search["status"], search["output"]) == ("SUCCEEDED", "3 files")
    assert (edit["status"], edit["output"]) == ("FAILED", "KeyError: 'form'")
    assert log["output"] == "🙂 one, two"
    assert (long["status"], long["outputLength"]) == ("SUCCEEDED", 400_002)
    assert await team.read(task.id, "usage { inputTokens cost }") == {"inputTokens": 101, "cost": 0.5}


async def test_drafts_reach_watchers_and_activity_becomes_a_status(team: Team) -> None:
    watched = asyncio.Event()

    async def write(task: AsyncTurn) -> str:
        while not watched.is_set():
            task.draft("🙂")
            await asyncio.sleep(0.02)
        task.active("Polishing")
        await eventually(
            lambda: team.read(task.thread_id, "messages(last: 1) { nodes { content } }"),
            {"nodes": [{"content": "Polishing"}]},
        )
        for letter in "word" * 50:
            task.draft(letter)
        return "Written"

    async def watch(thread_id: str) -> list[Any]:
        drafts = []
        async for draft in team.lead.drafts(thread_id):
            drafts.append(draft)
            watched.set()
        return drafts

    async with hosting(team.coder, write, activity_seconds=0.1):
        task = await team.lead.delegate("Coder", "Write")
        drafts = await soon(watch(task.id))
    assert drafts[-1].delta == "word" * 50
    assert drafts[-1].offset == drafts[0].offset + 2 * sum(len(draft.delta) for draft in drafts[:-1])


async def cancelled_by_itself(task: AsyncTurn) -> None:
    raise asyncio.CancelledError


def final(task: Turn) -> None:
    raise FinalError("It cannot be done")


@pytest.mark.parametrize(
    ("handler", "error", "retries"),
    [
        (lambda task: 1 / 0, "ZeroDivisionError: division by zero", 0),
        (lambda task: sys.exit(3), "sys.exit(3)", 0),
        (lambda task: next(iter(())), "StopIteration", 0),
        (lambda task: object(), "Unable to serialize", 0),
        (lambda task: "x" * 9_000_000, "bytes", 0),
        (lambda task: task.fail("No disk"), "No disk", 0),
        (cancelled_by_itself, "CancelledError", 0),
        (final, "FAILED: It cannot be done", 5),
    ],
)
async def test_a_handler_that_goes_wrong_fails_its_task_once(
    team: Team, handler: Any, error: str, retries: int
) -> None:
    async with hosting(team.coder, handler):
        task = await team.lead.delegate("Coder", "Try", retries=retries)
        with pytest.raises(ThreadFailedError) as failure:
            await soon(task.result())
    assert error in str(failure.value)
    assert await team.outcomes(task.id) == ["FAILED"]


async def test_a_task_that_is_put_off_finds_its_checkpoint(team: Team) -> None:
    async def resume(task: AsyncTurn) -> object:
        if task.checkpoint:
            return task.checkpoint
        await task.save_checkpoint({"next_page": 7})
        raise RetryLater(0.01, "Rate limited")

    async with hosting(team.coder, resume):
        task = await team.lead.delegate("Coder", "Crawl")
        assert await soon(task.result()) == '{"next_page": 7}'
    assert await team.outcomes(task.id) == ["RELEASED", "COMPLETED"]


async def test_a_handler_that_blocks_its_loop_keeps_the_lease(team: Team) -> None:
    async def block(task: AsyncTurn) -> str:
        time.sleep(5)
        return "Awake"

    await team.set_lease(3)
    async with hosting(team.coder, block):
        task = await team.lead.delegate("Coder", "Block")
        assert await soon(task.result()) == "Awake"
    assert await team.outcomes(task.id) == ["COMPLETED"]


async def test_a_plain_handler_hears_of_a_stop_and_its_last_usage_counts(team: Team) -> None:
    waiting, killed, released = threading.Event(), threading.Event(), threading.Event()
    stops = []

    def work(task: Turn) -> str:
        if task.content == "Next":
            return "Done"
        task.on_stop(killed.set)
        waiting.set()
        killed.wait(PATIENCE_SECONDS)
        for call in (partial(task.status, "Too late"), partial(task.usage, cost=1)):
            with pytest.raises(Stopped) as stop:
                call()
            stops.append(stop.value.reason)
        released.wait(PATIENCE_SECONDS)
        return "Too late"

    async with hosting(team.coder, work, concurrency=1, grace_seconds=1):
        task = await team.lead.delegate("Coder", "Ignore the stop")
        await asyncio.to_thread(waiting.wait, PATIENCE_SECONDS)
        await task.abort()
        assert await soon((await team.lead.delegate("Coder", "Next")).result()) == "Done"
        await eventually(lambda: asyncio.sleep(0, stops), ["closed", "closed"])
    released.set()
    assert await team.read(task.id, "usage { cost }") == {"cost": 1}


async def test_guidance_is_seen_however_the_handler_takes_it(team: Team) -> None:
    async def listen(task: AsyncTurn) -> list[str]:
        await task.ask("Anything to add?")
        fetched = await task.guidance()
        heard: asyncio.Queue[Message] = asyncio.Queue()
        await task.ask("And now?")
        task.on_guidance(heard.put)
        second = await heard.get()
        while second.content != "Two":
            second = await heard.get()
        return [fetched[0].content, second.content]

    async def read(task: AsyncTurn) -> str:
        await task.ask("Anything to add?")
        return (await task.history())[2].content

    async with hosting(team.coder, listen), hosting(team.expert, read):
        for child, said, result in (("Coder", ["One", "Two"], '["One", "Two"]'), ("Expert", ["Three"], "Three")):
            task = await team.lead.delegate(child, "Listen")
            for text in said:
                ask = await team.open_ask()
                await task.say(text)
                await team.lead.answer(ask, "Yes")
            assert await soon(task.result()) == result
            assert "GUIDANCE_MISSED" not in [event.kind async for event in task]
            messages = (await team.read(task.id, "messages { nodes { type deliveries { missedAt } } }"))["nodes"]
            assert [one["deliveries"] for one in messages if one["type"] == "CHAT"] == [[{"missedAt": None}]] * len(
                said
            )


async def test_a_task_that_is_left_open_gets_a_turn_for_chat_and_may_go_on_after_its_result(team: Team) -> None:
    kinds: asyncio.Queue[str] = asyncio.Queue()

    async def chat(turn: AsyncTurn) -> None:
        kinds.put_nowait(turn.kind)
        if turn.kind == "MESSAGE":
            await turn.complete(turn.content)
            await soon(task.ended())
            kinds.put_nowait((await turn.read_thread(turn.thread_id)).status)

    async with hosting(team.coder, chat):
        task = await team.lead.delegate("Coder", "Wait for me")
        assert await soon(kinds.get()) == "TASK"
        await task.say("Now")
        assert await soon(task.result()) == "Now"
        assert [await soon(kinds.get()), await soon(kinds.get())] == ["MESSAGE", "COMPLETED"]


async def test_a_full_host_runs_the_work_that_holds_up_its_own(team: Team) -> None:
    def count(task: Turn) -> str:
        left = int(task.content)
        return f"{left} {task.delegate(task.thread.parent.name, str(left - 1)).result()}" if left else "go"

    async with hosting(team.coder, count, concurrency=1), hosting(team.lead, count, concurrency=1):
        assert await soon((await team.lead.delegate("Coder", "3")).result()) == "3 2 1 go"


async def test_a_consultant_answers_or_leaves_it_to_people(team: Team) -> None:
    host = Host(team.expert)

    @host.on_consultation
    def advise(ask: Ask, me: Consulting) -> Reply | None:
        me.usage(cost=0.25)
        return Reply("No", confidence=0.9, sources=["RFC 6151"]) if ask.context else None

    async def build(task: AsyncTurn) -> object:
        known = await task.consult("Expert", "Is MD5 safe?", context="For passwords")
        unknown = await task.consult("Expert", "Is it lunchtime?")
        return [known.answer, known.confidence, known.sources, unknown.answered_by and unknown.answered_by.name]

    async with host, hosting(team.coder, build):
        before = await team.admin.cursor()
        task = await team.lead.delegate("Coder", "Build it")
        escalated = await soon(anext(team.admin.events(after=before, kinds=["ASK_ESCALATED"])))
        assert escalated.ask
        await team.admin.answer(escalated.ask, "Yes")
        assert await soon(task.result()) == '["No", 0.9, ["RFC 6151"], "admin"]'
    assert await team.read(task.id, "usage { cost }") == {"cost": 0.5}


async def test_a_task_and_its_consultation_get_places_in_one_trace(team: Team) -> None:
    expert = Host(team.expert)

    @expert.on_consultation
    def advise(ask: Ask, me: Consulting) -> str | None:
        return me.traceparent

    def build(task: Turn) -> str:
        return f"{task.traceparent} {task.consult('Expert', 'Where are you?').answer}"

    async with expert, hosting(team.coder, build):
        result = await soon((await team.lead.delegate("Coder", "Build it")).result())
    assert re.fullmatch(r"00-(\w{32})-\w{16}-01 00-\1-\w{16}-01", result)


async def test_a_host_raises_when_its_agent_retires(team: Team) -> None:
    serving = asyncio.create_task(hosting(team.coder, lambda task: "Done").serve())
    await soon((await team.lead.delegate("Coder", "Work")).result())
    await team.admin.retire_agent("Coder")
    with pytest.raises(UnauthenticatedError):
        await soon(serving)


async def test_a_loop_that_ends_hands_work_back_and_leaves_its_question_open(team: Team) -> None:
    async def ask(task: AsyncTurn) -> None:
        await task.ask("Still there?")

    asked = threading.Event()

    async def main() -> None:
        serving = asyncio.create_task(hosting(team.coder, ask).serve())
        await asyncio.to_thread(asked.wait, PATIENCE_SECONDS)
        assert not serving.done()

    running = asyncio.create_task(asyncio.to_thread(asyncio.run, main()))
    task = await team.lead.delegate("Coder", "Work")
    await team.open_ask()
    asked.set()
    await soon(running)
    assert await team.outcomes(task.id) == ["RELEASED"]
    assert await team.read(task.id, "openQuestions { question }") == [{"question": "Still there?"}]


def test_a_host_that_is_set_up_wrongly_says_so() -> None:
    with pytest.raises(ValueError, match="concurrency must be"):
        Host(concurrency=0)
    with pytest.raises(RuntimeError, match=r"Put @host\.on_turn above"):
        Host().run()
