"""An answer that has fallen into a loop."""

import re

from surecall.checks.evidence import Evidence
from surecall.text.quantities import quantities_in
from surecall.text.words import fold

_LOOK_BACK = 4000
_MIN_LOOP_CHARS = 120
_MIN_TURNS = 4
_PROBE_CHARS = 30
_MAX_RULE_CHARS = 500
_LIST_NUMBER = re.compile(r"\n\d+[.)] ")  # a literal start is found much faster than ^


def repeats_itself(sentence: str, before: str, evidence: Evidence) -> str | None:
    """Why the answer should stop, if it ends with the same words over and over."""
    text = _LIST_NUMBER.sub("\n", "\n" + (before[-_LOOK_BACK:] + sentence)[-_LOOK_BACK:])[1:].rstrip()
    if len(text) < _MIN_LOOP_CHARS:
        return None
    previous = text.rfind(text[-_PROBE_CHARS:], 0, len(text) - 1)
    period = len(text) - _PROBE_CHARS - previous
    span = max(period * _MIN_TURNS - 2, _MIN_LOOP_CHARS)  # the last turn has lost its trailing space
    if previous < 0 or span > len(text) or text[-span:-period] != text[period - span :]:
        return None
    turn = text[-period:]
    if not any(map(str.isalnum, turn)) and not text.endswith(turn * (_MAX_RULE_CHARS // period)):
        return None  # a rule, or a table's border
    given = [evidence.question, *(step.result for step in evidence.steps)]
    if any(fold(text[-span:]) in fold(source) for source in given) or _was_asked_for(text.count(turn), evidence):
        return None
    return "The answer repeats itself. Say it once."


def _was_asked_for(turns: int, evidence: Evidence) -> bool:
    counts = quantities_in(evidence.question[:_LOOK_BACK])
    return any(count.unit is None and count.values[0] >= turns for count in counts)
