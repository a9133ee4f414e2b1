"""Which value of a result is the next call's argument, when their names leave one reading."""

from collections.abc import Sequence
from typing import Any

from surecall.calls import ToolSpec
from surecall.guard.evidence import Step
from surecall.guard.value_kinds import Leaf
from surecall.guard.words import words_of
from surecall.guide import parameters
from surecall.guide.mentions import stems
from surecall.guide.results import Field, fields_of


def candidates(spec: ToolSpec, name: str, steps: Sequence[Step]) -> list[Any]:
    """The values that are named like this parameter, from the latest step that has any."""
    leaf = parameters.of(spec, name)
    for step in reversed(steps):
        fields = [field for field in fields_of(step) if can_hold(leaf, field.value) and step.name != spec.name]
        scores = [_likeness(leaf, field, step) for field in fields]
        if any(scores):
            return list(dict.fromkeys(f.value for f, score in zip(fields, scores, strict=True) if score == max(scores)))
    return []


def can_hold(leaf: Leaf, value: Any) -> bool:
    text = str(value)
    if "enum" in leaf.schema:
        return value in leaf.schema["enum"]
    if parameters.is_number(leaf) or parameters.is_formula(leaf):
        return text[:1].isdigit() and not isinstance(value, bool)
    if parameters.is_email(leaf) or "@" in text:
        return parameters.is_email(leaf) == ("@" in text) or parameters.is_identifier(leaf)
    if parameters.is_identifier(leaf):
        return any(map(str.isdigit, text)) or (" " not in text and not text.istitle())
    return isinstance(value, str) and len(text) < 80


def _likeness(leaf: Leaf, field: Field, step: Step) -> int:
    own, key = {*words_of(leaf.key)}, {*words_of(field.key)}
    if own == key:
        return 4
    named = stems(leaf.key) - {"id"}
    is_code = parameters.is_identifier(leaf) and isinstance(field.value, str) and any(map(str.isdigit, field.value))
    if named & stems(field.key) or (key <= {"id", "code", "ref"} and named & stems(step.name)):
        return 2 + is_code
    return int(bool((stems(parameters.text(leaf)) & stems(field.key)) - {"id"}))
