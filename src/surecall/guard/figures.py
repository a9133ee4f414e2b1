"""Does a figure in the answer contradict this turn's results?"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from surecall.guard import reading
from surecall.guard.arithmetic import MAX_OPERANDS, Pool, derived
from surecall.guard.evidence import Evidence, Step
from surecall.guard.language import language_of
from surecall.guard.numerals import Figure, in_digits
from surecall.guard.units import CLOCK, DATE, MINUTE, NO_UNIT, UNITS, Unit
from surecall.guard.words import any_of, contains, fold

_READINGS = ("temperature", "money", "percent", "speed", "pressure", "clock")  # not known without looking
_RECENT_STEPS = 6
_LONG_RESULT = 4000
_DAY = 24 * 60

_DIGIT = re.compile(r"\d")
_NOT_A_FIGURE = re.compile(
    r"^[\s>#*_|-]*(?:\d{1,3}(?:[.)]\**\s|\s*\|(?=.*\|.*\|))|(?:step|etape|option|day|jour) \d+)|`[^`]*`|https?://\S+"
    r"|\[\^?\d{1,2}\]|\(\d\)|\b24(?:/7|[ -]?h(?:ours?|eures?)?\b)|\b12-hour|\b(?:utc|gmt) ?[-+][\d:]+"
    r"|(?:/ ?|\b(?:out of|sur|per|pour|aux) )(?:5|10|20|100)\b(?![/.,]\d)"
)
_CODE = re.compile(r"\b([a-z]{1,8}-)\d{2,}\b")
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|close to|some|environ|pres d[e']"
    r"|presque|plus de|moins de|autour de|a peu pres|quelque|the|low|mid|high)|[~≈])[ *$€£]*\Z"
)
_ASIDE = any_of(
    r"usual(?:ly)?|typical(?:ly)?|normally|generally|in general|recommend\w*|suggest\w*|for (?:example|instance)|e\.g"
    r"|try|retry|would you like|if you|i can|considered|habituel\w*|d'habitude|generalement|en general|normalement"
    r"|recommand\w+|conseill\w+|par exemple|(?:re)?essay\w+|si vous|si tu|voulez-vous|souhaitez-vous|je peux"
)
_ARITHMETIC = re.compile(
    r"[=×÷]|\d ?[+*x] ?\d|\b(?:(?:sub|sous-)?tota|sum\b|somme|altogether|in all|en tout|combin|together|ensemble|both"
    r"|average|mean\b|moyen|differen|ecart|times\b|fois\b|multipl|divi[ds]|plus\b|minus|moins|than\b|each|per\b|chacun"
    r"|chaque|par\b|half|moitie|doubl|twice|split|left\b|remain|rest[ea]|result|produ[ci]t\b|round.trip|aller-retour)"
)
_BELOW_ZERO = any_of("minus|below|negative|moins|sous|dessous|colder|cooler|down|drop\\w*")
_COMPARES = any_of(r"earlier|before|previous\w*|than|compared|was|plus|moins|contre|avant|precede\w+|etait|faisait")
_OTHER_DAY = any_of(
    r"tomorrow|yesterday|next|days?|weeks?|months?|nights?|demain|hier|prochaine?|jours?|semaines?|mois|nuits?"
)
_ZONE = re.compile(r"\b(?:utc|gmt|[ecmp][sd]t|cest|cet|zone|fuseau)\b|:\d\d(?:z|[-+]\d\d)")
_TIMESTAMP = re.compile(r"\b[12]\d{9}(?:\d{3})?\b")
_JOINS = (" ", " and ", " et ", ", ", ", and ")


def numbers_in(text: str) -> list[float]:
    """The numbers of a text in order, in digits or words, each in its likeliest reading. Dates and times give theirs."""
    figures = sorted(reading.figures_of(fold(text)), key=lambda figure: figure.start)
    return [n for f in figures for n in (f.parts if f.unit == CLOCK or not f.values else f.values[:1])]


def wrong_figure(sentence: str, before: str, evidence: Evidence) -> str | None:
    """The first figure of a folded sentence that the results contradict, as it is written."""
    if not evidence.steps or not _DIGIT.search(sentence):
        return None
    text = _NOT_A_FIGURE.sub(" ; ", sentence)
    if code := _wrong_code(text, evidence):
        return code
    figures = list(_joined(list(in_digits(text)), text))
    unread = [figure for figure in figures if not _read_off(figure, text, evidence)]
    if not unread or _ASIDE.search(text):
        return None
    said = [*in_digits(_NOT_A_FIGURE.sub(" ; ", fold(before))), *(f for f in figures if f not in unread)]
    for figure in unread[:MAX_OPERANDS]:
        if not _worked_out(figure, text, said, evidence) and _contradicts(figure, text, said, evidence):
            return text[figure.start : figure.end]
        said.append(figure)
    return None


def _wrong_code(text: str, evidence: Evidence) -> str | None:
    """A reference such as `ab-1235` where the results have `ab-1234`."""
    for code in _CODE.finditer(text):
        if (
            not reading.in_this_turn(code[0], evidence)
            and code[1] in _code_prefixes(evidence)
            and code[0] not in _older_text(evidence)
            and not _ASIDE.search(text)
        ):
            return code[0]
    return None


def _joined(figures: list[Figure], text: str) -> Iterator[Figure]:
    """The figures, with "2 hours and 28 minutes" as one."""
    for at, figure in enumerate(figures):
        following = figures[at + 1] if at + 1 < len(figures) else None
        if (
            following
            and figure.values
            and following.values
            and figure.unit.dimension == following.unit.dimension != "temperature"
            and figure.unit.size > following.unit.size > 0
            and following.values[0] * following.unit.size < figure.unit.size
            and text[figure.end : following.start] in _JOINS
        ):
            total = figure.unit.convert(figure.values[0], following.unit) + following.values[0]
            parts = (*(figure.parts or figure.values[:1]), following.values[0])
            figures[at + 1] = Figure((total,), (1,), following.unit, figure.start, following.end, parts=parts)
        else:
            yield figure


def _read_off(figure: Figure, text: str, evidence: Evidence) -> bool:
    """Whether the figure is in this turn's question, calls or results, give or take rounding and units."""
    written = text[figure.start : figure.end]
    if len(reading.results(evidence)) > _LONG_RESULT and contains(reading.results(evidence), written):
        return True  # spares reading all the figures of a long result
    return _in_pool(figure, text, _given(evidence))


def _in_pool(figure: Figure, text: str, pool: Pool, *, guess_units: bool = True) -> bool:
    if figure.unit == DATE:
        return all(pool.holds(n, n, NO_UNIT) or pool.holds(n + 2000, n + 2000, DATE) for n in figure.parts)
    if figure.unit == CLOCK:
        low, high = figure.values[0] - 1, figure.values[0] + 1
        slack = 8 if _is_rough(figure, text) else 0.5
        return (
            any(pool.holds(value - slack, value + slack, CLOCK) for value in figure.values)
            or pool.holds(low + 1 - slack, high - 1 + slack, MINUTE)
            or (guess_units and pool.may_convert(low + 0.5, high - 0.01, MINUTE))
        )
    for low, high in _ranges(figure, text):
        if pool.holds(low, high, figure.unit) or (guess_units and pool.may_convert(low, high, figure.unit)):
            return True
    if figure.unit == UNITS["h"] and figure.values:  # "15 h" is also a time of day
        return any(pool.holds(hour * 60, hour * 60, CLOCK) for hour in (figure.values[0], figure.values[0] + 12))
    listed = not figure.values or figure.unit == NO_UNIT or figure.unit.dimension == "duration"
    return listed and (bool(figure.parts) or not figure.values) and all(pool.holds(n, n, NO_UNIT) for n in figure.parts)


def _is_rough(figure: Figure, text: str) -> bool:
    return bool(_ROUGHLY.search(text, max(figure.start - 20, 0), figure.start))


def _ranges(figure: Figure, text: str) -> Iterator[tuple[float, float]]:
    """The true values of which the figure would be a fair rounding."""
    rough = _is_rough(figure, text)
    for value, step in zip(figure.values, figure.steps, strict=True):
        size, place = abs(value), step
        while step >= 1 and size and size % (place * 10) == 0:
            place *= 10
        if rough:
            below = above = max(step * 0.99, min(place, size * 0.12), size * 0.01)
        else:
            below = (place if size >= 10 * place else step) / 2  # 18,000 is rounded; 20 is taken at its word
            above = step * 0.99 if step < 1 else below  # decimals may be cut off
        signed = figure.unit.dimension == "temperature" and not _BELOW_ZERO.search(text)
        if value >= 0 or not signed:
            yield size - below, size + above
        if value < 0 or not signed:
            yield -size - above, -size + below


def _worked_out(figure: Figure, text: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether the figure is a count, a sum or the like, or comes from earlier in the conversation."""
    found = reading.result_figures(evidence)
    if figure.unit == NO_UNIT and figure.steps[:1] == (1,) and 0 <= figure.values[0] <= _most_items(evidence):
        return True
    if figure.unit in (CLOCK, DATE) or figure.unit.dimension == "duration":
        if _TIMESTAMP.search(reading.results(evidence)) or _follows_in_time(figure, text, said, evidence):
            return True
    freely = bool(_ARITHMETIC.search(text) or _ARITHMETIC.search(reading.question(evidence)))
    if freely and len(found) > MAX_OPERANDS:
        return True  # a total over some of many rows cannot be checked
    stated = [*reading.question_figures(evidence), *said]
    unit = MINUTE if figure.unit == CLOCK else figure.unit
    if _in_pool(figure, text, Pool.of(said)):
        return True
    if _in_pool(figure, text, derived(found, stated, unit, freely=freely), guess_units=unit.dimension == "duration"):
        return True
    earlier = _earlier_figures(text, evidence)
    if _in_pool(figure, text, Pool.of(earlier)):
        return True
    if (
        freely
        and earlier
        and _in_pool(figure, text, derived([*found, *earlier], stated, unit, freely=False), guess_units=False)
    ):
        return True
    digits = text[figure.start : figure.end].partition(" ")[0]
    return (len(digits) > 3 or bool(_COMPARES.search(text))) and contains(_older_text(evidence), digits)


def _follows_in_time(figure: Figure, text: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether a date, time or duration follows from the dates and times at hand."""
    known = [*reading.question_figures(evidence), *reading.result_figures(evidence)[:MAX_OPERANDS], *said]
    around = f"{text} {reading.question(evidence)}"
    if figure.unit == DATE:
        return bool(_OTHER_DAY.search(around)) or any(f.unit.dimension == "duration" for f in known)
    if figure.unit.size >= UNITS["day"].size:
        return any(f.unit == DATE or _is_year(f) for f in known)  # today's date may be all it takes
    clocks = {value for f in known if f.unit == CLOCK for value in f.values}
    spans = {
        f.unit.convert(f.values[0], MINUTE)
        for f in known
        if f.unit.dimension == "duration" and f.unit.size and f.values
    }
    spans |= {f.values[0] for f in known if f.unit == Unit("duration") and f.values}
    values = [((a - b) % _DAY, MINUTE) for a, b in permutations(clocks, 2)]
    if figure.unit == CLOCK:
        if _ZONE.search(around) or _ZONE.search(reading.results(evidence)):
            spans |= set(range(60, _DAY, 60))
        values += [((clock + sign * span) % _DAY, CLOCK) for clock in clocks for span in spans for sign in (1, -1)]
    return _in_pool(figure, text, Pool(values))


def _contradicts(figure: Figure, text: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether a figure with no source stands where a result should, rather than adding general knowledge."""
    dimension = figure.unit.dimension
    if not dimension and language_of(text, evidence.question) == "other":
        return False  # its unit or scale may be a word that we cannot read
    if all(step.failed for step in evidence.steps):
        return figure.unit not in (NO_UNIT, DATE)
    found = reading.result_figures(evidence)
    if dimension in _READINGS or (dimension and any(f.unit.dimension == dimension for f in found)):
        return True
    if figure.unit == DATE or not figure.values:
        return False
    if not dimension and _ARITHMETIC.search(text) and not _is_year(figure) and len(found) + len(said) > 0:
        return True
    told = Pool.of([*said, *reading.question_figures(evidence)])
    return any(
        (_is_year(figure) and f.unit == DATE)
        or (
            f.values
            and reading.results(evidence)[f.start].isdigit()
            and (not dimension or f.unit == NO_UNIT or (dimension == "duration" and f.unit == CLOCK))
            and (_is_year(f) or not _is_year(figure) or not any(map(_is_year, found)) and f.values[0] > 999)
            and not told.holds(f.values[0] - 0.5, f.values[0] + 0.5, f.unit)
        )
        for f in found[: MAX_OPERANDS * 10]
    )


def _is_year(figure: Figure) -> bool:
    return figure.unit == NO_UNIT and figure.end - figure.start == 4 and any(1000 <= v <= 2100 for v in figure.values)


def _earlier_figures(text: str, evidence: Evidence) -> Sequence[Figure]:
    """The figures of the instructions and the last turns, but not a stale reading of a tool that just ran again."""
    fresh = {step.name for step in evidence.steps}

    def still_meant(step: Step) -> bool:
        named = any(contains(text, fold(str(value))) for value in step.args.values())
        return step.name not in fresh or named or bool(_COMPARES.search(text) or _ARITHMETIC.search(text))

    steps = filter(still_meant, evidence.earlier_steps[-_RECENT_STEPS:])
    texts = [evidence.instructions, *evidence.earlier_questions[-_RECENT_STEPS:], *(step.result for step in steps)]
    texts += [evidence.tools[name].description for name in fresh if name in evidence.tools]
    return [figure for text in texts for figure in in_digits(fold(text[:_LONG_RESULT]))]


@reading.once
def _given(evidence: Evidence) -> Pool:
    arguments = in_digits(fold(" ; ".join(str(step.args) for step in evidence.steps if not step.failed)))
    return Pool.of([*reading.result_figures(evidence), *reading.question_figures(evidence), *arguments])


@reading.once
def _most_items(evidence: Evidence) -> int:
    """The most that a count of rows, items or calls could come to."""
    text = reading.results(evidence)
    listed = sum(items.count(",") + 1 for items in re.findall(r"\[[^\[\]{}]+\]|^[^\[{\n]+$", text, re.MULTILINE))
    keyed = max((len(re.findall(r""":\s*["'a-z]""", text)), text.count("{"), text.count(";") + 1))
    return max(len(evidence.steps), text.count("\n") + 1, listed, keyed)


@reading.once
def _code_prefixes(evidence: Evidence) -> set[str]:
    return set(_CODE.findall(reading.results(evidence)))


@reading.once
def _older_text(evidence: Evidence) -> str:
    results = (step.result for step in evidence.earlier_steps)
    return fold("\n".join([evidence.instructions, *evidence.earlier_questions, *results]))
