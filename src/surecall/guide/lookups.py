"""Which read is likely to know something that the user named, when the model's first choice did not."""

from collections.abc import Sequence

from surecall.calls import Call, ToolSpec, summary
from surecall.guard.value_kinds import Leaf
from surecall.guide import intent, linking, parameters
from surecall.guide.mentions import stems
from surecall.guide.results import came_to_nothing
from surecall.guide.situation import Situation, required

PROMISING = 0.25


def for_values(values: Sequence[str], waiting: Sequence[Call], situation: Situation) -> list[ToolSpec]:
    """The reads worth trying on these values, the most promising first."""
    tools, failed = situation.evidence.tools, [step for step in situation.evidence.steps if came_to_nothing(step)]
    lacks = [leaf for call in waiting for leaf in parameters.lacking(tools[call["name"]], call["args"])]
    refused = [parameters.of(tools[step.name], name) for step in failed for name in step.args]
    best = max(situation.relevance.values())
    writes = any(tools[call["name"]].writes for call in waiting)
    if not (failed or writes) and best < intent.ON_TOPIC and not intent.shares_words(situation):
        return []
    promise = {
        spec: _promise(spec, values, [*lacks, *refused], situation) - 0.3 * any(c["name"] == spec.name for c in waiting)
        for spec in situation.reads
        if _takes(spec, values)
        and all(step.name != spec.name for step in failed)
        and not ({*required(spec)} & {leaf.key for leaf in refused} and situation.relevance[spec.name] < best)
    }
    # A call that lacks a value, or was given a name for an identifier, has no other way forward than a lookup.
    named_instead = any(map(parameters.is_identifier, refused)) and not any(map(str.isdigit, "".join(values)))
    on_topic = any(situation.relevance[call["name"]] >= intent.ON_TOPIC for call in waiting)
    stuck = named_instead or (values and on_topic) or any(map(parameters.is_identifier, lacks))
    least = -1 if stuck else PROMISING + 0.2 * (not failed)
    called = [*(call["name"] for call in waiting), *(step.name for step in situation.evidence.steps)]
    other_words = stems(situation.topic) - stems(" ".join(summary(tools[name]) for name in called))
    worthwhile = (spec for spec in promise if promise[spec] >= least or other_words & stems(spec.name))
    return sorted(worthwhile, key=lambda spec: -promise[spec])


def _takes(spec: ToolSpec, values: Sequence[str]) -> bool:
    slots = [parameters.of(spec, name) for name in required(spec) or list(spec.schema["properties"])[:1]]
    values = values or ["Some Name"]
    return 0 < len(slots) <= len(values) and all(any(_suits(slot, value) for value in values) for slot in slots)


def _suits(slot: Leaf, value: str) -> bool:
    if not any(map(str.isalpha, value)) and not (parameters.is_number(slot) or parameters.is_identifier(slot)):
        return False
    return linking.can_hold(slot, value) and (any(map(str.isdigit, value)) or not parameters.is_identifier(slot))


def _promise(spec: ToolSpec, values: Sequence[str], lacks: Sequence[Leaf], situation: Situation) -> float:
    """Its relevance to the request, and more if it seems to take these values and to give what another call lacks."""
    texts = [parameters.text(leaf) for leaf in lacks if leaf.key not in spec.schema["properties"]]
    gives = (situation.close(text, summary(spec)) + 0.3 * bool(stems(text) & stems(spec.description)) for text in texts)
    slots = [parameters.text(slot) for slot in parameters.lacking(spec, {})]
    fit = max((score for row in situation.closeness(values, slots) for score in row), default=0)
    return situation.relevance[spec.name] + max(gives, default=0.3) / 2 + (fit - 0.25) / 2
