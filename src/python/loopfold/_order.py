"""The order of a label's values, where it is certain to be the one that the commands use.

The program chooses among several ways to read values, and asks the dates of the runs where two are
possible. None of that is repeated here. Each function gives every order that the program might
choose, and a bound is applied only if they all agree.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ._values import natural_key

# Gives what to compare in place of a value, or None for one that cannot be read so.
Reading = Callable[[str], Any]

_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_ISO_PERIOD = r"[0-9]{4}(-[0-9]{2}(-[0-9]{2}([ T][0-9:]+)?)?)?"
_OTHER_DATE = r"([0-9]{1,2})[-./_]([0-9]{1,2})[-./_]((?:19|20)[0-9]{2})"


def _all_match(pattern: str, texts: set[str]) -> bool:
    return all(re.fullmatch(pattern, text) for text in texts)


def are_iso_dates(texts: set[str]) -> bool:
    return _all_match(_ISO_DATE + ".*", texts)


def is_within(text: str, period: str) -> bool:
    """A day, or a month, stands for every moment of it."""
    return bool(period and re.match(re.escape(period) + "(?![0-9])", text))


def _read_date(day: int, month: int) -> Reading:
    def read(text: str) -> tuple[int, ...] | None:
        if re.fullmatch(_ISO_DATE, text):
            return tuple(map(int, text.split("-")))
        found = re.fullmatch(_OTHER_DATE, text)
        if not found or not (1 <= int(found[month]) <= 12 and 1 <= int(found[day]) <= 31):
            return None
        return int(found[3]), int(found[month]), int(found[day])
    return read


def _read_version(text: str) -> tuple[int, ...] | None:
    return tuple(map(int, text.split("."))) if re.fullmatch(r"[0-9]+(\.[0-9]+)*", text) else None


def _read_number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?", text) else None


def _may_be_dates(key: str, texts: set[str]) -> bool:
    """Such as 310126, 31.01 and 10.11.12."""
    if re.search("date|day|night", key):
        return not _all_match("[0-9]{1,5}|[0-9]{7}|20[0-9]{6}", texts)
    return _all_match(r"[0-9]{4}(19|20)[0-9]{2}|[0-9]+\.[0-9]+\.[0-9]{4}|(19|20)[0-9]{2}\.[0-9.]+"
                      r"|[0-9]{1,2}\.(19|20)[0-9]{2}", texts)


def _number_readings(key: str, texts: set[str]) -> list[Reading]:
    if key.endswith(("version", "release")) or key in ("ver", "tag"):
        return [_read_version]
    if None in map(_read_number, texts):
        return [_read_version]
    digits = {len(text.partition(".")[2]) for text in texts if "." in text}
    is_plain = len(digits) < 2 or None in map(_read_version, texts)
    return [_read_number] if is_plain else [_read_number, _read_version]


def possible_readings(key: str, texts: set[str], bound: str) -> list[Reading]:
    """None at all if the values, or the bound, are of a kind that only the program can order."""
    readings: list[Reading]
    stem = re.split("[0-9]", bound)[0]
    if are_iso_dates(texts) and re.fullmatch(_ISO_PERIOD, bound):
        return [lambda text: natural_key(bound if is_within(text, bound) else text)]
    if _all_match(_OTHER_DATE, texts):
        readings = [read for read in (_read_date(1, 2), _read_date(2, 1))
                    if None not in map(read, texts)]
    elif _may_be_dates(key, texts):
        return []
    elif stem.isalpha() and _all_match(stem + "[0-9]{1,3}", texts | {bound}):
        return [natural_key]
    else:
        readings = _number_readings(key, texts)
    return [] if any(None in map(read, texts | {bound}) for read in readings) else readings
