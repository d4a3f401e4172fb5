"""The examples, run as their readers would run them. Their model is a mock on this machine."""

import importlib.util
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from support import CHECKOUT, PACKAGE, Mock, Team, soon

from parley_hub import Reply

EXAMPLES = PACKAGE / "examples"
# LangGraph and OpenAI Agents cannot always be installed together.
LANGGRAPH_PYTHON = os.environ.get("PARLEY_TEST_LANGGRAPH_PYTHON")


class MockModel(Mock):
    """Calls its one tool, and then repeats the last thing that it was told."""

    def reply_to(self, body: bytes) -> object:
        asked = json.loads(body)
        reply: dict[str, Any] = {"id": "reply", "model": asked["model"]}
        if self.path == "/chat/completions":
            message = {"role": "assistant", "content": f"Told: {asked['messages'][-1]['content']}"}
            reply["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
            reply["usage"] = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        else:
            told = asked["input"][-1].get("output")
            text = {"type": "output_text", "text": f"Told: {told}", "annotations": []}
            said = {"type": "message", "id": "said", "role": "assistant", "status": "completed", "content": [text]}
            call = {"type": "function_call", "call_id": "call", "name": "refund", "arguments": '{"order":17}'}
            reply["output"] = [said if told else call]
            reply["usage"] = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return reply


@pytest.fixture
def mock_model() -> Iterator[dict[str, str]]:
    """The variables that point at it, and keep both frameworks from exporting traces."""
    with MockModel.serving() as url:
        yield {
            "OPENAI_BASE_URL": url,
            "OPENAI_API_KEY": "mock",
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "LANGSMITH_TRACING": "false",
        }


def require(module: str) -> None:
    if not importlib.util.find_spec(module):
        assert os.environ.get("CI") != "true", f"CI may leave no test out, but {module} is not installed."
        pytest.skip(f"{module} is not installed.")


async def test_the_greeter_and_the_manuals_programs_run_from_an_installed_wheel(team: Team, tmp_path: Path) -> None:
    require("hatchling")
    python = tmp_path / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=PACKAGE, check=True)
    [wheel] = tmp_path.glob("parley_hub-*.whl")
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "venv"], check=True
    )
    subprocess.run([python, "-m", "pip", "install", "--no-index", "--disable-pip-version-check", wheel], check=True)
    assert list(tmp_path.glob("venv/lib/*/site-packages/parley_hub/py.typed"))

    greeter, parent = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.DOTALL)
    assert greeter == (EXAMPLES / "greeter.py").read_text()
    async with await team.admin.register_agent("Greeter") as agent:
        await team.run(agent, [python, "-c", greeter], PYTHONPATH="")
    lead = await team.run(team.lead, [python, "-c", parent], PYTHONPATH="")
    assert await lead.line() == "Bonjour, world!"


async def test_an_openai_agent_asks_before_its_tool_runs(team: Team, mock_model: dict[str, str]) -> None:
    require("agents")
    await team.run(team.coder, [sys.executable, EXAMPLES / "openai_agent.py"], **mock_model)

    approved = await team.lead.delegate("Coder", "Order 17 arrived broken")
    ask = await team.open_ask()
    assert (ask.question, ask.needs_approval) == ('May I call refund with {"order":17}?', True)
    await team.admin.answer(ask, Reply("Go ahead", decision="APPROVED"))
    assert await soon(approved.result()) == "Told: Order 17 is refunded."
    assert await team.read(approved.id, "usage { inputTokens outputTokens }") == {
        "inputTokens": 200,
        "outputTokens": 20,
    }
    assert await team.read(approved.id, "steps { nodes { title status input output } }") == {
        "nodes": [
            {"title": "refund", "status": "SUCCEEDED", "input": '{"order":17}', "output": "Order 17 is refunded."}
        ]
    }

    rejected = await team.lead.delegate("Coder", "Order 17 arrived broken again")
    await team.admin.answer(await team.open_ask(), Reply("Not twice", decision="REJECTED"))
    assert "not approved" in await soon(rejected.result())
    assert await team.read(rejected.id, "stepCount") == 0


async def test_a_langgraph_interrupt_becomes_a_question(team: Team, mock_model: dict[str, str]) -> None:
    if not LANGGRAPH_PYTHON:
        require("langgraph")
    await team.run(team.coder, [LANGGRAPH_PYTHON or sys.executable, EXAMPLES / "langgraph_agent.py"], **mock_model)

    note = await team.lead.delegate("Coder", "Announce the release.")
    ask = await team.open_ask()
    assert (ask.question, ask.choices) == ("In which tone?", ["formal", "casual"])
    await team.lead.answer(ask, "casual")
    assert await soon(note.result()) == "Told: Write a short, casual note. Announce the release."
    assert await team.read(note.id, "usage { inputTokens outputTokens }") == {"inputTokens": 100, "outputTokens": 10}
