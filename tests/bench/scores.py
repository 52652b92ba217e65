"""How well a store's loops agree with the source loops whose numbers its loop ids end in."""

import csv
import io
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from histories import NUMBERS


class Observation(NamedTuple):
    run: str
    truth: int
    loop: str


def observations(program: Path, store: Path) -> list[Observation]:
    text = subprocess.run([program, "export", store, "--to", "csv", "--table", "observations"],
                          check=True, stdout=subprocess.PIPE, text=True).stdout
    return [Observation(row["config"], int(row["asm_id"]) % NUMBERS, row["loop"])
            for row in csv.DictReader(io.StringIO(text))]


def right_pct(rows: list[Observation]) -> float:
    """Source loops and found loops pair one to one, largest overlap first. Observations outside
    their pair are wrong, so both splits and merges count."""
    truths: set[int] = set()
    loops: set[str] = set()
    right = 0
    for (truth, loop), count in Counter((row.truth, row.loop) for row in rows).most_common():
        if truth not in truths and loop not in loops:
            truths.add(truth)
            loops.add(loop)
            right += count
    return 100 * right / len(rows)


def count_pairs(rows: list[Observation]) -> Counter[str]:
    """Of two runs: the source loops that `both` have, and the found loops of both that are `right`
    and `wrong`."""
    runs_of_truth: dict[int, set[str]] = defaultdict(set)
    members: dict[str, list[Observation]] = defaultdict(list)
    for row in rows:
        runs_of_truth[row.truth].add(row.run)
        members[row.loop].append(row)
    counts = Counter(both=sum(len(runs) > 1 for runs in runs_of_truth.values()))
    for own in members.values():
        if len({row.run for row in own}) > 1:
            counts["right" if len({row.truth for row in own}) == 1 else "wrong"] += 1
    return counts
