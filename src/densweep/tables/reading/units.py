"""The unit or currency that a column's numbers share, as distinct from the letters of a code."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from densweep.tables.reading.notation import is_missing

_AMOUNT = re.compile(
    r"[-+\u2212(]?(?P<before>[^\d(+\u2212-]{0,5}?\s*)[-\u2212]?"
    r"(?P<digits>\d(?:[\d.,'\s\u2019]*\d)?(?:[eE][-+]\d+)?)"
    r"(?P<after>\s*(?:[^\d\s.,:/)-][^\d,:)]{0,11}[23]?)?)\)?"
)
# Letters before a number are a code or a name, such as A12 or Room 12, unless they mean money.
# The last three are £ in a code page that was guessed wrong.
_CURRENCY = re.compile(
    "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|RUB|UAH|TRY|"
    "INR|PKR|BDT|IDR|MYR|SGD|HKD|TWD|KRW|THB|VND|BRL|MXN|ARS|CLP|COP|PEN|ZAR|NGN|KES|EGP|AED|"
    "SAR|ILS|[kK]r|Rs|Rp|RM|TL|Fr|Ft|zł|Kč|lei|K[sS]h|S/|[\u0141\u0408\uff63]"
)
_ONE_LETTER_UNITS = "ghlmsLVW"


def shared_unit(cells: Iterable[str]) -> re.Pattern[str] | None:
    """What to remove from the cells, if most of them have one same unit."""
    known = [cell for cell in cells if not is_missing(cell)]
    amounts = [found for cell in known if len(cell) < 40 and (found := _AMOUNT.fullmatch(cell))]
    units = Counter((found["before"], _singular(found["after"])) for found in amounts)
    for (before, after), count in units.most_common(1):
        has_decimals = any(re.search("[.,]", each["digits"]) for each in amounts)
        has_cents = any(re.search(r"[.,]\d\d$", each["digits"]) for each in amounts)
        is_unit = _is_currency(before, has_cents) if before else _is_unit(after, has_decimals)
        if is_unit and 2 * count > len(known):
            parts = [re.escape(before.strip())] if before else []
            parts += [re.escape(after.strip()) + "s?"] if after.strip() else []
            return re.compile(f"[ \u00a0\u202f]*(?:{'|'.join(parts)})[ \u00a0\u202f]*")
    return None


def _singular(unit: str) -> str:
    return re.sub(r"(?<=[a-z]{2})s$", "", unit)


def _is_currency(before: str, has_cents: bool) -> bool:
    name = before.strip().rstrip(".")
    has_sign = len(name) > 1 and any(unicodedata.category(each) == "Sc" for each in name)
    is_short_word = name.isalpha() and before[-1].isspace() and (name.isupper() or len(name) < 3)
    return has_sign or bool(_CURRENCY.fullmatch(name)) or (is_short_word and has_cents)


def _is_unit(after: str, has_decimals: bool) -> bool:
    """A whole number with one letter on its end, such as 12B, is a seat or a house."""
    name = after.strip()
    if after in ("st", "nd", "rd", "th"):
        return False
    if not name or name == "%" or (len(name) == 1 and unicodedata.category(name) == "Sc"):
        return False  # a lone sign is part of how a number is spelt
    is_letter = len(after) == 1 and after.isascii()
    return has_decimals or not is_letter or after in _ONE_LETTER_UNITS
