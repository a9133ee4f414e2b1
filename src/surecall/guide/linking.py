"""Which value of a result is the next call's argument, when their names leave one reading."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from surecall.calls import ToolSpec
from surecall.guard.actions import families_of
from surecall.guard.evidence import Step
from surecall.guard.value_kinds import Leaf
from surecall.guard.words import words_of
from surecall.guide import parameters
from surecall.guide.mentions import stems
from surecall.guide.results import Field, came_to_nothing, fields_of
from surecall.guide.situation import Situation, required


def completed(spec: ToolSpec, given: dict[str, Any], steps: Sequence[Step]) -> dict[str, Any] | None:
    """The arguments with their gaps filled from results; None unless each gap has exactly one candidate."""
    found = {leaf.key: candidates(spec, leaf.key, steps) for leaf in parameters.lacking(spec, given)}
    if any(len(values) != 1 for values in found.values()):
        return None
    return given | {name: values[0] for name, values in found.items()}


def is_the_users_to_give(leaf: Leaf, spec: ToolSpec) -> bool:
    """What a write sets: a lookup would only find the value that it has now. An amount to pay can be found."""
    is_owed = parameters.is_number(leaf) and "pay" in families_of(spec.name)
    return bool(spec.writes) and parameters.is_setting(leaf) and not is_owed


def feeds(spec: ToolSpec, steps: Sequence[Step]) -> bool:
    """Whether any value of the results could be an argument of this tool."""
    slots = parameters.lacking(spec, {})
    return any(can_hold(slot, field.value) for step in steps for field in fields_of(step) for slot in slots)


def held_to_results(spec: ToolSpec, situation: Situation) -> ToolSpec:
    """Once a tool has failed on the user's own words, its one text argument can only be a value that was found."""
    slots = parameters.lacking(spec, {})
    failed = any(step.name == spec.name for step in situation.failed)
    if not failed or len(slots) != 1 or parameters.is_prose(slots[0]) or parameters.is_formula(slots[0]):
        return spec
    found = (field.value for step in situation.leads for field in fields_of(step))
    if not (values := [value for value in found if isinstance(value, str) and can_hold(slots[0], value)]):
        return spec
    return replace(spec, schema=spec.schema | {"properties": {slots[0].key: {"enum": values}}})


def candidates(spec: ToolSpec, name: str, steps: Sequence[Step]) -> list[Any]:
    """The values that are named like this parameter, from the latest step that has any."""
    leaf = parameters.of(spec, name)
    for step in () if is_the_users_to_give(leaf, spec) else reversed(steps):
        fields = [field for field in fields_of(step) if _fits(leaf, field) and step.name != spec.name]
        scores = [_likeness(spec, leaf, field, step) for field in fields]
        if any(scores):
            return list(dict.fromkeys(f.value for f, score in zip(fields, scores, strict=True) if score == max(scores)))
        if name in step.args and not parameters.is_prose(leaf) and not came_to_nothing(step) and spec.writes:
            return [step.args[name]]  # "Restart it", after a question about it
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
    is_code, is_sentence = " " not in text and any(map(str.isdigit, text)), " " in text and text.endswith(".")
    return isinstance(value, str) and len(text) < 80 and not is_sentence and not (is_code and parameters.is_name(leaf))


def _fits(leaf: Leaf, field: Field) -> bool:
    is_text = isinstance(field.value, str) and leaf.schema.get("type") == "string" and "enum" not in leaf.schema
    return can_hold(leaf, field.value) or (is_text and field.key == leaf.key and not parameters.is_identifier(leaf))


def _likeness(spec: ToolSpec, leaf: Leaf, field: Field, step: Step) -> int:
    own, key = {*words_of(leaf.key)}, {*words_of(field.key)}
    if own == key:
        return 4
    named = stems(leaf.key) - {"id"}
    is_code = parameters.is_identifier(leaf) and isinstance(field.value, str) and any(map(str.isdigit, field.value))
    if named & stems(field.key) or (
        key <= {"id", "code", "ref"} and (named & stems(step.name) or (is_code and key and not step.args))
    ):
        return 2 + is_code
    about = stems(parameters.text(leaf)) | (stems(spec.name) if is_code and len(required(spec)) == 1 else set())
    return int(bool((about & stems(field.key)) - {"id"}))
