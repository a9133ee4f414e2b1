"""A scripted model, for testing an agent with no real one."""

from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

ScriptStep = str | ToolCall | list[ToolCall] | AIMessage | Exception


def call(name: str, /, **arguments: Any) -> ToolCall:
    """A step in which the model calls a tool. A list of them is one reply."""
    return ToolCall(name=name, args=arguments, id=None, type="tool_call")


class ScriptedModel(BaseChatModel):
    """Gives each step once, in order. A request past the end fails, and so does `assert_done` before it."""

    steps: list[Any]
    requests: list[list[BaseMessage]] = Field(default_factory=list)
    offered: list[list[str]] = Field(default_factory=list)  # the tool names of each request

    def __init__(self, steps: Sequence[ScriptStep]) -> None:
        super().__init__(steps=list(steps))  # type: ignore[call-arg]

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def assert_done(self) -> None:
        if unused := self.steps[len(self.requests) :]:
            raise AssertionError(f"The agent left {len(unused)} scripted step(s) unused, from {unused[0]!r} on.")

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Any:
        return self.bind(tools=tools)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if len(self.requests) >= len(self.steps):
            raise AssertionError(f"The agent made request {len(self.steps) + 1}, past the end of the script.")
        step = self.steps[len(self.requests)]
        self.requests.append(messages)
        self.offered.append([tool["function"]["name"] for tool in kwargs.get("tools", ())])
        if isinstance(step, Exception):
            raise step
        if isinstance(step, str):
            step = AIMessage(step)
        elif not isinstance(step, AIMessage):
            step = AIMessage("", tool_calls=step if isinstance(step, list) else [step])
        return ChatResult(generations=[ChatGeneration(message=step)])
