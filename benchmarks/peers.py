"""The agents that surecall is compared with, on the same Ollama model at temperature 0.

Each is given a turn limit, and sees its tools' errors. A builder returns `say(text) -> reply` for one conversation.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

TURNS = 6
MAX_TOKENS = 256

Say = Callable[[str], str]
Tools = Sequence[Callable[..., Any]]


def plain_loop(url: str, model: str, tools: Tools, system_prompt: str | None) -> Say:
    """The loop that tutorials teach, on Ollama's own client."""
    import ollama

    client, by_name = ollama.Client(url), {tool.__name__: tool for tool in tools}
    messages: list[Any] = [{"role": "system", "content": system_prompt}] if system_prompt else []
    options = {"temperature": 0, "num_predict": MAX_TOKENS}

    def say(text: str) -> str:
        messages.append({"role": "user", "content": text})
        for _ in range(TURNS):
            reply = client.chat(model, messages, tools=tools, options=options).message
            messages.append(reply)
            if not reply.tool_calls:
                return reply.content or ""
            for call in reply.tool_calls:
                try:
                    result = by_name[call.function.name](**call.function.arguments)
                except Exception as error:
                    result = {"error": str(error)}
                messages.append({"role": "tool", "content": str(result), "tool_name": call.function.name})
        return ""

    return say


def langchain(url: str, model: str, tools: Tools, system_prompt: str | None) -> Say:
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware, ToolRetryMiddleware
    from langchain_core.tools import tool
    from langchain_ollama import ChatOllama
    from langgraph.checkpoint.memory import InMemorySaver

    middleware: list[Any] = [ModelCallLimitMiddleware(run_limit=TURNS), ToolRetryMiddleware(max_retries=0)]
    agent = create_agent(
        ChatOllama(model=model, base_url=url, temperature=0, num_predict=MAX_TOKENS),
        [tool(function, parse_docstring=True, error_on_invalid_docstring=False) for function in tools],
        system_prompt=system_prompt,
        middleware=middleware,
        checkpointer=InMemorySaver(),
    )

    def say(text: str) -> str:
        state = agent.invoke({"messages": [{"role": "user", "content": text}]}, {"configurable": {"thread_id": "task"}})
        return str(state["messages"][-1].text)

    return say


def pydantic_ai(url: str, model: str, tools: Tools, system_prompt: str | None) -> Say:
    from pydantic_ai import Agent, ModelRetry, UsageLimits
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    def reporting(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def run(**arguments: Any) -> Any:
            try:
                return function(**arguments)
            except Exception as error:
                raise ModelRetry(str(error)) from error

        return run

    agent = Agent(
        OllamaModel(model, provider=OllamaProvider(base_url=f"{url}/v1")),
        tools=[reporting(function) for function in tools],
        instructions=system_prompt,
        model_settings={"temperature": 0, "extra_body": {"max_tokens": MAX_TOKENS}},
    )
    history: list[Any] = []

    def say(text: str) -> str:
        result = agent.run_sync(text, message_history=history, usage_limits=UsageLimits(request_limit=TURNS))
        history[:] = result.all_messages()
        return result.output

    return say


PEERS = {peer.__name__: peer for peer in (plain_loop, langchain, pydantic_ai)}
