"""What an actor can do wherever it is: delegate, consult, and look others up."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter
from typing_extensions import TypedDict, Unpack

from ._blocking import Blocking, GetLoop, blocking
from ._documents import DOCUMENTS
from ._inputs import Json, fields, known, take
from ._parent import OnQuestion, OnReview
from ._reading import acknowledge_about, all_pages, read_ask, read_thread
from ._scope import Scope
from ._tasks import is_async
from .delegation import AsyncDelegation, Delegation, Output
from .errors import NotApprovedError, ParleyError
from .models import Agent, Ask, Attachment, Thread
from .options import AskOptions, ConsultOptions, Reply, StageOptions, Strings, Task, TaskOptions
from .stages import AsyncStageHandle, AsyncWorkflowRun, StageHandle, WorkflowRun

WITHDRAW_SECONDS = 2


class Callbacks(TypedDict, total=False):
    """Each may be `async` or plain. Its second argument acts in the same form, on behalf of what it was given.

    `on_question` returns the answer, or None to leave the question to people.
    `on_review` returns text to send the work back, or None to accept it.
    """

    on_question: OnQuestion | None
    on_review: OnReview | None


class StartOptions(Callbacks, total=False):
    """`run` is the key of the run to join. An `idempotency_key` finds the same work again from another process."""

    run: str
    idempotency_key: str


class DelegateOptions(TaskOptions, StartOptions, total=False):
    pass


class StartStageOptions(StageOptions, StartOptions, total=False):
    follows: AsyncStageHandle | StageHandle


def reply_fields(reply: object) -> Json:
    if isinstance(reply, str):
        return {"answer": reply}
    if isinstance(reply, Reply):
        return vars(reply).copy()
    raise TypeError(f"An answer must be text or a Reply, not {type(reply).__name__}.")


class AsyncActions:
    """What a client, a turn and a callback have in common. Inside a thread, all of it is tied to that thread."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    async def delegate(
        self, child: str | None, content: str, *, output: type[Output] | None = None, **options: Unpack[DelegateOptions]
    ) -> AsyncDelegation[Output]:
        """Hands a task to a child, or with None to whoever has the `capability`. Returns once it is stored.

        With a type as `output`, such as a pydantic model, the child's result has to fit it, and comes back as one.
        """
        given = known(options, DelegateOptions)
        start = take(given, StartOptions)
        if output:
            given.setdefault("output_schema", TypeAdapter(output).json_schema())
        made = await self._start("CreateThread", start, task=fields(child=child, content=content, **given))
        return AsyncDelegation(self, made["thread"]["id"], output, start.get("on_question"), start.get("on_review"))

    async def follow(
        self, thread_id: str, *, output: type[Output] | None = None, **callbacks: Unpack[Callbacks]
    ) -> AsyncDelegation[Output]:
        """Takes up the parent's side of a thread that exists already."""
        given = known(callbacks, Callbacks)
        return AsyncDelegation(self, thread_id, output, given.get("on_question"), given.get("on_review"))

    async def start_stage(
        self, name: str, tasks: Sequence[Task], **options: Unpack[StartStageOptions]
    ) -> AsyncStageHandle:
        """Delegates several tasks with one outcome. With `follows`, it starts when that stage has succeeded."""
        given = known(options, StartStageOptions)
        start = take(given, StartOptions)
        if follows := given.pop("follows", None):
            given["follows_stage_id"] = follows.id
        inputs = [fields(**known(task, Task)) for task in tasks]
        stage = (await self._start("StartStage", start, name=name, tasks=inputs, **given))["stage"]
        return AsyncStageHandle(
            self, stage["id"], stage["run"]["key"], start.get("on_question"), start.get("on_review")
        )

    async def start_workflow(
        self,
        name: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        definition: Mapping[str, Any] | None = None,
        **options: Unpack[StartOptions],
    ) -> AsyncWorkflowRun:
        """Starts the saved workflow of that name, or else the `definition` that is given."""
        start = known(options, StartOptions)
        made = await self._start("StartWorkflow", start, name=name, inputs=inputs, definition=definition)
        return AsyncWorkflowRun(self, made["run"]["key"], start.get("on_question"), start.get("on_review"))

    async def consult(
        self, to: str | None, question: str, *, wait: bool = True, **options: Unpack[ConsultOptions]
    ) -> Ask:
        """Asks one actor, or people if `to` is None. Returns when the ask is answered, expires or is cancelled."""
        made = await self._consulting("Consult", options, to=to, question=question)
        return (await self._resolutions([made["consultation"]["id"]], wait))[0]

    async def broadcast(
        self, to: Strings, question: str, *, wait: bool = True, **options: Unpack[ConsultOptions]
    ) -> list[Ask]:
        """Asks several at once, and returns when each ask has ended."""
        made = await self._consulting("Broadcast", options, to=to, question=question)
        return await self._resolutions([ask["id"] for ask in made["consultations"]], wait)

    async def escalate(
        self, conflict: str, *, context: str | None = None, wait: bool = True, **options: Unpack[AskOptions]
    ) -> Ask:
        """Takes a conflict to the dispatcher, or to people. Do not proceed unless it comes back ANSWERED."""
        made = await self._consulting("Escalate", known(options, AskOptions), conflict=conflict, context=context)
        return (await self._resolutions([made["consultation"]["id"]], wait))[0]

    async def request_approval(self, question: str, **options: Unpack[ConsultOptions]) -> Ask:
        """Returns only if a person approves. Anything else raises a NotApprovedError."""
        options["needs_approval"] = True
        ask = await self.consult(None, question, wait=True, **options)
        if ask.decision != "APPROVED":
            raise NotApprovedError(ask)
        return ask

    async def answer(self, ask: Ask | str, reply: str | Reply) -> Ask:
        """Answers a question or consultation. The first answer wins, and a later one raises a ConflictError."""
        input = self._scope.keyed(None, ask_id=ask if isinstance(ask, str) else ask.id, **reply_fields(reply))
        await self._scope.resumed()
        return Ask.model_validate((await self._scope.mutate("Answer", input))["ask"])

    async def wait_for_ask(self, ask: Ask | str) -> Ask:
        """Waits for an ask that was made with `wait=False`. Cancelling this wait does not withdraw it."""
        return await read_ask(self._scope, ask if isinstance(ask, str) else ask.id, wait=True)

    async def find_agents(self, *, capability: str | None = None, online: bool | None = None) -> list[Agent]:
        """The agents that have a capability, or else all."""
        nodes = await all_pages(
            self._scope, "Agents", lambda data: data["agents"], capability=capability, online=online
        )
        return [Agent.model_validate(node) for node in nodes]

    async def read_thread(self, thread_id: str) -> Thread:
        """The thread as it is now."""
        return await read_thread(self._scope, thread_id)

    async def download(self, attachment: Attachment) -> bytes:
        """The bytes of a file that came with a message."""
        self._scope.check()
        return await self._scope.connection.download(attachment.id)

    async def request(self, query: str, /, **variables: Any) -> dict[str, Any]:
        """Runs a GraphQL operation of your own. It may be sent twice, so give a mutation an idempotency key."""
        return await self._scope.request(query, variables)

    def _inside(self, **changes: Any) -> "AsyncActions":
        return AsyncActions(self._scope.inside(**changes))

    def _synchronous(self, loop: GetLoop) -> "Actions":
        return Actions(self, loop)

    def _form_for(self, function: Callable[..., object]) -> "AsyncActions | Actions":
        loop = asyncio.get_running_loop()
        return self if is_async(function) else self._synchronous(lambda: loop)

    async def _start(self, name: str, start: Json, /, **input: Any) -> Json:
        scope = self._scope
        place = {"run": start.get("run"), "outer_thread_id": scope.thread_id, "attempt": scope.attempt}
        await scope.resumed()
        return await scope.mutate(name, scope.keyed(start.get("idempotency_key"), **place, **input))

    def _ask_options(self, given: Json) -> Json:
        return fields(**{"caused_by": self._scope.caused_by, **take(given, AskOptions)})

    async def _consulting(self, name: str, options: Mapping[str, Any], /, **own: Any) -> Json:
        scope, given = self._scope, known(options, ConsultOptions)
        ask = self._ask_options(given)
        await scope.resumed()
        input = scope.keyed(None, thread_id=scope.thread_id, attempt=scope.attempt, ask=ask, **own, **given)
        return await scope.mutate(name, input)

    async def _resolutions(self, ids: list[str], wait: bool) -> list[Ask]:
        """Waits for the caller's own asks. Giving up withdraws them, so that nobody answers in vain."""
        asks: list[Ask] = []
        try:
            for id in ids:
                asks.append(await read_ask(self._scope, id, wait=wait))
        except asyncio.CancelledError:
            await self._withdraw(ids[len(asks) :])
            raise
        if wait:
            await acknowledge_about(self._scope, [ask.id for ask in asks if ask.kind == "Consultation"])
            await self._scope.resumed()
        return asks

    async def _withdraw(self, ids: list[str]) -> None:
        scope = self._scope
        # When a loop ends, it cancels all its tasks in no order, and the host has yet to say why.
        await asyncio.sleep(0)
        # The next attempt asks again, and finds it still open.
        if scope.stopped in ("shutdown", "lost"):
            return

        async def cancel(id: str) -> None:
            with suppress(ParleyError):
                variables = {"input": {"askId": id}}
                await scope.connection.request(
                    DOCUMENTS["CancelAsk"], variables, token=scope.root.token, once=WITHDRAW_SECONDS
                )

        await asyncio.gather(*map(cancel, ids))


class Actions(Blocking[AsyncActions]):
    """The synchronous form of AsyncActions."""

    def delegate(
        self, child: str | None, content: str, *, output: type[Output] | None = None, **options: Unpack[DelegateOptions]
    ) -> Delegation[Output]:
        """Hands a task to a child, or with None to whoever has the `capability`. Returns once it is stored.

        With a type as `output`, such as a pydantic model, the child's result has to fit it, and comes back as one.
        """
        return Delegation(self._run(lambda: self._inner.delegate(child, content, output=output, **options)), self._loop)

    def follow(
        self, thread_id: str, *, output: type[Output] | None = None, **callbacks: Unpack[Callbacks]
    ) -> Delegation[Output]:
        """Takes up the parent's side of a thread that exists already."""
        return Delegation(self._run(lambda: self._inner.follow(thread_id, output=output, **callbacks)), self._loop)

    def start_stage(self, name: str, tasks: Sequence[Task], **options: Unpack[StartStageOptions]) -> StageHandle:
        """Delegates several tasks with one outcome. With `follows`, it starts when that stage has succeeded."""
        return StageHandle(self._run(self._inner.start_stage, name, tasks, **options), self._loop)

    def start_workflow(
        self,
        name: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        definition: Mapping[str, Any] | None = None,
        **options: Unpack[StartOptions],
    ) -> WorkflowRun:
        """Starts the saved workflow of that name, or else the `definition` that is given."""
        run = self._run(self._inner.start_workflow, name, inputs, definition=definition, **options)
        return WorkflowRun(run, self._loop)

    consult = blocking(AsyncActions.consult)
    broadcast = blocking(AsyncActions.broadcast)
    escalate = blocking(AsyncActions.escalate)
    request_approval = blocking(AsyncActions.request_approval)
    answer = blocking(AsyncActions.answer)
    wait_for_ask = blocking(AsyncActions.wait_for_ask)
    find_agents = blocking(AsyncActions.find_agents)
    read_thread = blocking(AsyncActions.read_thread)
    download = blocking(AsyncActions.download)
    request = blocking(AsyncActions.request)
