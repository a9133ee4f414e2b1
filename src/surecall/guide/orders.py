"""Which writes a message asks for. A related topic is not a request to change something."""

import re
from dataclasses import dataclass
from functools import cached_property

from surecall.calls import ToolSpec
from surecall.guard.actions import ASKED, families_of
from surecall.guard.figures import numbers_in
from surecall.guard.value_kinds import Leaf
from surecall.guard.words import any_of, fold, vocabulary, words_of
from surecall.guide import choices, dates, parameters
from surecall.guide.mentions import mentions_in, stems, without
from surecall.guide.mood import verbs_of_orders
from surecall.guide.situation import Situation, full_text

GRAVE = {"delete", "pay", "send"}  # never taken to be meant by another verb
# In relevance: how far a write may trail the best one when the verb names it and when not, and the least it needs.
_NAMED_TRAILS, _TRAILS = 0.25, 0.08
_ON_TOPIC_WITH_VALUES, _ON_TOPIC, _CLEARLY_ON_TOPIC, _PLAINLY_ON_TOPIC = 0.15, 0.25, 0.4, 0.55
_LIGHT_VERBS = vocabulary("put give do fais faire faites donne donner donnez")  # their object says what is done
_ACTION_AS_NOUN = re.compile(
    r"\b(?:make|do|fais|faire|faites|effectue[rz]?|lance[rz]?) (?:an?|une?) (\w+?)(?:ment|ation)\b"
)
_MONEY = re.compile(r"[€$£]|\b(?:euros?|dollars?|pounds|money|argent)\b")
_CONDITION = re.compile(r"\b(?:if|unless|in case|si|s'ils?|sauf)\b(?! (?:you|possible|tu|vous|te|besoin|needed)\b)")
_HEDGE = any_of(r"might|may|maybe|almost|not|never|\w+n't|hope|peut-etre|presque|pas|jamais|espere")
_ARTICLE = any_of("une?|one")


def writes_asked_for(situation: Situation) -> list[ToolSpec]:
    text = fold(situation.topic)
    # A weak model would act without weighing the condition.
    if situation.mood == "question" or _CONDITION.search(text) or (situation.mood != "order" and _HEDGE.search(text)):
        return []
    writes = situation.ranked([spec for spec in situation.tools if spec not in situation.reads])
    if situation.mood == "statement":  # it must name the new state, as in "We lost the Example deal."
        named = (spec for spec in writes[:1] if any(choices.spelled(slot, text) for slot in parameters.every(spec)))
        return [spec for spec in named if not families_of(spec.name) & GRAVE]
    order = _Order(situation, writes)
    asked = [spec for spec in writes if order.names(spec) or order.implies(spec)]
    return [spec for spec in asked if not any(order.prefers(other, spec) for other in asked)]


@dataclass(frozen=True)
class _Order:
    situation: Situation
    writes: list[ToolSpec]

    @cached_property
    def verbs(self) -> list[str]:
        return [verb for verb in verbs_of_orders(self.situation.request) if verb]

    @cached_property
    def families(self) -> set[str]:
        """The kinds of action that the request has a word for."""
        text = fold(self.situation.topic)
        nouns = [stem + ending for stem in _ACTION_AS_NOUN.findall(text) for ending in ("", "e")]
        families = {ASKED[word] for word in [*words_of(text), *nouns] if word in ASKED}
        return families | ({"pay"} if "send" in families and _MONEY.search(text) else set())

    @cached_property
    def relevance(self) -> dict[str, float]:
        """An order such as "Raise it by 2" takes half of its topic from the message before."""
        situation = self.situation
        if situation.names or not situation.exchanges or len(stems(situation.topic)) > 2:
            return situation.relevance
        before = situation.exchanges[-1].question
        earlier = situation.relevance_to(without(before, mentions_in(before)))
        return {name: max(score, (score + earlier[name]) / 2) for name, score in situation.relevance.items()}

    def names(self, spec: ToolSpec) -> bool:
        """Whether the request has the tool's own verb, or one of its kind."""
        named = _does(spec) & self.families or stems(" ".join(words_of(spec.name)[:1])) & stems(self.situation.topic)
        # "Suspend it" where a status can be "suspended"; "Moor it" where a parameter is "the dock to moor at".
        states = " ".join(str(option) for slot in _settings(spec) for option in slot.schema.get("enum", ()))
        details = full_text(spec) if _needs_a_setting(spec) and not self._starts_with_object(spec) else ""
        is_described = stems(f"{states} {details}") & stems(" ".join(self.verbs))
        return bool(named or is_described or self._has_verb_of(spec)) and self._trail(spec) <= _NAMED_TRAILS

    def implies(self, spec: ToolSpec) -> bool:
        """Whether an order with another verb is about this tool, going by its topic and by the values that it gives."""
        if self._starts_with_object(spec) or "delete" in self.families or self._trail(spec) > _TRAILS:
            return False
        reads, score = self.situation.reads, self.relevance[spec.name]
        lead = score - max((self.situation.relevance[read.name] for read in reads), default=0)
        given = 0 if any(map(self._has_verb_of, reads)) else sum(map(self._gives, _settings(spec)))
        kinds = {ASKED[verb] for verb in self.verbs if verb in ASKED}
        if _does(spec) & GRAVE:
            return not kinds and ((score > _PLAINLY_ON_TOPIC and lead > _TRAILS) or (given > 1 and lead > 0))
        if kinds and kinds <= GRAVE:  # no tool may do it, and then a related one must not run instead
            return score > _CLEARLY_ON_TOPIC and lead > 0
        if not _needs_a_setting(spec):
            return bool(self.verbs) and score > _ON_TOPIC and lead >= -_TRAILS
        # A wrong guess now ends in a question at worst.
        if kinds or _LIGHT_VERBS & {*self.verbs}:
            return score > (_ON_TOPIC_WITH_VALUES if given else _ON_TOPIC)
        return score > _ON_TOPIC and lead >= (-_NAMED_TRAILS if given and self.verbs else -_TRAILS)

    def _starts_with_object(self, spec: ToolSpec) -> bool:
        """A message such as "Permit 12 ends soon" starts like an order, but with what the tool acts on."""
        verbs = stems(" ".join(self.verbs))
        return bool(verbs) and verbs <= stems(" ".join(spec.schema["properties"]))

    def prefers(self, one: ToolSpec, other: ToolSpec) -> bool:
        """Whether the order gives all that one tool sets, while the other would lack a value or leave one unused."""
        given, others = ([self._gives(slot) for slot in _settings(spec) if slot.required] for spec in (one, other))
        if not (given and all(given)):
            return False
        return self._trail(one) < self._trail(other) and not all(others) if others else not self.names(other)

    def _trail(self, spec: ToolSpec) -> float:
        return max(self.relevance[other.name] for other in self.writes) - self.relevance[spec.name]

    def _has_verb_of(self, spec: ToolSpec) -> bool:
        own = {word[:4] for word in [*words_of(spec.name)[:1], *words_of(spec.description)[:1]]}
        return any(verb.removesuffix("ed")[:4] in own for verb in self.verbs if verb not in _LIGHT_VERBS)

    def _gives(self, slot: Leaf) -> bool:
        situation = self.situation
        if parameters.is_number(slot):
            codes = [mention for mention in situation.mentions if mention.kind == "code"]
            return bool(numbers_in(_ARTICLE.sub("", fold(without(situation.request, codes)))))
        if parameters.is_moment(slot):
            return bool(dates.days_in(situation.request, situation.today) or dates.times_in(situation.request))
        return bool(choices.spelled(slot, situation.request))


def _settings(spec: ToolSpec) -> list[Leaf]:
    return [slot for slot in parameters.every(spec) if parameters.is_setting(slot)]


def _needs_a_setting(spec: ToolSpec) -> bool:
    return any(slot.required for slot in _settings(spec))


def _does(spec: ToolSpec) -> frozenset[str]:
    return families_of(spec.name) or families_of(" ".join(spec.description.split()[:1]))
