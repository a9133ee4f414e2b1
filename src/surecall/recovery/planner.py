"""The next step for a guided model: it fills calls in, and this keeps going until the request is served."""

from collections.abc import Sequence

from surecall.calls import Call
from surecall.checks import account
from surecall.checks.evidence import Step
from surecall.checks.outcomes import unmade
from surecall.checks.repeat import is_among
from surecall.recovery import follow_ups, goals, linking, lookups, retrying
from surecall.recovery.draft import ANSWER
from surecall.recovery.moves import Moves

MOST_STEPS = 8
_IN_ORDER = (follow_ups.ends_on_a_failure, retrying.try_again, lookups.complete_waiting, goals.serve_the_rest)


def take(proposed: Sequence[Call], moves: Moves) -> bool:
    """Run the proposed calls that lack nothing. The others wait, unless they were only lookups."""
    if follow_ups.ends_before(proposed, moves):
        return True
    ready = [call for call in proposed if not moves.lacking(call)]
    waiting = moves.plan["waiting"]
    for call in proposed:
        is_new = not is_among(moves.spec(call["name"]), call["args"], waiting)
        if call not in ready and is_new and not moves.is_a_lookup(call["name"]):
            waiting.append(call)
    served = {call["name"] for call in ready}
    moves.plan["waiting"] = [call for call in waiting if call["name"] not in served]
    return moves.run(ready)


def decide(moves: Moves) -> None:
    """Make the first move that applies, or else end the turn."""
    if len(moves.steps) >= MOST_STEPS or not any(move(moves) for move in _IN_ORDER):
        _conclude(moves)


def _conclude(moves: Moves) -> None:
    found, verdict = moves.situation.found, moves.verdict
    failures = moves.open_failures() or [step for step in moves.steps[-1:] if step.writes and step.failed]
    waiting = next((call for call in moves.plan["waiting"] if moves.spec(call["name"]).writes or not found), None)
    has_a_request = moves.progress["requests_left"] > 0
    if waiting and not (found or failures) and moves.was_a_guess(waiting) and has_a_request:
        verdict.ask = ANSWER
    elif waiting and (not moves.steps or (moves.spec(waiting["name"]).writes and (found or not failures))):
        verdict.text, verdict.stop = _question(waiting, moves), "asked"
    elif failures or (moves.steps and not found):
        verdict.text, verdict.stop = _account_of_a_failure((failures or moves.steps)[0], moves), "answered"
    elif verdict.refused or not has_a_request:
        verdict.stop = "gave_up" if verdict.refused else "budget"
        verdict.text = account.of_the_turn(verdict.stop, moves.situation.evidence.with_refused(verdict.refused))
    else:
        verdict.ask = ANSWER


def _account_of_a_failure(failure: Step, moves: Moves) -> str:
    evidence = moves.situation.evidence
    lines = [account.line_on(step, evidence) for step in moves.situation.found if not moves.is_a_lookup(step.name)]
    return "\n".join([*lines, account.not_done(unmade(evidence), evidence) or account.line_on(failure, evidence)])


def _question(call: Call, moves: Moves) -> str:
    spec, evidence, found = moves.spec(call["name"]), moves.situation.evidence, moves.situation.found
    lacking = [leaf for leaf in moves.lacking(call) if leaf.required] or moves.lacking(call)
    told = [account.line_on(step, evidence) for step in moves.steps if step.writes]
    for leaf in lacking:
        _, records = linking.matching(leaf, spec, found, moves.request)
        if len(records) > 1:
            return "\n".join([*told, account.question_among(records, evidence)])
    told += [account.line_on(step, evidence) for step in moves.steps if step not in found][:1]
    return "\n".join([*dict.fromkeys(told), account.question_for(call, [leaf.key for leaf in lacking], evidence)])
