"""Whether a weak model's answer tells what the tools found."""

from collections.abc import Sequence

from surecall.calls import show_call
from surecall.guard.evidence import Step
from surecall.guard.figures import numbers_in
from surecall.guard.words import contains, fold
from surecall.guide.mentions import mentions_in, stems
from surecall.guide.results import SHORT, Field, fields_of
from surecall.guide.situation import Situation

CLEAR_LEAD = 0.08  # by which one field must be closer to the question than the others to be the one asked for


def fault_in(answer: str, steps: Sequence[Step], situation: Situation) -> str | None:
    if any("_" in spec.name and spec.name.lower() in answer.lower() for spec in situation.tools):
        return "The answer talks of the tools."
    if made_up := invented(answer, steps, situation):
        return f'"{made_up}" is in no result.'
    if untold := _left_out(answer, steps, situation):
        return f"The answer left out the result of {show_call(untold[0].name, untold[0].args)}."
    return None


def _left_out(answer: str, steps: Sequence[Step], situation: Situation) -> list[Step]:
    """The steps of which the answer lacks the value asked for. A step that only fed the next one may go untold."""
    passed_on = {fold(str(value)) for step in steps for value in step.args.values()}
    untold = []
    for step in (step for step in steps if len(step.result) <= SHORT):
        fields = [field for field in fields_of(step) if field.value not in (True, False)]  # said in words
        own = [field for field in fields if fold(str(field.value)) not in passed_on]
        named = [field for field in own if stems(field.key) & (stems(situation.topic) - stems(step.name))]
        details = [field for field in own if not stems(field.key) & stems(step.name)]  # the others echo the topic
        if len(own) < len(fields):
            wanted = named
        else:
            wanted = named or [*_closest(own, situation), *_closest(details, situation)]
        if wanted and not any(_tells(answer, field) for field in wanted):
            untold.append(step)
    return untold


def invented(answer: str, steps: Sequence[Step], situation: Situation) -> str | None:
    """A name, code or number in the answer that neither the user nor a tool gave."""
    given = " ".join(
        [situation.request, situation.evidence.instructions, *(f"{s.args} {s.result[:20_000]}" for s in steps)]
    )
    numbers, text = {*numbers_in(given)}, fold(given)
    numbers |= {round(n, digits) for n in numbers for digits in (0, 1, 2)} | {n - 12 for n in numbers if 12 < n < 24}
    for mention in mentions_in(answer):
        known = (
            {*numbers_in(mention.text)} <= numbers
            if mention.kind in ("number", "formula")
            else stems(mention.text) <= stems(text)
        )
        if not known and fold(mention.text) not in text:
            return mention.text
    return None


def _closest(fields: list[Field], situation: Situation) -> list[Field]:
    if len(fields) < 2:
        return fields
    [scores] = situation.closeness([situation.topic], [field.label for field in fields])
    return [field for field, score in zip(fields, scores, strict=True) if score > max(scores) - CLEAR_LEAD]


def _tells(answer: str, field: Field) -> bool:
    value = str(field.value)
    if contains(fold(answer), fold(value)):
        return True
    numbers, told = numbers_in(value), numbers_in(answer)
    if numbers and not any(m.kind in ("code", "name") for m in mentions_in(f"- {value}")):
        return all(any(abs(number - other) <= abs(number) / 200 for other in told) for number in numbers[:2])
    return len(value) > 40 and len(stems(value) & stems(answer)) * 3 >= len(stems(value))
