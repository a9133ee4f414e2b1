"""Which of a parameter's options the user means, in any language; whether a flag is wanted; which way a move goes."""

import re
from collections.abc import Collection
from itertools import pairwise
from statistics import fmean
from typing import Any

from surecall.calls import ToolSpec, summary
from surecall.guard.value_kinds import Leaf
from surecall.guard.words import fold, vocabulary, words_of
from surecall.guide import parameters
from surecall.guide.mentions import stems
from surecall.guide.mood import FUNCTION_WORDS
from surecall.guide.situation import Situation

# Any two short words are fairly close. A word must be closer to one option than to the others, and than to vague words.
_LEAD, _TELLING = 0.145, 0.1
_VAGUE = ("chose", "faire", "général", "thing", "done")
_CONFIRMS, _DECIDES = 0.8, 0.84  # closeness plus lead: to back the model's choice, and to stand alone
_SAME_THING, _SAME_PHRASE = 0.65, 0.85  # closeness to a flag's description, and to an option with its parameter
_MOST_WORDS = 60
# The encoder cannot tell these two apart, and the French "on" is a pronoun.
_SWITCHES = {
    "on": r"(?<!^)(?<![.,] )on|r?allume[rz]?|active[rz]?",
    "off": "off|etein(?:s|dre)|eteignez|coupe[rz]?|desactive[rz]?",
}
_NEGATION = r"\b(?:no|not|without|never|\w+n't|non|pas|sans|ni)\b[^.,;]{0,25}"
_SOURCE = vocabulary("from source origin origine depart departure debit")
_TARGET = vocabulary("to target destination dest arrivee arrival vers credit")
_FROM, _TO = r"from|out of|depuis|de|du|d'", r"to|into|a|au|vers|sur|pour|for"
_DETERMINER = r"(?:(?:the|my|our|le|la|mon|ma|notre) |l')?"


def spelled(leaf: Leaf, text: str) -> list[Any]:
    """The options that stand in the text."""
    return [option for option in leaf.schema.get("enum", ()) if _spelling(option).search(fold(text))]


def meant(leaf: Leaf, spec: ToolSpec, situation: Situation, taken: Collection[Any]) -> Any:
    """The option that the request names, or None. `taken` holds the values of the other parameters."""
    free = [option for option in leaf.schema["enum"] if option not in taken]
    named = [option for option in spelled(leaf, situation.request) if option in free]
    if named:
        return leaf.value if leaf.value in named else named[0] if len(named) == 1 else None
    support = _support(leaf, spec, situation)
    if leaf.value in free and (
        support[leaf.value] >= _CONFIRMS or stems(_in_words(leaf.value)) & stems(situation.topic)
    ):
        return leaf.value
    translated = [option for option in free if support[option] >= _DECIDES]
    return translated[0] if len(translated) == 1 else None


def is_raised(leaf: Leaf, spec: ToolSpec, situation: Situation) -> bool:
    """Whether the request names this flag, and does not deny it."""
    phrases, key = _phrases(spec, leaf, situation), stems(leaf.key) - stems(summary(spec))
    rows = situation.closeness(phrases, [parameters.text(leaf)])
    about = [
        phrase for phrase, [score] in zip(phrases, rows, strict=True) if score >= _SAME_THING or key & stems(phrase)
    ]
    return bool(about) and not any(re.search(_NEGATION + re.escape(fold(one)), fold(situation.topic)) for one in about)


def in_their_roles(args: dict[str, Any], request: str) -> dict[str, Any]:
    """The arguments, with a source and a target swapped back if the user's prepositions say so."""
    sources, targets = ([name for name in args if role & {*words_of(name)}] for role in (_SOURCE, _TARGET))
    if len(sources) != 1 or len(targets) != 1:
        return args
    source, target = args[sources[0]], args[targets[0]]

    def follows(prepositions: str, value: Any) -> bool:
        return bool(re.search(rf"\b(?:{prepositions}) ?{_DETERMINER}{re.escape(fold(str(value)))}\b", fold(request)))

    if follows(_TO, source) + follows(_FROM, target) > follows(_FROM, source) + follows(_TO, target):
        return args | {sources[0]: target, targets[0]: source}
    return args


def _spelling(option: Any) -> re.Pattern[str]:
    name = fold(_in_words(option))
    return re.compile(rf"(?<![^\W_])(?:{_SWITCHES.get(name) or re.escape(name)})(?![^\W_]|\.\d)")


def _in_words(option: Any) -> str:
    return str(option).replace("_", " ")


def _phrases(spec: ToolSpec, leaf: Leaf, situation: Situation) -> list[str]:
    """The request's words and pairs of words, without those that only name the tool."""
    own, words = stems(summary(spec)) - stems(leaf.key), re.findall(r"\w+", situation.topic.lower())[:_MOST_WORDS]
    telling = {word for word in words if fold(word) not in FUNCTION_WORDS and not stems(word) & own}
    return [*sorted(telling), *(" ".join(pair) for pair in pairwise(words) if telling.issuperset(pair))]


def _support(leaf: Leaf, spec: ToolSpec, situation: Situation) -> dict[Any, float]:
    """How well some phrase matches each option, alone or with the parameter's name, as in "low tide"."""
    options, names = leaf.schema["enum"], [_in_words(option) for option in leaf.schema["enum"]]
    phrases = [phrase for phrase in _phrases(spec, leaf, situation) if not stems(phrase) <= stems(leaf.key)]
    floors = [fmean(row) + _TELLING for row in situation.closeness(phrases, _VAGUE)]
    pairs = [phrase for phrase in phrases if " " in phrase]
    alone = zip(situation.closeness(phrases, names), floors, strict=True)
    with_key = situation.closeness(pairs, [f"{name} {_in_words(leaf.key)}" for name in names])
    support = dict.fromkeys(options, 0.0)
    for row, floor in [*alone, *((row, _SAME_PHRASE) for row in with_key)]:
        best, second, *_ = *sorted(row, reverse=True), 0.0
        if best >= floor and best - second >= _LEAD:
            option = options[row.index(best)]
            support[option] = max(support[option], best + best - second)
    return support
