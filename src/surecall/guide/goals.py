"""Whether the request needs another tool after the results so far."""

from collections.abc import Collection, Sequence

from surecall.calls import ToolSpec, summary
from surecall.guard.evidence import Step
from surecall.guide import intent, linking
from surecall.guide.mentions import stems
from surecall.guide.results import fields_of
from surecall.guide.situation import Situation

WORTH_A_CALL = 0.24
SIGN = 0.12  # the weight of each further sign for or against a tool


def still_wanted(
    unused: Sequence[ToolSpec], known: Sequence[Step], proposed: Collection[str], situation: Situation
) -> ToolSpec | None:
    """The tool that best explains what the tools already used, and the names in their results, leave of the request."""
    if not unused or not known:
        return None
    fields = [field for step in known for field in fields_of(step)[:8]]
    used = dict.fromkeys(summary(situation.evidence.tools[step.name]) for step in known)
    covered = " ".join([*used, ", ".join(field.label for field in fields)])
    asked, explained = stems(situation.topic), stems(covered)
    rest = " ".join(word for word in situation.topic.split() if not stems(word) & explained)
    whole, left, overlaps = situation.closeness([situation.topic, rest, covered], [covered, *map(summary, unused)])
    by_part = [situation.relevance_to(clause) for clause in intent.clauses(situation)]
    all_served = bool(by_part) and all(
        max(scores[step.name] for step in known) >= max(scores[spec.name] for spec in unused) for scores in by_part
    )
    gains = {}
    for at, spec in enumerate(unused, 1):
        # Two readings of "beyond what is covered": in the encoder's space, and with the covered words struck out.
        gain = (whole[at] - whole[0] * overlaps[at]) / max(1 - overlaps[at] ** 2, 0.01) ** 0.5
        gain = max(gain, left[at] - left[0]) if stems(rest) else gain
        args = linking.completed(spec, {}, known) or {}
        new_words = (asked - explained) & stems(summary(spec))
        answered = all_served or any(stems(field.key) & asked and field.value not in args.values() for field in fields)
        signs = (spec.name in proposed) + bool(new_words) + bool(args) - 1.5 * (answered and not new_words)
        gains[spec] = gain + SIGN * signs
    best = max(gains, key=gains.__getitem__)
    return best if gains[best] >= WORTH_A_CALL else None
