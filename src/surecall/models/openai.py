"""Models on OpenAI or any server that speaks its chat completions."""

import os
import re
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2
import openai
from langchain_openai import ChatOpenAI

from surecall.loop import on_background_loop
from surecall.models import failures, schemas, traits
from surecall.models.base import Backend, Listener, Notify, Profile, Reply, Request, as_function
from surecall.models.chunks import STREAMING, collect
from surecall.models.openai_client import FaithfulOpenAI
from surecall.models.prices import at_list_price, at_price
from surecall.models.settings import Model

OPENAI_URL = "https://api.openai.com/v1"
MOST_TOOLS = 128  # OpenAI's own limit
# Fields that we add unasked, and how a server that refuses one says so.
_OPTIONAL = {
    "temperature": r"temperature",
    "stream": r"""['"`]stream['"`](?!: ?true)""",
    "stream_options": r"""stream_options|['"`]stream['"`](?!: ?true)""",
    "tool_choice": r"tool_choice",
    "reasoning_content": r"reasoning_content(?!.{0,40}(passed back|missing))",
    "chat_template_kwargs": r"chat_template_kwargs",
    "max_tokens": r"max_completion_tokens",
}


class OpenAI(Backend):
    def __init__(self, settings: Model, own: ChatOpenAI | None = None) -> None:
        """`own` is a user's client, whose settings are kept."""
        self.settings = settings
        self.refused: frozenset[str] = frozenset()
        self._shares_connections = own is not None and own.http_async_client is not None
        own = own or _client(settings)
        fields: dict[str, Any] = dict(own) | STREAMING | {"use_responses_api": False}
        self.chat = FaithfulOpenAI.model_construct(**fields)
        self.url = str(own.root_async_client.base_url).rstrip("/")
        self.chat.root_async_client = own.root_async_client.with_options(
            max_retries=0,
            timeout=own.request_timeout or settings.timeout,
            api_key=traits.clean_key(own.root_async_client.api_key),
            # A connection belongs to one event loop, so none of ours may stay in a pool that others use.
            http_client=own.http_async_client or openai.DefaultAsyncHttpxClient(**traits.client_options(self.url)),
            default_headers={"Connection": "close"} if self._shares_connections else None,
        )

    async def connect(self) -> "OpenAI":
        card = await self._card()
        meta, known = card.get("meta") or {}, self.chat.profile or {}
        window = meta.get("n_ctx") or card.get("max_model_len") or card.get("context_length")
        guided = self.settings.guided
        if guided is None:
            guided = traits.is_weak(meta.get("n_params"), self.settings.id)
        if guided and self.url != OPENAI_URL and self.chat.extra_body is None:
            self.chat.extra_body = _thinking(False)
        self.profile = Profile(
            self.settings.name,
            context_size=self.settings.context_size or window or known.get("max_input_tokens"),
            max_tokens=self.chat.max_tokens,
            native_tools=card.get("supports_tools", True),
            constrains=True,
            obeys_tool_choice=self.url == OPENAI_URL,
            most_tools=MOST_TOOLS if self.url == OPENAI_URL else None,
            guided=guided,
            thinks=bool(self.settings.thinking),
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
        with self._explained(self.refused):
            reply: Reply = await self._run(collect(self.chat, request, listen, refused=self.refused, **options))
        return reply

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
            cards = (await self._run(get("/models", cast_to=object, options=options)))["data"]
            card = next((c for c in cards if c["id"] == self.settings.id), cards[0] if len(cards) == 1 else {})
            if card.get("owned_by") == "llamacpp":
                url = f"{self.url.removesuffix('/v1')}/props"
                props = await self._run(get(url, cast_to=object, options=options))
                card["meta"]["n_ctx"] = props["default_generation_settings"]["n_ctx"]
                card["supports_tools"] = props["chat_template_caps"]["supports_tools"]
        return card

    async def _run(self, request: Coroutine[Any, Any, Any]) -> Any:
        """A user's own HTTP client stays on the caller's loop, where its open connections are."""
        return await (request if self._shares_connections else on_background_loop(request))

    @contextmanager
    def _explained(self, left_out: frozenset[str]) -> Iterator[None]:
        name = self.settings.name
        try:
            yield
        except openai.APIStatusError as error:
            reply = error.response
            fix = f"Check the model's name, and that {self.url} is the server's base URL: most end in /v1."
            failure = failures.classify(
                name, reply.status_code, reply.text, reply.headers, key="OPENAI_API_KEY", when_missing=fix
            )
            named = {field for field, sign in _OPTIONAL.items() if re.search(sign, reply.text[:2000])} - left_out
            if named and reply.status_code in (400, 422) and type(failure) is failures.Failure:
                self.refused |= named
                raise failures.Adjusted(str(failure)) from None
            raise failure from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                fix = "Start the server, or check OPENAI_BASE_URL."
                raise failures.Failure(f"Nothing is answering at {self.url}. {fix}") from None
            if isinstance(cause, httpx2.TimeoutException):
                raise failures.timed_out(name, self.chat.root_async_client.timeout) from None
            raise failures.Passing(f"The reply of {name} broke off ({type(cause).__name__}).") from None


def _thinking(is_on: bool) -> dict[str, Any]:
    return {"chat_template_kwargs": {"enable_thinking": is_on}}


def _client(settings: Model) -> ChatOpenAI:
    url = traits.clean_url(settings.url or os.environ.get("OPENAI_BASE_URL", "")) or OPENAI_URL
    url = (url if "://" in url else f"http://{url}").removesuffix("/chat/completions")
    key = traits.clean_key(settings.api_key or os.environ.get("OPENAI_API_KEY"))
    if not key and url == OPENAI_URL:
        raise failures.Failure(
            f"{settings.name} needs a key: set OPENAI_API_KEY, or OPENAI_BASE_URL for another server."
        )
    options: dict[str, Any] = {"api_key": key or "none"}
    if settings.thinking is not None and url == OPENAI_URL:
        options["reasoning_effort"] = "medium" if settings.thinking else "none"
    elif settings.thinking is not None:
        options["extra_body"] = _thinking(settings.thinking)
    return ChatOpenAI(
        model=settings.id,
        base_url=url,
        temperature=settings.temperature or 0,
        seed=settings.seed,
        max_completion_tokens=settings.max_tokens,
        http_async_client=openai.DefaultAsyncHttpxClient(**traits.client_options(url)),
        http_client=openai.DefaultHttpxClient(**traits.client_options(url)),
        http_socket_options=(),  # they would only apply to a client that LangChain builds, and it warns of proxies
        **options,
    )
