"""A LangGraph graph behind Parley. Each `interrupt` becomes a question, and its answer resumes the graph.

token=$(parley agents add Writer)
PARLEY_TOKEN=$token OPENAI_API_KEY=... python langgraph_agent.py &
parley delegate Writer "Announce the release" --wait
"""

import os
from typing import TypedDict

from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from parley_hub import Host, Turn

model = ChatOpenAI(model=os.environ.get("OPENAI_MODEL", "gpt-4.1-mini"))


class Note(TypedDict, total=False):
    topic: str
    tone: str
    text: str


def choose_tone(note: Note) -> Note:
    return {"tone": interrupt({"question": "In which tone?", "choices": ["formal", "casual"], "default": "formal"})}


def write(note: Note) -> Note:
    reply = model.invoke(f"Write a short, {note['tone']} note. {note['topic']}")
    return {"text": reply.text}


builder = StateGraph(Note).add_sequence([choose_tone, write]).add_edge(START, "choose_tone")
host = Host()


def answer(task: Turn, question: str, choices: list[str], default: str) -> str:
    return task.ask(question, choices=choices, default_answer=default).answer or default


@host.on_turn
def run_graph(task: Turn) -> str:
    # Memory will do: an attempt that follows a lost one starts again, and Parley gives it the earlier answers.
    graph = builder.compile(checkpointer=InMemorySaver())
    spent = UsageMetadataCallbackHandler()
    config = {"configurable": {"thread_id": task.id}, "callbacks": [spent]}
    given: Note | Command = {"topic": task.content}
    while True:
        # Between nodes, the graph waits out a pause, and ends if its task has been stopped.
        for _ in graph.stream(given, config):
            while spent.usage_metadata:
                name, used = spent.usage_metadata.popitem()
                task.usage(model=name, input_tokens=used["input_tokens"], output_tokens=used["output_tokens"])
            task.resumed()
        state = graph.get_state(config)
        if not state.interrupts:
            return str(state.values["text"])
        given = Command(resume={one.id: answer(task, **one.value) for one in state.interrupts})


host.run()
