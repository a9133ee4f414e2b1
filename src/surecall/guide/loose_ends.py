"""What the user named that no call has made use of, and whether a result is about it."""

from collections.abc import Sequence

from surecall.calls import Call
from surecall.guard.evidence import Step
from surecall.guard.words import contains, fold
from surecall.guide import parameters
from surecall.guide.mentions import Mention, stems
from surecall.guide.results import fields_of, records_of
from surecall.guide.situation import Situation


def to_look_up(waiting: Sequence[Call], situation: Situation) -> list[str]:
    """Each as a value for a read. A failed call's argument has better bounds than a mention."""
    tried = [value for step in situation.failed for value in step.args.values() if isinstance(value, str)]
    unused = _unused(waiting, situation)
    if not situation.names and not unused:
        return [] if situation.found else tried[:1]
    tried = [value for value in tried if sum(name in value for name in situation.names) == 1]
    whole = (next((value for value in tried if contains(value, one.text)), one.text) for one in unused)
    return list(dict.fromkeys(whole))


def is_about_the_request(step: Step, waiting: Sequence[Call], situation: Situation) -> bool:
    """A read that took no argument may tell of something else: "the night ferry" is not the night bus of a list."""
    if step.args:
        return True
    asked, spare = stems(situation.request), stems(situation.topic) - situation.tool_stems
    values = [stems(field.value) for field in fields_of(step) if isinstance(field.value, str)]
    if any((value - situation.tool_stems and value <= asked) or (spare and spare <= value) for value in values):
        return True
    names_another = any(mention.kind != "number" for mention in _unused(waiting, situation))
    return not names_another and not (records_of(step) and spare)


def _unused(waiting: Sequence[Call], situation: Situation) -> list[Mention]:
    used = [fold(str(value)) for step in situation.found for value in step.args.values()]
    used += [
        fold(str(value))
        for call in waiting
        for name, value in call["args"].items()
        if not parameters.is_prose(parameters.of(situation.evidence.tools[call["name"]], name))  # it may name anyone
    ]
    results = fold(" ".join(step.result[:2000] for step in situation.found))
    return [
        mention
        for mention in situation.mentions
        if mention.kind != "formula"
        and not (mention.kind == "number" and situation.found)  # more often a quantity than a name
        and not any(contains(text, fold(mention.text)) or contains(fold(mention.text), text) for text in used)
        and not contains(results, fold(mention.text))
    ]
