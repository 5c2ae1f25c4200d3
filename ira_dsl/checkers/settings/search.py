"""Finding keys of the catalogue from an instruction, or from a misspelling."""

import math
import re
from collections import Counter, defaultdict
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import pairwise

from ira_dsl.checkers.settings.catalogue import FOLDER

_WORD = re.compile(r"[A-Z]{2,}s\b|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_APPLICATION = re.compile(r"\b(vs|visual studio) ?code\b|\blibre ?office\b", re.IGNORECASE)
_FILLER = re.compile(
    r"a|about|am|an|and|any|are|as|at|be|but|by|can|change|could|do|for|from|have|help|how|i|if|in|is|it|its"
    r"|just|like|make|me|my|of|off|on|or|org|please|s|set|settings?|so|t|that|the|them|this|to|turn|want"
    r"|when|whenever|with|would|you|should|don|get|let|no|not|use|all|each|there|their|they|too|was|will|way"
    r"|ago|now|other|rest|while"
)
_ENDING = re.compile(r"(?<=\w{3})(ically|ations?|ing|ed|es|ly|er|(?<!s)s|e)$")
_AMERICAN = {"colour": "color", "favourit": "favorit", "centr": "cent", "maximum": "max", "minimum": "min"}
_STEM_LENGTH = 6
# Rare settings are many, and their keys have many words. Common ones come first at a like score.
_WEIGHT_OF_RARE = 0.4
# A word is rare if few of the common settings have it, of which an application has about this many.
_COMMON_SETTINGS = 100
_COUNT_OF_RARE = 0.02
_WEIGHT_OF_SYNONYM = 0.8
# A description of this many words scores half as much as a very short one.
_HALVING_LENGTH = 48


def near_misses(key: str, keys: list[str]) -> list[str]:
    """A key in the wrong group, such as `Impress/SnapToGrid`, is near too."""
    folded = {each.casefold(): each for each in keys}
    wanted = key.casefold()
    same_name = [each for each in folded if _last_name(each) == _last_name(wanted)]
    close = get_close_matches(wanted, folded, 3, 0.85) + get_close_matches(wanted, same_name, 3, 0.4)
    return [folded[each] for each in dict.fromkeys(close)][:3]


def ranked(meanings: dict[str, str], text: str, app: str) -> list[tuple[str, float]]:
    """Score the keys that share a word with `text` by the rarity of the shared words, as BM25 does.

    Words that stand side by side in both, such as "decimal separator", count again.
    """
    text = _APPLICATION.sub("", text)
    asked = _stems(text) - _stems(app)
    described = {key: _stems(f"{key} {meaning}") for key, meaning in meanings.items()}
    scores: dict[str, float] = defaultdict(float)
    for stem in sorted(asked):
        best: dict[str, float] = {}
        for words, weight in [({stem}, 1.0), *((group, _WEIGHT_OF_SYNONYM) for group in _synonyms(stem))]:
            keys = [key for key, stems in described.items() if not words.isdisjoint(stems)]
            count = sum(1 if meanings[key] else _COUNT_OF_RARE for key in keys)
            for key in keys:
                best[key] = max(best.get(key, 0), weight * _rarity(count))
        for key, rarity in best.items():
            scores[key] += rarity
    phrases = _phrases(text)
    shared = [(key, phrase) for key in scores for phrase in sorted(phrases & _phrases(meanings[key]))]
    counts = Counter(phrase for _, phrase in shared)
    for key, phrase in shared:
        scores[key] += _rarity(counts[phrase])

    def score(key: str) -> float:
        weight = 1 if meanings[key] else _WEIGHT_OF_RARE
        return weight * scores[key] / (1 + len(described[key]) / _HALVING_LENGTH)

    return sorted(((key, score(key)) for key in scores), key=lambda scored: -scored[1])


def _rarity(count: float) -> float:
    return math.log(1 + _COMMON_SETTINGS / (1 + count))


def _phrases(text: str) -> set[tuple[str, str]]:
    return set(pairwise(filter(None, map(_stem, _WORD.findall(text)))))


def _synonyms(stem: str) -> list[set[str]]:
    return [group for group in _groups() if stem in group]


@cache
def _groups() -> list[set[str]]:
    """Each line holds everyday words that may stand for one another in an instruction."""
    return list(map(_stems, (FOLDER / "synonyms.txt").read_text(encoding="utf-8").splitlines()))


def _last_name(key: str) -> str:
    return re.split(r"[./ ]", key)[-1]


def _stems(text: str) -> set[str]:
    return set(map(_stem, _WORD.findall(text))) - {""}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    word = word.lower()
    if _FILLER.fullmatch(word):
        return ""
    stem = _ENDING.sub("", word)
    return _AMERICAN.get(stem, stem)[:_STEM_LENGTH]
