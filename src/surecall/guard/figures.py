"""Does a figure in the answer contradict this turn's results?"""

import re
from collections.abc import Sequence
from itertools import compress, permutations

from surecall.guard import reading
from surecall.guard.arithmetic import MAX_OPERANDS, Pool, derived
from surecall.guard.claims import admits_trouble
from surecall.guard.evidence import Evidence, Step
from surecall.guard.language import language_of
from surecall.guard.numerals import Figure, in_digits, in_words
from surecall.guard.tolerance import in_pool, is_year, joined
from surecall.guard.units import CLOCK, DATE, MINUTE, NO_UNIT, UNITS, UNLISTED, Unit
from surecall.guard.words import any_of, contains, fold

_READINGS = ("temperature", "money", "percent", "speed", "pressure", "clock")  # not known without looking
_RECENT_STEPS = 6
_LONG_RESULT = 4000
_MAX_RIVALS = 400
_DAY = 24 * 60

_DIGIT = re.compile(r"\d")
_UNIT_IN_WORDS = re.compile("[a-z] (?:degre|euro|dollar|percent)")
_NOT_A_FIGURE = re.compile(
    r"^[\s>#*_|-]*(?:\d{1,3}(?:[.)]\**\s|\s*\|(?=.*\|.*\|))|(?:step|etape|option|day|jour) \d+)|`[^`]*`|https?://\S+"
    r"|\[\^?\d{1,2}\]|\(\d\)|\b24(?:/7|[ -]?h(?:ours?|eures?)?\b)|\b12-hour|\b(?:utc|gmt) ?[-+][\d:]+"
    r"|(?:/ ?|\b(?:out of|sur|per|pour|aux) )(?:5|10|20|100)\b(?![/.,]\d)"
)
_CODE = re.compile(r"\b([a-z]{1,8}-|[a-z]{1,3}(?=\d{3}))\d{2,}\b")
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
_COMPARES = any_of(r"earlier|before|previous\w*|than|compared|was|plus|moins|contre|avant|precede\w+|etait|faisait")
_OTHER_DAY = any_of(
    r"tomorrow|yesterday|next|days?|weeks?|months?|nights?|demain|hier|prochaine?|jours?|semaines?|mois|nuits?"
)
_HOW_LONG = any_of("how long|lasts?|takes?|duration|convert\\w*|combien de temps|dure\\w*|in hours|en heures")
_ZONE = re.compile(r"\b(?:utc|gmt|[ecmp][sd]t|cest|cet|zone|fuseau)\b|:\d\d(?:z|[-+]\d\d)")
_TIMESTAMP = re.compile(r"\b[12]\d{9}(?:\d{3})?\b")


def numbers_in(text: str) -> list[float]:
    """The numbers of a text in order, in digits or words, each in its likeliest reading; a date gives three."""
    figures = sorted(reading.figures_of(fold(text)), key=lambda figure: figure.start)
    return [n for f in figures for n in (f.parts if f.unit == CLOCK or not f.values else f.values[:1])]


def wrong_figure(sentence: str, before: str, evidence: Evidence) -> str | None:
    """The first figure of a folded sentence that the results contradict, as it is written."""
    if not (evidence.steps or evidence.call_refused) or not (
        _DIGIT.search(sentence) or _UNIT_IN_WORDS.search(sentence)
    ):
        return None
    text = _NOT_A_FIGURE.sub(" ; ", sentence)
    if code := _wrong_code(text, evidence):
        return code
    figures = list(joined([figure for figure in in_digits(text) if figure.unit != UNLISTED], text))
    if _UNIT_IN_WORDS.search(text):
        figures += [f for f in in_words(text) if f.unit.dimension in _READINGS and f.values[0] > 2]
    read_off = [_read_off(figure, text, evidence) for figure in figures]
    if all(read_off) or _ASIDE.search(text):
        return None
    unread = [figure for figure, known in zip(figures, read_off, strict=True) if not known]
    said = [*in_digits(_NOT_A_FIGURE.sub(" ; ", fold(before))), *compress(figures, read_off)][-_MAX_RIVALS:]
    for figure in unread[:MAX_OPERANDS]:
        if not _worked_out(figure, text, said, evidence) and _contradicts(figure, text, before, said, evidence):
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


def _read_off(figure: Figure, text: str, evidence: Evidence) -> bool:
    """Whether the figure is in this turn's question, calls or results, give or take rounding and units."""
    written = text[figure.start : figure.end]
    if len(reading.results(evidence)) > _LONG_RESULT and contains(reading.results(evidence), written):
        return True  # spares reading all the figures of a long result
    if in_pool(figure, text, _given(evidence)):
        return True
    in_a_code = written.isdigit() and len(written) > 2  # "AF 1234" for AF1234
    return in_a_code and written in _code_numbers(evidence)


def _worked_out(figure: Figure, text: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether the figure is a count, a sum or the like, or comes from earlier in the conversation."""
    found = reading.result_figures(evidence)
    if figure.unit == NO_UNIT and figure.steps[:1] == (1,) and 0 <= figure.values[0] <= _most_items(evidence):
        return True
    if (figure.unit in (CLOCK, DATE) or figure.unit.dimension == "duration") and (
        _TIMESTAMP.search(reading.results(evidence)) or _follows_in_time(figure, text, said, evidence)
    ):
        return True
    freely = bool(_ARITHMETIC.search(text) or _ARITHMETIC.search(reading.question(evidence)))
    if freely and len(found) > MAX_OPERANDS:
        return True  # a total over some of many rows cannot be checked
    stated = [*reading.question_figures(evidence)[-MAX_OPERANDS:], *said]
    unit = MINUTE if figure.unit == CLOCK else figure.unit
    if in_pool(figure, text, Pool.of(said)):
        return True
    if in_pool(figure, text, derived(found, stated, unit, freely=freely), guess_units=unit.dimension == "duration"):
        return True
    earlier = _earlier_figures(text, evidence)
    if in_pool(figure, text, Pool.of(earlier)):
        return True
    if (
        freely
        and earlier
        and in_pool(figure, text, derived([*found, *earlier], stated, unit, freely=False), guess_units=False)
    ):
        return True
    digits = text[figure.start : figure.end].partition(" ")[0]
    return (len(digits) > 3 or bool(_COMPARES.search(text))) and contains(_older_text(evidence), digits)


def _follows_in_time(figure: Figure, text: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether a date, time or duration follows from the dates and times at hand."""
    given = (reading.question_figures(evidence), reading.result_figures(evidence), said)
    known = [f for figures in given for f in figures[:MAX_OPERANDS]]
    around = f"{text} {reading.question(evidence)}"
    if figure.unit == DATE:
        return bool(_OTHER_DAY.search(around)) or any(f.unit.dimension == "duration" for f in known)
    if figure.unit.size >= UNITS["day"].size:
        return any(f.unit == DATE or is_year(f) for f in known)  # today's date may be all it takes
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
    return in_pool(figure, text, Pool(values))


def _contradicts(figure: Figure, text: str, before: str, said: list[Figure], evidence: Evidence) -> bool:
    """Whether a figure with no source stands where a result should, rather than adding general knowledge."""
    dimension = figure.unit.dimension
    if not dimension and language_of(text, evidence.question) == "other":
        return False  # its unit or scale may be a word that we cannot read
    if all(step.failed for step in evidence.steps):
        if figure.unit != NO_UNIT:
            return figure.unit != DATE
        # A bare number may be a status code or general knowledge, once the failure is admitted.
        return bool(_ARITHMETIC.search(text)) or not admits_trouble(f"{fold(before)} {text}")
    found = reading.result_figures(evidence)
    if dimension in _READINGS or (dimension and any(f.unit.dimension == dimension for f in found)):
        return True
    if figure.unit == DATE or not figure.values:
        return False
    if dimension == "duration" and any(f.unit == CLOCK for f in found):  # "3h25" may be a time of day
        return bool(_HOW_LONG.search(f"{text} {reading.question(evidence)}"))
    if not dimension and _ARITHMETIC.search(text) and not is_year(figure):
        return True
    told = Pool.of([*said, *reading.question_figures(evidence)[:_MAX_RIVALS]])
    in_digits_only = (f for f in found[:_MAX_RIVALS] if reading.results(evidence)[f.start].isdigit())
    return any(_stands_for(figure, rival, told) for rival in in_digits_only)


def _stands_for(figure: Figure, result: Figure, told: Pool) -> bool:
    """Whether the figure could be a wrong telling of a result that the answer has not `told` yet."""
    if not result.values:
        return result.unit == DATE and is_year(figure)
    if told.holds(result.values[0] - 0.5, result.values[0] + 0.5, result.unit):
        return False
    if figure.unit != NO_UNIT:
        return result.unit == NO_UNIT
    if is_year(figure):
        return 100 <= result.values[0] < 10_000
    return figure.values[0] >= 100 or not is_year(result)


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
def _code_numbers(evidence: Evidence) -> set[str]:
    return {code[0].removeprefix(code[1]) for code in _CODE.finditer(reading.results(evidence))}


@reading.once
def _older_text(evidence: Evidence) -> str:
    results = (step.result for step in evidence.earlier_steps)
    return fold("\n".join([evidence.instructions, *evidence.earlier_questions, *results]))
