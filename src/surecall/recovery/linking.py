"""Which value of a result is the next call's argument, and which read may give one."""

from collections.abc import Sequence
from typing import Any

from surecall.calls import ToolSpec, summary
from surecall.checks import fit
from surecall.checks.alternatives import MOST_VALUES, values_of
from surecall.checks.evidence import Step
from surecall.checks.values import Leaf, is_identifier, legend_of, parameter_of
from surecall.recovery.situation import Situation
from surecall.text.common import common_stems
from surecall.text.names import names_in
from surecall.text.records import Record, records_in
from surecall.text.words import stems

_LONGEST_VALUE = 80  # characters; a longer field is text to read, not a value to pass on


def required(spec: ToolSpec) -> list[str]:
    return list(spec.schema.get("required", ()))


def is_reference(leaf: Leaf, spec: ToolSpec, situation: Situation) -> bool:
    """Whether a parameter takes a key that people do not know by heart, and that a read gives."""
    others = [read for read in situation.reads if read.name != spec.name]
    if "enum" in leaf.schema or legend_of(leaf) or not others:
        return False
    description = str(leaf.schema.get("description", ""))
    if leaf.schema.get("type") == "integer" and spec.writes and any(required(read) == [leaf.key] for read in others):
        return True
    return is_identifier(leaf) or any(read.name in description for read in others if "_" in read.name)


def is_the_users_to_give(leaf: Leaf, spec: ToolSpec, situation: Situation) -> bool:
    """What a write sets: a lookup would only find the value that it has now."""
    is_a_setting = "enum" in leaf.schema or leaf.schema.get("type") in ("integer", "number", "boolean")
    is_a_moment = str(leaf.schema.get("format", "")).startswith(("date", "time"))
    return spec.writes is not False and (is_a_setting or is_a_moment) and not is_reference(leaf, spec, situation)


def matching(leaf: Leaf, spec: ToolSpec, steps: Sequence[Step], request: str) -> tuple[str, list[Record]]:
    """The field that is named like the parameter, with the records that the request may mean. The latest step wins."""
    for step in reversed(steps):
        records = records_in(step.result) if not step.failed and step.name != spec.name else ()
        samples = {key: value for record in records for key, value in record.fields}
        likeness = {
            key: _likeness(leaf, key, f"{step.name} {str(value)[:_LONGEST_VALUE]}") for key, value in samples.items()
        }
        if any(likeness.values()):
            key = max(likeness, key=likeness.__getitem__)
            holders = [record for record in records if any(_can_hold(leaf, v) for v in record.values_of(key))]
            if holders:
                return key, fit.closest_records(holders, request) or holders
    return "", []


def candidates(leaf: Leaf, spec: ToolSpec, steps: Sequence[Step], request: str) -> list[Any]:
    return values_of(*matching(leaf, spec, steps, request))


def completed(spec: ToolSpec, steps: Sequence[Step], request: str) -> dict[str, Any] | None:
    """The required arguments, if the results give exactly one value for each."""
    found = {name: candidates(parameter_of(spec, name), spec, steps, request) for name in required(spec)}
    if not found or any(len(values) != 1 for values in found.values()):
        return None
    return {name: values[0] for name, values in found.items()}


def found_in_place_of(failed: Step, situation: Situation) -> dict[str, list[Any]]:
    """For a call that failed on the user's own word: what a lookup of that word has found."""
    spec = situation.evidence.tools[failed.name]
    for step in reversed(situation.found):
        for name in [name for name, value in failed.args.items() if value in step.args.values()]:
            if step.name != failed.name and (values := plain_values(parameter_of(spec, name), step)):
                return {name: values[:MOST_VALUES]}
    return {}


def plain_values(leaf: Leaf, step: Step) -> list[Any]:
    """What a step found out that this parameter could take."""
    values = [value for record in records_in(step.result) for _, value in record.fields] or [step.result]
    return list(dict.fromkeys(v for v in values if _can_hold(leaf, v) and v not in step.args.values()))


def is_found_elsewhere(leaf: Leaf, spec: ToolSpec, situation: Situation) -> bool:
    """Whether a parameter is a key, or another read says that it gives it."""
    return is_identifier(leaf) or any(_says_it_gives(read, leaf) for read in situation.reads if read.name != spec.name)


def lookups_for(leaf: Leaf, spec: ToolSpec, situation: Situation) -> list[ToolSpec]:
    """The reads that may lead to this parameter's value, the likeliest first."""
    reads = [read for read in situation.reads if read.name != spec.name and leaf.key not in required(read)]
    description = str(leaf.schema.get("description", ""))
    if named := [read for read in reads if read.name in description]:
        return named
    givers = [read for read in reads if _says_it_gives(read, leaf)]
    their_needs = [parameter_of(read, name) for read in givers for name in required(read)]
    leads = [read for read in reads if any(_says_it_gives(read, need) for need in their_needs)]
    if not is_reference(leaf, spec, situation):  # then a read needs a sign of its own that it is worth a try
        reads = [read for read in reads if read in givers or read in leads or _is_hinted_at(read, spec, situation)]
    need = f"{leaf.key.replace('_', ' ')}: {description}"
    [meanings] = situation.closeness([need], [summary(read) for read in reads])

    def promise(read: ToolSpec, meaning: float) -> tuple[bool, bool, bool, float]:
        needs = [parameter_of(read, name) for name in required(read)]
        starts_from_words = not any(is_found_elsewhere(one, read, situation) for one in needs)
        return starts_from_words, read in givers or read in leads, bool(needs), meaning + situation.odds[read.name]

    promises = {read.name: promise(read, meaning) for read, meaning in zip(reads, meanings, strict=True)}
    return sorted(reads, key=lambda read: promises[read.name], reverse=True)


def _says_it_gives(read: ToolSpec, leaf: Leaf) -> bool:
    """Whether a read speaks of the parameter, other than as something that it takes itself."""
    wanted = set(stems(leaf.key)) - {"id"} - common_stems()
    takes = set(stems(f"{list(read.schema['properties'])} {[parameter_of(read, n).schema for n in required(read)]}"))
    if not wanted or leaf.key in read.schema["properties"]:
        return False
    return wanted <= fit.name_stems(read) or (wanted <= set(stems(read.description)) and not wanted <= takes)


def _is_hinted_at(read: ToolSpec, spec: ToolSpec, situation: Situation) -> bool:
    if not required(read):
        return False
    has_a_name = bool(names_in(situation.evidence.request))
    return has_a_name or not situation.spare_words(spec).isdisjoint(fit.own_stems(read))


def _likeness(leaf: Leaf, key: str, context: str) -> int:
    """`context` is the name of the tool that gave the field, and a value of it."""
    own, other = set(stems(leaf.key)), set(stems(key))
    if own == other:
        return 4
    if other and own < other:
        return 3
    if (
        other and other < own and (own - other) & set(stems(context))
    ):  # `id`, from find_deal or as deal-7, for `deal_id`
        return 3
    named = (own & other) - {"id"}
    if named and (not is_identifier(leaf) or "id" in other or other <= own):
        return 2
    described = set(stems(str(leaf.schema.get("description", ""))))
    return int(bool(other) and other <= described and min(map(len, other)) > 2 and not is_identifier(leaf))


def _can_hold(leaf: Leaf, value: Any) -> bool:
    if "enum" in leaf.schema:
        return value in leaf.schema["enum"]
    if isinstance(value, bool | None):
        return False
    if leaf.schema.get("type") in ("integer", "number"):
        return isinstance(value, int | float) or str(value).isdigit()
    return (isinstance(value, str) and 0 < len(value) <= _LONGEST_VALUE) or is_identifier(leaf)
