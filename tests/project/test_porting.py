"""One program, run on LangChain's agent and, with only its import changed, on ours."""

import runpy

PROGRAM = '''
from dataclasses import dataclass

from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langchain_ollama import ChatOllama
from langgraph.checkpoint.memory import InMemorySaver


@dataclass
class Context:
    user: str


@tool
def count_parcels(city: str, runtime: ToolRuntime[Context]) -> str:
    """Count the user's parcels in a city."""
    return f"{runtime.context.user} has 3 parcels in {city}."


agent = create_agent(
    model=ChatOllama(model="mock"),
    tools=[count_parcels],
    system_prompt="Be brief.",
    context_schema=Context,
    checkpointer=InMemorySaver(),
    name="parcels",
)
config = {"configurable": {"thread_id": "1"}}
agent.invoke({"messages": [{"role": "user", "content": "My parcels in Lyon?"}]}, config, context=Context("Ada"))
for state in agent.stream({"messages": [("user", "Thanks.")]}, config, context=Context("Ada"), stream_mode="values"):
    pass
history = [
    (message.type, message.name, message.text, [call["args"] for call in getattr(message, "tool_calls", ())])
    for message in state["messages"]
]
'''


def test_a_langchain_program_needs_only_its_import_changed(mock_ollama, tmp_path):
    histories = []
    for package in ("langchain.agents", "surecall"):
        mock_ollama.replies = [("count_parcels", {"city": "Lyon"}), "You have 3 parcels.", "You are welcome."]
        (tmp_path / "program.py").write_text(PROGRAM.replace("from langchain.agents ", f"from {package} "))
        program = runpy.run_path(str(tmp_path / "program.py"))
        assert program["create_agent"].__module__.startswith(package)
        assert not mock_ollama.replies and "Be brief." in mock_ollama.said()
        histories.append(program["history"])
    assert histories[1] == histories[0]
    assert ("tool", "count_parcels", "Ada has 3 parcels in Lyon.", []) in histories[1]
