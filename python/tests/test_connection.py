"""Addresses, tokens, and networks that misbehave."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import suppress

import pytest
from support import Team, eventually, hosting, soon

from parley_hub import (
    AsyncParley,
    AsyncTurn,
    InvalidInputError,
    Parley,
    ParleyError,
    UnauthenticatedError,
    UnreachableError,
)


class Proxy:
    """It can be cut off, and can lose the answer to a request that has reached the server."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.url = ""
        self.loses_answer_to: bytes | None = None
        self.is_cut = False
        self.open: set[asyncio.StreamWriter] = set()

    def cut(self) -> None:
        self.is_cut = True
        for writer in self.open:
            writer.close()

    async def serve(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        self.open |= {to_client, to_server}
        losing = False

        async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            nonlocal losing
            with suppress(OSError):
                while not self.is_cut and (data := await reader.read(65536)) and not (losing and reader is from_server):
                    if self.loses_answer_to and self.loses_answer_to in data:
                        losing, self.loses_answer_to = True, None
                    writer.write(data)
            writer.close()

        await asyncio.gather(carry(from_client, to_server), carry(from_server, to_client))


@pytest.fixture
async def proxy(team: Team) -> AsyncIterator[Proxy]:
    proxy = Proxy(int(team.admin.url.rpartition(":")[2]))
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as listener:
        proxy.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield proxy
        proxy.cut()


def test_a_bad_address_or_token_is_named(team: Team, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("PARLEY_TOKEN", raising=False)
    with pytest.raises(UnauthenticatedError, match="Set PARLEY_TOKEN"):
        Parley(team.admin.url)
    for address in ("ftp://127.0.0.1", "127.0.0.1:port", "127.0.0.1:99999", ""):
        with pytest.raises(InvalidInputError, match="is not an address"):
            Parley(address, "token")
    with Parley(team.admin.url, "wrong") as stranger, pytest.raises(UnauthenticatedError):
        stranger.me()

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with Parley(nowhere, "token", connect_seconds=0) as lost, pytest.raises(UnreachableError, match="parley serve"):
            lost.me()
        monkeypatch.setenv("HTTP_PROXY", nowhere)
        with Parley(f" {team.lead.url.removeprefix('http://')}/graphql/ ", f"{team.lead.token}\n") as lead:
            assert lead.me().name == "Lead"


def test_an_async_client_outlives_its_loop(team: Team) -> None:
    lead = AsyncParley(team.lead.url, team.lead.token)
    assert asyncio.run(lead.me()) == asyncio.run(lead.me())


async def test_closing_a_client_ends_its_waits(team: Team) -> None:
    task = await team.lead.delegate("Coder", "Nobody is there")
    waits = [asyncio.ensure_future(wait) for wait in (task.result(), team.lead.consult("Coder", "Hello?"))]
    await team.open_ask()
    await team.lead.close()
    for wait in waits:
        with pytest.raises(ParleyError, match="has been closed"):
            await soon(wait)


async def test_a_lost_answer_repeats_nothing_and_events_resume_with_their_text_whole(team: Team, proxy: Proxy) -> None:
    text = "a\u2028b\x85c\r\n\n🙂 data: " * 5000
    async with AsyncParley(proxy.url, team.lead.token) as lead:
        events = lead.events(after=await lead.cursor(), kinds=["MESSAGE_SENT"])
        proxy.loses_answer_to = b"CreateThread"
        task = await lead.delegate("Coder", text)
        assert proxy.loses_answer_to is None
        heard = [await soon(anext(events))]
        proxy.cut()
        await (await team.lead.follow(task.id)).say("Half a character: \ud83d")
        proxy.is_cut = False
        heard.append(await soon(anext(events)))
    assert [event.message and event.message.content for event in heard] == [text, "Half a character: \ufffd"]


async def test_a_host_that_was_cut_off_stops_its_work_and_starts_again(team: Team, proxy: Proxy) -> None:
    news: asyncio.Queue[str | None] = asyncio.Queue()

    async def work(task: AsyncTurn) -> str:
        if task.thread.attempt == 1:
            news.put_nowait("started")
            try:
                await asyncio.Event().wait()
            finally:
                news.put_nowait(task.stopped)
        return "Done"

    await team.set_lease(2)
    async with hosting(AsyncParley(proxy.url, team.coder.token), work):
        task = await team.lead.delegate("Coder", "Work")
        assert await soon(news.get()) == "started"
        proxy.cut()
        await team.set_lease(15)
        await eventually(lambda: team.outcomes(task.id), ["LOST"])
        proxy.loses_answer_to, proxy.is_cut = b"FinishTurns", False
        assert await soon(news.get()) == "lost"
        assert await soon(task.result()) == "Done"
