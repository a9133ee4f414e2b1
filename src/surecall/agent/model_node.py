"""The model node: one request, stored as a draft."""

import json
import time
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from surecall.agent import turns
from surecall.agent.compose import Composer
from surecall.agent.release import Release, is_streamed
from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn, Update
from surecall.calls import Call
from surecall.errors import ModelError
from surecall.guard.draft import ACT, ANSWER, TYPED, Ask, Draft
from surecall.guard.evidence import Evidence
from surecall.guard.replies import done_before_failure
from surecall.models.base import Reply
from surecall.report import ProgressEvent


async def call_model(setup: Setup, state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Update:
    started = time.perf_counter()
    if not state["messages"]:
        raise ValueError('There is no message to answer. Pass {"messages": "your question"}.')
    evidence, turn, report = setup.evidence(state, runtime.context), state.get("turn"), state.get("report")
    update: Update = {}
    question_id = evidence.messages[evidence.start].id
    if turn is None or report is None or turn["question_id"] != question_id or turn["pending"]:
        uncertain = _uncertain(turn, setup)
        history, mending = turns.close_open_calls(evidence.messages, uncertain)
        if mending:
            update["messages"], evidence = mending, replace(evidence, messages=history)
        turn = turns.new_turn(question_id, _first_ask(setup, config), setup.max_turns_for(runtime.context), uncertain)
        report = turns.new_report(report)
    turn = _within_budget(turn, setup)

    def notify(stage: Any, text: str) -> None:
        release.restart()
        runtime.stream_writer(ProgressEvent(type="progress", stage=stage, text=text))

    def listen(reply: Reply) -> bool:
        nonlocal thought
        if len(reply.thinking) > thought:
            runtime.stream_writer(ProgressEvent(type="progress", stage="thinking", text=reply.thinking[thought:]))
            thought = len(reply.thinking)
        if streams and _may_stream(compose.turn, evidence):
            release.follow(reply.text)
        return False

    thought, release = 0, Release(turn["message_id"], turn["shown"], evidence)
    streams = is_streamed(config)
    compose = Composer(setup, evidence, turn, state.get("condensed"))
    try:
        backend, reply = await setup.pool_for(runtime.context).ask(compose, listen, notify)
    except ModelError as error:
        raise ModelError(f"{error}{done_before_failure(evidence)}") from None
    if compose.condensed and compose.condensed["count"] and compose.condensed != state.get("condensed"):
        update["condensed"] = compose.condensed
    turn, text = compose.turn, reply.text.encode(errors="replace").decode()  # a lone surrogate cannot be stored
    draft = Draft(ask=turn["ask"], text=text, calls=json.dumps(reply.calls, default=str), finish=reply.finish, echo=reply.echo)
    report = turns.spend(
        report | {"model": backend.profile.name},
        requests=1,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        cost=await backend.cost(reply),
        seconds=time.perf_counter() - started,
    )
    turn = turn | {"draft": draft, "shown": release.shown, "requests_left": turn["requests_left"] - 1}
    return update | {"turn": turn, "report": report}


def _uncertain(turn: Turn | None, setup: Setup) -> list[Call]:
    """The writes of an unfinished turn that may have happened, and of which the user has not been told."""
    if turn is None:
        return []
    could_start = [] if turn["unapproved"] or turn["tool_question"] else turn["pending"][:1]
    reads = {name for name, spec in setup.specs.items() if spec.writes is False}
    return [*turn["uncertain"], *(call for call in could_start if call["name"] not in reads)]


def _first_ask(setup: Setup, config: RunnableConfig) -> Ask:
    choice = config["configurable"].get("tool_choice") or "auto"
    if choice in ("auto", "none"):
        return ACT if choice == "auto" else ANSWER
    names = list(setup.own_tools)
    if not names or choice not in ("required", *names):
        raise ValueError(f"tool_choice takes auto, required, none or one of the tools {names}, not {choice!r}.")
    return Ask(mode="call", tools=names if choice == "required" else [choice])


def _within_budget(turn: Turn, setup: Setup) -> Turn:
    """The last request offers no tools. A typed answer needs one more after that."""
    typed = setup.response_format is not None
    if typed and turn["requests_left"] == 1:
        return turn | {"ask": TYPED}
    if turn["requests_left"] <= 1 + typed and turn["ask"]["mode"] in ("act", "call"):
        return turn | {"ask": ANSWER, "winding_up": "budget" if setup.own_tools else None}
    return turn


def _may_stream(turn: Turn, evidence: Evidence) -> bool:
    """Not when the answer can only be judged whole, as when it has to admit that a write failed."""
    failed_write = any(step.failed and step.writes is not False for step in evidence.steps)
    return turn["ask"]["mode"] in ("act", "answer") and not failed_write
