"""Starting the work on a user message, and keeping its report."""

import secrets
import string
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, RemoveMessage, ToolMessage

from surecall import prompts
from surecall.agent.state import Turn
from surecall.calls import Call
from surecall.guard.draft import Ask
from surecall.report import Report, Usage

_NO_USAGE = Usage(requests=0, input_tokens=0, output_tokens=0, seconds=0.0, cost=0.0)
_ID_CHARACTERS = string.ascii_letters + string.digits


def new_id(length: int = 24) -> str:
    return "".join(_ID_CHARACTERS[byte % len(_ID_CHARACTERS)] for byte in secrets.token_bytes(length))


def new_turn(question_id: str | None, ask: Ask, max_turns: int, uncertain: list[Call]) -> Turn:
    return Turn(
        question_id=question_id,
        requests_left=max_turns,
        ask=ask,
        plan=None,
        hints=[],
        strikes=0,
        doubted=[],
        uncertain=uncertain,
        winding_up=None,
        draft=None,
        message_id=new_id(),
        shown="",
        pending=[],
        unapproved=[],
        tool_question=[],
        tool_answers=[],
        token="",
    )


def new_report(previous: Report | None) -> Report:
    return Report(
        **_NO_USAGE, stop="running", model="", interventions=[], thread=(previous or {}).get("thread", _NO_USAGE)
    )  # type: ignore[typeddict-item]


def spend(report: Report, **amounts: float | None) -> Report:
    """The report with these amounts added, for the message and for the thread. An unknown cost stays unknown."""

    def added(usage: Any) -> Any:
        sums = {key: None if None in (usage[key], more) else usage[key] + more for key, more in amounts.items()}
        return usage | sums

    total: Report = added(report) | {"thread": added(report["thread"])}
    return total


def stand_in(call: Any, text: str) -> ToolMessage:
    """The result of a call that did not end normally."""
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error", id=new_id())


def close_open_calls(
    history: Sequence[BaseMessage], uncertain: Sequence[Call]
) -> tuple[list[BaseMessage], list[BaseMessage]]:
    """A history in which each call is followed by its result, and the update that makes the stored one so."""
    unsure = {call["id"] for call in uncertain}
    mended: list[BaseMessage] = []
    waiting: dict[str | None, Any] = {}

    def close() -> None:
        moved_on = prompts.NOT_RUN.format(reason=prompts.MOVED_ON)
        mended.extend(stand_in(c, prompts.OUTCOME_UNKNOWN if c["id"] in unsure else moved_on) for c in waiting.values())

    for message in history:
        if isinstance(message, ToolMessage):
            if waiting.pop(message.tool_call_id, None):
                mended.append(message)
            continue
        if waiting:
            close()
        waiting = {call["id"]: call for call in message.tool_calls} if isinstance(message, AIMessage) else {}
        mended.append(message)
    close()
    same = next((at for at, (a, b) in enumerate(zip(history, mended, strict=False)) if a is not b), None)
    same = min(len(history), len(mended)) if same is None else same
    # The channel can only append, so what follows the gap is taken out and put back.
    return mended, [*(RemoveMessage(str(message.id)) for message in history[same:]), *mended[same:]]
