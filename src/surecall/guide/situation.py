"""What the user wants now, read with the turns before it, and which tools bear on it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage

from surecall.calls import ToolSpec, summary
from surecall.guard import replies
from surecall.guard.actions import may_write
from surecall.guard.evidence import Evidence, Step
from surecall.guard.words import any_of, fold
from surecall.guide.mentions import Mention, mentions_in, stems, without
from surecall.guide.mood import Mood, mood_of
from surecall.guide.results import came_to_nothing, narrowed

# For each text of the first list, how close it is in meaning to each of the second.
Closeness = Callable[[Sequence[str], Sequence[str]], list[list[float]]]
LONGEST_READ = 2000  # characters of a message
_ELLIPSIS = re.compile(r"(?:and|et|what about|how about|same|pareil|idem|now)\b")
_DECLINES = re.compile(r"(?:no|non|nope|never ?mind|forget|cancel|stop|laisse|oublie|annule|thanks|merci)\b")
REFERS_BACK = any_of(
    "i|it|its|there|that|them|their|his|her|him|same|my|je|j'\\w+|la-bas|son|sa|ses|leur|lui|meme|mon|ma|mes|ca"
    "|(?<!-)(?:elles?|ils|il(?! (?:y|fait|faut|reste)))"
)
_ELLIPSIS_WORDS = stems("same pareil idem thing chose")


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: str = ""
    at: int = 0  # where it starts in the history


@dataclass(frozen=True)
class Situation:
    evidence: Evidence
    tools: Sequence[ToolSpec]
    closeness: Closeness
    today: date

    @cached_property
    def exchanges(self) -> list[Exchange]:
        """The last few questions and answers before this one."""
        found: list[Exchange] = []
        for at in range(max(self.evidence.start - 30, 0), self.evidence.start):
            message = self.evidence.messages[at]
            if isinstance(message, HumanMessage):
                found.append(Exchange(str(message.text)[:LONGEST_READ], at=at))
            elif isinstance(message, AIMessage) and found:
                found[-1] = replace(found[-1], answer=str(message.text))
        return found[-4:]

    @cached_property
    def request(self) -> str:
        """The latest message, made whole where it only answers a question or varies the previous one."""
        request, answer = "", ""
        for exchange in [*self.exchanges, Exchange(self.evidence.question)]:
            request, answer = _continued(request, answer, exchange.question.strip()), exchange.answer
        return request

    @cached_property
    def mood(self) -> Mood:
        return mood_of(self.request)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.request[:LONGEST_READ])

    @cached_property
    def names(self) -> list[str]:
        """The mentions that are more than a number."""
        return [mention.text for mention in self.mentions if mention.kind not in ("number", "formula")]

    @cached_property
    def topic(self) -> str:
        return without(self.request[:LONGEST_READ], self.mentions)

    @cached_property
    def relevance(self) -> dict[str, float]:
        return self.relevance_to(self.topic)

    @cached_property
    def reads(self) -> list[ToolSpec]:
        """The tools that may be called unasked, the most relevant first."""
        return self.ranked([spec for spec in self.tools if not may_write(spec.name, spec.writes)])

    @cached_property
    def found(self) -> list[Step]:
        return [step for step in self.evidence.steps if not came_to_nothing(step)]

    @cached_property
    def failed(self) -> list[Step]:
        return [step for step in self.evidence.steps if came_to_nothing(step)]

    @cached_property
    def remembered(self) -> list[Step]:
        """The latest results of earlier turns."""
        return [step for step in self.evidence.earlier_steps[-3:] if not came_to_nothing(step)]

    @cached_property
    def known(self) -> list[Step]:
        """The results to work from. Earlier ones count when the request names nothing of its own."""
        return self.found or ([] if self.mentions else self.remembered)

    @cached_property
    def leads(self) -> list[Step]:
        """The results to take values from: of a list, the records that the request is about."""
        return [narrowed(step, self.request[:LONGEST_READ]) for step in self.known]

    @cached_property
    def tool_stems(self) -> set[str]:
        return {stem for spec in self.tools for stem in stems(full_text(spec))}

    def relevance_to(self, text: str) -> dict[str, float]:
        """Closeness in meaning, with a little more for each word that is shared."""
        [scores] = self.closeness([text], [summary(spec) for spec in self.tools])
        words = stems(text)
        shared = (min(len(words & stems(summary(spec))), 2) for spec in self.tools)
        return {spec.name: score + 0.06 * count for spec, score, count in zip(self.tools, scores, shared, strict=True)}

    def ranked(self, tools: Sequence[ToolSpec]) -> list[ToolSpec]:
        return sorted(tools, key=lambda spec: -self.relevance[spec.name])

    def close(self, one: str, other: str) -> float:
        return self.closeness([one], [other])[0][0]


def parameter_text(name: str, schema: Any) -> str:
    description = schema.get("description", "") if isinstance(schema, dict) else ""
    return f"{name.replace('_', ' ')}: {description}".rstrip(": ")


def full_text(spec: ToolSpec) -> str:
    return " ".join([summary(spec), *(parameter_text(*item) for item in spec.schema["properties"].items())])


def required(spec: ToolSpec) -> list[str]:
    return list(spec.schema.get("required", ()))


def _continued(previous: str, answer: str, message: str) -> str:
    if not previous or len(message) > LONGEST_READ:
        return message
    mentions = mentions_in(message)
    if _ELLIPSIS.match(fold(message)) and mentions and stems(without(message, mentions)) <= _ELLIPSIS_WORDS:
        for new in mentions:  # "And in Lille?" is the previous request about something else
            old = mentions_in(previous)
            swapped = next((m for m in reversed(old) if m.kind == new.kind), old[-1] if old else None)
            previous = (
                previous[: swapped.start] + new.text + previous[swapped.end :] if swapped else f"{previous} {message}"
            )
        return previous
    asked_for_details = answer.endswith(replies.PLEASE_GIVE)
    brief = len(message.split()) <= 3 and "?" not in message
    if asked_for_details and (brief or mood_of(message) == "statement") and not _DECLINES.match(fold(message)):
        return f"{previous} ({message})"
    if not mentions and mood_of(previous) == "statement" != mood_of(message) and mentions_in(previous):
        return f"{previous} {message}" if REFERS_BACK.search(fold(message)) else message
    return message
