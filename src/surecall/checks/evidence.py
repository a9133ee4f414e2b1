"""The conversation as the checks see it. Older turns are only read when a check needs them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from surecall.calls import Call, ToolSpec
from surecall.report import Outcome
from surecall.text import acts
from surecall.text.common import common_stems
from surecall.text.requests import likeliest_act
from surecall.text.sentences import Sentences
from surecall.text.words import is_a_question, sentences, stems

FROM_A_TOOL = "from_a_tool"  # marks a message that a tool added in the user's role
OUTCOME = "outcome"  # in the `response_metadata` of a result that stands in for the tool's own
_LONGEST_READ = 2000  # characters
_COGNATE = 3  # first letters that a verb keeps from one language to another


@dataclass(frozen=True, eq=False)
class Step:
    """A call with its result."""

    name: str
    args: dict[str, Any]
    result: str
    outcome: Outcome
    writes: bool | None
    reply: int  # the position of the message that made the call

    @property
    def failed(self) -> bool:
        """It raised, timed out, returned an error or never ran."""
        return self.outcome not in ("done", "responded")

    @property
    def may_write(self) -> bool:
        return self.writes is not False


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a check may look at. `question`, `steps`, `messages`, `tools` and `context` are the usual ones."""

    messages: Sequence[BaseMessage]
    tools: Mapping[str, ToolSpec]
    system_prompt: str = ""
    context: Any = None
    wording: Sentences = field(default_factory=Sentences)
    refused: Sequence[Call] = ()  # by the guard, since the latest user message
    uncertain: Sequence[Call] = ()  # writes for an earlier sending of this message, which may have happened
    proposed: list[Call] = field(default_factory=list)  # the valid calls of the reply that is being checked
    worked_out: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def start(self) -> int:
        """Where the latest user message is."""
        backwards = range(len(self.messages) - 1, -1, -1)
        return next((at for at in backwards if is_the_users(self.messages[at])), 0)

    @cached_property
    def question(self) -> str:
        """The latest user message."""
        return str(self.messages[self.start].text) if self.messages else ""

    @cached_property
    def previous(self) -> Evidence | None:
        """The conversation as it stood at the end of the turn before."""
        earlier = Evidence(self.messages[: self.start], self.tools, self.system_prompt, self.context, self.wording)
        return earlier if earlier.messages and is_the_users(earlier.messages[earlier.start]) else None

    @cached_property
    def answer(self) -> str:
        """The reply that ended this turn, if it has ended."""
        last = self.messages[-1]
        return str(last.text) if isinstance(last, AIMessage) and not last.tool_calls else ""

    @cached_property
    def request(self) -> str:
        """What the user wants: the latest message, after the one that it completes if it answers a question."""
        return f"{self._completed.request}\n{self.question}" if self._completed else self.question

    @cached_property
    def act(self) -> str:
        """The kind of the request: order, question, compose, hold, assent or chat."""
        if self._completed is None:
            return self._own_act
        if self._own_act == "assent" and self._completed.act not in ("order", "question"):
            return "order"  # to an offer
        return self._completed.act

    @cached_property
    def is_surely_an_order(self) -> bool:
        """`act` is the likeliest kind. This is for what should not rest on a guess."""
        if self.act != "order":
            return False
        parts = sentences(self.request[-_LONGEST_READ:])
        return self._completed is not None or any(acts.request_act(text) == "order" for text in [self.request, *parts])

    @cached_property
    def _own_act(self) -> str:
        decision = self.wording.decision_in(self.question)
        if decision:
            return "assent" if decision == "approve" else "hold"
        return "order" if self._asks_a_write_to_compose() else likeliest_act(self.question)

    def _asks_a_write_to_compose(self) -> bool:
        """Whether "create a report" wants a text or an action depends on the tools, which the classifier cannot see."""
        if likeliest_act(self.question) != "compose":
            return False
        asked = stems(self.question[:_LONGEST_READ])
        return any(_is_named_by(spec, asked) for spec in self.tools.values() if spec.writes is not False)

    @cached_property
    def _completed(self) -> Evidence | None:
        if self._own_act not in ("chat", "assent") or self.previous is None:
            return None
        answer, served = self.previous.answer.strip(), [step for step in self.previous.steps if not step.failed]
        if not answer or any(step.writes for step in served):
            return None
        if acts.reply_act(sentences(answer)[-1]) != "asks" and (served or not is_a_question(answer)):
            return None
        # Cut off from what came before it, so that a long run of questions is not walked through.
        asked = self.previous.previous
        return Evidence(self.previous.messages[asked.start if asked else 0 :], self.tools)

    @cached_property
    def steps(self) -> list[Step]:
        """The calls made since the latest user message."""
        return self._steps(self.start, len(self.messages))

    @cached_property
    def earlier_steps(self) -> list[Step]:
        return self._steps(0, self.start)

    @cached_property
    def earlier_questions(self) -> list[str]:
        return self._earlier_texts(HumanMessage)

    @cached_property
    def earlier_answers(self) -> list[str]:
        return self._earlier_texts(AIMessage)

    @cached_property
    def instructions(self) -> str:
        """The system prompt, with any system messages that the caller put in the history."""
        given = [str(message.text) for message in self.messages if message.type == "system"]
        return "\n".join(filter(None, [self.system_prompt, *given]))

    @property
    def call_refused(self) -> bool:
        return bool(self.refused)

    def with_refused(self, calls: Sequence[Call]) -> Evidence:
        return replace(self, refused=[*self.refused, *calls]) if calls else self

    def _earlier_texts(self, kind: type[BaseMessage]) -> list[str]:
        return [str(m.text) for m in self.messages[: self.start] if isinstance(m, kind) and m.content]

    def _steps(self, start: int, end: int) -> list[Step]:
        calls, reply, steps = {}, start, []
        for at, message in enumerate(self.messages[start:end], start):
            if isinstance(message, AIMessage):
                calls, reply = {call["id"]: call for call in message.tool_calls}, at
            elif isinstance(message, ToolMessage) and (call := calls.get(message.tool_call_id)):
                spec = self.tools.get(call["name"])
                writes = spec.writes if spec else None
                steps.append(Step(call["name"], call["args"], str(message.text), _outcome(message), writes, reply))
        return steps


def is_the_users(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and FROM_A_TOOL not in message.additional_kwargs


def once[T](read: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """Work something out once for an evidence, however many sentences or values are checked."""

    @wraps(read)
    def remembered(evidence: Evidence) -> T:
        if read not in evidence.worked_out:
            evidence.worked_out[read] = read(evidence)
        kept: T = evidence.worked_out[read]
        return kept

    return remembered


def _outcome(result: ToolMessage) -> Outcome:
    outcome: Outcome = result.response_metadata.get(OUTCOME, "failed" if result.status == "error" else "done")
    return outcome


def _is_named_by(spec: ToolSpec, asked: list[str]) -> bool:
    """The tool's verb comes in the request, and the rest of its name right after it, articles aside."""
    verb, *rest = stems(spec.name) or [""]
    at = next((at for at, word in enumerate(asked) if word[:_COGNATE] == verb[:_COGNATE]), len(asked))
    following = [word for word in asked[at + 1 :] if word in rest or word not in common_stems()]
    return bool(rest) and set(rest) == set(following[: len(rest)])
