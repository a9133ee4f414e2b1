"""Keeping only the arguments that the conversation gives. A weak model fills every gap with something plausible."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from surecall.calls import ToolSpec
from surecall.guard.evidence import Step
from surecall.guard.figures import numbers_in
from surecall.guard.value_kinds import Leaf, leaves
from surecall.guard.words import any_of, contains, fold, words_of
from surecall.guide import choices, dates, dictation, linking, parameters
from surecall.guide.mentions import mentions_in, stems, without
from surecall.guide.mood import FUNCTION_WORDS
from surecall.guide.results import fields_of
from surecall.guide.situation import Situation, full_text, required
from surecall.guide.spelling import LONGEST, spelling_in

_CONSTANTS = {0.5, 1.0, 2.0, 3.0, 100.0}  # what "half", "squared" and "percent" turn into
_DENIAL = any_of(r"no|not|without|\w+n't|instead|non|pas|sans|plutot")
_THE_SAME_THING = re.compile(r"\b(?:it|them|him|her|lui)\b|-(?:le|la|les)\b")
_PART_OF_A_NAME = any_of("first|last|given|family|prenom|famille|mrs?|ms|mme|dr|madame|monsieur")
_SOME_THING = re.compile(r"(?:my|our|an?|mon|ma|mes|notre|nos|une?) ")
_EVERYDAY_WORDS = FUNCTION_WORDS - {"off"}  # an option such as "all" is in many a request by chance
_SOMETHING_NEW = any_of("an?|another|new|une?|autre|nouve\\w+")
_UNGROUNDED: Any = object()


@dataclass
class Grounded:
    args: dict[str, Any] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # required, and not given by anyone
    changes: list[str] = field(default_factory=list)


def ground(spec: ToolSpec, args: dict[str, Any], situation: Situation) -> Grounded:
    result, needed = Grounded(), required(spec)
    if (turned := choices.in_their_roles(args, situation.request)) != args:
        args = turned
        result.changes.append("The source and the target were the wrong way round.")
    tracer = _Tracer(spec, situation, not spec.writes or may_look_back(args, situation), args, result.args)
    for name in sorted(args, key=lambda name: name not in needed):
        if (value := tracer.argument(name)) is _UNGROUNDED:
            result.changes.append(f"{name}={args[name]!r} was not given by the user or a tool.")
            continue
        result.args[name] = value
        if value != args[name]:
            result.changes.append(f"{name}={args[name]!r} was read as {value!r}.")
    for leaf in parameters.every(spec):
        is_unset = result.args.get(leaf.key) in (None, leaf.schema.get("default"))
        if is_unset and (value := tracer.overlooked(leaf)) not in (None, leaf.schema.get("default")):
            result.args[leaf.key] = value
            result.changes.append(f"{leaf.key}={value!r} was taken from the request.")
    result.missing = [name for name in needed if name not in result.args]
    return result


def may_look_back(args: dict[str, Any], situation: Situation) -> bool:
    """Whether a write may take values from earlier turns: not when it is about something new, or someone else."""
    used = fold(" ; ".join(map(str, args.values())))
    topic = situation.topic.lower()  # not folded, which would make an article of "à"
    is_new = _SOMETHING_NEW.search(topic) and not _THE_SAME_THING.search(topic)
    return not is_new and all(fold(name) in used for name in situation.names)


@dataclass(frozen=True)
class _Tracer:
    spec: ToolSpec
    situation: Situation
    looks_back: bool
    proposed: dict[str, Any]
    taken: dict[str, Any]  # the arguments kept so far

    @cached_property
    def results(self) -> list[str]:
        steps = [*self.situation.found, *(self.situation.remembered if self.looks_back else ())]
        return [self._usable(step) for step in steps]

    def _usable(self, step: Step) -> str:
        """A result without the present value of what this write is to set."""
        settings = {leaf.key for leaf in parameters.every(self.spec) if linking.is_the_users_to_give(leaf, self.spec)}
        fields = fields_of(step)
        values = " ; ".join(str(item.value) for item in fields if item.key not in settings)
        return values if fields else step.result[:LONGEST]

    @cached_property
    def sources(self) -> list[str]:
        """All that a value may come from, the likeliest first."""
        evidence = self.situation.evidence
        older = evidence.earlier_questions[:-200:-1] if self.looks_back else []
        return [self.situation.request, *self.results, evidence.instructions, *older]

    @cached_property
    def numbers(self) -> set[float]:
        """Those that stand alone, unlike the 14 of B14. A write takes none from older messages."""
        texts = self.sources[: 1 + len(self.results) + (0 if self.spec.writes else 4)]
        bare = (without(text, [m for m in mentions_in(text) if m.kind == "code"]) for text in texts)
        return {abs(number) for text in bare for number in numbers_in(text)}

    def argument(self, name: str) -> Any:
        """The value to use, or `_UNGROUNDED`. A plain list only loses the items that nobody gave."""
        proposed = self.proposed[name]
        values = [self._value(leaf) for leaf in leaves({name: proposed}, self.spec.schema)]
        kept = [value for value in values if value is not _UNGROUNDED]
        if isinstance(proposed, list) and proposed and all(isinstance(item, str) for item in proposed):
            return proposed if values == [proposed] else kept or _UNGROUNDED
        if len(kept) < len(values):
            return _UNGROUNDED
        return proposed if isinstance(proposed, list | dict) else values[0]

    def _value(self, leaf: Leaf) -> Any:
        value = leaf.value
        if value in (None, ""):
            return _UNGROUNDED if leaf.required else value
        if value == leaf.schema.get("default"):
            return value
        if "enum" in leaf.schema:
            return self._choice(leaf)
        if isinstance(value, str) and dates.is_written_out(value):
            return dates.as_given(value, self.sources, self.situation.today) or _UNGROUNDED
        if self.spec.writes and isinstance(value, str) and parameters.is_body(leaf):
            value = dictation.faithful(value, self.situation.request)
        given = self._is_given(leaf._replace(value=value))
        return self._copy(leaf) if given is None else value if given else _UNGROUNDED

    def overlooked(self, leaf: Leaf) -> Any:
        """What the request plainly gives for a parameter that the model left alone or got wrong, or None."""
        if leaf.required:
            return self._only_number(leaf)
        if leaf.schema.get("type") == "boolean":
            return choices.is_raised(leaf, self.spec, self.situation) or None
        others = fold(" ; ".join(map(str, self.taken.values())))
        named = [option for option in choices.spelled(leaf, self.situation.topic) if fold(str(option)) not in others]
        is_denied = _DENIAL.search(fold(self.situation.topic))
        return named[0] if len(named) == 1 and not is_denied and named[0] not in _EVERYDAY_WORDS else None

    def _only_number(self, leaf: Leaf) -> float | None:
        """A read may be tried on the one number that the request has left."""
        given = [n for m in self.situation.mentions if m.kind == "number" for n in numbers_in(m.text)]
        spare = [number for number in given if number not in self.taken.values()]
        if self.spec.writes is not False or len(spare) != 1 or not parameters.is_number(leaf):
            return None
        return None if parameters.is_identifier(leaf) else int(spare[0]) if spare[0].is_integer() else spare[0]

    def _is_given(self, leaf: Leaf) -> bool | None:
        """Whether a value of the model's own making rests on the request. None for one that it should have copied."""
        value, request = leaf.value, self.situation.request
        if isinstance(value, bool):
            return leaf.required or bool(stems(parameters.text(leaf)) & stems(request))
        if not isinstance(value, str):
            return abs(value) in self.numbers and (leaf.required or value not in self.taken.values())
        if parameters.is_formula(leaf):
            used = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", value)}
            allowed = self.numbers | _CONSTANTS | {number / 100 for number in self.numbers}
            return bool(used & self.numbers) and used <= allowed and not re.search(r"[^\W\d]{6}", value)
        if parameters.is_notation(leaf) and not self.spec.writes:
            return True
        if parameters.is_prose(leaf):
            if self.spec.writes and not leaf.required and words_of(value) == words_of(request):
                return False  # the order itself is no note
            own, told = stems(value) - stems(full_text(self.spec)), stems(" ".join([request, *self.results]))
            return len(own & told) * 2 >= max(len(own), 1) or contains(fold(request), fold(value))
        return None

    def _copy(self, leaf: Leaf) -> Any:
        """The value as the conversation spells it."""
        exact = bool(self.spec.writes)
        spelling = next(filter(None, (spelling_in(leaf.value, text, exact) for text in self.sources)), None)
        if spelling is None:
            return _UNGROUNDED
        named = [m.text for m in self.situation.mentions if contains(fold(m.text), fold(spelling))]
        in_result = any(contains(fold(text), fold(spelling)) for text in self.results)
        if not in_result and (whole := self._whole(leaf, spelling, named)):
            return whole
        if self._is_misplaced(leaf, spelling, named) or (not in_result and self._is_no_value(leaf, spelling, named)):
            return _UNGROUNDED
        return spelling if named or in_result or exact or fold(leaf.value) != fold(spelling) else leaf.value

    def _whole(self, leaf: Leaf, piece: str, named: list[str]) -> str | None:
        """The code or the person's name from which the model cut a piece."""
        wholes = [text for text in named if "@" not in text]
        if len(wholes) != 1:
            return None
        if parameters.is_identifier(leaf):
            return wholes[0] if piece.isdigit() and re.fullmatch(r"[^\W\d]+[-_]?\d+", wholes[0]) else None
        rest = wholes[0].replace(piece, "").strip()
        others = " ".join(text for text in map(str, self.proposed.values()) if "@" not in text)
        is_elsewhere = stems(rest) & (self.situation.tool_stems | stems(others))
        is_person = wholes[0].istitle() and len(wholes[0].split()) == 2 and parameters.is_name(leaf)
        is_part = _PART_OF_A_NAME.search(fold(f"{parameters.text(leaf)} {rest}"))
        return wholes[0] if is_person and not is_elsewhere and not is_part else None

    def _is_misplaced(self, leaf: Leaf, spelling: str, named: list[str]) -> bool:
        """It is in the conversation, but belongs to another parameter or is a piece of an address."""
        if "@" not in spelling and (parameters.is_email(leaf) or (named and all("@" in text for text in named))):
            return True
        return not leaf.required and any(contains(fold(str(other)), fold(spelling)) for other in self.taken.values())

    def _is_no_value(self, leaf: Leaf, spelling: str, named: list[str]) -> bool:
        """It is a sort of thing and not one, or a name where a write takes an identifier that can be looked up."""
        if not named and spelling.islower() and stems(spelling) <= stems(full_text(self.spec)):
            return True
        if not named and _SOME_THING.match(fold(spelling)):
            return True
        label = rf"{re.escape(fold(leaf.key))}\W+(?:is |est )?{re.escape(fold(spelling))}"
        is_code = re.search(r"[\d@_./]", spelling) or re.search(label, fold(self.situation.request))
        return bool(self.spec.writes and parameters.is_identifier(leaf) and self.situation.reads and not is_code)

    def _choice(self, leaf: Leaf) -> Any:
        """An option that the user named, or that the last read was about."""
        situation = self.situation
        others = [value for name, value in self.proposed.items() if name != leaf.parameter and value != leaf.value]
        if (option := choices.meant(leaf, self.spec, situation, [*self.taken.values(), *others])) is not None:
            return option
        is_subject = any(step.args.get(leaf.key) == leaf.value for step in situation.remembered[-1:] if not step.writes)
        may_guess = leaf.required and not self.spec.writes
        return leaf.value if may_guess or (is_subject and self.looks_back and not situation.names) else _UNGROUNDED
