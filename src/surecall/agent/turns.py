"""Starting the work on a user message, and keeping its report."""

import secrets
import string
from typing import Any

from langchain_core.runnables import RunnableConfig

from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn
from surecall.calls import Call
from surecall.checks.evidence import Evidence
from surecall.recovery.draft import ACT, ANSWER, TYPED, Ask
from surecall.report import Report, Usage
from surecall.text.words import words_of

_NO_USAGE = Usage(requests=0, input_tokens=0, output_tokens=0, seconds=0.0, cost=0.0)
_ID_CHARACTERS = string.ascii_letters + string.digits


def new_id(length: int = 24) -> str:
    return "".join(_ID_CHARACTERS[byte % len(_ID_CHARACTERS)] for byte in secrets.token_bytes(length))


def new_turn(question_id: str | None, author: list[str], ask: Ask, max_turns: int, uncertain: list[Call]) -> Turn:
    return Turn(
        question_id=question_id,
        author=author,
        requests_left=max_turns,
        ask=ask,
        plan=None,
        hints=[],
        strikes=0,
        doubted=[],
        refused=[],
        doubts={},
        uncertain=uncertain,
        winding_up=None,
        draft=None,
        message_id=new_id(),
        shown="",
        pending=[],
        unapproved=[],
        tool_question=None,
        tool_answers=[],
        token="",
    )


def first_ask(setup: Setup, config: RunnableConfig) -> Ask:
    choice = config["configurable"].get("tool_choice") or "auto"
    if choice in ("auto", "none"):
        return ACT if choice == "auto" else ANSWER
    names = list(setup.own_tools)
    if not names or choice not in ("required", *names):
        raise ValueError(f"tool_choice takes auto, required, none or one of the tools {names}, not {choice!r}.")
    return Ask(mode="call", tools=names if choice == "required" else [choice])


def within_budget(turn: Turn, setup: Setup) -> Turn:
    """The last request offers no tools. A typed answer needs one more after that."""
    typed = setup.response_format is not None
    if typed and turn["requests_left"] == 1:
        return {**turn, "ask": TYPED}
    if turn["requests_left"] <= 1 + typed and turn["ask"]["mode"] in ("act", "call"):
        return {**turn, "ask": ANSWER, "winding_up": "budget" if setup.own_tools else None}
    return turn


def uncertain_writes(setup: Setup, last: Turn | None, report: Report | None, evidence: Evidence) -> list[Call]:
    """The writes that may have happened for the last message, and must not run for this one."""
    if last is not None:  # it was never finished, so the user has not been told
        could_start = [] if last["unapproved"] or last["tool_question"] else last["pending"][:1]
        reads = {name for name, spec in setup.specs.items() if spec.writes is False}
        return [*last["uncertain"], *(call for call in could_start if call["name"] not in reads)]
    before = evidence.previous
    if report is None or before is None or words_of(before.question) != words_of(evidence.question):
        return []
    # The same words may be a client's retry, and then nobody has read the warning.
    unknown = [(write["name"], write["args"]) for write in report["writes"] if write["outcome"] == "unknown"]
    unknown = unknown or [(step.name, step.args) for step in before.steps if step.outcome == "unknown"]
    return [Call(name=name, args=args, id="") for name, args in unknown]


def latest_report(state: State) -> Report | None:
    turn = state.get("turn")
    draft = turn["draft"] if turn else None
    return (draft.get("report") if draft else None) or state.get("report")


def new_report(previous: Report | None) -> Report:
    thread = previous["thread"] if previous else _NO_USAGE
    return Report(**_NO_USAGE, stop="running", model="", interventions=[], writes=[], thread=thread)


def spend(report: Report, **amounts: float | None) -> Report:
    """The report with these amounts added, for the message and for the thread. An unknown cost stays unknown."""

    def added(usage: Any) -> Any:
        sums = {key: None if None in (usage[key], more) else usage[key] + more for key, more in amounts.items()}
        return usage | sums

    total: Report = added(report) | {"thread": added(report["thread"])}
    return total
