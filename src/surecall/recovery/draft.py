"""What the guard is given, and what it gives back. All of it is plain data, so that it can be stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from surecall.calls import Call
from surecall.checks.base import Check, Doubt
from surecall.report import Intervention, Report, Stop


class Ask(TypedDict):
    """The kind of request to make next."""

    mode: Literal[
        "act",  # the model calls tools or answers, as it sees fit
        "call",  # it must call one of `tools`
        "fill",  # its decoding is held to `tools` and to the values that the conversation gives
        "answer",  # it gets no tools
        "typed",  # it fills the response format
    ]
    tools: list[str]
    values: NotRequired[dict[str, list[Any]]]  # for `fill`: what a parameter is held to
    is_second_try: NotRequired[bool]  # for a guided `answer`: the results are then shown in plain words
    is_new_subject: NotRequired[bool]  # for a guided `answer`: the conversation is shown, and not only the last results


ACT, ANSWER, TYPED = Ask(mode="act", tools=[]), Ask(mode="answer", tools=[]), Ask(mode="typed", tools=[])


class Draft(TypedDict):
    """A model's reply, unchecked."""

    ask: Ask
    text: str
    calls: str  # RawCalls as JSON text: a checkpoint cannot hold every value that a model may send
    finish: str | None
    echo: dict[str, Any]
    report: NotRequired[Report]  # with what this reply cost, until the guard stores it


class Plan(TypedDict):
    """What is remembered while a model is guided through one user message."""

    waiting: list[Call]  # wanted, but lacking a value that nobody has given yet
    tried: list[str]


class Progress(TypedDict):
    """What the guard remembers while it works on one user message."""

    requests_left: int
    strikes: int  # drafts refused in a row
    doubted: list[str]  # the doubts and pushes that were put to the model
    refused: list[Call]
    uncertain: list[Call]  # writes whose outcome is unknown
    winding_up: Stop | None  # why only an answer is asked for
    plan: Plan | None  # only when the model is guided


@dataclass(frozen=True)
class Rules:
    """What an agent holds a draft to."""

    checks: Sequence[Check]
    validate: Callable[[Call], list[str]]  # a tool's own validators
    can_ask: Callable[[Call], bool]  # whether a person can be asked to approve it


@dataclass
class Verdict:
    """Calls to run, an answer to give, or else `ask` again."""

    calls: list[Call] = field(default_factory=list)
    doubts: dict[int, list[Doubt]] = field(default_factory=dict)  # for a person, by the position of the call
    text: str = ""  # the answer, or what the model said beside its calls
    stop: Stop | None = None
    ask: Ask = field(default_factory=lambda: ACT)
    hints: list[str] = field(default_factory=list)
    interventions: list[Intervention] = field(default_factory=list)
    doubted: list[str] = field(default_factory=list)
    refused: list[Call] = field(default_factory=list)
    winding_up: Stop | None = None

    def note(self, check: str, action: Literal["repaired", "refused", "added"], reason: str) -> None:
        if (item := Intervention(check=check, action=action, reason=reason)) not in self.interventions:
            self.interventions.append(item)

    def refuse(self, check: str, reason: str, advice: str = "") -> None:
        self.note(check, "refused", reason)
        self.hints.append(f"{reason} {advice}".strip())
