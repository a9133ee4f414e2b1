"""Any other LangChain chat model, used as it is."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks

from surecall.calls import RawCall, ToolSpec
from surecall.models import failures
from surecall.models.base import Backend, Listener, Notify, Profile, Reply, Request, as_function
from surecall.models.chunks import UNSTREAMED
from surecall.models.prices import at_list_price

_CUT = ("length", "max_tokens", "max_output_tokens")
_CALL_FIELDS = ("tool_calls", "function_call")


class Generic(Backend):
    def __init__(self, chat: Any) -> None:
        self.chat = chat
        name = getattr(chat, "model_name", None) or getattr(chat, "model", None) or type(chat).__name__
        window = (getattr(chat, "profile", None) or {}).get("max_input_tokens")
        self.profile = Profile(str(name), context_size=window)
        self._bound: tuple[Sequence[ToolSpec], Any] = (), chat

    async def ask(self, request: Request, listen: Listener, notify: Notify) -> Reply:
        reply, pieces = Reply(), []
        chat = self._with_tools(request.tools) if request.tools else self.chat
        try:
            async for piece in chat.astream(list(request.messages), UNSTREAMED):
                pieces.append(piece)
                reply.text += piece.text
                listen(reply)
        except AssertionError:
            raise  # a scripted model's verdict on a test
        except Exception as error:
            # The client has already retried as its owner set it to, so only a status can ask for more.
            status = getattr(error, "status_code", None)
            failure = failures.classify(self.profile.name, status, f"{type(error).__name__}: {error}")
            is_final = status is None and isinstance(failure, failures.Passing)
            raise (failures.Failure(str(failure)) if is_final else failure) from None
        return _read(add_ai_message_chunks(*pieces) if len(pieces) > 1 else pieces[0])

    async def cost(self, reply: Reply) -> float | None:
        return await at_list_price(self.profile.name, None, reply)

    def _with_tools(self, tools: Sequence[ToolSpec]) -> Any:
        if self._bound[0] != tools:
            try:
                self._bound = tools, self.chat.bind_tools([as_function(spec) for spec in tools])
            except (NotImplementedError, AttributeError):
                raise failures.NoToolSupport(f"{self.profile.name} has no tool support.") from None
        return self._bound[1]


def _read(message: AIMessage) -> Reply:
    # A chunk's `tool_calls` are completed by guesswork when the text was cut, so take the text.
    streamed = message.tool_call_chunks if isinstance(message, AIMessageChunk) else []
    calls: Sequence[Any] = streamed or [*message.tool_calls, *message.invalid_tool_calls]
    about, usage = message.response_metadata, message.usage_metadata
    finish = str(about.get("finish_reason") or about.get("stop_reason") or about.get("done_reason")).lower()
    extras = {key: value for key, value in message.additional_kwargs.items() if key not in _CALL_FIELDS}
    blocks = [block for block in message.content if isinstance(block, dict)]
    signed = [block for block in blocks if re.search("thinking|reasoning", block.get("type", ""))]
    return Reply(
        text=str(message.text),
        calls=[RawCall(name=call["name"] or "", arguments=call["args"], id=call["id"]) for call in calls],
        finish="length" if finish in _CUT else "stop",
        input_tokens=usage["input_tokens"] if usage else 0,
        output_tokens=usage["output_tokens"] if usage else 0,
        echo={"additional_kwargs": extras, "blocks": signed},
    )
