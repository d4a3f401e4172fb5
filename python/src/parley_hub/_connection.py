"""Requests that are retried, and subscriptions that resume, over plain HTTP."""

import asyncio
import json
import os
import random
import re
import ssl
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from ._inputs import Json, to_json
from ._sockets import Sockets
from ._tasks import abandon, log, spawn, within
from .errors import InvalidInputError, ParleyError, TooLargeError, UnauthenticatedError, UnreachableError, from_server

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:4000"
# How long a request gets before its connection counts as dead. It doubles with each try that runs out.
REQUEST_SECONDS = 15.0
MAX_REQUEST_SECONDS = 300.0
# The server pings a stream more often than this.
SILENCE_SECONDS = 20.0
MAX_BACKOFF_SECONDS = 3.0
MAX_UNREAD = 100
EVENT_STREAM = "text/event-stream"

_FAULTS = (ParleyError, httpx.RequestError, OSError)


def _base_of(address: str) -> str:
    """Takes the address with or without its scheme, a final slash or /graphql."""
    try:
        url = httpx.URL(address if "://" in address else f"http://{address}")
        if url.scheme in ("http", "https") and url.host and "%" not in url.host and (url.port or 0) < 2**16:
            return f"{url.scheme}://{url.netloc.decode()}" + re.sub(r"(/graphql)?/*$", "", url.path)
    except httpx.InvalidURL:
        pass
    raise InvalidInputError(f"{address!r} is not an address such as {DEFAULT_URL}.")


def _body(query: str, variables: Json) -> bytes:
    # A lone surrogate becomes an escape that JSON knows.
    return to_json({"query": query, "variables": variables}).encode(errors="backslashreplace")


async def _events_in(chunks: AsyncIterator[bytes]) -> AsyncGenerator[tuple[bytes, bytes], None]:
    """Server-sent events as (name, data). httpx's own lines also end at characters that JSON leaves unescaped."""
    unread = bytearray()
    event: dict[bytes, bytes] = {}
    async for chunk in chunks:
        unread += chunk
        if b"\n" not in chunk:
            continue
        *lines, unread = unread.split(b"\n")
        for line in lines:
            name, _, value = bytes(line).partition(b":")
            if line.strip():
                event[name] = value.strip()
            elif b"event" in event:
                yield event.pop(b"event"), event.pop(b"data", b"")


class Connection:
    def __init__(self, url: str | None, token: str | None, connect_seconds: float) -> None:
        self.url = _base_of((os.environ.get("PARLEY_URL") or DEFAULT_URL if url is None else url).strip())
        self.token = (os.environ.get("PARLEY_TOKEN", "") if token is None else token).strip()
        if not re.fullmatch(r"[!-~]+", self.token):
            problem = "The token has spaces or characters that no token has" if self.token else "There is no token"
            raise UnauthenticatedError(f"{problem}. Set PARLEY_TOKEN, or pass one as token.")
        self.connect_seconds = connect_seconds
        # None until the server has answered once.
        self._connected: bool | None = None
        self.closed = False
        self._sockets: dict[asyncio.AbstractEventLoop, Sockets] = {}

    def copy(self, token: str | None = None) -> "Connection":
        """Another to the same server, with sockets of its own."""
        other = Connection(self.url, token or self.token, self.connect_seconds)
        other._connected = self._connected
        return other

    def check(self) -> None:
        if self.closed:
            raise ParleyError("This connection to Parley has been closed.", code="STOPPED")

    async def close(self) -> None:
        self.closed = True
        if sockets := self._sockets.pop(asyncio.get_running_loop(), None):
            await sockets.close()

    async def request(self, query: str, variables: Json, *, token: str = "", once: float | None = None) -> Json:
        """With `once`, there is a single try, of that many seconds."""
        body = _body(query, variables)

        async def send() -> Json:
            async with self._borrow() as http:
                response = await http.post("/graphql", content=body, headers=self._headers(token))
            return self._data_of(response)

        if once is None:
            return await self._retrying(send)
        try:
            return await within(once, send())
        except _FAULTS as fault:
            raise self._explain(fault) from None

    async def download(self, attachment_id: str) -> bytes:
        async def get() -> bytes:
            async with self._borrow() as http:
                response = await http.get(f"/attachments/{quote(attachment_id, safe='')}", headers=self._headers())
            if not response.is_success:
                self._data_of(response)
            return response.content

        return await self._retrying(get)

    async def follow(self, query: str, variables: Json, *, token: str = "") -> AsyncGenerator[Json, None]:
        """Gives each result's one field. If there is a variable `after`, it is kept at the last result's cursor."""
        unread: asyncio.Queue[Json | BaseException | None] = asyncio.Queue(MAX_UNREAD)

        async def read() -> None:
            try:
                await self._subscribe(query, variables, token, unread.put)
                await unread.put(None)
            except Exception as error:
                await unread.put(error)

        reading = spawn(read())
        try:
            while (result := await unread.get()) is not None:
                if isinstance(result, BaseException):
                    raise result
                yield result
        finally:
            abandon(reading)

    async def _subscribe(
        self, query: str, variables: Json, token: str, give: Callable[[Json], Coroutine[Any, Any, None]]
    ) -> None:
        # The server ends a brief stream soon after its first result, which gets it through a proxy that buffers.
        brief = "after" in variables
        headers = {**self._headers(token), "accept": EVENT_STREAM}
        started, failures = time.monotonic(), 0
        while True:
            body, gave = _body(query, variables), False
            try:
                path = "/graphql?brief" if brief else "/graphql"
                async with (
                    self._borrow() as http,
                    http.stream("POST", path, content=body, headers=headers, timeout=SILENCE_SECONDS) as response,
                ):
                    if not response.headers.get("content-type", "").startswith(EVENT_STREAM):
                        await response.aread()
                        self._data_of(response)
                    self._note(connected=True)
                    complete = False
                    async for name, data in _events_in(response.aiter_bytes()):
                        if complete := name == b"complete":
                            continue
                        result = json.loads(data)
                        if result.get("errors"):
                            raise from_server(result["errors"][0])
                        [value] = result["data"].values()
                        if brief:
                            variables["after"] = value["cursor"]
                        failures, gave = 0, True
                        await give(value)
                if not complete:
                    raise self._unreachable("the stream broke off")
                if not (brief and gave):
                    return
            except httpx.ReadTimeout:
                # Behind a proxy that buffers, that is all that a quiet stream ever does.
                continue
            except _FAULTS as fault:
                await self._back_off(fault, failures, started)
                failures += 1

    async def _retrying(self, attempt: Callable[[], Coroutine[Any, Any, T]]) -> T:
        started, failures, seconds = time.monotonic(), 0, REQUEST_SECONDS
        while True:
            try:
                return await within(seconds, attempt())
            except _FAULTS as fault:
                if isinstance(fault, TimeoutError):
                    seconds = min(2 * seconds, MAX_REQUEST_SECONDS)
                await self._back_off(fault, failures, started)
                failures += 1

    async def _back_off(self, fault: Exception, failures: int, started: float) -> None:
        """Pauses before the next try, or raises if there should be none."""
        self.check()
        error = self._explain(fault)
        if not error.retryable or (self._connected is None and time.monotonic() - started >= self.connect_seconds):
            raise error from None
        if isinstance(error, UnreachableError):
            self._note(connected=False)
        ceiling = min(MAX_BACKOFF_SECONDS, 0.05 * 2 ** min(failures, 10))
        await asyncio.sleep(error.details.get("retryAfterSeconds", 0) + random.uniform(ceiling / 2, ceiling))

    def _explain(self, fault: BaseException) -> ParleyError:
        if isinstance(fault, ParleyError):
            return fault
        cause: BaseException | None = fault
        while cause and not isinstance(cause, ssl.SSLCertVerificationError):
            cause = cause.__cause__ or cause.__context__
        if isinstance(cause, ssl.SSLCertVerificationError):
            # A certificate that was good before may be about to be renewed.
            advice = "SSL_CERT_FILE can name the authority that signed it"
            message = f"The certificate of {self.url} was refused ({cause.verify_message}). {advice}."
            return UnreachableError(message, retryable=self._connected is not None)
        return self._unreachable(str(fault) or "the connection was lost")

    def _unreachable(self, why: str, *, retryable: bool = True) -> ParleyError:
        advice = 'so start one with "parley serve" or correct the address'
        return UnreachableError(f"No Parley server answers at {self.url} ({why}), {advice}.", retryable=retryable)

    def _note(self, *, connected: bool) -> None:
        if self._connected and not connected:
            log.warning("The server at %s does not answer. Trying until it does.", self.url)
        if connected or self._connected:
            self._connected = connected

    def _data_of(self, response: httpx.Response) -> Json:
        try:
            reply = response.json()
            error = reply["errors"][0] if reply.get("errors") else None
            is_parley = bool(reply.get("data") or (error and error["extensions"]["code"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            is_parley = False
        if not is_parley:
            status = response.status_code
            if status == 413:
                raise TooLargeError("A proxy in front of Parley refused a request this large.")
            # Some proxies answer 404 while their server is away.
            passing = status >= 500 or status in (408, 429) or (status == 404 and self._connected is not None)
            raise self._unreachable(f"HTTP status {status}", retryable=passing)
        self._note(connected=True)
        if error:
            raise from_server(error)
        data: Json = reply["data"]
        return data

    def _headers(self, token: str = "") -> dict[str, str]:
        return {"authorization": f"Bearer {token or self.token}", "content-type": "application/json"}

    def _borrow(self) -> AbstractAsyncContextManager[httpx.AsyncClient]:
        """A connection can outlive a loop, as with a second `asyncio.run`."""
        self.check()
        loop = asyncio.get_running_loop()
        if loop not in self._sockets:
            self._sockets = {other: sockets for other, sockets in self._sockets.items() if not other.is_closed()}
            self._sockets[loop] = Sockets(self.url)
        return self._sockets[loop].borrow()
