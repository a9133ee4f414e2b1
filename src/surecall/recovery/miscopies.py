"""Mending a value that a guided model took from the request, and got slightly wrong."""

import re
from datetime import datetime, timedelta
from typing import Any

from surecall.calls import ToolSpec
from surecall.checks.values import EMAIL, Leaf, is_identifier, parameter_of
from surecall.recovery.situation import Situation
from surecall.text.dates import dates_in, times_in
from surecall.text.names import names_in
from surecall.text.words import contains, stems, words_of

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_JOINED_WORD = re.compile(r"\w+(?:-\w+)*")


def mended(leaf: Leaf, spec: ToolSpec, args: dict[str, Any], situation: Situation) -> Any:
    """`leaf` is the parameter as the model was held to it."""
    value = _as_typed(_on_the_calendar(args[leaf.key], situation), situation)
    value = _without_the_order(value, spec, args, situation)
    if "enum" in leaf.schema:
        return value
    return _whole_code(value, situation) if is_identifier(leaf) else _whole_name(value, situation)


def the_users_part(name: str, spec: ToolSpec, args: dict[str, Any], situation: Situation) -> str | None:
    """Of an optional text that the model has padded. With none of it, the call would answer for something else."""
    value, leaf = args[name], parameter_of(spec, name)
    if spec.writes or leaf.required or not isinstance(value, str) or is_identifier(leaf) or "enum" in leaf.schema:
        return None
    spans = situation.spans(spec, [other for key, other in args.items() if key != name])
    starts = [span for span in spans if stems(value)[: len(stems(span))] == stems(span)]
    return max(starts, key=len, default=None)


def _as_typed(value: Any, situation: Situation) -> Any:
    """Under a schema, a model that closes a text with the wrong quote has that quote taken into the text."""
    bare = value.rstrip(" ',}") if isinstance(value, str) else ""
    request = situation.evidence.request
    return bare if bare and bare in request and value not in request else value


def _whole_code(value: Any, situation: Situation) -> Any:
    """A small model may copy only the number of a code."""
    if not (isinstance(value, str) and value.isdigit()):
        return value
    holding = {word for word in _JOINED_WORD.findall(situation.evidence.request) if value in re.findall(r"\d+", word)}
    is_one_code = len(holding) == 1 and holding <= {*names_in(situation.evidence.request)}
    return holding.pop() if is_one_code else value


def _on_the_calendar(value: Any, situation: Situation) -> Any:
    """A small model cannot count days, so the one day that the request names takes the place of its own."""
    if not isinstance(value, str) or not ISO_DAY.match(value):
        return value
    request, now = situation.evidence.request, datetime.now()
    days = [day.isoformat() for day in dates_in(request, now.date())]
    if not days and situation.evidence.previous is None:  # a time alone means the next time that it comes
        days = [str(now.date() + timedelta(at < now.time())) for at in times_in(value.replace("T", " "))[:1]]
        days *= bool(times_in(request))
    is_found = any(value[:10] in step.result for step in situation.found)
    return days[0] + value[10:] if len(set(days)) == 1 and not is_found else value


def _without_the_order(value: Any, spec: ToolSpec, args: dict[str, Any], situation: Situation) -> Any:
    """For a write's text, a small model may copy the whole order. What is meant is the part that nothing explains."""
    if not (spec.writes and isinstance(value, str) and stems(value) == stems(situation.evidence.request)):
        return value
    others = [other for other in args.values() if other != value]
    return max(situation.spans(spec, [*others, value.split()[:1]]), key=len, default=value)


def _whole_name(value: Any, situation: Situation) -> Any:
    """A small model may take a person's name from their address."""
    request = situation.evidence.request
    if not isinstance(value, str) or f"{value}@" not in request or contains(EMAIL.sub(" ", request), value):
        return value
    names = [name for name in names_in(request) if {*words_of(value)} <= {*words_of(name)}]
    return names[0] if len(names) == 1 else value
