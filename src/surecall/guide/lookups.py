"""Which read is likely to know something that the user named, when the model's first choice did not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from surecall.calls import Call, ToolSpec, summary
from surecall.guard.value_kinds import Leaf
from surecall.guard.words import vocabulary, words_of
from surecall.guide import intent, linking, parameters
from surecall.guide.mentions import stems
from surecall.guide.situation import Situation, required

PROMISING, PROMISING_UNPROMPTED = 0.25, 0.45  # after a call has failed, and when none has
SIGN = 0.15  # the weight of each further sign for or against a tool
_FINDS = vocabulary("find search lookup look list chercher rechercher trouver retrouver lister liste")


def for_values(values: Sequence[str], waiting: Sequence[Call], situation: Situation) -> list[ToolSpec]:
    """The reads worth trying on these values, the most promising first."""
    search = _Search(values, waiting, situation)
    if not search.has_cause():
        return []
    promise = {spec: search.promise(spec) for spec in situation.reads if search.may_try(spec)}
    least = -1 if search.is_stuck() else PROMISING if situation.failed else PROMISING_UNPROMPTED
    worthwhile = (spec for spec in promise if promise[spec] >= least or search.spare_words & stems(spec.name))
    return sorted(worthwhile, key=lambda spec: -promise[spec])


@dataclass(frozen=True)
class _Search:
    values: Sequence[str]
    waiting: Sequence[Call]
    situation: Situation

    @cached_property
    def lacking(self) -> list[Leaf]:
        return [leaf for call in self.waiting for leaf in parameters.lacking(self._spec(call["name"]), call["args"])]

    @cached_property
    def refused(self) -> list[Leaf]:
        return [parameters.of(self._spec(step.name), name) for step in self.situation.failed for name in step.args]

    @cached_property
    def wants_identifier(self) -> bool:
        """A call lacks one, or was given a name in its place."""
        is_name = not any(map(str.isdigit, "".join(self.values)))
        return any(map(parameters.is_identifier, [*self.lacking, *(self.refused if is_name else ())]))

    @cached_property
    def spare_words(self) -> set[str]:
        """Those of the request that the tools tried so far do not explain."""
        tried = [*(call["name"] for call in self.waiting), *(step.name for step in self.situation.evidence.steps)]
        return stems(self.situation.topic) - stems(" ".join(summary(self._spec(name)) for name in tried))

    def has_cause(self) -> bool:
        if self.situation.failed or any(self._spec(call["name"]).writes for call in self.waiting):
            return True
        return max(self.situation.relevance.values()) >= intent.ON_TOPIC or intent.shares_words(self.situation)

    def is_stuck(self) -> bool:
        """Whether a lookup is the only way forward."""
        on_topic = any(self.situation.relevance[call["name"]] >= intent.ON_TOPIC for call in self.waiting)
        return self.wants_identifier or (bool(self.values) and on_topic)

    def may_try(self, spec: ToolSpec) -> bool:
        relevance = self.situation.relevance
        if any(step.name == spec.name for step in self.situation.failed):
            return False
        if {*required(spec)} & {leaf.key for leaf in self.refused} and relevance[spec.name] < max(relevance.values()):
            return False  # it would take the same value in the same way
        if not spec.schema["properties"]:  # a list to pick from, or the thing at hand
            is_list = bool(_FINDS & {*words_of(spec.name)})
            at_hand = not self.values and intent.is_about(spec, self.situation)
            return (self.wants_identifier and (is_list or at_hand)) or (is_list and not self.situation.names)
        slots = [parameters.of(spec, name) for name in required(spec) or list(spec.schema["properties"])[:1]]
        values = self.values or ["Some Name"]
        return len(slots) <= len(values) and all(any(_suits(slot, value) for value in values) for slot in slots)

    def promise(self, spec: ToolSpec) -> float:
        """Its relevance, and more if it seems to take these values and to give what another call lacks."""
        situation, own = self.situation, spec.schema["properties"]
        needs = [parameters.text(leaf) for leaf in (*self.lacking, *self.refused) if leaf.key not in own]
        gives = (
            situation.close(need, summary(spec)) / 2 + SIGN * bool(stems(need) & stems(spec.description))
            for need in needs
        )
        slots = [parameters.text(slot) for slot in parameters.lacking(spec, {})]
        fit = max((score for row in situation.closeness(self.values, slots) for score in row), default=0)
        is_finder = bool(_FINDS & {*words_of(spec.name), *words_of(spec.description)[:1]})
        was_proposed = spec.name in (c["name"] for c in self.waiting)
        signs = (is_finder and bool(self.situation.failed)) - 2 * was_proposed
        return situation.relevance[spec.name] + max(gives, default=SIGN) + (fit - PROMISING) / 2 + SIGN * signs

    def _spec(self, name: str) -> ToolSpec:
        return self.situation.evidence.tools[name]


def _suits(slot: Leaf, value: str) -> bool:
    if not any(map(str.isalpha, value)) and not (parameters.is_number(slot) or parameters.is_identifier(slot)):
        return False
    return linking.can_hold(slot, value) and (any(map(str.isdigit, value)) or not parameters.is_identifier(slot))
