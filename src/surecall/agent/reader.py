"""The built-in tool with which a model reads the rest of a result that was cut."""

from langchain_core.messages import ToolMessage
from langgraph.prebuilt import ToolRuntime

from surecall.memory.window import page
from surecall.tooling.declare import tool

PAGE = 20_000  # characters; the window cuts it further for a small model


@tool(writes=False, approve=False)
def read_result(result: str, runtime: ToolRuntime, start: int = 0, find: str = "") -> str:
    """Read more of a result that was cut.

    Args:
        result: The id given where the result was cut.
        start: The character to start at.
        find: Skip ahead to this text.
    """
    results = (m for m in reversed(runtime.state["messages"]) if isinstance(m, ToolMessage))
    text = next((str(m.text) for m in results if m.tool_call_id == result), None)
    if text is None:
        raise LookupError(f"No result has the id {result}.")
    found = text.find(find, max(start, 0))
    if found < 0:
        raise LookupError(f"Nothing found from character {start} on. The result has {len(text)} characters.")
    return page(text, result, max(found - 100, start, 0), PAGE)
