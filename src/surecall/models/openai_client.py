"""LangChain's OpenAI client, corrected, and able to read what compatible servers really send."""

import json
from collections.abc import AsyncIterator
from typing import Any

import openai
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from surecall.models import failures
from surecall.models.chunks import chunk
from surecall.models.events import DONE, not_a_model_server, read_events
from surecall.models.fragments import join_fragments


class FaithfulOpenAI(ChatOpenAI):
    """ChatOpenAI that never completes cut-off arguments, and keeps a model's reasoning in both directions."""

    async def _astream(self, messages: list[BaseMessage], **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:  # type: ignore[override]
        # As plain data: the SDK's typed path is slow on long histories and rejects what some servers send.
        stream = await self.root_async_client.post(
            "/chat/completions",
            body=self._body(messages, **kwargs),
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
            options={"security": {"bearer_auth": True}},
        )
        fragments: list[dict[str, Any]] = []
        finish, server = None, str(self.root_async_client.base_url)
        async with stream:
            async for event in read_events(stream.response.aiter_bytes(), server):
                if event.get("error"):
                    raise _reported(f"openai:{self.model_name}", event["error"])
                try:
                    choice = (event.get("choices") or [{}])[0]
                    finish = choice.get("finish_reason") or finish or ("stop" if event is DONE else None)
                    delta = choice.get("delta") or _as_delta(choice.get("message") or {})
                    fragments += _fragments(delta)
                    piece = chunk(*_texts(delta), tokens=_tokens(event))
                except (AttributeError, LookupError, TypeError, ValueError):
                    raise not_a_model_server(server) from None
                yield piece
        # Ids are left out: servers repeat them, and the next server may refuse their form.
        yield chunk(calls=join_fragments(fragments), finish=finish)

    def _body(self, messages: list[BaseMessage], refused: frozenset[str], **options: Any) -> dict[str, Any]:
        body = self._get_request_payload(messages, **options)
        body |= {"stream": True, "stream_options": {"include_usage": True}, **(body.pop("extra_body", None) or {})}
        is_openai = "max_tokens" in refused or self.root_async_client.base_url.host == "api.openai.com"
        if "max_completion_tokens" in body and not is_openai:
            body["max_tokens"] = body.pop("max_completion_tokens")  # the only name that every other server knows
        for sent, message in zip(body["messages"], messages, strict=True):
            reasoning = message.additional_kwargs.get("reasoning_content")
            if reasoning and sent.get("tool_calls") and "reasoning_content" not in refused:
                sent["reasoning_content"] = reasoning
        return {key: value for key, value in body.items() if key not in refused}


def _reported(name: str, error: Any) -> failures.Failure:
    """An error inside a reply with status 200. Gateways put the real status in its `code`."""
    code = error.get("code") if isinstance(error, dict) else None
    status = code if isinstance(code, int) and 400 <= code < 600 else None
    return failures.classify(name, status, json.dumps({"error": error}), key="OPENAI_API_KEY")


def _as_delta(message: dict[str, Any]) -> dict[str, Any]:
    """A reply that came whole, as if it were streamed in one piece."""
    return message | {"tool_calls": [call | {"index": at} for at, call in enumerate(message.get("tool_calls") or ())]}


def _fragments(delta: dict[str, Any]) -> list[dict[str, Any]]:
    legacy = [delta["function_call"]] if delta.get("function_call") else []
    return [call | (call.get("function") or {}) for call in delta.get("tool_calls") or legacy]


def _texts(delta: dict[str, Any]) -> tuple[str, str]:
    """The answer's text and the thinking."""
    content = delta.get("content") or delta.get("refusal")
    thinking = delta.get("reasoning_content") or delta.get("reasoning")
    return _joined(content, "text"), _joined(thinking, "text") or _joined(content, "thinking")


def _joined(content: Any, kind: str) -> str:
    if isinstance(content, list):
        return "".join(_joined(part.get(kind), "text") for part in content)
    return content if isinstance(content, str) and kind == "text" else ""


def _tokens(event: dict[str, Any]) -> tuple[int, int] | None:
    usage = event.get("usage")
    return (usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0) if usage else None
