"""The real server, and the programs that tests run beside it."""

import asyncio
import json
import os
import re
import secrets
import subprocess
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, TypeVar

from parley_hub import Ask, AsyncParley, Host
from parley_hub._reading import read_ask

T = TypeVar("T")

PACKAGE = Path(__file__).parent.parent
CHECKOUT = PACKAGE.parent
ADMIN_TOKEN = secrets.token_hex(16)
PATIENCE_SECONDS = 60


class Mock(BaseHTTPRequestHandler):
    """Stands in for a service on this machine. As it is, it takes whatever is posted."""

    def reply_to(self, body: bytes) -> object:
        return {}

    def do_POST(self) -> None:
        reply = self.reply_to(self.rfile.read(int(self.headers["content-length"] or 0)))
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_: Any) -> None:
        pass

    @classmethod
    @contextmanager
    def serving(cls) -> Iterator[str]:
        """Gives its address."""
        with ThreadingHTTPServer(("127.0.0.1", 0), cls) as server:
            threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()


class Server:
    """`parley serve`, from the checkout's build."""

    def __init__(self, folder: Path, collector: str) -> None:
        self.folder = folder
        self.collector = collector
        self.url = "http://127.0.0.1:0"
        self.start()

    def start(self) -> None:
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "PORT": self.url.rpartition(":")[2],
            "PARLEY_LOG_LEVEL": "warn",
            "PARLEY_DATA_DIR": str(self.folder),
            "PARLEY_ADMIN_TOKEN": ADMIN_TOKEN,
            "OTEL_EXPORTER_OTLP_ENDPOINT": self.collector,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
        }
        command = ["node", str(CHECKOUT / "dist/cli/main.js"), "serve"]
        self.process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.PIPE, text=True)
        for line in self.process.stdout or ():
            if ready := re.search(r"ready at (\S+)", line):
                self.url = ready[1]
                return
        raise RuntimeError('The server ended before it was ready. Has "npm run build" been run?')

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()


async def eventually(read: Callable[[], Awaitable[T | None]], expected: object = ...) -> T:
    """Reads until the value is the expected one, or else any that is true."""
    deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
    while True:
        value = await read()
        if value is not None and (value if expected is ... else value == expected):
            return value
        assert asyncio.get_running_loop().time() < deadline, f"It is still {value!r}."
        await asyncio.sleep(0.05)


async def soon(work: Awaitable[T]) -> T:
    return await asyncio.wait_for(work, PATIENCE_SECONDS)


def hosting(client: Any, handler: Any, **options: Any) -> Host:
    host = Host(client, **options)
    host.on_turn(handler)
    return host


class Program:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process

    async def line(self) -> str:
        assert self.process.stdout
        return (await soon(self.process.stdout.readline())).decode().rstrip()

    async def kill(self) -> str:
        """Gives what it had printed and nobody had read."""
        if self.process.returncode is None:
            self.process.kill()
        return (await self.process.communicate())[0].decode()


@dataclass
class Team:
    """A workspace for one test, with its admin, who is a person, and three agents."""

    admin: AsyncParley
    lead: AsyncParley
    coder: AsyncParley
    expert: AsyncParley
    home: Path
    programs: list[Program] = field(default_factory=list)

    async def mutate(self, name: str, /, **input: Any) -> None:
        kind = f"{name[0].upper()}{name[1:]}Input"
        await self.admin.request(
            f"mutation ($input: {kind}!) {{ {name}(input: $input) {{ __typename }} }}", input=input
        )

    async def set_lease(self, seconds: float) -> None:
        await self.mutate("updateWorkspace", settings={"workerLeaseSeconds": seconds})

    async def read(self, thread_id: str, selection: str) -> Any:
        """One field of a thread."""
        query = f"query ($id: ID!) {{ thread(id: $id) {{ value: {selection} }} }}"
        return (await self.admin.request(query, id=thread_id))["thread"]["value"]

    async def transcript(self, thread_id: str) -> list[str]:
        return [f"{one.type} {one.content}" for one in await (await self.admin.work(thread_id)).history()]

    async def outcomes(self, thread_id: str) -> list[str | None]:
        return [attempt["outcome"] for attempt in await self.read(thread_id, "attempts { outcome }")]

    async def open_ask(self) -> Ask:
        """The oldest, once there is one."""

        async def read() -> Any:
            return (await self.admin.request("{ asks(filter: {status: [OPEN, ESCALATED]}) { nodes { id } } }"))["asks"][
                "nodes"
            ]

        return await read_ask(self.admin._scope, (await eventually(read))[0]["id"], wait=False)

    async def run(self, agent: AsyncParley, command: Sequence[str | Path], **env: str) -> Program:
        """With a home of its own, and none of this process's variables."""
        base = {"PATH": os.environ["PATH"], "HOME": str(self.home), "PYTHONPATH": str(PACKAGE / "src")}
        env = {**base, "PYTHONUNBUFFERED": "1", "PARLEY_URL": agent.url, "PARLEY_TOKEN": agent.token, **env}
        process = await asyncio.create_subprocess_exec(*command, cwd=self.home, env=env, stdout=subprocess.PIPE)
        self.programs.append(Program(process))
        return self.programs[-1]
