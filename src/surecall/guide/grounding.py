"""Keeping only the arguments that the conversation gives. A weak model fills every gap with something plausible."""

import re
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz

from surecall.calls import ToolSpec
from surecall.guard.figures import numbers_in
from surecall.guard.value_kinds import Leaf, leaves
from surecall.guard.words import any_of, contains, fold, words_of
from surecall.guide import parameters
from surecall.guide.mentions import WEEKDAYS, mentions_in, stems, without
from surecall.guide.mood import FUNCTION_WORDS
from surecall.guide.results import fields_of
from surecall.guide.situation import Situation, full_text, required

_DAYS = {"apres-demain": 2, "day after tomorrow": 2, "tomorrow": 1, "demain": 1, "yesterday": -1, "hier": -1}
_DAYS |= dict.fromkeys(("today", "tonight", "aujourd'hui", "ce soir"), 0)
_CONSTANTS = {0.5, 1.0, 2.0, 3.0, 100.0}  # what "half", "squared" and "percent" turn into
_SOMETHING_NEW = any_of("an?|another|new|une?|autre|nouve\\w+")
_SAME_WORD, _APART = 0.65, 0.145  # closeness
_LONGEST = 20_000  # characters searched in a text
_UNGROUNDED: Any = object()


@dataclass
class Grounded:
    args: dict[str, Any] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # required, and not given by anyone
    changes: list[str] = field(default_factory=list)


def ground(spec: ToolSpec, args: dict[str, Any], situation: Situation) -> Grounded:
    result, needed = Grounded(), required(spec)
    tracer = _Tracer(spec, situation, not spec.writes or may_look_back(args, situation), result.args)
    for name in sorted(args, key=lambda name: name not in needed):
        values = [tracer.value(leaf) for leaf in leaves({name: args[name]}, spec.schema)]
        if any(value is _UNGROUNDED for value in values):
            result.changes.append(f"{name}={args[name]!r} was not given by the user or a tool.")
            continue
        result.args[name] = args[name] if isinstance(args[name], list | dict) else values[0]
        if result.args[name] != args[name]:
            result.changes.append(f"{name}={args[name]!r} was read as {values[0]!r}.")
    result.missing = [name for name in needed if name not in result.args]
    return result


def may_look_back(args: dict[str, Any], situation: Situation) -> bool:
    """Whether a write may take values from earlier turns: not when it is about something new, or someone else."""
    used = fold(" ; ".join(map(str, args.values())))
    return not _SOMETHING_NEW.search(fold(situation.topic)) and all(fold(name) in used for name in situation.names)


@dataclass(frozen=True)
class _Tracer:
    spec: ToolSpec
    situation: Situation
    looks_back: bool
    taken: dict[str, Any]  # the arguments kept so far

    @cached_property
    def results(self) -> list[str]:
        steps = [*self.situation.found, *(self.situation.remembered if self.looks_back else ())]
        return [" ; ".join(str(item.value) for item in fields_of(step)) or step.result[:_LONGEST] for step in steps]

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

    def value(self, leaf: Leaf) -> Any:
        """The value to use, or `_UNGROUNDED`."""
        value = leaf.value
        if value in (None, ""):
            return _UNGROUNDED if leaf.required else value
        if value == leaf.schema.get("default"):
            return value
        if "enum" in leaf.schema:
            return self._choice(leaf)
        if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value):
            return self._date(value)
        given = self._is_given(leaf)
        return self._copy(leaf) if given is None else value if given else _UNGROUNDED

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
        spelling = next(filter(None, (_spelling(leaf.value, text, exact) for text in self.sources)), None)
        if spelling is None:
            return _UNGROUNDED
        named = [m.text for m in self.situation.mentions if contains(fold(m.text), fold(spelling))]
        in_result = any(contains(fold(text), fold(spelling)) for text in self.results)
        if self._is_misplaced(leaf, spelling, named) or (not in_result and self._is_no_value(leaf, spelling, named)):
            return _UNGROUNDED
        return spelling if named or in_result or exact or fold(leaf.value) != fold(spelling) else leaf.value

    def _is_misplaced(self, leaf: Leaf, spelling: str, named: list[str]) -> bool:
        """It is in the conversation, but belongs to another parameter or is a piece of an address."""
        if "@" not in spelling and (parameters.is_email(leaf) or (named and all("@" in text for text in named))):
            return True
        return not leaf.required and any(contains(fold(str(other)), fold(spelling)) for other in self.taken.values())

    def _is_no_value(self, leaf: Leaf, spelling: str, named: list[str]) -> bool:
        """It is a sort of thing and not one, or a name where a write takes an identifier that can be looked up."""
        if not named and spelling.islower() and stems(spelling) <= stems(full_text(self.spec)):
            return True
        label = rf"{re.escape(fold(leaf.key))}\W+(?:is |est )?{re.escape(fold(spelling))}"
        is_code = re.search(r"[\d@_./]", spelling) or re.search(label, fold(self.situation.request))
        return bool(self.spec.writes and parameters.is_identifier(leaf) and self.situation.reads and not is_code)

    def _choice(self, leaf: Leaf) -> Any:
        """An option that the user named, in any language."""
        options = {str(option).replace("_", " "): option for option in leaf.schema["enum"]}
        mine, topic = str(leaf.value).replace("_", " "), self.situation.topic
        spelled = [option for option in options if contains(fold(self.situation.request), fold(option))]
        if mine in spelled or (leaf.required and not self.spec.writes and not spelled):
            return leaf.value
        if len(spelled) == 1:
            return options[spelled[0]]
        own = stems(f"{self.spec.name} {leaf.key}")
        words = [w for w in re.findall(r"\w+", topic.lower()) if fold(w) not in FUNCTION_WORDS and not stems(w) & own]
        # Any two short words of one language are fairly close, so a word must also tell the options apart.
        rows = self.situation.closeness(words, [mine, *(option for option in options if option != mine)])
        translated = any(score >= _SAME_WORD and score - max(others, default=0) >= _APART for score, *others in rows)
        return leaf.value if translated or stems(mine) & stems(topic) else _UNGROUNDED

    def _date(self, value: str) -> Any:
        """A weak model cannot count days, so the calendar does."""
        if any(value[:10] in source for source in self.sources) or int(value[8:10]) in self.numbers:
            return value
        text, today = fold(self.situation.request), self.situation.today
        ahead = [days for word, days in _DAYS.items() if contains(text, word)]
        ahead += [(at - today.weekday() - 1) % 7 + 1 for at, day in enumerate(WEEKDAYS) if re.search(day, text)]
        return f"{today + timedelta(ahead[0])}{value[10:]}" if ahead else _UNGROUNDED


def _spelling(value: str, text: str, exact: bool) -> str | None:
    """Where the text has the value, whatever its case, accents and separators; or nearly, as a translation is."""
    wanted = "".join(words_of(value.lower()))
    spans = [match.span() for match in re.finditer(r"[^\W_]+", text[:_LONGEST])]
    parts = [fold(text[start:end]) for start, end in spans]
    near = None
    for at in range(len(spans) if wanted else 0):
        joined = ""
        for last in range(at, min(at + 12, len(spans)) if parts[at][0] == wanted[0] else at):
            joined += parts[last]
            span = text[spans[at][0] : spans[last][1]]
            if joined == wanted:
                return value if value in text and span in value else span
            if wanted.isalpha() and "@" not in value and fuzz.ratio(joined, wanted) >= (85 if exact else 75):
                near = near or (span if exact or len(value.split()) > last - at + 1 else value)
    return near
