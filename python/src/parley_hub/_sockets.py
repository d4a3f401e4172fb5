"""Lends each request an httpx client with one socket.

Every wait holds a socket, and a client that has hundreds looks at all of them whenever a request starts or ends.
"""

import asyncio
import functools
import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx

MAX_IDLE = 50

_tls = functools.cache(httpx.create_ssl_context)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Sockets:
    """For one loop alone."""

    def __init__(self, url: str) -> None:
        self._url = httpx.URL(url)
        self._idle: list[httpx.AsyncClient] = []
        self._lent: set[httpx.AsyncClient] = set()

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[httpx.AsyncClient]:
        client = self._idle.pop() if self._idle else self._new_client()
        self._lent.add(client)
        is_sound = False
        try:
            yield client
            is_sound = not client.is_closed
        finally:
            self._lent.discard(client)
            if is_sound and len(self._idle) < MAX_IDLE:
                self._idle.append(client)
            else:
                await client.aclose()

    async def close(self) -> None:
        """Requests that are under way fail."""
        await asyncio.gather(*(client.aclose() for client in [*self._idle, *self._lent]))

    def _new_client(self) -> httpx.AsyncClient:
        # HTTP_PROXY would otherwise take even this machine's requests, and their token, elsewhere.
        trust_env = not _is_loopback(self._url.host)
        return httpx.AsyncClient(base_url=self._url, verify=_tls(), timeout=None, trust_env=trust_env)
