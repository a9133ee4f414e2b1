"""Whether a call was already made for this user message."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from typing import Any

from surecall.calls import Call, ToolSpec
from surecall.guard.evidence import Evidence
from surecall.guard.figures import numbers_in
from surecall.guard.words import contains

_UNSETTLED = re.compile(
    r"pending|running|queued|progress|processing|waiting|starting|building|not (yet|ready)|try again|retry|tim(ed )?out"
    r"|temporar|en (cours|attente)|pas encore|réessa",
    re.IGNORECASE,
)
_ASKS_TO_REPEAT = re.compile(
    r"\b(until|poll|wait|keep checking|twice|(two|three|four|five|\d+) (times|fois|dice)"
    r"|jusqu|attend|(deux|trois) fois)",
    re.IGNORECASE,
)
_ASKS_FOR_SEVERAL = re.compile(r"\b(each|every|all|several|chaque|chacun|tou(s|tes)|plusieurs)", re.IGNORECASE)
_COUNTER = re.compile(r"(?<=[a-zA-Z][ #_-])\d{1,3}\b")


def signature(spec: ToolSpec, args: Mapping[str, Any]) -> str:
    """Equal for calls that do the same: defaults, key order and 1.0 for 1 make no difference."""
    properties = spec.schema["properties"]
    given = {key: value for key, value in args.items() if value != _default(properties.get(key))}
    plain = json.loads(json.dumps(given, default=str), parse_float=_number)
    return json.dumps([spec.name, plain], sort_keys=True)


def is_among(spec: ToolSpec, args: Mapping[str, Any], calls: Iterable[Call]) -> bool:
    return any(call["name"] == spec.name and signature(spec, call["args"]) == signature(spec, args) for call in calls)


def is_repeat(spec: ToolSpec, args: Mapping[str, Any], evidence: Evidence) -> bool:
    """A write never runs twice. Another call may when it polls, or when something may have changed since."""
    steps, wanted = evidence.steps, signature(spec, args)
    same = [at for at, step in enumerate(steps) if step.name == spec.name and signature(spec, step.args) == wanted]
    if not same or spec.writes:
        return bool(same)
    last = steps[same[-1]]
    if spec.writes is None:  # it may be a write, so only a plain "not done yet" lets it run again
        return last.failed or not _UNSETTLED.search(last.result[:500]) or not _ASKS_TO_REPEAT.search(evidence.question)
    written_since = any(step.writes is not False for step in steps[same[-1] + 1 :])
    changing = len(same) > 1 and steps[same[-2]].result != last.result
    polling = _UNSETTLED.search(last.result[:500]) or _ASKS_TO_REPEAT.search(evidence.question)
    return not (written_since or changing or polling)


def is_near_repeat(spec: ToolSpec, args: Mapping[str, Any], evidence: Evidence) -> bool:
    """A write that only rewords one which went through, or adds an optional value to it."""
    for step in evidence.steps:
        if step.name == spec.name and not step.failed:
            shared = args.keys() & step.args.keys()
            if all(args[key] == step.args[key] or _reworded(args[key], step.args[key]) for key in shared):
                return True
    return False


def renumbered(spec: ToolSpec, args: Mapping[str, Any], evidence: Evidence) -> int:
    """How many earlier writes differ from this one only by a counter, as in "Note 2", that nothing called for."""
    counters = _COUNTER.findall(wanted := signature(spec, args))
    if not counters or _ASKS_FOR_SEVERAL.search(evidence.question) or numbers_in(evidence.question):
        return 0
    if any(contains(step.result, n) for step in evidence.steps if step.name != spec.name for n in counters):
        return 0
    earlier = (signature(spec, step.args) for step in evidence.steps if step.name == spec.name and not step.failed)
    return sum(_COUNTER.sub("", other) == _COUNTER.sub("", wanted) for other in earlier)


def _reworded(one: object, other: object) -> bool:
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    words, other_words = (re.findall(r"\w+", text[:2000].casefold()) for text in (one, other))
    same_figures = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return words == other_words or (same_figures and SequenceMatcher(None, words, other_words).ratio() > 0.7)


def _default(schema: object) -> object:
    return schema.get("default") if isinstance(schema, dict) else None


def _number(text: str) -> float:
    return int(value) if (value := float(text)).is_integer() else value
