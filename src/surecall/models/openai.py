"""Models on OpenAI or any server that speaks its chat completions."""

import json
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2
import openai
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from surecall.loop import on_background_loop
from surecall.models import failures, schemas, traits
from surecall.models.base import Backend, Listener, Notify, Profile, Reply, Request, as_function
from surecall.models.chunks import STREAMING, chunk, collect
from surecall.models.fragments import join_fragments
from surecall.models.prices import at_list_price, at_price
from surecall.models.settings import Model

OPENAI_URL = "https://api.openai.com/v1"
# Fields that we add unasked and that some models refuse by name.
_OPTIONAL = ("temperature", "stream_options", "tool_choice", "reasoning_content", "chat_template_kwargs")


class FaithfulOpenAI(ChatOpenAI):
    """ChatOpenAI that never completes cut-off arguments, and keeps a model's reasoning in both directions."""

    async def _astream(self, messages: list[BaseMessage], **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:  # type: ignore[override]
        refused = kwargs.pop("refused")
        body = self._get_request_payload(messages, **kwargs)
        body |= {"stream": True, "stream_options": {"include_usage": True}, **(body.pop("extra_body", None) or {})}
        if "max_completion_tokens" in body and self.root_async_client.base_url.host != "api.openai.com":
            body["max_tokens"] = body.pop("max_completion_tokens")  # the only name that every other server knows
        for sent, message in zip(body["messages"], messages, strict=True):
            reasoning = message.additional_kwargs.get("reasoning_content")
            if reasoning and sent.get("tool_calls") and "reasoning_content" not in refused:
                sent["reasoning_content"] = reasoning
        # As plain data: the SDK's typed path is slow on long histories and rejects what some servers send.
        events = await self.root_async_client.post(
            "/chat/completions",
            body={key: value for key, value in body.items() if key not in refused},
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
            options={"security": {"bearer_auth": True}},
        )
        fragments = []
        async with events:
            async for event in events:
                for choice in (event.get("choices") or ())[:1]:
                    delta = choice.get("delta") or {}
                    fragments += [call | (call.get("function") or {}) for call in delta.get("tool_calls") or ()]
                    thinking = delta.get("reasoning_content") or delta.get("reasoning")
                    text = delta.get("content") or delta.get("refusal")
                    yield chunk(text, thinking, finish=choice.get("finish_reason"))
                if usage := event.get("usage"):
                    yield chunk(tokens=(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0))
        # Ids are left out: servers repeat them, and the next server may refuse their form.
        yield chunk(calls=join_fragments(fragments))


class OpenAI(Backend):
    def __init__(self, settings: Model, own: ChatOpenAI | None = None) -> None:
        """`own` is a user's client, whose settings are kept."""
        self.settings = settings
        self.refused: set[str] = set()
        own = own or _client(settings)
        self.chat = FaithfulOpenAI.model_construct(**dict(own) | STREAMING | {"use_responses_api": False})
        timeout = own.request_timeout or settings.timeout
        self.chat.root_async_client = own.root_async_client.with_options(max_retries=0, timeout=timeout)
        self.url = str(self.chat.root_async_client.base_url).rstrip("/")
        traits.clean_key(self.chat.root_async_client.api_key)

    async def connect(self) -> "OpenAI":
        card = await self._card()
        meta, known = card.get("meta") or {}, self.chat.profile or {}
        window = meta.get("n_ctx") or card.get("max_model_len") or card.get("context_length")
        guided = self.settings.guided
        self.profile = Profile(
            self.settings.name,
            context_size=self.settings.context_size or window or known.get("max_input_tokens"),
            max_tokens=self.chat.max_tokens,
            native_tools=card.get("supports_tools", True),
            constrains=True,
            obeys_tool_choice=self.url == OPENAI_URL,
            guided=traits.is_weak(meta.get("n_params"), self.settings.id) if guided is None else guided,
        )
        return self

    async def ask(self, request: Request, listen: Listener, notify: Notify) -> Reply:
        options: dict[str, Any] = {"max_tokens": request.max_tokens} if request.max_tokens else {}
        if request.tools:
            options["tools"] = [as_function(spec) for spec in request.tools]
            options |= {"tool_choice": "required"} if request.must_call else {}
        if request.schema:
            form = {"name": "reply", "schema": schemas.for_grammar(request.schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        with self._explained():
            return await on_background_loop(collect(self.chat, request, listen, refused=self.refused, **options))

    async def cost(self, reply: Reply) -> float | None:
        if self.settings.price:
            return at_price(self.settings.price, reply)
        return None if traits.is_loopback(self.url) else await at_list_price(self.settings.id, self.url, reply)

    async def _card(self) -> dict[str, Any]:
        """What the server tells of the model, if anything. vLLM gives its window, llama-server its size too."""
        card: dict[str, Any] = {}
        if self.url == OPENAI_URL:
            return card
        get, options = self.chat.root_async_client.get, {"timeout": 5, "security": {"bearer_auth": True}}
        with suppress(openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            cards = (await on_background_loop(get("/models", cast_to=object, options=options)))["data"]
            card = next((c for c in cards if c["id"] == self.settings.id), cards[0] if len(cards) == 1 else {})
            if card.get("owned_by") == "llamacpp":
                url = f"{self.url.removesuffix('/v1')}/props"
                props = await on_background_loop(get(url, cast_to=object, options=options))
                card["meta"]["n_ctx"] = props["default_generation_settings"]["n_ctx"]
                card["supports_tools"] = props["chat_template_caps"]["supports_tools"]
        return card

    @contextmanager
    def _explained(self) -> Iterator[None]:
        name = self.settings.name
        try:
            yield
        except openai.APIStatusError as error:
            reply = error.response
            named = {field for field in _OPTIONAL if field in reply.text} - self.refused
            if named and reply.status_code in (400, 422):
                self.refused |= named
                raise failures.Passing(f"{name} does not take {', '.join(named)}.", retry_after=0) from None
            fix = f"Check the model's name, and that {self.url} is the server's base URL: most end in /v1."
            raise failures.classify(
                name, reply.status_code, reply.text, reply.headers, key="OPENAI_API_KEY", when_missing=fix
            ) from None
        except (openai.APIConnectionError, httpx2.TransportError, json.JSONDecodeError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                fix = "Start the server, or check OPENAI_BASE_URL."
                raise failures.Failure(f"Nothing is answering at {self.url}. {fix}") from None
            if isinstance(cause, httpx2.TimeoutException):
                raise failures.timed_out(name, self.chat.root_async_client.timeout) from None
            raise failures.Passing(f"The reply of {name} broke off ({type(cause).__name__}).") from None
        except openai.APIError as error:
            raise failures.classify(name, None, error.message) from None


def _client(settings: Model) -> ChatOpenAI:
    url = (settings.url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).strip().rstrip("/")
    url = (url if "://" in url else f"http://{url}").removesuffix("/chat/completions")
    key = traits.clean_key(settings.api_key or os.environ.get("OPENAI_API_KEY"))
    if not key and url == OPENAI_URL:
        raise failures.Failure(
            f"{settings.name} needs a key: set OPENAI_API_KEY, or OPENAI_BASE_URL for another server."
        )
    thinking: dict[str, Any] = {}
    if settings.thinking is not None and url == OPENAI_URL:
        thinking = {"reasoning_effort": "medium" if settings.thinking else "none"}
    elif settings.thinking is not None:
        thinking = {"extra_body": {"chat_template_kwargs": {"enable_thinking": settings.thinking}}}
    return ChatOpenAI(
        model=settings.id,
        base_url=url,
        api_key=key or "none",  # type: ignore[arg-type]
        temperature=settings.temperature or 0,
        seed=settings.seed,
        max_completion_tokens=settings.max_tokens,
        http_async_client=openai.DefaultAsyncHttpxClient(**traits.client_options(url)),
        **thinking,
    )
