"""Settings that each assistant on a LangGraph server can choose."""

from dataclasses import dataclass


@dataclass
class Assistant:
    """Pass it, or a subclass, as `context_schema`: what a run's context sets replaces what the agent was built with."""

    model: str | None = None
    system_prompt: str | None = None
    max_turns: int | None = None
