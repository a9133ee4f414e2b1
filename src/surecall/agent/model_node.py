"""The model node: one request, stored as a draft."""

import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime
from langgraph.types import StreamWriter

from surecall.agent import history, turns
from surecall.agent.assent import author_of
from surecall.agent.compose import Composer
from surecall.agent.migration import upgraded
from surecall.agent.release import Release, show_of
from surecall.agent.setup import Setup
from surecall.agent.state import State, Turn, Update
from surecall.calls import storable
from surecall.checks import account
from surecall.checks.evidence import Evidence
from surecall.errors import ModelError
from surecall.models.base import Profile, Reply, Request
from surecall.recovery.draft import Ask, Draft, Plan
from surecall.report import ProgressEvent, Report


async def call_model(
    setup: Setup,
    state: State,
    config: RunnableConfig,
    runtime: Runtime[Any],
    drafter: Callable[..., Awaitable[Update]] | None = None,
) -> Update:
    """`drafter` takes the place of `draft_reply`."""
    state = upgraded(state)
    if not state["messages"]:
        raise ValueError('There is no message to answer. Pass {"messages": "your question"}.')
    evidence = setup.evidence(state, runtime.context)
    turn, report, is_new = _current_turn(setup, state, evidence, config, runtime.context)
    unfinished = state.get("turn")
    messages = history.without_results_for(unfinished["pending"] if unfinished else [], evidence.messages)
    messages = history.mended(messages, 0 if is_new else evidence.start, {c["id"] for c in turn["uncertain"]})
    update: Update = {"structured_response": None} if is_new and setup.response_format else {}
    if changes := history.changes(evidence.messages, messages):
        update["messages"] = changes
    evidence = replace(evidence, messages=messages, refused=turn["refused"], uncertain=turn["uncertain"])
    state = state | {"turn": turn, "report": report}
    update |= await (drafter or draft_reply)(setup, state, evidence, config, runtime)
    # A change to the report here would have a server send its client the whole thread once more.
    update["turn"]["draft"]["report"] = update.pop("report")
    return update


async def draft_reply(
    setup: Setup, state: State, evidence: Evidence, config: RunnableConfig, runtime: Runtime[Any]
) -> Update:
    started, turn, report = time.perf_counter(), state["turn"], state["report"]
    assert turn is not None
    update: Update = {}
    briefings = await setup.briefings(evidence)
    composer = Composer(setup, evidence, turns.within_budget(turn, setup), state.get("condensed"), briefings)
    show = show_of(config)
    release = Release(turn["message_id"], turn["shown"], evidence, setup.checks, show or (lambda piece: None))
    watch = _Watch(composer, release, show is not None, runtime.stream_writer)
    try:
        backend, reply = await setup.pool_for(runtime.context).ask(watch.compose, watch.listen, watch.notify)
    except ModelError as error:
        raise ModelError(f"{error}{_done_so_far(evidence)}") from None
    if watch.has_condensed:
        update["condensed"] = composer.condensed

    ask, is_guided = composer.ask_of(backend.profile)
    turn = composer.turn | {"draft": _draft(ask, reply), "shown": release.shown}
    if is_guided and turn["plan"] is None:
        turn["plan"] = Plan(waiting=[], tried=[])
    turn["requests_left"] -= reply.was_asked
    report = turns.spend(
        report | {"model": backend.profile.name},
        requests=int(reply.was_asked),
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
    turn, report, question_id = state.get("turn"), turns.latest_report(state), evidence.messages[evidence.start].id
    if turn and report and turn["question_id"] == question_id and not turn["pending"]:
        return turn, report, False
    uncertain = turns.uncertain_writes(setup, turn, report, evidence)
    author = author_of(evidence.messages[evidence.start], config)
    turn = turns.new_turn(question_id, author, turns.first_ask(setup, config), setup.max_turns_for(context), uncertain)
    return turn, turns.new_report(report), True


def _done_so_far(evidence: Evidence) -> str:
    """For an error's message: the caller must not take it that nothing happened."""
    return "".join(f"\n{account.line_on(step, evidence)}" for step in evidence.steps if step.may_write)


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
    may_show: bool = False
    thought: int = 0  # characters of thinking already passed on

    def compose(self, profile: Profile, share: float) -> Request:
        before = self.composer.condensed
        request, after = self.composer(profile, share), self.composer.condensed
        self.may_show = self.streams and self._is_checked_by_sentence(profile)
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
        if self.may_show:
            self.release.follow(reply.text)

    def _is_checked_by_sentence(self, profile: Profile) -> bool:
        """Otherwise the answer may be refused as a whole, and none of it is shown before that is known."""
        (ask, is_guided), evidence = self.composer.ask_of(profile), self.composer.evidence
        if ask["mode"] not in ("act", "answer") or (
            is_guided and (evidence.steps or (evidence.act in ("order", "question") and self.composer.setup.own_tools))
        ):
            return False
        return not any(check.holds_back(evidence) for check in self.release.checks)
