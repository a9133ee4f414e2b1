"""A conversation as lines of text."""

from collections.abc import Iterable, Iterator

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from surecall.calls import show_call


def message_lines(messages: Iterable[BaseMessage]) -> Iterator[str]:
    for message in messages:
        if isinstance(message, HumanMessage):
            yield f"user: {message.text}"
        elif isinstance(message, ToolMessage):
            yield f"{'error' if message.status == 'error' else 'result'}: {message.text}"
        elif isinstance(message, AIMessage):
            if message.text:
                yield f"agent: {message.text}"
            yield from (f"call: {show_call(call['name'], call['args'], None)}" for call in message.tool_calls)
