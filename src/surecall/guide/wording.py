"""Replies that need no model: a question for a missing value, what was done, what failed."""

import re
from collections.abc import Sequence

from surecall.calls import Call
from surecall.guard.evidence import Step
from surecall.guard.replies import phrase, plainly
from surecall.guard.words import contains, fold
from surecall.guide import linking, parameters
from surecall.guide.intent import NEAR_THE_BEST
from surecall.guide.situation import Situation


def ask_for(call: Call, situation: Situation) -> str:
    evidence = situation.evidence
    spec = evidence.tools[call["name"]]
    lacking = parameters.lacking(spec, call["args"])
    settings = [leaf for leaf in lacking if linking.is_the_users_to_give(leaf, spec)]
    # Once the user has answered, a lookup may turn a name into the identifier.
    can_look_up = settings and situation.reads and set(situation.names) - {str(v) for v in call["args"].values()}
    leads = situation.leads if situation.found else []
    options = {leaf.key: leaf.schema.get("enum") or linking.candidates(spec, leaf.key, leads) for leaf in lacking}
    still_open = [
        leaf for leaf in lacking if len(options[leaf.key]) != 1 and not (can_look_up and parameters.is_identifier(leaf))
    ]
    wanted = []
    for leaf in still_open or lacking:
        about = ", ".join(map(str, options[leaf.key][:10])) or str(leaf.schema.get("description", "")).rstrip(".")
        wanted.append(leaf.key.replace("_", " ") + (f" ({about})" if about else ""))
    said = [done(step, situation) for step in _written(situation)]
    said += [failed(step, situation) for step in open_failures(situation)]
    return " ".join([*said, phrase("missing", evidence, values=", ".join(wanted))])


def outcome(situation: Situation) -> str:
    written = _written(situation)
    lines = [done(step, situation) for step in written]
    # A read before a write only served it.
    if reads := situation.found[situation.found.index(written[-1]) + 1 if written else 0 :]:
        lines.append(findings(reads, situation))
    lines += [failed(step, situation) for step in open_failures(situation)]
    return "\n".join(lines) or phrase("nothing", situation.evidence)


def open_failures(situation: Situation) -> list[Step]:
    """Those that the user must hear of: not a wrong guess at which tool knows something."""
    served = " ; ".join(fold(str(value)) for step in situation.found for value in step.args.values())
    best_found = max((situation.relevance[step.name] for step in situation.found), default=-1)
    failures: dict[str, Step] = {}
    for step in sorted(situation.failed, key=lambda step: -situation.relevance[step.name]):
        values = sorted(fold(str(value)) for value in step.args.values())
        made_up_for = any(contains(served, value) for value in values) and (
            all(contains(served, value) for value in values)
            or any(step.name == later.name for later in situation.found)
        )
        asked_about = not values or any(contains(fold(situation.request), value) for value in values)
        on_topic = situation.relevance[step.name] > best_found - NEAR_THE_BEST
        if step.writes or (not made_up_for and (asked_about or on_topic)):
            failures.setdefault(repr((step.writes and step.name, values)), step)
    return list(failures.values())


def findings(steps: Sequence[Step], situation: Situation) -> str:
    return "\n".join([phrase("found", situation.evidence), *(f"- {fact(step)}" for step in steps)])


def fact(step: Step, longest: int = 300) -> str:
    return f"{_subject(step)}: {plainly(step.result, longest)}"


def done(step: Step, situation: Situation) -> str:
    return phrase("done", situation.evidence, call=_subject(step), result=plainly(step.result).rstrip("."))


def failed(step: Step, situation: Situation) -> str:
    cause = re.sub(r"^(?:\w*[Ee]rror: )+", "", plainly(step.result)).rstrip(".")
    return phrase("could_not", situation.evidence, call=_subject(step), result=cause)


def _written(situation: Situation) -> list[Step]:
    return [step for step in situation.found if step.writes]


def _subject(step: Step) -> str:
    values = ", ".join(plainly(str(value), 60) for value in step.args.values() if value not in (None, ""))
    return step.name.replace("_", " ") + (f" ({values})" if values else "")
