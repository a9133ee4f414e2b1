"""Text as the checks compare it: folded, searched by whole words, cut into sentences."""

import re
import unicodedata
from functools import lru_cache

_STEM_LENGTH = 6
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = {"’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "−": "-", "\u2011": "-", "œ": "oe", "º": "°"}
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # scripts in which no space ends a word
_WORD = re.compile(rf"[^\W_{UNSPACED}]+|(?:(?=\w)[{UNSPACED}])+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^“”]*”|«[^«»]*»')
# Each alternative waits for the next sentence's first character, so a cut never moves as the text grows.
_SENTENCE_END = re.compile(r"""\n(?=[^\r\n])|[。！？](?=\w)|[.!?…](?:[ \u00a0]?»|["”')*_]{0,3})[ \t]+(?=[^\s»])""")
_LIST_NUMBER = re.compile(r"[\s>#*_-]*\d{1,3}")
_ABBREVIATION = re.compile(
    r"(?<![\w°'’-])(?:[A-Z]|Mrs?|Ms|Dr|Pr|Prof|Ste?|Mt|Mme|Mlle|MM|[Nn]o|vs|cf|e\.g|i\.e|ex|env|approx|ca|pp?|[Ff]ig"
    r"|[Aa]rt|[Rr][eé]f|[Tt][eé]l|av|bd|Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec|janv|févr|avr|juil|sept|oct|nov|déc)\Z"
)


def fold(text: str) -> str:
    """The text without case, accents or typographic variants."""
    if text.isascii():
        return text.lower()
    text = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    for fancy, plain in _PLAIN.items():
        text = text.replace(fancy, plain)
    return text


def words_of(text: str) -> list[str]:
    """The folded words of a text, or of a name in snake_case or camelCase."""
    return _WORD.findall(fold(_CAMEL_HUMP.sub(" ", text)))


def stems(text: str) -> list[str]:
    """The words of a text, cut so that the forms of one word meet."""
    return [_stem(word) for word in words_of(text)]


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    if not word.isalpha():
        return word
    # Tools are mostly described in English. The cut takes off the endings of other languages.
    return str(EnglishStemmer().stemWord(word))[:_STEM_LENGTH]


def unquoted(text: str) -> str:
    """The text without its quotations and inline code, which the writer shows and does not assert."""
    return _QUOTED.sub(" ", text)


def contains(text: str, part: str) -> bool:
    """Whether `part` stands whole in `text`: not inside a longer word, number or address. Both are folded."""
    at = text.find(part) if part else -1
    while at >= 0:
        end = at + len(part)
        if not _runs_on(part, part[0], text[max(at - 2, 0) : at][::-1]) and not _runs_on(
            part, part[-1], text[end : end + 2]
        ):
            return True
        at = text.find(part, end)
    return False


def _runs_on(part: str, edge: str, beyond: str) -> bool:
    """Whether the characters `beyond` an edge of `part`, nearest first, belong to the same token."""
    near, far = beyond[:1], beyond[1:]
    if not edge.isalnum() or not near.isascii():  # some scripts put no space between words
        return False
    if "@" in part:
        return near.isalnum() or (near in "._+-" and far.isalnum())
    return near.isalnum() or (edge.isdigit() and near == "." and far.isdigit())


def sentences(text: str) -> list[str]:
    """The text cut after each sentence and line. More text changes only the last item."""
    cuts = [0]
    for end in _SENTENCE_END.finditer(text):
        start, at = cuts[-1], end.start()
        if text[at] in ".!?…" and text[end.end()].islower():
            continue
        if text[at] == "." and (
            _ABBREVIATION.search(text, max(start, at - 6), at)
            or (at - start < 12 and _LIST_NUMBER.fullmatch(text, start, at))
        ):
            continue
        cuts.append(end.end())
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True) if end > start]


def is_a_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))
