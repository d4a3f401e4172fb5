"""An OpenAI Agents agent behind Parley. A tool call that needs approval interrupts it, and becomes a question.

token=$(parley agents add Support)
PARLEY_TOKEN=$token OPENAI_API_KEY=... python openai_agent.py &
parley delegate Support "Order 17 arrived broken" --wait
"""

import os
from typing import Any

from agents import Agent, ModelResponse, RunHooks, Runner, function_tool

from parley_hub import AsyncTurn, Host

MODEL = os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")


def refund(order: int) -> str:
    """Pays an order back."""
    return f"Order {order} is refunded."


support = Agent(
    name="Support",
    instructions="Settle the customer's complaint.",
    model=MODEL,
    tools=[function_tool(refund, needs_approval=True)],
)


class Reports(RunHooks):
    """Tells Parley of tokens and tool calls. Each report waits out a pause, so the run stops at its budget."""

    def __init__(self, task: AsyncTurn) -> None:
        self.task = task

    async def on_llm_end(self, context: Any, agent: Agent, response: ModelResponse) -> None:
        used = response.usage
        await self.task.usage(
            model=MODEL,
            input_tokens=used.input_tokens,
            cached_tokens=used.input_tokens_details.cached_tokens,
            output_tokens=used.output_tokens,
        )

    async def on_tool_start(self, context: Any, agent: Agent, tool: Any) -> None:
        await self.task.report_step(context.tool_call_id, title=tool.name, input=context.tool_arguments)

    async def on_tool_end(self, context: Any, agent: Agent, tool: Any, result: object) -> None:
        await self.task.report_step(context.tool_call_id, status="SUCCEEDED", output=str(result))


host = Host()


@host.on_turn
async def settle(task: AsyncTurn) -> object:
    run = await Runner.run(support, task.content, hooks=Reports(task))
    while run.interruptions:
        state = run.to_state()
        for call in run.interruptions:
            ask = await task.ask(f"May I call {call.name} with {call.arguments}?", needs_approval=True)
            if ask.decision == "APPROVED":
                state.approve(call)
            else:
                state.reject(call)
        run = await Runner.run(support, state, hooks=Reports(task))
    return run.final_output


host.run()
