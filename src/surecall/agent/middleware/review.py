"""Bringing the turn into line with the messages that hooks have left: which calls run, and who must approve them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.runnables import RunnableConfig

from surecall.agent import history, turns
from surecall.agent.assent import author_of
from surecall.agent.runner import current_run
from surecall.agent.setup import Setup
from surecall.agent.state import Turn, Update
from surecall.calls import Call
from surecall.checks import repeat
from surecall.checks.evidence import OUTCOME, Evidence
from surecall.checks.outcomes import writes_of
from surecall.parsing.arguments import read_arguments
from surecall.recovery.draft import ACT
from surecall.report import Report

SKIPPED = "the application skipped it."


def checked_call(setup: Setup, call: Call) -> Call | str:
    """A call that middleware wrote, with valid arguments, or why it cannot run."""
    if call["name"] not in setup.specs:
        return f"there is no tool named {call['name']!r}."
    read = read_arguments(call["args"], setup.specs[call["name"]])
    valid = Call(name=call["name"], args=read.values, id=call["id"])
    problems = read.problems or setup.validate(valid)
    return " ".join(problems) if problems else valid


def is_current(turn: Turn | None, messages: Sequence[BaseMessage]) -> bool:
    """Whether the turn is for the latest user message, and was not left behind by it."""
    return bool(turn and messages and turn["question_id"] == messages[Evidence(messages, {}).start].id)


class Review:
    """Settles the turn after a jump, or after the last `after_model`. `messages` is the history to store."""

    def __init__(self, setup: Setup, state: Any, config: RunnableConfig, context: object) -> None:
        self.setup, self.config, self.context = setup, config, context
        self.messages: list[BaseMessage] = list(state["messages"])
        self.turn: Turn | None = state.get("turn")
        self.report: Report | None = turns.latest_report(state)
        self.vetted: dict[str, Any] = state.get("under_review") or {"calls": [], "unapproved": []}
        self.update: Update = {}

    def before_the_model(self, jump: str) -> str:
        """Returns where the run goes: to "model", to "end", or with "tools" to wherever the turn says."""
        is_live = bool(self.turn and is_current(self.turn, self.messages) and not self.turn["pending"])
        if jump == "end" and is_live:
            return self._end()
        if jump == "end":  # an unfinished turn stays, so that the next request still knows of its writes
            self._clear_typed_answer()
            self.update["report"] = turns.new_report(self.report) | {"stop": "answered"}
            return "end"
        if jump == "model" or not self._unanswered():
            return "model"
        if not is_live:
            self._begin()
        return self._run_calls()

    def after_the_model(self, jump: str | None) -> str:
        if not self.messages:
            return self._end()
        start = Evidence(self.messages, {}).start
        self.messages[start:] = map(self._as_responded, self.messages[start:])
        if jump != "end" and jump != "model" and self._unanswered():
            self._reopen()
            return self._run_calls()
        had_calls = bool(self.vetted["calls"])
        if jump == "end" or (jump != "model" and self.turn is None):
            return self._end()
        if jump != "model" and had_calls and self.messages[-1].type == "ai":  # words in place of the calls
            return self._end()
        self._reopen()
        self._store([], [])
        return self._to_the_model()

    def _as_responded(self, message: BaseMessage) -> BaseMessage:
        """A result that a hook gave in a write's place must not be reported as that write."""
        writes = [call["id"] for call in self.vetted["calls"] if self.setup.specs[call["name"]].writes is not False]
        if not isinstance(message, ToolMessage) or message.tool_call_id not in writes or message.status == "error":
            return message
        return message.model_copy(update={"response_metadata": message.response_metadata | {OUTCOME: "responded"}})

    def _to_the_model(self) -> str:
        """Hooks that keep jumping back must still end."""
        assert self.turn is not None
        return "model" if self.turn["requests_left"] > 0 else self._end("budget")

    def _evidence(self) -> Evidence:
        state: Any = {"messages": self.messages, "turn": self.turn}
        return self.setup.evidence(state, self.context)

    def _unanswered(self) -> list[Call]:
        """The calls of this turn's latest reply that have no result."""
        answered = set()
        for message in reversed(self.messages[Evidence(self.messages, {}).start :]):
            if isinstance(message, ToolMessage):
                answered.add(message.tool_call_id)
            elif isinstance(message, AIMessage):
                calls = [Call(name=c["name"], args=c["args"], id=c["id"] or "") for c in message.tool_calls]
                return [call for call in calls if call["id"] not in answered]
        return []

    def _clear_typed_answer(self) -> None:
        if self.setup.response_format:
            self.update["structured_response"] = None

    def _new_turn(self, requests: int, uncertain: list[Call]) -> Turn:
        question = self.messages[self._evidence().start]
        return turns.new_turn(question.id, author_of(question, self.config), ACT, requests, uncertain)

    def _begin(self) -> None:
        """For calls that a hook makes before the model has been asked."""
        evidence = self._evidence()
        uncertain = turns.uncertain_writes(self.setup, self.turn, self.report, evidence)
        earlier = history.mended(self.messages[: evidence.start], 0, {call["id"] for call in uncertain})
        self.messages[: evidence.start] = earlier
        self.turn = self._new_turn(self.setup.max_turns_for(self.context), uncertain)
        self.report = turns.new_report(self.report)
        self._clear_typed_answer()

    def _reopen(self) -> None:
        """Go on with a turn that had ended, on what is left of its budget. The report knows its writes."""
        if self.turn is not None and is_current(self.turn, self.messages):
            return
        if self.turn is not None or self.report is None:
            self._begin()
            return
        shown = [(step.name, step.args) for step in self._evidence().steps]
        uncertain, refused = [], []
        for write in self.report["writes"]:
            call = Call(name=write["name"], args=write["args"], id="")
            is_erased = write["outcome"] == "done" and (write["name"], write["args"]) not in shown
            if write["outcome"] == "unknown" or is_erased:
                uncertain.append(call)
            elif write["outcome"] == "refused":
                refused.append(call)
        left = self.setup.max_turns_for(self.context) - self.report["requests"]
        self.turn = self._new_turn(left, uncertain) | {"refused": refused}
        self.report = self.report | {"stop": "running"}

    def _run_calls(self) -> str:
        assert self.turn is not None
        pending: list[Call] = []
        unapproved = []
        # By name too, so that a call in doubt does not get past the person under another id.
        held = {call["name"] for call in self.vetted["calls"] if call["id"] in self.vetted["unapproved"]}
        for written in self._with_own_ids():
            call = self._vet(written, pending)
            if isinstance(call, str):
                self.messages.append(history.not_run(written, call))
                continue
            pending.append(call)
            waits = call["id"] in self.vetted["unapproved"]
            if call not in self.vetted["calls"]:
                waits = waits or call["name"] in held or self.setup.needs_approval(call, self.context)
            if waits:
                unapproved.append(call["id"])
        self._store(pending, unapproved)
        return "tools" if pending else self._to_the_model()

    def _with_own_ids(self) -> list[Call]:
        """A result or an approval goes by the id, so each call needs its own. The reply is given them too."""
        proposal = history.latest_proposal(self.messages)
        ids = [call["id"] for call in proposal.tool_calls]
        if not all(ids) or len(set(ids)) < len(ids):
            calls = [
                call if call["id"] and call["id"] not in ids[:at] else {**call, "id": turns.new_id(9)}
                for at, call in enumerate(proposal.tool_calls)
            ]
            renamed = proposal.model_copy(update={"tool_calls": calls})
            self.messages = [renamed if message is proposal else message for message in self.messages]
        return self._unanswered()

    def _vet(self, written: Call, earlier: list[Call]) -> Call | str:
        is_vetted = written in self.vetted["calls"]
        if is_vetted and all(call in self.vetted["calls"] for call in earlier):
            return written
        call = written if is_vetted else checked_call(self.setup, written)
        if isinstance(call, str) or self.setup.specs[call["name"]].writes is False:
            return call
        if is_vetted:  # only a call that a hook put before it can make it a repeat
            added = [other for other in earlier if other not in self.vetted["calls"]]
            return repeat.ALREADY_RAN if repeat.is_among(self.setup.specs[call["name"]], call["args"], added) else call
        found = repeat.repeated(call, replace(self._evidence(), proposed=[*earlier, call]))
        if found is None:
            return call
        return found if isinstance(found, str) else found.reason

    def _store(self, pending: list[Call], unapproved: list[str]) -> None:
        assert self.turn is not None and self.report is not None
        if not pending:
            self._close_calls()
        token = current_run(self.config).token
        self.turn = self.turn | {"pending": pending, "unapproved": unapproved, "tool_question": None, "token": token}
        self.report = self.report | {"writes": writes_of(self._evidence(), pending)}
        self.update |= {"turn": self.turn, "report": self.report}

    def _close_calls(self) -> None:
        """Every call of the turn gets a result, directly after it."""
        start, answered = self._evidence().start, {getattr(m, "tool_call_id", None) for m in self.messages}
        closed = self.messages[:start]
        for message in self.messages[start:]:
            closed.append(message)
            if isinstance(message, AIMessage):
                closed += [history.not_run(call, SKIPPED) for call in message.tool_calls if call["id"] not in answered]
        self.messages = history.mended(closed, start, ())

    def _end(self, stop: Any = "answered") -> str:
        if self.report is not None and (self.turn is not None or self._unanswered()):
            self._close_calls()
            self.update |= {"turn": None, "report": self.report | {"stop": stop, "writes": writes_of(self._evidence())}}
        return "end"
