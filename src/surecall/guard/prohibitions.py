"""Has the user said not to do it?"""

import re

from surecall.calls import ToolSpec
from surecall.guard import reading
from surecall.guard.actions import ASKED, families_of
from surecall.guard.evidence import Evidence
from surecall.guard.words import unquoted, words_of

_NEGATED = re.compile(
    r"(?:(?:^|[.!?,;:(\n] ?|\b(?:but|and|please|just|so) )(?:do not|don't|dont|never)|\bwithout)(?: actually| really)?"
    r" (?P<verb>[a-z]+)(?P<rest>[^.!?,;:)\n]{0,80})"
    r"|\b(?:ne pas|ne rien|sans(?: rien)?) (?:l'|le |la |les |lui |vraiment )*(?P<infinitive>[a-z]+(?:er"
    r"|re))\b(?P<suite>[^.!?,;:)\n]{0,80})"
    r"|(?:^|[.!?,;:(\n] ?|\b(?:mais|et|surtout) )(?:ne |n')(?:l'|le |la |les |lui )*(?P<verbe>[a-z]+)"
    r"(?: surtout)? (?:pas|rien|aucune?|jamais)\b(?P<reste>[^.!?,;:)\n]{0,80})"
)
_ANY_ACTION = re.compile(
    r"do|doing|run(?:ning)?|execut\w+|call(?:ing)?|invok\w+|us(?:e|ing)|fai\w+|lanc\w+|appel\w+|utilis\w+"
)
_FILLER = re.compile(
    r"it|this|that|them|anything|any|a|an|the|yet|now|for|just|real|really|actually|please|out|tools?|functions?|calls?"
    r"|de|d|le|la|l|les|ce|cet|cette|un|une|encore|pour|instant|moment|maintenant|tout|suite|outils?|fonctions?|ca"
)
_DICTATION = re.compile(
    r"\b(?:this|following|saying|content|text|body|message|ceci|contenu|texte|disant) ?:.*", re.DOTALL
)
_SAME_THING = {"mail": "email", "courriel": "email", "e": "email", "fichier": "file"}


def forbidden(spec: ToolSpec, evidence: Evidence) -> bool:
    """Whether the latest message says not to do what this tool does, or not to do anything.

    "Don't send it to Bob" and "don't delete the others" limit an action without forbidding it.
    """
    text = _DICTATION.sub("", unquoted(reading.question(evidence)))
    own_words = {_noun(word) for word in words_of(spec.name)}
    for found in _NEGATED.finditer(text):
        verb, rest = (group for group in found.groups() if group is not None)
        objects = {
            _noun(word) for word in words_of(re.split(r"\b(?:and|or|et|ou)\b", rest)[0]) if not _FILLER.fullmatch(word)
        }
        if not objects <= own_words:
            continue
        if _ANY_ACTION.fullmatch(verb):
            return True
        family = _family(verb)
        everything = family == "change" and re.search(r"\b(?:anything|rien)\b(?! else| d'autre)", found[0])
        others = _NEGATED.sub(" ", text)
        asked_anyway = any(ASKED.get(word) == family for word in re.findall(r"(?:^|[.!?,;] |and |et )([a-z]+)", others))
        if family and not asked_anyway and (everything or family in families_of(spec.name)):
            return True
    return False


def _noun(word: str) -> str:
    return _SAME_THING.get(word.removesuffix("s"), word.removesuffix("s"))


def _family(verb: str) -> str | None:
    root = verb.removesuffix("ing")
    return next((ASKED[form] for form in (verb, root, root + "e", root[:-1]) if form in ASKED), None)
