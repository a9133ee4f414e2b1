"""Whether a message asks for information, gives an order, or just says something. Read from its grammar alone."""

import re
from collections.abc import Iterator
from typing import Literal

from surecall.guard.actions import ASKED
from surecall.guard.words import fold, sentences, unquoted, vocabulary, words_of

Mood = Literal["question", "order", "statement"]

_ASKING = vocabulary(
    "what who whom whose which where when why how whether is are does did was were has quel quelle quels quelles qui "
    "que qu quoi ou quand comment combien pourquoi lequel laquelle est"
)
_ASKING_LATE = vocabulary("quoi combien quel quelle quels quelles")  # spoken French need not put them first
_WANTS_TO_KNOW = re.compile(
    r"(?:tell|give|show|get|find|fetch|list|look|search|check|read|calculate|compute|convert|compare|count|explain"
    r"|describe|define|summari[sz]e|translate|multiply|divide|know|see|remind me (?:of|what|who|wh\w+|how)|let me know"
    r"|di(?:s|tes|re)|donne[rz]?|montre[rz]?|indique[rz]?|cherche[rz]?|recherche[rz]?|trouve[rz]?|liste[rz]?|lis|lire"
    r"|affiche[rz]?|verifie[rz]?|regarde[rz]?|consulte[rz]?|calcule[rz]?|converti[rs]|compare[rz]?|explique[rz]?"
    r"|resume[rz]?|multiplie[rz]?|divise[rz]?|savoir|connaitre|voir|rappelle[sz]?-moi (?:le|la|les|qu\w+|combien))\b"
)
_GIVES_TO_ANOTHER = re.compile(r"(?:give|donne[rz]?)\b(?![ -](?:me|us|moi|nous)\b)")
_FILLER = re.compile(
    r"(?:\W|(?:and|then|also|now|so|ok|okay|yes|well|just|but|hi|hello|hey|thanks|actually|finally|kindly|go ahead"
    r"|et|puis|ensuite|aussi|alors|donc|bon|oui|mais|bonjour|salut|maintenant|finalement)\b)*"
)
_POLITE = re.compile(
    r"(?:(?:can|could|would|will) (?:you|we)(?: please| mind)?|please|you can|let'?s"
    r"|(?:i|we) (?:want|need|have|'?d like|would like)(?: you)? to|i'd like(?: you)? to|(?:peux|pourrais|veux)[ -]tu"
    r"|(?:pouvez|pourriez)[ -]vous|(?:est-ce que )?"
    r"(?:tu|vous|on) (?:peux|peut|pourrais|pouvez|pourriez)|il (?:faut|faudrait|faudra)(?: que tu)?|merci de?|veuillez"
    r"|je (?:veux|voudrais|souhaite|souhaiterais|dois)(?: que tu)?|j'aimerais(?: que tu)?|s'il (?:te|vous) plait)\b"
    r"[ ,']*(?:(?:me|nous|lui|le|la|les) (?=\w+(?:er|ir|re)\b)|[ml]')?"
)
_NEEDS = re.compile(
    r"(?:i|we)(?: need| want|'d like| would like)\b|j'(?:ai|aurais) besoin|il me faut|je (?:veux|voudrais)|j'aimerais"
)
_SOME_THING = re.compile(r" (?:an?|une?|d'une?|\d+) ")
_HAS_IT_DONE = re.compile(r"have (?!(?:i|you|we|they|an?)\b).{1,60}?(?:ed|sent)\b")
# Words that cannot be a verb in the imperative.
FUNCTION_WORDS = _ASKING | vocabulary(
    "a an the this that these those my your his her its our their i you he she it we they me him us them there here "
    "in on at of for to from with without by about as if after before since because while until and or but not no "
    "yes all some any every each both one much many more am be been being do have had can could will would should "
    "may might must s t m d ll re ve don doesn isn didn won please thanks thank hello hi hey good great bye sorry "
    "today right now still also just too very so than then up out off into over le la les l un une des du de ce cet "
    "cette ces c ca cela mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs je j tu il elle on nous "
    "vous ils elles moi toi lui se y en au aux dans sur sous pour par avec sans chez vers apres avant depuis si et "
    "mais donc car ne n pas plus non oui tout tous toute toutes tres bien suis es sommes etes sont ai as avons avez "
    "ont ete etre avoir fait font te plait merci bonjour bonsoir salut coucou bonne bon voici voila aujourd hui "
    "encore aussi deja"
)
_PREPOSITIONS = vocabulary("to for in on at as from with a au aux en dans pour sur de du comme avec")
_FINITE = vocabulary("is are was were has have had might may will would can could should must seems est sont etait ont")
_POLITE_TAG = re.compile(
    r", (?:(?:would|will|could|can) you|please|ok(?:ay)?|tu veux(?: bien)?|veux-tu|d'accord) ?\?\s*$"
)
_CLAUSE_BREAK = re.compile(r"[,;:] | [-–—] | (?:and|et|then|puis) ")


def mood_of(message: str) -> Mood:
    moods = {mood for mood, _ in _clauses(message)}
    return "order" if "order" in moods else "question" if "question" in moods else "statement"


def verbs_of_orders(message: str) -> list[str]:
    return [word for mood, word in _clauses(message) if mood == "order"]


def _clauses(message: str) -> Iterator[tuple[Mood, str]]:
    """Each clause's mood, and the word that would be its verb. A wish for a thing has none."""
    for sentence in sentences(unquoted(message[:2000].replace("’", "'"))):
        sentence = _POLITE_TAG.sub(".", sentence)
        for at, clause in enumerate(_CLAUSE_BREAK.split(sentence)):
            text = fold(clause).strip()
            rest = text[_FILLER.match(text).end() :]  # type: ignore[union-attr]
            need = _NEEDS.match(rest)
            polite = None if need and _SOME_THING.match(rest, need.end()) else _POLITE.match(rest)
            rest = rest[polite.end() :] if polite else rest
            mood = _clause_mood(clause, rest, bool(polite), sentence.rstrip().endswith("?"), first=not at)
            verbs = words_of(rest)[:1]
            if _NEEDS.match(rest) or _HAS_IT_DONE.match(rest):
                verbs = [word for word in words_of(rest)[2:] if word.endswith("ed") or word in ASKED][-1:]
            yield mood, "".join(verbs)


def _clause_mood(clause: str, rest: str, polite: bool, has_question_mark: bool, first: bool) -> Mood:
    words = words_of(rest)
    otherwise: Mood = "question" if has_question_mark or _ASKING_LATE & {*words} or _NEEDS.search(rest) else "statement"
    if not words:
        return otherwise
    if (_WANTS_TO_KNOW.match(rest) and not _GIVES_TO_ANOTHER.match(rest)) or (first and words[0] in _ASKING):
        return "question"
    if need := _NEEDS.match(rest):  # "I need it cancelled" and "I need a berth", but "I need the price"
        has_verb = words[-1].endswith("ed") or any(word in ASKED for word in words[2:5])
        return "order" if has_verb or _SOME_THING.match(rest, need.end()) else "question"
    if _HAS_IT_DONE.match(rest) and (polite or not has_question_mark):
        return "order"
    if words[0] in FUNCTION_WORDS or not words[0].isalpha():
        return otherwise
    if polite:
        return "order"
    if has_question_mark or _FINITE & {*words[1:4]}:
        return otherwise
    if words[0] in ASKED:
        return "order"
    # An unknown first word is a verb when its object follows, and a name when another name or a verb does.
    has_object = len(words) > 1 and (words[1] in FUNCTION_WORDS or not words[1].isalpha() or first)
    is_name = not first and clause.lstrip()[:1].isupper()
    return "order" if has_object and not is_name and not _starts_with_subject(clause) else otherwise


def _starts_with_subject(clause: str) -> bool:
    """Two capitalised words and then a plain one, as in "Ada Example wants", against "Invite Ada Example"."""
    words = clause.split()
    return len(words) > 2 and words[1].istitle() and words[2].islower() and fold(words[2]) not in _PREPOSITIONS
