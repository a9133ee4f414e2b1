"""Which language a message is in, as far as the guard's own sentences and word lists care."""

import re
from typing import Literal

from surecall.guard.words import vocabulary

Language = Literal["en", "fr", "other"]

_SAMPLE_CHARS = 600
_NOT_PROSE = re.compile(r"""(?<!\S)\S*(?:@|://|_|\w\.\w)\S*|`[^`]*`|"[^"]*"|«[^«»]*»""")
_WORD = re.compile(r"[^\W\d_]+'?")
_NOT_LATIN = re.compile(r"[^\W\d_a-z\u00aa-\u024f]")
# A word that two languages share is listed under both, so that it decides nothing between them.
_COMMON: dict[Language, frozenset[str]] = {
    "en": vocabulary(
        "the is are was were what what' how who where when which why and of to for with from in at it it' this that "
        "that' my your you i i' we can could would will do does did have has not please thanks thank hello hi yes "
        "there about be an its now today add send give tell show find create set make get much many don' all"
    ),
    "fr": vocabulary(
        "le la les un une des du de et est sont quel quelle quels quelles combien comment qui que quoi où pourquoi "
        "quand pour avec dans sur sans je tu il elle nous vous mon ma mes ton ta votre vos son sa ses ce cette ces "
        "ça ca ne pas au aux à en y l' d' j' c' qu' n' s' m' moi oui non merci bonjour bonsoir salut fait font été "
        "heure heures peux ajoute envoie crée donne supprime annule cherche calcule météo demain aujourd' degrés"
    ),
    "other": vocabulary(
        "el los las una del es está qué cuál cómo cuánto dónde por para con y hola gracias hace tiempo hay "
        "der das und ist sind wie ich nicht ein eine mit für von bitte danke hallo wetter viel den dem auf "
        "che di è sono della quanto ciao grazie qual gli dura não uma em você obrigado olá são "
        "het een van niet wat hoe jest nie się jaka och är hur bir nasıl la de un que en il"
    ),
}
_LETTERS: dict[Language, re.Pattern[str]] = {"fr": re.compile("[éèêçœû]"), "other": re.compile("[ñ¿¡ßãõąęłşğ]")}


def language_of(*texts: str) -> Language:
    """The language of the first text that gives a clear sign of one; English when none does."""
    return next(filter(None, map(_clear_language, texts)), "en")


def _clear_language(text: str) -> Language | None:
    prose = _NOT_PROSE.sub(" ", text[:_SAMPLE_CHARS]).replace("’", "'")
    words = _WORD.findall(prose.lower())
    scores: dict[Language, float] = {name: sum(w in common for w in words) for name, common in _COMMON.items()}
    if not prose.isascii():
        plain = " ".join(word for word in prose.split() if not word[0].isupper())  # a name says nothing
        for name, letters in _LETTERS.items():
            scores[name] += 0.5 * bool(letters.search(plain))
        scores["other"] += len(_NOT_LATIN.findall(prose.lower())) / 2
    best = max(scores, key=scores.__getitem__)
    return best if best == "other" or scores["en"] != scores["fr"] else None
