"""A conversation as lines of text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage


def call_text(name: str, args: Mapping[str, Any]) -> str:
    arguments = (f"{key}={json.dumps(value, ensure_ascii=False, default=str)}" for key, value in args.items())
    return f"{name}({', '.join(arguments)})"


def message_lines(messages: Iterable[BaseMessage]) -> Iterator[str]:
    for message in messages:
        if isinstance(message, HumanMessage):
            yield f"user: {message.text}"
        elif isinstance(message, ToolMessage):
            yield f"{'error' if message.status == 'error' else 'result'}: {message.text}"
        elif isinstance(message, AIMessage):
            if message.text:
                yield f"agent: {message.text}"
            yield from (f"call: {call_text(call['name'], call['args'])}" for call in message.tool_calls)
