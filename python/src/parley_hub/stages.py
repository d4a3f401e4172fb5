"""The owner's side of a stage, and of a workflow's run."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._blocking import Blocking, blocking
from ._inputs import Json, fields
from ._parent import OnQuestion, OnReview, Parent, may_need_parent
from ._reading import acknowledge_about, all_pages, found, next_change, whole_thread
from ._scope import Scope
from .errors import NotFoundError, StageFailedError
from .models import Stage, Thread

if TYPE_CHECKING:
    from .actions import AsyncActions

_KINDS = ["STAGE_STARTED", "STAGE_FINISHED", "MESSAGE_SENT", "ASK_RESOLVED", "THREAD_UPDATED"]


@dataclass(frozen=True)
class StageResult:
    """A stage that has finished, with a thread for each task that started, in the order of the tasks."""

    stage: Stage
    threads: list[Thread]

    @property
    def results(self) -> list[str]:
        """Those of the tasks that completed."""
        return [thread.result or "" for thread in self.threads if thread.status == "COMPLETED"]


async def _tasks_of(scope: Scope, name: str, stage: Stage) -> list[Json]:
    return await all_pages(scope, name, lambda data: found(data, "stage", stage.id)["threads"], id=stage.id)


async def _watch(
    scope: Scope, parent: Parent[Any], run: str, read: Callable[[], Awaitable[list[Stage]]]
) -> list[StageResult]:
    """One stream serves all the tasks, since a stage may have more of them than a process may have sockets."""
    while True:
        cursor = (await scope.query("Cursor"))["cursor"]
        stages = await read()
        if all(stage.finished_at for stage in stages):
            break
        needy = set(parent.needs)
        for stage in stages:
            tasks = await _tasks_of(scope, "ReadStageNeeds", stage) if stage.status == "RUNNING" else []
            needy.update(task["id"] for task in tasks if task["inReview"] or task["openQuestions"])
        for thread_id in needy:
            # A task can be deleted as soon as it has ended.
            with suppress(NotFoundError):
                await parent.look(thread_id)
        await next_change(scope, "Changes", may_need_parent, filter={"run": run, "kinds": _KINDS}, after=cursor)
    ended = []
    for stage in stages:
        threads = [await whole_thread(scope, task) for task in await _tasks_of(scope, "ReadStageThreads", stage)]
        await acknowledge_about(scope, [stage.id, *(thread.id for thread in threads)])
        ended.append(StageResult(stage, threads))
    return ended


def _require_success(ended: list[StageResult]) -> None:
    # A stage that has failed is the reason for those that were cancelled.
    for status in ("FAILED", "CANCELLED"):
        for one in ended:
            if one.stage.status == status:
                raise StageFailedError(one.stage, one.threads)


class AsyncStageHandle:
    """A stage that has been started."""

    def __init__(
        self, me: "AsyncActions", id: str, run: str, on_question: OnQuestion | None, on_review: OnReview | None
    ) -> None:
        self.id = id
        self._scope = me._scope
        self._parent: Parent[list[StageResult]] = Parent(
            me, lambda: _watch(self._scope, self._parent, run, self._read), on_question, on_review
        )

    async def result(self, timeout: float | None = None) -> list[str]:
        """The results of the tasks that completed. Raises a StageFailedError unless the stage succeeds."""
        ended = await self.ended(timeout)
        _require_success([ended])
        return ended.results

    async def ended(self, timeout: float | None = None) -> StageResult:
        """The stage once it has finished, whatever the outcome."""
        return (await self._parent.ended(timeout))[0]

    async def cancel(self) -> None:
        """Ends the stage and its tasks."""
        await self._scope.mutate("CancelStage", fields(stage_id=self.id))

    async def _read(self) -> list[Stage]:
        return [Stage.model_validate(found(await self._scope.query("ReadStage", id=self.id), "stage", self.id))]


class AsyncWorkflowRun:
    """A workflow that has been started. The server takes it to its end, whether or not anybody waits."""

    def __init__(
        self, me: "AsyncActions", key: str, on_question: OnQuestion | None, on_review: OnReview | None
    ) -> None:
        self.key = key
        self._scope = me._scope
        self._parent: Parent[list[StageResult]] = Parent(
            me, lambda: _watch(self._scope, self._parent, key, self._read), on_question, on_review
        )

    async def result(self, timeout: float | None = None) -> dict[str, list[str]]:
        """Each stage's results, by its name. Raises a StageFailedError if one fails or is cancelled."""
        ended = await self.ended(timeout)
        _require_success(list(ended.values()))
        return {name: one.results for name, one in ended.items()}

    async def ended(self, timeout: float | None = None) -> dict[str, StageResult]:
        """Its stages by name once all have finished, whatever the outcome."""
        return {one.stage.name: one for one in await self._parent.ended(timeout)}

    async def abort(self, reason: str | None = None) -> None:
        """Ends all that is going on in the run."""
        await self._scope.mutate("AbortRun", fields(run=self.key, reason=reason))

    async def _read(self) -> list[Stage]:
        """The workflow's own stages. The run may have others, and inside a task it ends only after that task."""
        stages = await all_pages(
            self._scope, "ReadRunStages", lambda data: found(data, "run", self.key)["stages"], key=self.key
        )
        return [Stage.model_validate(stage) for stage in stages if stage["ofWorkflow"] and not stage["replaced"]]


class StageHandle(Blocking[AsyncStageHandle]):
    """The synchronous form of AsyncStageHandle."""

    @property
    def id(self) -> str:
        return self._inner.id

    result = blocking(AsyncStageHandle.result)
    ended = blocking(AsyncStageHandle.ended)
    cancel = blocking(AsyncStageHandle.cancel)


class WorkflowRun(Blocking[AsyncWorkflowRun]):
    """The synchronous form of AsyncWorkflowRun."""

    @property
    def key(self) -> str:
        return self._inner.key

    result = blocking(AsyncWorkflowRun.result)
    ended = blocking(AsyncWorkflowRun.ended)
    abort = blocking(AsyncWorkflowRun.abort)
