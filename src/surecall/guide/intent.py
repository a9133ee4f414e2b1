"""Which tools a request could be about, if any."""

import re

from surecall.calls import ToolSpec, summary
from surecall.guard.actions import families_of, requested
from surecall.guard.draft import Ask
from surecall.guard.words import any_of, fold, words_of
from surecall.guide import parameters
from surecall.guide.mentions import stems
from surecall.guide.orders import GRAVE, writes_asked_for
from surecall.guide.situation import REFERS_BACK, Situation, required

MOST_LISTED, SHORTLIST, MOST_CALLS = 8, 4, 8
NEAR_THE_BEST = 0.18
ON_TOPIC, CLEARLY_ON_TOPIC = 0.35, 0.45
_JOINS = r"\b(?:and|et|then|puis|as well as|along with|ainsi que?)\b|, plus\b|;"
_FIRST_PERSON = re.compile(r"(?:^|[,.!] )(?:i|we|my|our|je|j|nous|on|mon|ma|mes|moi)\b")
_SMALL_TALK = (
    "Hello!",
    "How are you doing?",
    "Thank you very much.",
    "Goodbye, see you later.",
    "Have a nice day!",
    "You have been a great help.",
    "Perfect, that will be all.",
    "Who are you and what can you do?",
    "Tell me a joke.",
)
_DEFINITION = re.compile(
    r"\b(?:what(?: is|'s) an? |what are \w+\W*$|what does .{1,40} (?:mean|stand for)|define|in general|en general"
    r"|in (?:one|a|two|a few|simple) (?:short )?(?:sentence|word|term)|en (?:une|deux|quelques) (?:phrase|mot)"
    r"|qu'est-ce qu'une? |c'est quoi,? une? |(?:que|ca) (?:signifie|veut dire)|definis|comment (?:dit|appelle-t)-on"
    r"|what do (?:you|we) call|how do (?:you|we) (?:say|spell))"
)
_EXPLANATION = re.compile(
    r"\b(?:difference|explain|why\b|how (?:do|does) (?:an? |one |\w+ work)|(?:a quoi|ca) ser(?:t|vent)|expliqu"
    r"|pourquoi|comment (?:fonctionne|marche))"
)
_WORK_ON_WORDS = re.compile(r"(?:[\w'-]+ ){0,3}(?:translate|rephrase|proofread|tradui\w+|reformule\w*)\b")
_ABOUT_HERE = any_of(
    "i|we|my|our|me|us|this|these|it|its|there|now|today|tonight|current\\w*|left|still|je|j'\\w+|nous|(?<!-)on|mon|ma|mes"
    "|notre|nos|moi|cette|ce|la ou|y a-t-il|maintenant|aujourd'hui|actuel\\w*|reste\\w*|encore"
)


def needs_no_tool(situation: Situation) -> bool:
    """Small talk, news about the user, work on a text, or a question about the world in general."""
    if _is_news(situation):
        return not writes_asked_for(situation)
    if _WORK_ON_WORDS.match(fold(situation.request)) and not shares_words(situation):
        return True
    return _is_small_talk(situation) or (not situation.mentions and _is_general(situation))


def _is_small_talk(situation: Situation) -> bool:
    if situation.mentions and (situation.mood != "statement" or not words_of(situation.topic)):
        return False
    [scores] = situation.closeness([situation.topic], _SMALL_TALK)
    least = 0.75 if situation.mentions else 0.4 if situation.mood == "statement" else 0.5
    return max(scores) > max(*situation.relevance.values(), least)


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
    least = ON_TOPIC if _ABOUT_HERE.search(fold(situation.request)) else CLEARLY_ON_TOPIC
    return situation.relevance[spec.name] >= least or bool(stems(situation.topic) & stems(summary(spec)))


def shares_words(situation: Situation) -> bool:
    return any(stems(situation.topic) & stems(summary(spec)) for spec in situation.tools)


def offered(situation: Situation) -> list[ToolSpec]:
    """The tools among which the model may choose first: those near the best for the request, or for a part of it."""
    allowed, chosen = _allowed(situation), {calculator(situation)}
    if situation.names or (situation.remembered and refers_back(situation)):
        # A tool that takes nothing is the easiest for a weak model to pick.
        allowed = [spec for spec in allowed if spec.schema["properties"] or is_about(spec, situation)] or allowed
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
    joins = len(re.findall(rf"{_JOINS}|\b(?:or|ou|also|aussi|vs|versus)\b|&|\?(?=.*\?)", situation.request))
    commas = situation.request.count(",") if joins or len(situation.mentions) > 2 else 0
    return min(1 + joins + commas, MOST_CALLS)


def clauses(situation: Situation) -> list[str]:
    """The parts of a request that asks for several things."""
    parts = [part for part in re.split(rf"{_JOINS}|\?", situation.topic) if stems(part)]
    return parts[:4] if len(parts) > 1 else []


def _is_news(situation: Situation) -> bool:
    """A statement about oneself, unlike a few keywords typed as a search."""
    return situation.mood == "statement" and bool(_FIRST_PERSON.search(fold(situation.request)))


def _allowed(situation: Situation) -> list[ToolSpec]:
    harmless = [t for t in situation.tools if t.writes is False or (not t.writes and not families_of(t.name) & GRAVE)]
    asked = writes_asked_for(situation)
    return [*asked, *(spec for spec in harmless if spec.writes is None and spec not in asked)] if asked else harmless


def refers_back(situation: Situation) -> bool:
    return bool(REFERS_BACK.search(fold(situation.topic)))
