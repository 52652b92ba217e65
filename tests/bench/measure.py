"""Timing whole processes against each other."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Callable, Optional, Sequence, Union

Word = Union[str, Path, int]

# The ranks are on one node and need no fabric. Without ob1, probing for one takes 0.2 s.
LOCAL_RANKS = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_pml": "ob1"}
PHASE_COLUMNS = ("wall_s", "cpu_s", "imbalance", "peak_mib", "all_mib")


def processor_time() -> float:
    """Of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Trial:
    seconds: float
    cpu_s: float
    peak_mib: float
    output: str


@dataclass
class Contender:
    """A command, what it leaves behind, and how to set the scene for it. Only it is timed."""

    words: Sequence[Word]
    product: Optional[Path] = None
    prepare: Optional[Callable[[], object]] = None
    trials: list[Trial] = field(default_factory=list)

    def run(self) -> Trial:
        if self.product and self.product.is_dir():
            shutil.rmtree(self.product)
        elif self.product:
            self.product.unlink(missing_ok=True)
        if self.prepare:
            self.prepare()
        os.sync()
        # Through GNU time: a direct child would inherit this process's peak memory.
        words = ["time", "-f", "\n%M", *map(str, self.words)]
        used, start = processor_time(), time.perf_counter()
        done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, check=False,
                              env={**os.environ, **LOCAL_RANKS})
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{' '.join(words[3:])} failed:\n{done.stdout}")
        return Trial(seconds, processor_time() - used, int(done.stdout.split()[-1]) / 1024,
                     done.stdout)

    @property
    def seconds(self) -> float:
        return median(trial.seconds for trial in self.trials)

    @property
    def cpu_s(self) -> float:
        return median(trial.cpu_s for trial in self.trials)

    @property
    def product_mib(self) -> float:
        assert self.product
        files = self.product.iterdir() if self.product.is_dir() else [self.product]
        return sum(file.stat().st_size for file in files) / (1 << 20)

    @property
    def peak_mib(self) -> float:
        return median(trial.peak_mib for trial in self.trials)

    @property
    def spread(self) -> str:
        times = [trial.seconds for trial in self.trials]
        return f"{self.seconds:.2f} s ({min(times):.2f} to {max(times):.2f})"

    def printed(self, pattern: str) -> float:
        """The median of a number in its output."""
        return median(float(re.findall(pattern, trial.output, re.MULTILINE)[0])
                      for trial in self.trials)

    def phase(self, name: str, column: str = "wall_s") -> float:
        """A figure from the table of --timings."""
        return self.printed(rf"^{name}(?: +[\d.]+){{{PHASE_COLUMNS.index(column)}}} +([\d.]+)")


def range_of_ratios(first: Contender, second: Contender) -> str:
    ratios = [a.seconds / b.seconds for a, b in zip(first.trials, second.trials)]
    return f"{min(ratios):.2f} to {max(ratios):.2f}"


def read_into_cache(folder: Path) -> None:
    """Gigabytes of input may not stay in the page cache from one turn to the next."""
    block = bytearray(1 << 18)
    for parent, _, names in os.walk(folder):
        for name in names:
            with open(os.path.join(parent, name), "rb", buffering=0) as file:
                while file.readinto(block):
                    pass


def race(contenders: Sequence[Contender], repeats: int, inputs: Optional[Path] = None) -> None:
    """Take turns, so that a drift of the machine hits all alike. The first round warms caches."""
    for turn in range(repeats + 1):
        for contender in contenders:
            if inputs:
                read_into_cache(inputs)
            trial = contender.run()
            if turn:
                contender.trials.append(trial)
