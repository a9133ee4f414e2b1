"""Where each argument of a call came from, and whether a write may run on it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from surecall.guard.actions import families_of
from surecall.guard.arithmetic import Pool, derived
from surecall.guard.evidence import Evidence
from surecall.guard.numerals import in_digits
from surecall.guard.placeholders import WANTS_A_TEMPLATE, gaps_in
from surecall.guard.prohibitions import forbidden
from surecall.guard.sources import Source, earlier, respaced, sources, stem, this_turn
from surecall.guard.units import NO_UNIT, UNITS, units_of
from surecall.guard.value_kinds import ADDRESS, Kind, Leaf, is_offered, key_words, kind_of, leaves
from surecall.guard.words import any_of, contains, fold, vocabulary, words_of

__all__ = ["Doubt", "Origin", "describe", "forbidden", "judge_write", "trace"]

SourceName = Literal["user", "system", "result", "schema", "derived", "nowhere"]

_RECENT = 8  # older messages and results that a value may be worked out from; it may be copied from any
_URL_TRIM = re.compile(r"^(?:https?://)?(?:www\.)?|/$")
_PAYMENT = re.compile(
    r"pay|paie|transf|refund|rembours|charge|vire|money|wire|donat|withdraw|deposit|invoice|factur|bill|bid"
)
_SHARES = any_of(r"half|double|twice|split|share|each|rest|remain\w+|total|all|moitie|partage\w*|chacun|reste|tout\w*")
_PERSON = vocabulary("name nom person customer client contact guest patient attendee assignee to")
_PHRASES = {"user": "your message", "system": "the system prompt", "schema": "the tool's definition"}
_MAX_SHOWN = 60


@dataclass(frozen=True)
class Origin:
    parameter: str
    path: str
    value: Any
    source: SourceName
    detail: str  # for a result, the tool's name
    kind: Kind


@dataclass(frozen=True)
class Doubt:
    parameter: str
    reason: str  # for the model
    firm: bool  # the call never runs; otherwise it runs if the model insists


def trace(name: str, args: dict[str, Any], evidence: Evidence) -> list[Origin]:
    """The origin of each plain value in the arguments."""
    return [_origin(leaf, name, evidence) for leaf in _leaves(name, args, evidence)]


def describe(origins: Iterable[Origin]) -> dict[str, str]:
    """Where each argument came from, in words for the person who approves the call."""
    phrases: dict[str, dict[str, None]] = {}
    for origin in origins:
        phrase = {
            **_PHRASES,
            "result": f"the result of {origin.detail}",
            "derived": "worked out by the model",
            "nowhere": "written by the model",
        }[origin.source]
        phrases.setdefault(origin.parameter, {})[phrase] = None
    return {parameter: " and ".join(found) for parameter, found in phrases.items()}


def judge_write(name: str, args: dict[str, Any], evidence: Evidence) -> list[Doubt]:
    """The reasons not to run a write on these arguments; none when every value is accounted for."""
    doubts = (_doubt(leaf, name, evidence) for leaf in _leaves(name, args, evidence))
    return [doubt for doubt in doubts if doubt]


def _leaves(name: str, args: dict[str, Any], evidence: Evidence) -> Iterable[Leaf]:
    spec = evidence.tools.get(name)
    return leaves(args, spec.schema if spec else {})


def _origin(leaf: Leaf, name: str, evidence: Evidence) -> Origin:
    kind = kind_of(leaf, name)
    source: SourceName = "nowhere"
    # A flag or an enum is never worth a search through the whole thread.
    found = _copied_from(leaf, kind, this_turn(evidence) if kind == "free" else sources(evidence))
    if found:
        source = found.kind
    elif is_offered(leaf) or _documented(leaf, kind):
        source = "schema"
    elif kind == "free" and (found := _copied_from(leaf, kind, _recent(evidence))):
        source = found.kind
    elif _follows(leaf, kind, _recent(evidence)):
        source = "derived"
    return Origin(leaf.parameter, leaf.path, leaf.value, source, found.step.name if found and found.step else "", kind)


def _recent(evidence: Evidence) -> list[Source]:
    older = earlier(evidence)
    by_kind = (islice((s for s in older if s.kind == kind), _RECENT) for kind in ("user", "result"))
    return [*this_turn(evidence), older[0], *(source for some in by_kind for source in some)]


def _copied_from(leaf: Leaf, kind: Kind, candidates: Iterable[Source]) -> Source | None:
    if leaf.value is None or isinstance(leaf.value, bool):
        return None
    text = fold(str(leaf.value)).strip()
    holds = _matcher(leaf, kind, text)
    return next((source for source in candidates if holds(source) and not source.echoes(text)), None)


def _matcher(leaf: Leaf, kind: Kind, text: str) -> Callable[[Source], bool]:
    if (number := _as_number(leaf, kind)) is not None:
        as_code = kind != "amount"  # the 250 of "invoice INV-250" is no amount
        return lambda source: (as_code and contains(source.text, text)) or source.has_number(number)
    if kind == "placeholder" and text.replace(" ", "").isalpha() and leaf.value != leaf.value.lower():
        return lambda source: (
            leaf.value in source.raw or (contains(source.text, text) and not _is_asked_for(text, source))
        )
    if kind != "identifier":
        return lambda source: contains(source.text, text)
    text = _URL_TRIM.sub("", text)
    return lambda source: contains(source.text, text) or bool((spaced := respaced(text)) and spaced.search(source.text))


def _is_asked_for(text: str, source: Source) -> bool:
    """Whether the words stand after an article, as in "add a new lead": they name a sort of thing, not one."""
    return any(contains(source.text, f"{article} {text}") for article in ("a", "an", "the", "my", "un", "une", "le"))


def _as_number(leaf: Leaf, kind: Kind) -> float | None:
    if isinstance(leaf.value, int | float):
        return float(leaf.value) if abs(leaf.value) < 1e15 or isinstance(leaf.value, float) else None
    if kind == "amount":
        return next((figure.values[0] for figure in in_digits(fold(leaf.value)) if figure.values), None)
    return None


def _documented(leaf: Leaf, kind: Kind) -> bool:
    """Whether the parameter's description gives the value. An example is no source for what must be the user's."""
    description = fold(str(leaf.schema.get("description", "")))
    if kind != "free":
        description = " ".join(re.findall(r"(?:default|defaut)\b.{0,60}", description))
    return contains(description, fold(str(leaf.value)).removesuffix(".0"))


def _follows(leaf: Leaf, kind: Kind, recent: list[Source]) -> bool:
    """Whether the value is a rewording of what was said, or can be worked out from it."""
    if isinstance(leaf.value, bool) or leaf.value is None or kind == "placeholder":
        return False
    if (number := _as_number(leaf, kind)) is not None:
        return kind != "identifier" and _number_follows(number, leaf, kind, recent)
    words = words_of(str(leaf.value))
    if kind == "identifier":
        if ADDRESS.fullmatch(str(leaf.value)) and "@" in leaf.value:
            spelled = r"\W{0,3}(?:(?:at|dot|arobase|point)\W{1,3})?".join(words)
            return any(" at " in s.text or "arobase" in s.text for s in recent if re.search(rf"\b{spelled}\b", s.text))
        return " " in str(leaf.value) and all(_known(word, recent) for word in words if len(word) > 2 or word.isdigit())
    known = [_known(word, recent) for word in words[:50] if len(word) > 2]
    is_person = key_words(leaf)[-1] in _PERSON and kind == "name" and len(key_words(leaf)) == 1
    return bool(known) and (all(known) if is_person else any(known))


def _known(word: str, recent: list[Source]) -> bool:
    return any(stem(word) in source.stems and not source.echoes(word) for source in recent)


def _number_follows(number: float, leaf: Leaf, kind: Kind, recent: list[Source]) -> bool:
    stated = [figure for source in recent if not source.step for figure in source.figures]
    found = [figure for source in recent if source.step and not source.step.failed for figure in source.figures]
    size = abs(number)
    if kind == "amount":
        in_cents = "cent" in fold(f"{leaf.key} {leaf.schema.get('description', '')}")
        stated = [f for f in stated if recent[0].text[f.start : f.end] not in ("un", "une")]
        pools = [Pool((abs(v), NO_UNIT) for f in (*stated, *found) if f.unit.dimension != "clock" for v in f.values)]
        pools.append(derived(found, stated, UNITS["$"], freely=bool(_SHARES.search(recent[0].text))))
        amount = size / 100 if in_cents else size
        return any(pool.holds(amount - 0.0051, amount + 0.0051, NO_UNIT) for pool in pools)
    given = Pool.of([*stated, *found])
    scaled = (
        sign * size * 10.0**power for power in range(-9, 10) for sign in (1, -1) if size < 1 or size > 999 or not power
    )
    if any(given.holds(value - abs(value) * 1e-9, value + abs(value) * 1e-9, NO_UNIT) for value in scaled):
        return True
    units = {unit for figure in stated if figure.unit.size for unit in units_of(figure.unit.dimension)}
    pools = [given, derived(found, stated, NO_UNIT, freely=False)]
    return any(pool.holds(size * 0.98, size * 1.02, unit) for pool in pools[:1] for unit in units) or pools[1].holds(
        size * 0.999, size * 1.001, NO_UNIT
    )


def _doubt(leaf: Leaf, name: str, evidence: Evidence) -> Doubt | None:
    def doubt(why: str, *, firm: bool, value: object = leaf.value) -> Doubt:
        return Doubt(leaf.parameter, f'{leaf.path}: "{str(value)[:_MAX_SHOWN]}" {why}', firm)

    if is_offered(leaf):
        return None
    kind = kind_of(leaf, name)
    if kind == "free" and not (isinstance(leaf.value, int | float) and leaf.value not in (0, 1)):
        invented = _invented_address(leaf, evidence)
        return doubt("was not given by the user or a tool.", firm=False, value=invented) if invented else None
    if kind == "identifier" and _wants_an_email(leaf) and "@" not in str(leaf.value):
        return doubt("is not an email address. Look it up or ask the user.", firm=True)
    if _origin(leaf, name, evidence).source != "nowhere":
        return None
    if kind == "placeholder":
        return (
            None
            if _meant_as_gaps(leaf, evidence)
            else doubt("is or holds a placeholder. Use the real value, or ask the user.", firm=True)
        )
    if kind == "identifier":
        return doubt(
            "was not given by the user or a tool. Look it up or ask the user.", firm=not _partly_given(leaf, evidence)
        )
    if kind == "amount":
        pays = "pay" in families_of(name) or bool(_PAYMENT.search(fold(name))) or "send" in families_of(name)
        return doubt("was not stated and does not follow from the results. Look it up or ask the user.", firm=pays)
    return doubt("was not given by the user or a tool. If it is a guess, leave it out or ask the user.", firm=False)


def _wants_an_email(leaf: Leaf) -> bool:
    words = key_words(leaf)
    named = words[-1] in ("email", "mail", "courriel") or words[-2:] == ["email", "address"]
    return leaf.schema.get("format") == "email" or (named and not {"or", "ou", "id"} & {*words})


def _invented_address(leaf: Leaf, evidence: Evidence) -> str | None:
    """An email address or link inside a longer text, which came from nowhere."""
    addresses = ADDRESS.findall(leaf.value) if isinstance(leaf.value, str) else []
    for address in list(dict.fromkeys(addresses))[:_RECENT]:
        if not _copied_from(leaf._replace(value=address), "identifier", sources(evidence)):
            return str(address)
    return None


def _meant_as_gaps(leaf: Leaf, evidence: Evidence) -> bool:
    """Whether the gaps in a text are the user's own, or those of a template that was asked for."""
    gaps = set(gaps_in(fold(leaf.value)))
    if gaps and WANTS_A_TEMPLATE.search(this_turn(evidence)[0].text) and len(leaf.value.split()) > 3:
        return True
    return bool(gaps) and all(any(gap in source.text for source in _recent(evidence)) for gap in gaps)


def _partly_given(leaf: Leaf, evidence: Evidence) -> bool:
    """Whether an identifier is built on what was said: `A-204` for "order 204", `living_room` for "living room"."""
    text = _URL_TRIM.sub("", fold(str(leaf.value)))
    if "@" in text:
        return False
    recent, words = _recent(evidence), words_of(text)
    if "://" in str(leaf.value):
        host, _, path = text.partition("/")
        return any(contains(s.text, host) for s in recent) and all(
            _known(n, recent) for n in re.findall(r"\d{2,}", path)
        )
    numbers = re.findall(r"\d+", text)
    if numbers:
        return isinstance(leaf.value, str) and all(
            len(n) > 1 and any(s.has_number(float(n)) and not s.echoes(n) for s in recent) for n in numbers[:_RECENT]
        )
    return any(_known(word, recent) for word in words)
