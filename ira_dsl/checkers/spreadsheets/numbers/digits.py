"""Numbers under the digit placeholders of a format: decimal, scientific and fractions."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from ira_dsl.checkers.spreadsheets.numbers.codes import Token
from ira_dsl.checkers.spreadsheets.numbers.locales import Locale

_WIDE = Context(prec=2000, rounding=ROUND_HALF_UP)
_STORED = Context(prec=15, rounding=ROUND_HALF_UP)
_PADDING = {"0": "0", "?": " ", "#": ""}


def general(number: float) -> str:
    """Write a number as `General` does in a column that is wide enough."""
    if number == 0 or 1e-14 <= abs(number) < 1e15:
        return format(_decimal(number + 0).normalize(), "f")
    mantissa, _, exponent = f"{number:.14E}".partition("E")
    return f"{mantissa.rstrip('0').rstrip('.')}E{int(exponent):+03}"


def place_digits(tokens: Sequence[Token], number: float, locale: Locale) -> str:
    """Write a number that is not negative."""
    kinds = [token.kind for token in tokens]
    amount = (
        Decimal(repr(number * 100))
        if "%" in kinds and number < 1e9
        else _decimal(number) * (100 if "%" in kinds else 1)
    )
    if "exponent" in kinds:
        return _scientific(tokens, kinds.index("exponent"), amount, locale)
    if "/" in kinds and kinds[: kinds.index("/")][-1:] == ["digit"]:
        return _fraction(tokens, kinds.index("/"), amount, locale)
    return _fixed(tokens, amount, locale)


def _decimal(number: float) -> Decimal:
    """Applications keep 15 digits, so 1.005 rounds up although the nearest float is below it."""
    return _STORED.create_decimal(repr(number))


def _rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def _count(tokens: Sequence[Token]) -> int:
    return sum(token.kind == "digit" for token in tokens)


def _split(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    point = next((place for place, token in enumerate(tokens) if token.kind == "."), len(tokens))
    return tokens[:point], tokens[point + 1 :]


def _without_commas(tokens: Sequence[Token]) -> tuple[list[Token], bool, int]:
    """Between digits a comma groups thousands. After them, each divides by a thousand."""
    kept: list[Token] = []
    grouped, thousands = False, 0
    for place, token in enumerate(tokens):
        if token.kind != "," or not kept or kept[-1].kind != "digit":
            kept.append(token)
        elif next((later.kind for later in tokens[place:] if later.kind != ","), "") == "digit":
            grouped = True
        else:
            thousands += 1
    return kept, grouped, thousands


def _fixed(tokens: Sequence[Token], amount: Decimal, locale: Locale) -> str:
    tokens, grouped, thousands = _without_commas(tokens)
    before, after = _split(tokens)
    whole, _, decimals = format(_rounded(amount.scaleb(-3 * thousands), _count(after)), "f").partition(".")
    if not _count(before) and _count(after):
        before = [*before, Token("digit", "#")]
    shown = _decimals(after, decimals.rstrip("0"))
    has_decimals = decimals.strip("0") or any(token.text in "0?" for token in after if token.kind == "digit")
    point = locale.point if has_decimals else ""
    return _whole(before, whole.lstrip("0"), locale.group if grouped else "") + point + shown


def _whole(tokens: Sequence[Token], digits: str, group: str = "") -> str:
    """Fill placeholders from the right. The first takes whatever is left."""
    left, unplaced, written = _count(tokens), list(digits), 0
    pieces = []
    for token in reversed(tokens):
        if token.kind != "digit":
            pieces.append(token.text)
            continue
        left -= 1
        taken = [unplaced.pop()] if unplaced else list(_PADDING[token.text])
        for digit in taken + ([] if left else unplaced[::-1]):
            if group and written and written % 3 == 0:
                pieces.append(" " if digit == " " else group)
            pieces.append(digit)
            written += 1
    return "".join(reversed(pieces))


def _decimals(tokens: Sequence[Token], digits: str) -> str:
    unplaced = iter(digits)
    return "".join(
        next(unplaced, _PADDING[token.text]) if token.kind == "digit" else token.text for token in tokens
    )


def _scientific(tokens: Sequence[Token], at: int, amount: Decimal, locale: Locale) -> str:
    before, after = _split(tokens[:at])
    step = max(1, _count(before))
    exponent = amount.adjusted() // step * step if amount else 0
    if _rounded(amount.scaleb(-exponent), _count(after)) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else "+" if tokens[at].text[1] == "+" else ""
    mantissa = _fixed(tokens[:at], amount.scaleb(-exponent), locale)
    return f"{mantissa}E{sign}{_whole(tokens[at + 1 :], str(abs(exponent)))}"


def _fraction(tokens: Sequence[Token], at: int, amount: Decimal, locale: Locale) -> str:
    start, end = at, at + 1
    while start and tokens[start - 1].kind == "digit":
        start -= 1
    while end < len(tokens) and (tokens[end].kind == "digit" or tokens[end].text.isdecimal()):
        end += 1
    head, grouped, _ = _without_commas(tokens[:start])
    pattern = "".join(token.text for token in tokens[at + 1 : end])
    if pattern.isdecimal() and int(pattern):
        numerator, denominator = int(_rounded(amount * int(pattern), 0)), int(pattern)
    else:
        numerator, denominator = (
            Fraction(amount).limit_denominator(max(1, 10 ** len(pattern) - 1)).as_integer_ratio()
        )
    whole, numerator = divmod(numerator, denominator) if _count(head) else (0, numerator)
    digits = str(whole) if whole or not numerator else ""
    below = str(denominator).ljust(pattern.count("?"))
    part = f"{_whole(tokens[start:at], str(numerator))}/{below}"
    if _count(head) and not numerator:
        part = " " * (len(part) - (len(below) if pattern.isdecimal() else 0))
    tail = "".join(token.text for token in tokens[end:])
    return _whole(head, digits, locale.group if grouped else "") + part + tail
