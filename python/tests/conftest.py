import secrets
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest
from support import ADMIN_TOKEN, Mock, Server, Team

from parley_hub import AsyncParley


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Mock.serving() as collector:
        server = Server(tmp_path_factory.mktemp("server"), collector)
        yield server
        server.kill()


@pytest.fixture
async def team(server: Server, tmp_path: Path) -> AsyncIterator[Team]:
    async with AsyncParley(server.url, ADMIN_TOKEN) as owner:
        query = "mutation ($name: String!) { createWorkspace(input: { name: $name }) { token } }"
        made = await owner.request(query, name=f"team-{secrets.token_hex(4)}")
    admin = AsyncParley(server.url, made["createWorkspace"]["token"])
    lead, coder, expert = [await admin.register_agent(name) for name in ("Lead", "Coder", "Expert")]
    team = Team(admin, lead, coder, expert, tmp_path)
    yield team
    for program in team.programs:
        await program.kill()
    for client in (admin, lead, coder, expert):
        await client.close()
