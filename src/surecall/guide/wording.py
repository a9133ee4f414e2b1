"""Replies that need no model: a question for a missing value, what was done, what failed."""

from collections.abc import Sequence

from surecall.calls import Call
from surecall.guard.evidence import Step
from surecall.guard.replies import phrase, plainly
from surecall.guard.words import fold
from surecall.guide import linking, parameters
from surecall.guide.results import came_to_nothing
from surecall.guide.situation import Situation, required


def ask_for(call: Call, known: Sequence[Step], situation: Situation) -> str:
    evidence = situation.evidence
    spec, wanted = evidence.tools[call["name"]], []
    for name in (name for name in required(spec) if name not in call["args"]):
        leaf = parameters.of(spec, name)
        options = leaf.schema.get("enum") or linking.candidates(spec, name, known)
        about = ", ".join(map(str, options[:10])) or str(leaf.schema.get("description", "")).rstrip(".")
        wanted.append(name.replace("_", " ") + (f" ({about})" if about else ""))
    said = [done(step, situation) for step in _written(situation)]
    said += [failed(step, situation) for step in open_failures(situation)]
    return " ".join([*said, phrase("missing", evidence, values=", ".join(wanted))])


def outcome(situation: Situation) -> str:
    written = _written(situation)
    lines = [done(step, situation) for step in written] or [fact(step) for step in situation.found]
    lines += [failed(step, situation) for step in open_failures(situation)]
    return "\n".join(lines) or phrase("nothing", situation.evidence)


def open_failures(situation: Situation) -> list[Step]:
    """Those that the user must hear of: not a wrong guess at which tool knows something."""
    served = {fold(str(value)) for step in situation.found for value in step.args.values()}
    failures: dict[str, Step] = {}
    nothing = [step for step in situation.evidence.steps if came_to_nothing(step)]
    for step in sorted(nothing, key=lambda step: -situation.relevance.get(step.name, 0)):
        values = {fold(str(value)) for value in step.args.values()}
        made_up_for = any(later.name == step.name for later in situation.found) and values & served
        if step.writes or not (made_up_for or (values and values <= served)):
            failures.setdefault(repr((step.writes and step.name, sorted(values))), step)
    return list(failures.values())


def fact(step: Step, longest: int = 300) -> str:
    return f"{_subject(step)}: {plainly(step.result, longest)}"


def done(step: Step, situation: Situation) -> str:
    return phrase("done", situation.evidence, call=_subject(step), result=plainly(step.result).rstrip("."))


def failed(step: Step, situation: Situation) -> str:
    cause = plainly(step.result).removeprefix("error: ").removeprefix("Error: ").rstrip(".")
    return phrase("could_not", situation.evidence, call=_subject(step), result=cause)


def _written(situation: Situation) -> list[Step]:
    return [step for step in situation.found if step.writes]


def _subject(step: Step) -> str:
    values = ", ".join(plainly(str(value), 60) for value in step.args.values() if value not in (None, ""))
    return step.name.replace("_", " ") + (f" ({values})" if values else "")
