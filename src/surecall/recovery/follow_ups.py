"""Giving up the guess that a short message follows the last read up, once the call for it shows otherwise."""

from collections.abc import Sequence

from surecall.calls import Call
from surecall.recovery.draft import ANSWER
from surecall.recovery.moves import Moves
from surecall.text.words import is_a_question, stems


def ends_before(calls: Sequence[Call], moves: Moves) -> bool:
    """A follow-up takes its values from the message, or from the read that it follows."""
    if moves.steps or not moves.situation.may_change_the_subject:
        return False
    last_read = [(step.args, step.result) for step in moves.situation.remembered]
    known = set(stems(f"{moves.request} {last_read}"))
    values = [value for call in calls for value in call["args"].values()]
    return bool(values) and known.isdisjoint(stems(str(values))) and _answer(moves)


def ends_on_a_failure(moves: Moves) -> bool:
    """The failure is the user's to hear only if the message had nothing in it but the call's values."""
    situation = moves.situation
    if not (situation.may_change_the_subject and len(moves.steps) == 1 and moves.steps[0].failed):
        return False
    [step] = moves.steps
    values = [value for value in step.args.values() if not is_a_question(str(value))]  # not the message copied whole
    return bool(situation.spare_words(moves.spec(step.name), values)) and _answer(moves)


def _answer(moves: Moves) -> bool:
    if moves.progress["requests_left"] < 1:
        return False
    moves.verdict.ask = ANSWER | {"is_new_subject": True}
    return True
