"""The model node: one request, stored as a draft."""

import json
import time
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime
from langgraph.types import StreamWriter

from surecall.agent import history, turns
from surecall.agent.compose import Composer
from surecall.agent.release import Release, is_streamed
from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn, Update
from surecall.calls import storable
from surecall.errors import ModelError
from surecall.guard.answers import must_admit_failure
from surecall.guard.draft import Ask, Draft
from surecall.guard.evidence import Evidence
from surecall.guard.replies import done_before_failure
from surecall.models.base import Profile, Reply, Request
from surecall.report import ProgressEvent, Report


async def call_model(setup: Setup, state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Update:
    started = time.perf_counter()
    if not state["messages"]:
        raise ValueError('There is no message to answer. Pass {"messages": "your question"}.')
    evidence = setup.evidence(state, runtime.context)
    turn, report, is_new = _current_turn(setup, state, evidence, config, runtime.context)
    messages = history.mended(evidence.messages, 0 if is_new else evidence.start, {c["id"] for c in turn["uncertain"]})
    update: Update = {"structured_response": None} if is_new and setup.response_format else {}
    if changes := history.changes(evidence.messages, messages):
        update["messages"], evidence = changes, replace(evidence, messages=messages)

    composer = Composer(setup, evidence, turns.within_budget(turn, setup), state.get("condensed"))
    release = Release(turn["message_id"], turn["shown"], evidence)
    watch = _Watch(composer, release, is_streamed(config), runtime.stream_writer)
    try:
        backend, reply = await setup.pool_for(runtime.context).ask(watch.compose, watch.listen, watch.notify)
    except ModelError as error:
        raise ModelError(f"{error}{done_before_failure(evidence)}") from None
    if watch.has_condensed:
        update["condensed"] = composer.condensed

    turn = composer.turn
    turn = turn | {"draft": _draft(turn["ask"], reply), "shown": release.shown}
    turn["requests_left"] -= 1
    report = turns.spend(
        report | {"model": backend.profile.name},
        requests=1,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        cost=await backend.cost(reply),
        seconds=time.perf_counter() - started,
    )
    return update | {"turn": turn, "report": report}


def _current_turn(
    setup: Setup, state: State, evidence: Evidence, config: RunnableConfig, context: object
) -> tuple[Turn, Report, bool]:
    """The work in progress with its report, and whether it starts now."""
    turn, report, question_id = state.get("turn"), state.get("report"), evidence.messages[evidence.start].id
    if turn and report and turn["question_id"] == question_id and not turn["pending"]:
        return turn, report, False
    uncertain = turns.uncertain_writes(setup, turn, report, evidence)
    turn = turns.new_turn(question_id, turns.first_ask(setup, config), setup.max_turns_for(context), uncertain)
    return turn, turns.new_report(report), True


def _draft(ask: Ask, reply: Reply) -> Draft:
    calls = json.dumps(reply.calls, default=str)
    return Draft(ask=ask, text=storable(reply.text), calls=calls, finish=reply.finish, echo=reply.echo)


@dataclass
class _Watch:
    """Tells the caller's stream how a request is going."""

    composer: Composer
    release: Release
    streams: bool
    write: StreamWriter
    has_condensed: bool = False
    thought: int = 0  # characters of thinking already passed on

    def compose(self, profile: Profile, share: float) -> Request:
        before = self.composer.condensed
        request, after = self.composer(profile, share), self.composer.condensed
        if after and after["count"] and after != before:
            self.has_condensed = True
            self.notify("condensing", f"The first {after['count']} messages go to the model as notes.")
        return request

    def notify(self, stage: Any, text: str) -> None:
        self.thought = 0
        self.release.restart()
        self.write(ProgressEvent(type="progress", stage=stage, text=text))

    def listen(self, reply: Reply) -> None:
        if len(reply.thinking) > self.thought:
            self.write(ProgressEvent(type="progress", stage="thinking", text=reply.thinking[self.thought :]))
            self.thought = len(reply.thinking)
        if self.streams and self._may_show(reply.text):
            self.release.follow(reply.text)

    def _may_show(self, text: str) -> bool:
        mode = self.composer.turn["ask"]["mode"]
        if mode == "chat":
            from surecall.guide.steering import is_excuse

            return not is_excuse(text)
        # An answer that has to admit a failure can only be judged whole.
        return mode in ("act", "answer") and not must_admit_failure(self.composer.evidence)
