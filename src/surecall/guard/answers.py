"""The check of an answer, sentence by sentence, so that it can be streamed."""

import re
from dataclasses import dataclass
from typing import Literal

from surecall.guard import reading
from surecall.guard.claims import false_claim, hides_failure, must_admit_failure, open_failures
from surecall.guard.evidence import Evidence
from surecall.guard.figures import wrong_figure
from surecall.guard.placeholders import WANTS_A_TEMPLATE, gaps_in
from surecall.guard.words import any_of, fold, sentences, unquoted

__all__ = ["Fault", "check_answer", "check_sentence", "hides_failure", "must_admit_failure"]

_FENCE = "```"
_LOOK_BACK = 2000  # characters of the answer so far that a sentence is read with
_MIN_LOOP_CHARS, _MIN_LOOP_TURNS, _LOOP_PROBE = 120, 4, 30
_MAX_RULE_CHARS = 500
_LIST_NUMBER = re.compile(r"^\d+[.)] ", re.MULTILINE)
_WANTS_REPEATS = any_of(r"repeat|\d+ times|repete[rz]?|\d+ fois|chorus|refrain")
_WANTS_A_DRAFT = any_of(r"draft|write|compose|letter|example|how (?:do|to|can)|redige[rz]?|ecri\w+|lettre|exemple")


@dataclass(frozen=True)
class Fault:
    check: Literal["placeholder", "figure", "claim", "failure", "degenerate"]
    reason: str  # for the model


def check_sentence(sentence: str, evidence: Evidence, before: str = "") -> Fault | None:
    """What is wrong with a sentence that follows the accepted text `before`."""
    return _check(sentence, evidence, before[-_LOOK_BACK:], before.count(_FENCE))


def check_answer(text: str, evidence: Evidence) -> Fault | None:
    """The first fault among the answer's sentences."""
    at = fences = 0
    for sentence in sentences(text):
        if fault := _check(sentence, evidence, text[max(at - _LOOK_BACK, 0) : at], fences):
            return fault
        at += len(sentence)
        fences += sentence.count(_FENCE)
    return None


def _check(sentence: str, evidence: Evidence, before: str, fences: int) -> Fault | None:
    if fences % 2 or _FENCE in sentence:
        return None
    if _loops(before + sentence, evidence):
        return Fault("degenerate", "The answer repeats itself. Say it once.")
    folded = fold(sentence)
    if gap := _unfilled(folded, evidence):
        return Fault("placeholder", f"The answer has the placeholder {gap} where a real value belongs.")
    if claim := false_claim(folded, evidence):
        if failed := open_failures(evidence):
            return Fault("failure", f"The call to {failed[-1].name} failed. Say so, and do not tell it as a success.")
        return Fault("claim", f'The answer says "{claim.verb or "done"}", but no tool call did that.')
    if figure := wrong_figure(folded, before, evidence):
        if all(step.failed for step in evidence.steps):
            return Fault("failure", f'Every call failed, so "{figure}" is made up. Say what could not be done.')
        return Fault("figure", f'"{figure}" is not what the results say. Use their figures.')
    return None


def _unfilled(sentence: str, evidence: Evidence) -> str | None:
    for gap in gaps_in(unquoted(sentence)):
        asked = reading.question(evidence)
        if WANTS_A_TEMPLATE.search(asked) or _WANTS_A_DRAFT.search(asked):
            return None
        if reading.in_this_turn(gap, evidence):
            continue
        if not any(gap in fold(answer) for answer in evidence.earlier_answers[-3:]):  # a template being reworked
            return gap
    return None


def _loops(text: str, evidence: Evidence) -> bool:
    """Whether the text ends with the same words over and over."""
    if len(text) < _MIN_LOOP_CHARS:
        return False
    text = _LIST_NUMBER.sub("", text).rstrip()
    last = len(text) - _LOOP_PROBE
    previous = text.rfind(text[last:], 0, len(text) - 1)
    period = last - previous
    span = max(period * _MIN_LOOP_TURNS - 2, _MIN_LOOP_CHARS)
    if previous < 0 or span > len(text) or text[-span:-period] != text[period - span :]:
        return False
    turn = text[-period:]
    if not any(map(str.isalnum, turn)) and not text.endswith(turn * (_MAX_RULE_CHARS // period)):
        return False  # a rule, or a table's border
    wanted = _WANTS_REPEATS.search(reading.question(evidence))
    return not wanted and not reading.in_this_turn(fold(text[-span:]), evidence)
