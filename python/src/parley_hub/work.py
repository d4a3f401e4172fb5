"""An agent's side of one thread."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from typing_extensions import Unpack

from ._blocking import blocking
from ._inputs import Json, fields, known, to_json
from ._reading import acknowledge_about, all_pages, found
from ._reports import Drafts, Step, StepInputs, UsageReports
from ._scope import Scope, new_key
from ._tasks import call_on
from .actions import Actions, AsyncActions
from .errors import FinalError, ParleyError, RetryLater
from .models import Ask, Message, StepKind, StepStatus
from .options import CompleteOptions, MessageOptions, QuestionOptions, StepOptions, Strings, Usage

MAX_ERROR_LENGTH = 10_000


def describe(error: BaseException) -> str:
    """An exception as one sentence, without its traceback."""
    speaks_for_itself = isinstance(error, ParleyError | FinalError | RetryLater)
    parts = [str(error)] if speaks_for_itself and str(error) else [type(error).__name__, str(error)]
    return ": ".join(filter(None, parts))[:MAX_ERROR_LENGTH]


def as_text(result: object) -> str:
    return result if isinstance(result, str) else to_json(result)


class AsyncWork(AsyncActions):
    """What an agent can do in a thread. Its writes are stored in the order of the calls."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        assert scope.thread_id
        self.thread_id = scope.thread_id
        self._event_loop = asyncio.get_running_loop()
        self._order = asyncio.Lock()
        self._drafts = Drafts(scope)
        self._steps = StepInputs()
        self._usage = UsageReports(scope, "ReportUsage", thread_id=scope.thread_id)
        # Whether a result has been handed in, and whether that closes the thread.
        self._finished = self._closing = False

    async def ask(self, question: str, *, wait: bool = True, **options: Unpack[QuestionOptions]) -> Ask:
        """Asks the parent. Returns when the question is answered, expires or is cancelled."""
        return await self._asking("QUESTION", question, wait, options)

    async def report_error(self, error: str, *, wait: bool = True, **options: Unpack[QuestionOptions]) -> Ask:
        """Tells the parent of an error that it may be able to mend, and waits as `ask` does."""
        return await self._asking("ERROR", error, wait, options)

    async def status(self, content: str, *, progress: float | None = None) -> None:
        """Reports progress, from 0 to 100."""
        await self._send("STATUS", content, progress=None if progress is None else round(progress))
        await self._scope.resumed()

    async def say(self, content: str, *, to: str | None = None, **options: Unpack[MessageOptions]) -> None:
        """Sends a free message, to one participant or to all."""
        await self._send("CHAT", content, to=to, **known(options, MessageOptions))
        await self._scope.resumed()

    def draft(self, delta: str) -> None:
        """Streams a piece of the next message to those who watch. It returns at once, and any thread may call it."""
        if not isinstance(delta, str):
            raise TypeError(f"A draft must be text, not {type(delta).__name__}.")
        call_on(self._event_loop, self._drafts.add, delta)

    @asynccontextmanager
    async def step(
        self, title: str, *, kind: StepKind = "OTHER", input: str = "", files: Strings = ()
    ) -> AsyncIterator[Step]:
        """Records the block as a tool call, which fails if the block raises."""
        step = Step(new_key())
        await self.report_step(step.key, title=title, kind=kind, input=input, files=files)
        try:
            yield step
        except BaseException as error:
            await self._end_step(step, error)
            raise
        await self._end_step(step, None)

    async def report_step(
        self, key: str, *, output: str | None = None, append: bool = False, **options: Unpack[StepOptions]
    ) -> None:
        """Records a tool call, or news of the one with this key. With `append`, its output is added to."""
        for step in self._steps.of(key, output, append, known(options, StepOptions)):
            self._note_pause(await self._write("ReportSteps", self._here(steps=[step])))
        await self._scope.resumed()

    async def usage(self, *, provisional: bool = False, **amounts: Unpack[Usage]) -> None:
        """Adds what was spent, and waits out a budget's pause. The next report replaces a provisional one."""
        self._note_pause(await self._usage.report(amounts, provisional))
        await self._scope.resumed()

    async def save_checkpoint(self, checkpoint: Any) -> None:
        """Keeps a small JSON value for later turns and attempts, on any worker. A restart drops it."""
        await self._write("SaveCheckpoint", {**self._here(), "checkpoint": checkpoint})

    async def complete(self, result: object, **options: Unpack[CompleteOptions]) -> None:
        """Hands in the result. Anything but text is sent as JSON."""
        message = self._message("COMPLETION", as_text(result), **known(options, CompleteOptions))
        await self._finish("SendMessage", message, closing=not options.get("keep_open"))

    async def fail(self, error: str, *, final: bool = False) -> None:
        """Fails the attempt. After a `final` failure, no retry follows."""
        await self._finish("CloseThread", self._here(outcome="FAILED", error=error, final=final))

    async def accept(self, remark: str | None = None) -> None:
        """In a reviewer's task: accepts the work, and ends the task."""
        await self._finish("GiveVerdict", self._here(verdict="ACCEPT", feedback=remark, idempotency_key=new_key()))

    async def send_back(self, feedback: str) -> None:
        """In a reviewer's task: sends the work back to its author with what to change, and ends the task."""
        await self._finish("GiveVerdict", self._here(verdict="SEND_BACK", feedback=feedback, idempotency_key=new_key()))

    async def history(self) -> list[Message]:
        """Every message of the thread as it is now."""
        id = self.thread_id
        nodes = await all_pages(self._scope, "ReadMessages", lambda data: found(data, "thread", id)["messages"], id=id)
        return [Message.model_validate(node) for node in nodes]

    async def guidance(self) -> list[Message]:
        """What has been said to the task's child and not yet given to it. Its senders then see it as seen."""
        thread = found(await self._scope.query("ReadGuidance", id=self.thread_id), "thread", self.thread_id)
        messages = [Message.model_validate(message) for message in thread["guidance"]]
        await self._mark_seen(messages)
        return messages

    async def _mark_seen(self, messages: Sequence[Message]) -> None:
        await acknowledge_about(self._scope, [message.id for message in messages])

    def _here(self, **input: Any) -> Json:
        return fields(thread_id=self.thread_id, attempt=self._scope.attempt, **input)

    def _message(self, type: str, content: str, /, **more: Any) -> Json:
        return self._here(type=type, content=content, idempotency_key=new_key(), **more)

    async def _write(self, name: str, input: Json) -> Json:
        """It goes out in a pause too, so that nothing is lost. Callers wait afterwards."""
        async with self._order:
            replaces_draft = name == "SendMessage" and input["type"] != "STATUS"
            await (self._drafts.end() if replaces_draft else self._drafts.flush())
            return await self._scope.mutate(name, input)

    async def _send(self, type: str, content: str, /, **more: Any) -> Json:
        return await self._write("SendMessage", self._message(type, content, **more))

    async def _asking(self, type: str, content: str, wait: bool, options: Mapping[str, Any]) -> Ask:
        given = known(options, QuestionOptions)
        ask = self._ask_options(given)
        await self._scope.resumed()
        sent = await self._send(type, content, ask=ask, **given)
        # It is missing if this agent was taken out of the thread just then.
        made = found({"thread": sent["message"]["ask"]}, "thread", self.thread_id)
        return (await self._resolutions([made["id"]], wait))[0]

    async def _finish(self, name: str, input: Json, *, closing: bool = True) -> None:
        """Noted before the request, since the thread's closing can be heard of before its answer."""
        before = self._finished, self._closing
        self._finished, self._closing = True, closing
        try:
            await self._write(name, input)
        except Exception:
            self._finished, self._closing = before
            raise

    async def _end_step(self, step: Step, error: BaseException | None) -> None:
        # The server ends the steps of an attempt that is over.
        if self._scope.stopped or self._closing:
            return
        output = None if step.output is None else as_text(step.output)
        status: StepStatus = "CANCELLED" if error else "SUCCEEDED"
        if isinstance(error, Exception):
            status, output = "FAILED", "\n".join(filter(None, [output, describe(error)]))
        await self.report_step(step.key, status=status, output=output)

    def _note_pause(self, payload: Json) -> None:
        """Only a turn hears of a pause's end, so other work goes on."""


class Work(Actions):
    """The synchronous form of AsyncWork."""

    _inner: AsyncWork

    @property
    def thread_id(self) -> str:
        return self._inner.thread_id

    def draft(self, delta: str) -> None:
        """Streams a piece of the next message to those who watch. It returns at once."""
        self._inner._scope.check()
        self._inner.draft(delta)

    @contextmanager
    def step(self, title: str, *, kind: StepKind = "OTHER", input: str = "", files: Strings = ()) -> Iterator[Step]:
        """Records the block as a tool call, which fails if the block raises."""
        step = Step(new_key())
        self.report_step(step.key, title=title, kind=kind, input=input, files=files)
        try:
            yield step
        except BaseException as error:
            self._run(self._inner._end_step, step, error)
            raise
        self._run(self._inner._end_step, step, None)

    ask = blocking(AsyncWork.ask)
    report_error = blocking(AsyncWork.report_error)
    status = blocking(AsyncWork.status)
    say = blocking(AsyncWork.say)
    report_step = blocking(AsyncWork.report_step)
    usage = blocking(AsyncWork.usage)
    save_checkpoint = blocking(AsyncWork.save_checkpoint)
    complete = blocking(AsyncWork.complete)
    fail = blocking(AsyncWork.fail)
    accept = blocking(AsyncWork.accept)
    send_back = blocking(AsyncWork.send_back)
    history = blocking(AsyncWork.history)
    guidance = blocking(AsyncWork.guidance)
