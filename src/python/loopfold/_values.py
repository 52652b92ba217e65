"""What the texts of labels and facts stand for: numbers, versions or words."""

from __future__ import annotations

import math
import re

import numpy as np

from ._store import Cells

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")


def number_of(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def are_versions(key: str, texts: set[str]) -> bool:
    """1.10 beside 1.9 is no decimal: nobody pads just some of their numbers with zeros, or numbers
    a release 1.05; and releases follow each other closely."""
    if key.endswith(("version", "release")) or key in ("ver", "tag"):
        return True
    parts = [text.partition(".") for text in texts if "." in text]
    fractions = [fraction for _, _, fraction in parts]
    if len(set(map(len, fractions))) < 2 or any(each[:-1].startswith("0") for each in fractions):
        return False
    long = [(whole, fraction) for whole, _, fraction in parts if len(fraction) > 1]
    return (any(fraction.endswith("0") for _, fraction in long)
            and all(whole != "0" for whole, _ in long)) or any(
        str(minor) in fractions and str(later) in fractions
        for minor in range(7, 10) for later in range(10, minor + 4))


def _may_be_hash(text: str) -> bool:
    """The commit 1234e56 is no float, and 0123456 no integer."""
    return bool(re.fullmatch("[0-9]+[eE][0-9]+|0[0-9]+", text)) and len(text) >= 7


def as_numbers(key: str, texts: Cells) -> Cells:
    """The values of a label as numbers, if they all are and no two become one."""
    distinct = set(texts) - {""}
    numbers = {text: number_of(text) for text in distinct}
    if (not distinct or None in numbers.values() or len(set(numbers.values())) < len(distinct)
            or are_versions(key, distinct) or key in ("commit", "hash", "sha")
            or any(map(_may_be_hash, distinct))):
        return texts
    cells = np.array([numbers.get(text, np.nan) for text in texts])
    return cells.astype(np.int64) if all(map(_WHOLE.fullmatch, set(texts))) else cells


def natural_key(text: str) -> list[tuple[str, int]]:
    """Orders runs of digits by value, so that run_9 comes before run_10."""
    return [("0", int(piece)) if "0" <= piece[0] <= "9" else (piece, 0)
            for piece in re.findall(r"[0-9]+|.", text, re.DOTALL)]
