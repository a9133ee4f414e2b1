"""An agent that pays invoices into a ledger file, on an instant model that tries a failed payment again."""

import os
import re
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig

from surecall import create_agent, tool

INVOICE = re.compile(r"INV-\w+")
NOTE = "The transfer left the bank and is on its way to the supplier. " * 6


class Payer(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "payer"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Any:
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        asked = max(i for i, m in enumerate(messages) if isinstance(m, HumanMessage) and "Pay invoice" in m.text)
        invoice = INVOICE.findall(messages[asked].text)[-1]
        results = [m for m in messages[asked:] if isinstance(m, ToolMessage)]
        if results and NOTE.strip() in results[-1].text:
            reply = AIMessage(results[-1].text)
        elif len(results) < 2:
            reply = AIMessage("", tool_calls=[{"name": "pay", "args": {"invoice": invoice}, "id": uuid.uuid4().hex}])
        else:
            reply = AIMessage(f"I could not confirm the payment of {invoice}.")
        return ChatResult(generations=[ChatGeneration(message=reply)])


def payer(checkpointer: Any, ledger: Path, *, writes: bool = True, seconds: float = 0, approve: str = "never") -> Any:
    def pay(invoice: str) -> str:
        """Pay an invoice."""
        with ledger.open("a") as file:
            file.write(f"{invoice} {os.getpid()}\n")
        time.sleep(3600 if invoice.endswith("hangs") else seconds)
        return f"{invoice}: {NOTE}"

    return create_agent(Payer(), [tool(pay, writes=writes)], approve=approve, checkpointer=checkpointer)


def order(invoice: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": f"Pay invoice {invoice}"}]}


def on(thread_id: Any, **settings: Any) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, **settings}}


def invoices_in(file: Path) -> Counter[str]:
    return Counter(INVOICE.findall(file.read_text()) if file.exists() else [])


def invoices_of(messages: Sequence[BaseMessage], role: str) -> list[str]:
    return [invoice for message in messages if message.type == role for invoice in INVOICE.findall(message.text)[:1]]


def is_valid(messages: Sequence[BaseMessage]) -> bool:
    """Whether each call is answered at once, and each result has its call."""
    waiting: set[str | None] = set()
    for message in messages:
        if isinstance(message, ToolMessage) and message.tool_call_id in waiting:
            waiting.remove(message.tool_call_id)
        elif waiting or isinstance(message, ToolMessage):
            return False
        elif isinstance(message, AIMessage):
            waiting = {call["id"] for call in message.tool_calls}
    return not waiting
