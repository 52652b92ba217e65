"""Scores `history` on a year of nights whose steps are known."""

import csv
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from measure import Word

GENERATOR = Path(__file__).with_name("make_nightly.py")
NIGHTS_OFF = 5


def output_of(*words: Word) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True).stdout


def score_year(program: Word, folder: Path, seed: int, steps: int) -> Counter[str]:
    """Counts the steps that are `real`, `found`, `exact` to the night, `blamed` on the right loop,
    and `false`."""
    store = folder / "store.h5"

    def ask(command: str, *words: Word) -> Any:
        return json.loads(output_of(program, command, store, *words, "--format", "json"))

    shutil.rmtree(folder, ignore_errors=True)
    output_of(sys.executable, GENERATOR, folder, "--seed", seed, "--steps", steps)
    output_of(program, "aggregate", "-j", folder / "job.json", "-o", store, "-q")
    with open(folder / "truth.tsv", encoding="utf-8") as file:
        real = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] == "step"]
    told = [row for row in ask("history", "--over", "night") if row["step"]]
    score = Counter(real=len(real))
    for step in real:
        near = [row for row in told if abs(int(row["night"]) - int(step["night"])) <= NIGHTS_OFF
                and (row["step"] == "slower") == (float(step["factor"]) > 1)]
        if not near:
            continue
        row = near[0]
        told.remove(row)
        score.update(found=1, exact=int(row["night"]) == int(step["night"]))
        if row["mostly_in"] and not row["mostly_in"].startswith("<"):
            # The generator ends a loop's ids in the number of its source loop.
            shown = ask("show", row["mostly_in"], "--where", f"night={row['night']}")
            hottest = max((it for it in shown if it["kind"] == "assembly"
                           and it["loop"] == row["mostly_in"]), key=lambda it: it["time_s"])
            score.update(blamed=int(hottest["asm_id"]) % 10000 == int(step["loop"]))
    score.update(false=len(told))
    return score
