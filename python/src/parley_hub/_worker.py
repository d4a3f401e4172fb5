"""Claims turns while there is room for them, under one lease after another."""

import asyncio
from typing import Any

from ._connection import Connection
from ._documents import DOCUMENTS
from ._inputs import Json
from ._job import RELEASE, Job, Settings
from ._lease import Lease
from ._tasks import abandon, log, spawn
from .errors import ConflictError, ParleyError, StopReason, UnauthenticatedError

MAX_CLAIM = 100
# Within the time that a request gets, so that a connection which has gone silent is soon replaced.
CLAIM_WAIT_SECONDS = 10
AFTER_FAULT_SECONDS = 1
# A full worker still claims, for the work that holds up its own. Most turns end before that is worth a request.
WHEN_FULL_SECONDS = 0.1


class Worker:
    def __init__(self, settings: Settings, connection: Connection) -> None:
        self.loop = asyncio.get_running_loop()
        self._settings = settings
        self._connection = connection
        self._agent = ""
        self._lease = Lease(connection, settings.worker)
        self._jobs: dict[Job, asyncio.Task[None]] = {}
        self._news: tuple[Json, float] | None = None
        self._closing: asyncio.Future[None] = self.loop.create_future()
        self._has_room: asyncio.Future[None] = self.loop.create_future()

    async def start(self) -> asyncio.Task[None]:
        """Returns once the server knows this worker, with the task that runs it until it is closed."""
        try:
            self._agent = (await self._connection.request(DOCUMENTS["Me"], {}))["me"]["name"]
            self._begin(await self._lease.claim(self._room(), 0))
        except BaseException:
            await self._connection.close()
            raise
        log.info("%s is ready for work, as %s.", self._agent, self._lease.worker)
        return spawn(self._run())

    def close(self) -> None:
        if not self._closing.done():
            self._closing.set_result(None)

    async def _run(self) -> None:
        try:
            while not self._closing.done():
                if not self._lease.refused.done():
                    await self._claim()
                elif isinstance(refusal := self._lease.refused.result(), UnauthenticatedError):
                    log.error("%s cannot go on: %s", self._agent, refusal)
                    raise refusal
                else:
                    log.warning("%s has lost its lease, and stops all its work: %s", self._agent, refusal)
                    await self._stop_all("lost")
                    self._lease.end()
                    self._lease, self._news = Lease(self._connection, self._settings.worker), None
        finally:
            try:
                await self._lease.leave(lambda: self._stop_all("shutdown"))
            finally:
                self._lease.end()
                await self._connection.close()

    def _room(self) -> Json:
        settings = self._settings
        consulting = sum(job.is_consultation for job in self._jobs)

        def left(busy: int) -> int:
            return min(MAX_CLAIM, max(0, settings.concurrency - busy))

        return {
            "first": left(len(self._jobs) - consulting) if settings.on_turn else 0,
            "consultations": left(consulting) if settings.on_consultation else None,
        }

    async def _claim(self) -> None:
        """A claim that had no room for one kind of work is cut short as soon as there is some."""
        lease, room = self._lease, self._room()
        self._has_room = self.loop.create_future()
        interruptions: list[asyncio.Future[Any]] = [self._closing, lease.refused, self._has_room]

        async def claim() -> Json:
            if self._settings.on_turn and not room["first"]:
                await asyncio.sleep(WHEN_FULL_SECONDS)
            return await lease.claim(room, CLAIM_WAIT_SECONDS)

        claiming = spawn(claim())
        try:
            await asyncio.wait([claiming, *interruptions], return_when=asyncio.FIRST_COMPLETED)
        finally:
            abandon(claiming)
        try:
            if claiming.done() and not self._closing.done() and not lease.refused.done():
                self._begin(claiming.result())
        except (ConflictError, UnauthenticatedError) as error:
            lease.refuse(error)
        except ParleyError as error:
            log.warning("%s could not claim work: %s", self._agent, error)
            await asyncio.wait(interruptions, timeout=AFTER_FAULT_SECONDS, return_when=asyncio.FIRST_COMPLETED)

    def _begin(self, claimed: Json) -> None:
        self._lease.accept(claimed, self._hear)
        for turn in claimed["turns"]:
            job = Job(self._settings, self._connection, self._agent, turn)
            if self._news:
                job.hear(*self._news)
            self._jobs[job] = spawn(self._work(job, self._lease))

    async def _work(self, job: Job, lease: Lease) -> None:
        outcome = RELEASE
        try:
            outcome = await job.run()
        finally:
            lease.finish(job.claimed["attemptId"], job.claimed["id"], outcome)
            before = self._room()
            del self._jobs[job]
            if any(room and not before[kind] for kind, room in self._room().items()) and not self._has_room.done():
                self._has_room.set_result(None)

    def _hear(self, news: Json, sent_at: float) -> None:
        self._news = news, sent_at
        for job in self._jobs:
            job.hear(news, sent_at)

    async def _stop_all(self, reason: StopReason) -> None:
        for job in self._jobs:
            job.stop(reason)
        if self._jobs:
            await asyncio.wait(self._jobs.values())
