"""A LangGraph tool-calling agent that finishes the task or says truthfully why not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from surecall.agent.assistant import Assistant
    from surecall.agent.factory import create_agent
    from surecall.errors import ModelError, StorageError, ThreadBusy
    from surecall.evals import evaluate
    from surecall.models.settings import Model
    from surecall.tooling.declare import tool
    from surecall.tooling.load import load_tools
    from surecall.tooling.scope import idempotency_key

# Imported on first use, so that `surecall --help` does not wait for LangGraph.
_HOMES = {
    "Assistant": "agent.assistant",
    "Model": "models.settings",
    "ModelError": "errors",
    "StorageError": "errors",
    "ThreadBusy": "errors",
    "create_agent": "agent.factory",
    "evaluate": "evals",
    "idempotency_key": "tooling.scope",
    "load_tools": "tooling.load",
    "tool": "tooling.declare",
}
__all__ = [
    "Assistant",
    "Model",
    "ModelError",
    "StorageError",
    "ThreadBusy",
    "create_agent",
    "evaluate",
    "idempotency_key",
    "load_tools",
    "tool",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'surecall' has no attribute {name!r}")
    return getattr(import_module(f"surecall.{_HOMES[name]}"), name)
