"""Which tools a request could be about, if any. A related topic is not a request to change something."""

import re

from surecall.calls import ToolSpec, summary
from surecall.guard.actions import ASKED, families_of, requested
from surecall.guard.draft import Ask
from surecall.guard.words import any_of, fold, words_of
from surecall.guide import parameters
from surecall.guide.mentions import stems
from surecall.guide.situation import REFERS_BACK, Situation, required

MOST_LISTED, SHORTLIST, MOST_CALLS = 8, 4, 8
NEAR_THE_BEST = 0.18
ON_TOPIC, CLEARLY_ON_TOPIC = 0.35, 0.45
_GRAVE = {"delete", "pay", "send"}  # never taken to be meant by another verb
_ACTION_AS_NOUN = re.compile(
    r"\b(?:make|do|fais|faire|faites|effectue[rz]?|lance[rz]?) (?:an?|une?) (\w+?)(?:ment|ation)\b"
)
_MONEY = re.compile(r"[€$£]|\b(?:euros?|dollars?|pounds|money|argent)\b")
_FIRST_PERSON = re.compile(r"(?:^|[,.!] )(?:i|we|my|our|je|j|nous|on|mon|ma|mes|moi)\b")
_SMALL_TALK = (
    "Hello!",
    "How are you doing?",
    "Thank you very much.",
    "Goodbye, see you later.",
    "Have a nice day!",
    "Perfect, that will be all.",
    "Who are you and what can you do?",
    "Tell me a joke.",
)
_DEFINITION = re.compile(
    r"\b(?:what(?: is|'s) an? |what are \w+\W*$|what does .{1,40} (?:mean|stand for)|define|in general|en general"
    r"|in (?:one|a|two|a few|simple) (?:short )?(?:sentence|word|term)|en (?:une|deux|quelques) (?:phrase|mot)"
    r"|qu'est-ce qu'une? |c'est quoi,? une? |(?:que|ca) (?:signifie|veut dire)|definis|comment dit-on)"
)
_EXPLANATION = re.compile(
    r"\b(?:difference|explain|why\b|how (?:do|does) (?:an? |one |\w+ work)|(?:a quoi|ca) ser(?:t|vent)|expliqu"
    r"|pourquoi|comment (?:fonctionne|marche))"
)
_CONDITION = re.compile(r"\b(?:if|unless|in case|si|s'ils?|sauf)\b(?! (?:you|possible|tu|vous|te|besoin|needed)\b)")
_HEDGE = any_of(r"might|may|maybe|almost|not|never|\w+n't|hope|peut-etre|presque|pas|jamais|espere")
_ABOUT_HERE = any_of(
    "i|we|my|our|me|us|this|these|it|its|there|now|today|tonight|current\\w*|left|still|je|j'\\w+|nous|on|mon|ma|mes"
    "|notre|nos|moi|cette|ce|la ou|y a-t-il|maintenant|aujourd'hui|actuel\\w*|reste\\w*|encore"
)


def needs_no_tool(situation: Situation) -> bool:
    """Small talk, news about the user, or a question about the world in general."""
    if _is_news(situation):
        return not _writes_asked_for(situation)
    return _is_small_talk(situation) or (not situation.mentions and _is_general(situation))


def _is_small_talk(situation: Situation) -> bool:
    if situation.mentions and (situation.mood != "statement" or not words_of(situation.topic)):
        return False
    [scores] = situation.closeness([situation.topic], _SMALL_TALK)
    return max(scores) > max(*situation.relevance.values(), 0.75 if situation.mentions else 0.5)


def _is_general(situation: Situation) -> bool:
    text = fold(situation.request)
    if _ABOUT_HERE.search(text):
        return False
    if _DEFINITION.search(text):
        return True
    if any(parameters.is_prose(slot) for spec in situation.reads for slot in parameters.lacking(spec, {})):
        return False  # a search may know of anything
    off_topic = max(situation.relevance.values()) < CLEARLY_ON_TOPIC and not shares_words(situation)
    # With no capitals at all, a name would have gone unnoticed.
    stands_alone = situation.request[:1].isupper() and not situation.exchanges
    return bool(_EXPLANATION.search(text)) or (off_topic and stands_alone and situation.mood == "question")


def chat(situation: Situation) -> Ask:
    """A short list of tools stays in the prompt, so that the server's cache survives small talk.

    A real question is worth losing the cache: tools in sight make a weak model's answer worse.
    """
    is_slight = _is_news(situation) or _is_small_talk(situation)
    return Ask(mode="chat" if is_slight and len(situation.tools) <= MOST_LISTED else "answer", tools=[])


def orders_a_change(situation: Situation) -> bool:
    """Whether the user may take it that something was changed, when only reads have run."""
    only_reads = all(step.writes is False for step in situation.evidence.steps)
    can_write = any(spec.writes for spec in situation.tools)
    return only_reads and can_write and situation.mood == "order" and bool(requested(situation.evidence))


def is_about(spec: ToolSpec, situation: Situation) -> bool:
    return situation.relevance[spec.name] >= CLEARLY_ON_TOPIC or bool(stems(situation.topic) & stems(summary(spec)))


def shares_words(situation: Situation) -> bool:
    return any(stems(situation.topic) & stems(summary(spec)) for spec in situation.tools)


def offered(situation: Situation) -> list[ToolSpec]:
    """The tools among which the model may choose first: those near the best for the request, or for a part of it."""
    allowed, chosen = _allowed(situation), {calculator(situation)}
    for scores in [situation.relevance, *map(situation.relevance_to, clauses(situation))]:
        ranked = sorted(allowed, key=lambda spec: -scores[spec.name])[:SHORTLIST]
        chosen |= {spec for spec in ranked if scores[spec.name] > scores[ranked[0].name] - NEAR_THE_BEST}
    return [spec for spec in allowed if spec in chosen]


def calculator(situation: Situation) -> ToolSpec | None:
    """The read that takes a formula, when the request spells one out."""
    if all(mention.kind != "formula" for mention in situation.mentions):
        return None
    takes_one = (spec for spec in situation.reads if len(required(spec)) == 1)
    return next((spec for spec in takes_one if parameters.is_formula(parameters.of(spec, required(spec)[0]))), None)


def listed(situation: Situation) -> list[ToolSpec]:
    """The tools that the prompt describes: all of a short list, so that it stays the same from message to message."""
    return list(situation.tools) if len(situation.tools) <= MOST_LISTED else offered(situation)


def most_calls(situation: Situation) -> int:
    """More than one only where the request joins or lists things. A weak model pads any list that it may write."""
    joins = len(re.findall(r"\b(?:and|et|or|ou|then|puis|also|aussi|vs|versus)\b|[;&]|\?(?=.*\?)", situation.request))
    commas = situation.request.count(",") if joins or len(situation.mentions) > 2 else 0
    return min(1 + joins + commas, MOST_CALLS)


def clauses(situation: Situation) -> list[str]:
    """The parts of a request that asks for several things."""
    parts = [part for part in re.split(r"\b(?:and|et|then|puis)\b|[?;]", situation.topic) if stems(part)]
    return parts[:4] if len(parts) > 1 else []


def _is_news(situation: Situation) -> bool:
    """A statement about oneself, unlike a few keywords typed as a search."""
    return situation.mood == "statement" and bool(_FIRST_PERSON.search(fold(situation.request)))


def _allowed(situation: Situation) -> list[ToolSpec]:
    harmless = [t for t in situation.tools if t.writes is False or (not t.writes and not families_of(t.name) & _GRAVE)]
    asked = _writes_asked_for(situation)
    return [*asked, *(spec for spec in harmless if spec.writes is None and spec not in asked)] if asked else harmless


def _writes_asked_for(situation: Situation) -> list[ToolSpec]:
    text = fold(situation.topic)
    # A weak model would act without weighing the condition.
    if situation.mood == "question" or _CONDITION.search(text) or (situation.mood != "order" and _HEDGE.search(text)):
        return []
    writes = situation.ranked([spec for spec in situation.tools if spec not in situation.reads])
    words, relevance = words_of(situation.topic), situation.relevance
    if situation.mood == "statement":  # it must name the new state, as in "We lost the Example deal."
        return [spec for spec in writes[:1] if _choices(spec) & {*words} and not families_of(spec.name) & _GRAVE]
    verbs = _verbs(situation)
    best_read = max((relevance[spec.name] for spec in situation.reads), default=0)
    asked = []
    for spec in writes:
        does = families_of(spec.name) or families_of(" ".join(spec.description.split()[:1]))
        named = bool(does & verbs or stems(" ".join(words_of(spec.name)[:1])) & stems(situation.topic))
        fits = relevance[spec.name] >= max(best_read, relevance[writes[0].name]) - 0.08 and relevance[spec.name] > 0.25
        # "Permit 12 ends soon" starts like an order, but with what the tool acts on.
        fits = fits and not stems(" ".join(words[:1])) & stems(" ".join(spec.schema["properties"]))
        if does & _GRAVE:
            fits = fits and not verbs and relevance[spec.name] > max(best_read + 0.1, 0.55)
        if (named and relevance[spec.name] >= relevance[writes[0].name] - 0.25) or (fits and not verbs & {"delete"}):
            asked.append(spec)
    return asked


def _verbs(situation: Situation) -> set[str]:
    """The kinds of action that the request has a verb for."""
    text = fold(situation.topic)
    nouns = [stem + ending for stem in _ACTION_AS_NOUN.findall(text) for ending in ("", "e")]
    verbs = {ASKED[word] for word in [*words_of(text), *nouns] if word in ASKED}
    return verbs | ({"pay"} if "send" in verbs and _MONEY.search(text) else set())


def _choices(spec: ToolSpec) -> set[str]:
    parts = [part for part in spec.schema["properties"].values() if isinstance(part, dict)]
    return {fold(str(choice)) for part in parts for choice in part.get("enum", ())}


def refers_back(situation: Situation) -> bool:
    return bool(REFERS_BACK.search(fold(situation.topic)))
