"""Finding keys of the catalogue from an instruction, or from a misspelling."""

import math
import re
from collections import Counter
from difflib import get_close_matches
from functools import lru_cache

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FILLER = re.compile(
    r"a|about|am|an|and|any|are|as|at|be|but|by|can|change|could|do|for|from|have|help|how|i|if|in|is|it|its"
    r"|just|like|make|me|my|of|off|on|or|org|please|s|set|settings?|so|t|that|the|them|this|to|turn|want"
    r"|when|with|would|you"
)
_ENDING = re.compile(r"(?<=\w{3})(ically|ations?|ing|ed|es|ly|er|(?<!s)s|e)$")
_AMERICAN = {"colour": "color", "favourit": "favorit", "centr": "cent", "maximum": "max", "minimum": "min"}
_STEM_LENGTH = 6
# Rare settings are many, and their keys have many words. Common ones come first at a like score.
_WEIGHT_OF_RARE = 0.4
# A description of this many words scores half as much as a very short one.
_HALVING_LENGTH = 48


def near_misses(key: str, keys: list[str]) -> list[str]:
    """A key in the wrong group, such as `Impress/SnapToGrid`, is near too."""
    folded = {each.casefold(): each for each in keys}
    wanted = key.casefold()
    same_name = [each for each in folded if _last_name(each) == _last_name(wanted)]
    close = get_close_matches(wanted, folded, 3, 0.85) + get_close_matches(wanted, same_name, 3, 0.4)
    return [folded[each] for each in dict.fromkeys(close)][:3]


def ranked(meanings: dict[str, str], text: str, app: str) -> list[str]:
    """Order the keys that share a word with `text` by the rarity of the shared words, as BM25 does."""
    asked = _stems(text) - _stems(app)
    described = {key: _stems(f"{key} {meaning}") for key, meaning in meanings.items()}
    shared = {key: common for key, stems in described.items() if (common := stems & asked)}
    counts = Counter(stem for stems in shared.values() for stem in stems)

    def score(key: str) -> float:
        rarity = math.fsum(math.log(1 + len(meanings) / counts[stem]) for stem in shared[key])
        weight = 1 if meanings[key] else _WEIGHT_OF_RARE
        return weight * rarity / (1 + len(described[key]) / _HALVING_LENGTH)

    return sorted(shared, key=score, reverse=True)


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
