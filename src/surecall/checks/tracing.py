"""Where each value of a call came from. The checks, the approval and the ladder all ask here."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from surecall.calls import ToolSpec
from surecall.checks.evidence import Evidence
from surecall.checks.sources import LONGEST_READ, Source, every_source, has_image, recent_sources
from surecall.checks.values import Leaf, Shape, addresses_in, is_identifier, leaves, legend_of, shape_of
from surecall.text.arithmetic import follows
from surecall.text.dates import dates_in, times_in
from surecall.text.quantities import Quantity, conversions, quantities_in
from surecall.text.words import contains, fold, stems

Kind = Literal["user", "system", "result", "agreed", "image", "schema", "derived", "composed", "nowhere"]
MOST_OPERANDS = 12
MOST_TRACED = 2000  # values of one call
_TYPED_DIGITS = re.compile(r"(?<![\w.-])\d+(?:\.\d+)?(?![\d-]|,\d{3}\b\D|[ .]\d)")
_MINOR_UNIT = "cent"  # the stem of cents, centimes, centavos and centesimi begins so


@dataclass(frozen=True)
class Origin:
    leaf: Leaf
    shape: Shape
    kind: Kind
    source: Source | None = None


def trace(spec: ToolSpec, args: Mapping[str, Any], evidence: Evidence) -> list[Origin]:
    """The origin of each plain value in the arguments, and of each address in a list of them."""
    origins: list[Origin] = []
    for leaf in leaves(spec, args):
        shape = shape_of(leaf)
        if leaf.parameter in spec.composes:
            origins.append(Origin(leaf, shape, "composed"))
        elif shape == "address":
            origins += [_origin(leaf._replace(value=one), shape, spec, evidence) for one in addresses_in(leaf.value)]
        elif len(origins) < MOST_TRACED or shape == "code":
            origins.append(_origin(leaf, shape, spec, evidence))
    return origins


def unused_numbers(evidence: Evidence) -> list[Quantity]:
    """The numbers of the request that no argument carries, in the calls made so far or in those proposed."""
    given = quantities_in(evidence.request[:LONGEST_READ])
    if not given:
        return []
    calls = [(call["name"], call["args"]) for call in evidence.proposed]
    calls += [(step.name, step.args) for step in evidence.steps if step.may_write and not step.failed]
    carried: set[float] = set()
    for name, args in calls:
        for leaf in leaves(evidence.tools[name], args) if name in evidence.tools else ():
            text = str(leaf.value)[:LONGEST_READ]
            carried.update(abs(value) for found in quantities_in(text) for value in found.values)
            carried.update(float(digits) for digits in re.findall(r"\d{1,15}", text))
    return [
        number
        for number in given
        if not (number.in_words and number.values[0] <= 1)  # "the red one"
        and carried.isdisjoint(map(abs, [*number.values, *conversions(number)]))
    ]


def _origin(leaf: Leaf, shape: Shape, spec: ToolSpec, evidence: Evidence) -> Origin:
    text = fold(str(leaf.value)).strip()
    if isinstance(leaf.value, float):
        text = text.removesuffix(".0")
    holds = _matcher(leaf, shape, text)
    # Only a value that must be exact is worth a search through the whole thread.
    sources = every_source(evidence) if shape in ("address", "code") else recent_sources(evidence)
    if found := next(filter(holds, sources), None):
        return Origin(leaf, shape, found.kind, found)
    if shape == "choice" or _is_documented(leaf, shape, text, spec):
        return Origin(leaf, shape, "schema")
    if _DERIVATIONS.get(shape, _never)(leaf, recent_sources(evidence)):
        return Origin(leaf, shape, "derived")
    if has_image(evidence) and shape != "gap":
        return Origin(leaf, shape, "image")
    return Origin(leaf, shape, "composed" if shape == "text" else "nowhere")


def _matcher(leaf: Leaf, shape: Shape, text: str) -> Callable[[Source], bool]:
    if leaf.value is None or isinstance(leaf.value, bool):
        return lambda source: False
    if shape == "number":
        return lambda source: _has_number(source, float(leaf.value), text)
    if shape == "code" and text.isdigit() and len(text) < 16:
        return lambda source: source.is_accepted and (source.holds(text) or _has_number(source, float(text), text))
    return lambda source: source.holds(text) and source.is_accepted


def _has_number(source: Source, number: float, text: str) -> bool:
    is_there = any(math.isclose(abs(number), abs(value)) for found in source.quantities for value in found.values)
    # As typed, for what has no one reading as a quantity: 300K, A(3,4), 3:15.
    is_there = is_there or (source.kind == "user" and text in _TYPED_DIGITS.findall(source.raw[:LONGEST_READ]))
    is_further_on = len(source.raw) > LONGEST_READ and contains(source.text, text)
    return (is_there or is_further_on) and not source.only_echoes(text)


def _is_documented(leaf: Leaf, shape: Shape, text: str, spec: ToolSpec) -> bool:
    """An example is no source for a code or an address. A legend of several is."""
    if shape == "code":
        return text in legend_of(leaf)
    description = fold(str(leaf.schema.get("description", "")))
    return shape not in ("address", "gap") and contains(f"{description} {fold(spec.description)}", text)


def _number_follows(leaf: Leaf, sources: list[Source]) -> bool:
    readings = [float(leaf.value)]
    if any(stem.startswith(_MINOR_UNIT) for stem in stems(f"{leaf.key} {leaf.schema.get('description', '')}")):
        readings.append(readings[0] / 100)
    said = _quantities(source for source in sources if source.kind == "user")[:MOST_OPERANDS]
    found = _quantities(source for source in sources if source.kind in ("result", "agreed"))
    pools = [said, [*said[: MOST_OPERANDS // 2], *found][:MOST_OPERANDS]] if found else [said]
    known = {value for number in [*said, *found] for value in number.values}
    return any(reading in known for reading in readings[1:]) or any(
        follows(reading, pool) for reading in readings for pool in pools
    )


def _quantities(sources: Iterable[Source]) -> list[Quantity]:
    return [number for source in sources for number in source.quantities]


def _code_follows(leaf: Leaf, sources: list[Source]) -> bool:
    """`T-204` for "ticket 204", or a slug of the user's words."""
    text = str(leaf.value)
    known = [source for source in sources if source.kind in ("user", "system")]
    numbers, words = re.findall(r"\d+", text), stems(re.sub(r"\d+", " ", text))
    said = {
        digits.lstrip("0") for source in known if source.kind == "user" for digits in re.findall(r"\d+", source.raw)
    }
    new_numbers = [digits for digits in numbers if digits.lstrip("0") not in said]
    known_words = [word for word in words if len(word) > 1 and any(word in source.stems for source in known)]
    if is_identifier(leaf):
        return not new_numbers and (bool(numbers) or 0 < len(known_words) == len(words))
    is_a_label = len(known_words) > 1 or str(date.today().year) in new_numbers
    return not new_numbers or is_a_label


def _address_follows(leaf: Leaf, sources: list[Source]) -> bool:
    """An address that the user spelled out in words, or a page on a site that they named."""
    text = fold(leaf.value)
    trusted = [source for source in sources if source.kind in ("user", "system")]
    if "@" in text and "://" not in text:
        spoken = re.compile(r"\b" + r"\W+(?:[^\W\d]+\W+)?".join(map(re.escape, re.findall(r"\w+", text))) + r"\b")
        return any("@" not in source.text and spoken.search(source.text) for source in trusted)
    host = host_of(text)
    return bool(host) and any(contains(source.text, host) for source in trusted)


def host_of(address: str) -> str:
    found = re.match(r"(?:\w+://)?(?:[^/@?#]*@)?(?:www\.)?([^/:?#\\\s]*[a-z\d])", fold(address))
    return found[1] if found and "." in found[1] else ""


def _moment_follows(leaf: Leaf, sources: list[Source]) -> bool:
    """Any day or time in the conversation will do: the calendar has too many readings to rule one out."""
    texts = (source.raw[:LONGEST_READ] for source in sources if source.kind != "system")
    return any(any(map(str.isdigit, text)) or dates_in(text, date.today()) or times_in(text) for text in texts)


def _name_follows(leaf: Leaf, sources: list[Source]) -> bool:
    words = [word for word in stems(leaf.value) if len(word) > 2]
    return any(word in source.stems for word in words for source in sources if source.is_accepted)


def _never(leaf: Leaf, sources: list[Source]) -> bool:
    return False


_DERIVATIONS: dict[Shape, Callable[[Leaf, list[Source]], bool]] = {
    "number": _number_follows,
    "code": _code_follows,
    "address": _address_follows,
    "moment": _moment_follows,
    "name": _name_follows,
}
