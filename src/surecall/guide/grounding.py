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
from surecall.guard.words import contains, fold, words_of
from surecall.guide import parameters
from surecall.guide.mentions import mentions_in, stems, without
from surecall.guide.mood import FUNCTION_WORDS
from surecall.guide.results import fields_of
from surecall.guide.situation import Situation, full_text, required

_DAYS = {"apres-demain": 2, "day after tomorrow": 2, "tomorrow": 1, "demain": 1, "yesterday": -1, "hier": -1}
_DAYS |= dict.fromkeys(("today", "tonight", "aujourd'hui", "ce soir"), 0)
_WEEKDAYS = (
    "monday|lundi tuesday|mardi wednesday|mercredi thursday|jeudi friday|vendredi saturday|samedi sunday|dimanche"
)
_CONSTANTS = {0.5, 1.0, 2.0, 3.0, 100.0}  # what "half", "squared" and "percent" turn into
_UNGROUNDED: Any = object()


@dataclass
class Grounded:
    args: dict[str, Any] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # required, and not given by anyone
    changes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grounds:
    """All that a value may come from."""

    situation: Situation

    @cached_property
    def said(self) -> list[str]:
        evidence = self.situation.evidence
        return [self.situation.request, *reversed(evidence.earlier_questions[-200:]), evidence.instructions]

    @cached_property
    def texts(self) -> list[str]:
        steps = [*self.situation.found, *self.situation.remembered]
        found = [" ; ".join(str(item.value) for item in fields_of(step)) or step.result[:20_000] for step in steps]
        return [self.said[0], *found, *self.said[1:]]

    def numbers(self, writes: bool) -> set[float]:
        """Those that stand alone, unlike the 14 of B14. A write takes none from older messages."""
        texts = self.texts[: 1 + len(self.situation.found)] if writes else self.texts[:8]
        bare = (without(text, [m for m in mentions_in(text) if m.kind == "code"]) for text in texts)
        return {abs(number) for text in bare for number in numbers_in(text)}

    def ground(self, spec: ToolSpec, args: dict[str, Any]) -> Grounded:
        result, needed = Grounded(), required(spec)
        for name in sorted(args, key=lambda name: name not in needed):
            inner = list(leaves({name: args[name]}, spec.schema))
            values = [self._value(leaf, spec, result.args) for leaf in inner]
            if any(value is _UNGROUNDED for value in values):
                result.changes.append(f"{name}={args[name]!r} was not given by the user or a tool.")
            elif isinstance(args[name], list | dict):
                result.args[name] = args[name]
            else:
                result.args[name] = values[0]
                result.changes += [f"{name}={args[name]!r} was read as {values[0]!r}."] * (values[0] != args[name])
        result.missing = [name for name in needed if name not in result.args]
        return result

    def _value(self, leaf: Leaf, spec: ToolSpec, taken: dict[str, Any]) -> Any:
        value, words = leaf.value, stems(self.situation.request)
        if value is None or value == "":
            return _UNGROUNDED if leaf.required else value
        if "enum" in leaf.schema:
            return self._choice(leaf, spec)
        if value == leaf.schema.get("default"):
            return value
        if isinstance(value, bool):
            return value if leaf.required or stems(parameters.text(leaf)) & words else _UNGROUNDED
        if not isinstance(value, str):
            twice = not leaf.required and value in taken.values()
            return value if abs(value) in self.numbers(bool(spec.writes)) and not twice else _UNGROUNDED
        if re.match(r"\d{4}-\d\d-\d\d", value):
            return self._date(value)
        if parameters.is_formula(leaf):
            given = self.numbers(False)
            used = {abs(float(number)) for number in re.findall(r"\d+(?:\.\d+)?", value)}
            unknown = {word for word in words_of(value) if word.isalpha() and len(word) > 5}
            return (
                value
                if used & given and used <= given | _CONSTANTS | {n / 100 for n in given} and not unknown
                else _UNGROUNDED
            )
        if parameters.is_notation(leaf) and not spec.writes:
            return value
        if parameters.is_prose(leaf):
            own = stems(value) - stems(full_text(spec))
            told = stems(" ".join(self.texts[: 1 + len(self.situation.found)]))
            return (
                value
                if len(own & told) * 2 >= max(len(own), 1) or contains(fold(self.said[0]), fold(value))
                else _UNGROUNDED
            )
        return self._copy(leaf, spec, taken)

    def _copy(self, leaf: Leaf, spec: ToolSpec, taken: dict[str, Any]) -> Any:
        """The value as the conversation spells it."""
        value = leaf.value
        spelling = next(filter(None, (_spelling(value, text, bool(spec.writes)) for text in self.texts)), None)
        if spelling is None or (parameters.is_email(leaf) and "@" not in spelling):
            return _UNGROUNDED
        named = [m.text for m in self.situation.mentions if contains(fold(m.text), fold(spelling))]
        in_result = any(contains(fold(text), fold(spelling)) for text in self.texts[1 : 1 + len(self.situation.found)])
        if not named and not in_result and spelling.islower() and stems(spelling) <= stems(full_text(spec)):
            return _UNGROUNDED  # "printer" is a sort of thing, not one
        if not leaf.required and any(contains(fold(str(other)), fold(spelling)) for other in taken.values()):
            return _UNGROUNDED  # it belongs to another parameter
        if named and all("@" in text for text in named) and "@" not in spelling:
            return _UNGROUNDED
        looks_like_a_name = not in_result and not any(c.isdigit() or c in "@_./" for c in spelling)
        labelled = re.search(
            rf"{re.escape(fold(leaf.key))}\W+(?:is |est )?{re.escape(fold(spelling))}", fold(self.said[0])
        )
        if (
            spec.writes
            and parameters.is_identifier(leaf)
            and looks_like_a_name
            and not labelled
            and self.situation.reads
        ):
            return _UNGROUNDED
        return spelling if named or in_result or spec.writes or fold(value) != fold(spelling) else value

    def _choice(self, leaf: Leaf, spec: ToolSpec) -> Any:
        """An option that the user named, in any language."""
        options = [str(option).replace("_", " ") for option in leaf.schema["enum"]]
        mine, request = (
            leaf.schema["enum"].index(leaf.value),
            fold(" ".join(self.texts[: 1 + len(self.situation.found)])),
        )
        spelled = [at for at, option in enumerate(options) if contains(request, fold(option))]
        if mine in spelled or (leaf.required and not spec.writes and not spelled):
            return leaf.value
        if len(spelled) == 1:
            return leaf.schema["enum"][spelled[0]]
        words = [word for word in self.situation.topic.split() if fold(word) not in FUNCTION_WORDS]
        scores = self.situation.closeness(options, [word.strip(".,!?").lower() for word in words] or [""])
        best = [max(row) for row in scores]
        alike = stems(options[mine]) & stems(self.situation.topic)
        return leaf.value if alike or best[mine] >= max(*best, 0.6) else _UNGROUNDED

    def _date(self, value: str) -> Any:
        text, today = fold(self.situation.request), self.situation.today
        if any(value[:10] in source for source in self.texts):
            return value
        ahead = [days for word, days in _DAYS.items() if contains(text, word)]
        ahead += [
            (at - today.weekday() - 1) % 7 + 1 for at, day in enumerate(_WEEKDAYS.split()) if re.search(day, text)
        ]
        if int(value[8:10]) in self.numbers(True):
            return value
        return f"{today + timedelta(ahead[0])}{value[10:]}" if ahead else _UNGROUNDED


def _spelling(value: str, text: str, exact: bool) -> str | None:
    """Where the text has the value, whatever its case, accents and separators; or nearly, as a translation is."""
    wanted = "".join(words_of(value.lower()))
    spans = [match.span() for match in re.finditer(r"[^\W_]+", text[:20_000])]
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
