"""The tools node: the next reads together, or one write.

The step before a write stores the token of its invocation. Any other invocation that finds the write still pending
cannot know whether it started, and so never starts it.
"""

import asyncio
import time
import uuid
from dataclasses import replace
from itertools import takewhile
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph._internal._constants import CONFIG_KEY_SCRATCHPAD
from langgraph.errors import GraphInterrupt
from langgraph.runtime import Runtime
from langgraph.types import Command

from surecall import prompts
from surecall.agent import turns
from surecall.agent.runner import current_run
from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn, Update
from surecall.calls import Call, show_call
from surecall.guard import repeats, replies
from surecall.report import CallEvent, GuardEvent, Intervention, ResultEvent
from surecall.tooling.run import Outcome, run_tool
from surecall.tooling.scope import Scope

PREVIEW = 200  # characters


async def run_tools(setup: Setup, state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Update | Command[Any]:
    started, turn = time.perf_counter(), state["turn"]
    assert turn is not None
    if unknown := [call["name"] for call in turn["pending"] if call["name"] not in setup.tools]:
        raise ValueError(
            f"This thread waits to run {unknown[0]}, which this agent lacks. Add it, or send a new message."
        )
    reads = list(takewhile(lambda call: setup.specs[call["name"]].writes is False, turn["pending"]))
    batch = reads or turn["pending"][:1]
    if not reads and turn["token"] != current_run(config).token:
        return _outcome_unknown(setup, state, turn, runtime)

    async def run(call: Call) -> Outcome:
        runtime.stream_writer(CallEvent(type="call", **call))
        intent = f"{turn['question_id']} {repeats.signature(setup.specs[call['name']], call['args'])}"
        scope = Scope({**state}, config, runtime, str(uuid.uuid5(uuid.NAMESPACE_OID, intent)))
        outcome = await run_tool(setup.tools[call["name"]], call, scope)
        ok, preview = outcome.message.status != "error", str(outcome.message.content[:PREVIEW])
        runtime.stream_writer(ResultEvent(type="result", id=call["id"], name=call["name"], ok=ok, preview=preview))
        return outcome

    config["configurable"][CONFIG_KEY_SCRATCHPAD].resume.extend(turn["tool_answers"])
    try:
        outcomes = await asyncio.gather(*map(run, batch)) if len(batch) > 1 else [await run(batch[0])]
    except GraphInterrupt as question:
        if reads:
            raise
        # A resume here would look like a crash, so the approval node asks in the tool's place.
        return {"turn": turn | {"tool_question": [question.args[0][0].value]}}
    if not reads and outcomes[0].timed_out:
        return _outcome_unknown(setup, state, turn, runtime)

    messages: list[BaseMessage] = [outcome.message for outcome in outcomes]
    report = turns.spend(state["report"], seconds=time.perf_counter() - started)
    rest = turn["pending"][len(batch) :]
    after = turn | {"pending": rest, "tool_answers": [], "token": current_run(config).token}
    update: Update = {"messages": messages, "turn": after, "report": report}
    if not rest and all(
        setup.tools[call["name"]].return_direct and outcome.message.status != "error"
        for call, outcome in zip(batch, outcomes, strict=True)
    ):
        update |= {"turn": None, "report": report | {"stop": "answered"}}
    return _with_commands(update, [outcome.command for outcome in outcomes if outcome.command], rest)


def _outcome_unknown(setup: Setup, state: State, turn: Turn, runtime: Runtime[Any]) -> Update:
    write, *rest = turn["pending"]
    text = replies.interrupted([*turn["uncertain"], write], setup.evidence(state, runtime.context))
    messages = [turns.stand_in(write, prompts.OUTCOME_UNKNOWN), *_not_run(rest), AIMessage(text, name=setup.name)]
    reason = f"{show_call(write['name'], write['args'])} may have happened, and was not run again."
    intervention = Intervention(check="outcome", action="refused", reason=reason)
    runtime.stream_writer(GuardEvent(type="guard", **intervention))
    report = state["report"] | {
        "stop": "unknown_outcome",
        "interventions": [*state["report"]["interventions"], intervention],
    }
    return {"messages": messages, "turn": None, "report": report}


def _not_run(calls: list[Call]) -> list[BaseMessage]:
    return [turns.stand_in(call, prompts.NOT_RUN.format(reason=prompts.STOPPED)) for call in calls]


def _with_commands(update: Update, commands: list[Command[Any]], rest: list[Call]) -> Update | Command[Any]:
    """Apply what tools returned as a `Command`. One that names another node or graph ends this agent's turn."""
    for command in commands:
        changes = dict(command.update or {})
        update = changes | update | {"messages": [*update["messages"], *changes.get("messages", ())]}
        if command.graph == Command.PARENT:
            return replace(command, update=changes | {"messages": update["messages"]})
        if command.goto:
            ended = {
                "messages": [*update["messages"], *_not_run(rest)],
                "report": update["report"] | {"stop": "answered"},
            }
            return Command(update=update | ended | {"turn": None}, goto=command.goto)
    return update
