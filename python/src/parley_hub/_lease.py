"""A worker's side of the turn protocol: claims, heartbeats and finishes under one name."""

import asyncio
import os
import secrets
import socket
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress

from ._connection import Connection
from ._documents import DOCUMENTS
from ._inputs import Json, fields
from ._tasks import abandon, background_loop, call_on, log, spawn
from .errors import ConflictError, InvalidInputError, ParleyError, TooLargeError, UnauthenticatedError

BETWEEN_BEATS_SECONDS = 0.02
AFTER_FAULT_SECONDS = 0.25
# How long a worker that is going waits for a server that may be away.
GOODBYE_SECONDS = 2


class Lease:
    def __init__(self, connection: Connection, name: str | None) -> None:
        self.worker = f"{(name or f'{socket.gethostname()[:40]}:{os.getpid()}')[:80]}:{secrets.token_hex(4)}"
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        # Gets the server's refusal of the lease.
        self.refused: asyncio.Future[ParleyError] = self._loop.create_future()
        self._sequence = 1
        self._beating: Future[None] | None = None
        self._finishing: set[asyncio.Task[None]] = set()

    async def claim(self, room: Json, wait_seconds: float) -> Json:
        """A claim that is cancelled loses nothing, since the next has the same number until `accept` is called."""
        input = fields(
            **room, worker=self.worker, sequence=self._sequence, wait_seconds=wait_seconds if self._beating else 0
        )
        claimed: Json = (await self._connection.request(DOCUMENTS["ClaimTurns"], {"input": input}))["claimTurns"]
        return claimed

    def accept(self, claimed: Json, hear: Callable[[Json, float], None]) -> None:
        """`hear` gets each heartbeat's news, and the time at which that was sent."""
        self._sequence += 1
        if not self._beating:
            # On a thread that runs no handler, so that one which blocks its loop does not cost the lease.
            beat = self._beat(claimed["leaseSeconds"], hear)
            self._beating = asyncio.run_coroutine_threadsafe(beat, background_loop("parley-heartbeats"))

    def refuse(self, error: ParleyError) -> None:
        if not self.refused.done():
            self.refused.set_result(error)

    def finish(self, attempt_id: str, turn_id: str, outcome: Json) -> None:
        task = spawn(self._finish(fields(attempt_id=attempt_id, turn_id=turn_id), outcome))
        self._finishing.add(task)
        task.add_done_callback(self._finishing.discard)

    async def leave(self, stop: Callable[[], Awaitable[None]]) -> None:
        """Hands everything back, so that no handler's last act is stored. Others get it once `stop` has returned."""
        stops = None
        await self._flush()
        with suppress(ParleyError):
            stops = (await self._heartbeat(self._connection, GOODBYE_SECONDS, leaving=True))["stops"]
        await stop()
        if stops is not None:
            # These include any turn whose claim was cut short.
            for one in stops:
                self.finish(one["attemptId"], one["turnId"], {})
            await self._flush()

    def end(self) -> None:
        if self._beating:
            self._beating.cancel()
        for task in self._finishing:
            abandon(task)

    async def _flush(self) -> None:
        if self._finishing:
            await asyncio.wait(self._finishing, timeout=GOODBYE_SECONDS)

    async def _heartbeat(self, connection: Connection, seconds: float, **input: object) -> Json:
        variables = {"input": fields(worker=self.worker, **input)}
        news: Json = (await connection.request(DOCUMENTS["SendHeartbeat"], variables, once=seconds))["sendHeartbeat"]
        return news

    async def _beat(self, seconds: float, hear: Callable[[Json, float], None]) -> None:
        """Work goes on while the server is away, since that time does not count."""
        connection, after = self._connection.copy(), None
        try:
            while not self._loop.is_closed():
                try:
                    sent_at = time.monotonic()
                    news = await self._heartbeat(connection, seconds / 2, after=after, wait_seconds=seconds / 3)
                    after, seconds = news["version"], news["leaseSeconds"]
                    call_on(self._loop, hear, news, sent_at)
                    await asyncio.sleep(BETWEEN_BEATS_SECONDS)
                except (ConflictError, UnauthenticatedError) as error:
                    return call_on(self._loop, self.refuse, error)
                except ParleyError:
                    # The next one does not wait, so that a slow server cannot make each of them late.
                    after = None
                    await asyncio.sleep(AFTER_FAULT_SECONDS)
        finally:
            await connection.close()

    async def _finish(self, turn: Json, outcome: Json) -> None:
        try:
            input = {"worker": self.worker, "turns": [{**turn, **outcome}]}
            data = await self._connection.request(DOCUMENTS["FinishTurns"], {"input": input})
            if refusal := data["finishTurns"]["turns"][0]["refusal"]:
                log.warning("The reply in attempt %s was refused: %s", turn["attemptId"], refusal)
        except ParleyError as error:
            if isinstance(error, TooLargeError | InvalidInputError) and "reply" in outcome:
                await self._finish(turn, {"error": str(error)})
            else:
                # A turn that cannot be finished would be held for ever. Once the lease has run out, it runs again.
                self.refuse(error)
