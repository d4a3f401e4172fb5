"""Drafts, steps and usage, as the server takes them."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._documents import DOCUMENTS
from ._inputs import Json, fields, known, utf16_length
from ._scope import Scope, new_key
from ._tasks import log, spawn
from .errors import ParleyError
from .options import Usage

# In characters, well inside the limit on a request.
PIECE = 200_000
DRAFT_SECONDS = 5
# How long a report of usage may take once its work has been stopped.
LAST_REPORT_SECONDS = 2


@dataclass
class Step:
    """A tool call that is going on. Set `output` to what came of it."""

    key: str
    output: str | None = None


class Drafts:
    """Pieces that pile up behind a request go out together."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._unsent: list[str] = []
        self._offset = 0
        self._sending: asyncio.Task[None] | None = None

    def add(self, delta: str) -> None:
        if delta and not self._scope.stopped:
            self._unsent.append(delta)
            if not self._sending or self._sending.done():
                self._sending = self._scope.spawn(self._send())

    async def flush(self) -> None:
        if self._sending and not self._sending.done():
            await asyncio.wait([self._sending])

    async def end(self) -> None:
        """A message follows, which takes the draft's place."""
        await self.flush()
        self._offset = 0

    async def _send(self) -> None:
        scope = self._scope
        while self._unsent:
            text = "".join(self._unsent)
            delta, self._unsent = text[:PIECE], [text[PIECE:]] if len(text) > PIECE else []
            input = fields(thread_id=scope.thread_id, attempt=scope.attempt, delta=delta, offset=self._offset)
            self._offset += utf16_length(delta)
            try:
                await scope.connection.request(
                    DOCUMENTS["SendDraft"], {"input": input}, token=scope.token, once=DRAFT_SECONDS
                )
            except ParleyError as error:
                log.debug("A draft was dropped, since it is only a preview: %s", error)


class StepInputs:
    """Output that is added says where it goes, so that a request which is repeated adds nothing."""

    def __init__(self) -> None:
        self._lengths: dict[str, int] = {}

    def of(self, key: str, output: str | None, append: bool, step: Json) -> list[Json]:
        if len(text := step.get("input") or "") > 2 * PIECE:
            step["input"] = f"{text[:PIECE]}\n[{len(text) - 2 * PIECE} characters were cut here.]\n{text[-PIECE:]}"
        if output is None:
            return [fields(key=key, **step)]
        status, inputs = step.pop("status", None), []
        length = self._lengths.get(key, 0) if append else 0
        for start in range(0, len(output) or 1, PIECE):
            piece = output[start : start + PIECE]
            at = length if append or start else None
            inputs.append(fields(key=key, output=piece, output_at=at, **({} if start else step)))
            length += utf16_length(piece)
        self._lengths[key] = length
        inputs[-1].update(fields(status=status))
        return inputs


class UsageReports:
    """A report outlasts a stop, and goes under the agent's own token, since the money has been spent."""

    def __init__(self, scope: Scope, name: str, **about: str) -> None:
        self._scope = scope
        self._name = name
        self._about = about
        self._estimate_key: str | None = None
        self._order = asyncio.Lock()
        self._pending: set[asyncio.Task[Json]] = set()

    async def report(self, amounts: Mapping[str, Any], provisional: bool) -> Json:
        """Gives the mutation's payload."""
        key = self._estimate_key or (new_key() if provisional else None)
        input = fields(**self._about, **known(amounts, Usage), key=key, idempotency_key=None if key else new_key())
        self._estimate_key = key if provisional else None
        sending = spawn(self._send(input))
        self._pending.add(sending)
        sending.add_done_callback(self._pending.discard)
        await asyncio.wait([sending], timeout=LAST_REPORT_SECONDS if self._scope.stopped else None)
        self._scope.check()
        return sending.result()

    async def flush(self) -> None:
        if self._pending:
            await asyncio.wait(self._pending, timeout=LAST_REPORT_SECONDS)

    async def _send(self, input: Json) -> Json:
        payload: Json
        async with self._order:
            [payload] = (await self._scope.connection.request(DOCUMENTS[self._name], {"input": input})).values()
        return payload
