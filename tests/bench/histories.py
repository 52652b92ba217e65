"""Write the profiles of a made-up program as its source is edited, to score matching.

The layout is DIR/runs/n<night>/lprof_loops.csv, with DIR/job.json. A loop id ends in the four-digit
number of its source loop; real ids tell nothing.

Loops are nested, inline helpers of their own file and of a header, and have several assembly
versions. Compilers disagree on their first and last lines, and sampling misses the short ones.
Edits add and delete lines, loops and functions, rewrite bodies, tile loops, and move and rename
functions.
"""

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Optional

HEADER = "loop_id;module;function_name;source_info;level;exc_time_p;exc_time_s;nb_threads;\n"
JOB = {"inputs": [{"path": "runs/n{night}/lprof_loops.csv", "labels": {"app": "solver"}}]}
NUMBERS = 10_000
SAMPLE_S = 0.005
HELPER_LINES = 6


@dataclass(eq=False)
class Block:
    """A function, or a loop: `gap` lines, its head, `body` lines, inner loops and `tail` lines."""
    gap: int
    body: int
    tail: int = 0
    inner: list["Block"] = field(default_factory=list)
    number: int = 0
    time_s: float = 0
    helper: Optional[int] = None  # which of its file's helpers it inlines; -1 for the header's
    is_versioned: bool = False


class Placed(NamedTuple):
    loop: Block
    function: Block
    level: str
    first: int
    last: int


def loops_in(block: Block) -> Iterator[tuple[Block, Block]]:
    """Each loop, with the block that holds it."""
    for loop in block.inner:
        yield block, loop
        yield from loops_in(loop)


def place(block: Block, function: Block, line: int, found: list[Placed]) -> int:
    """Returns the line after the block."""
    first = line + block.gap
    line = first + 1 + block.body
    for loop in block.inner:
        line = place(loop, function, line, found)
    if block is not function:
        levels = ("Single", "Outermost") if block in function.inner else ("Innermost", "InBetween")
        is_last = bool(block.inner) and not block.tail  # closing braces make no code
        last = found[-1].last if is_last else line + block.tail - 1
        found.append(Placed(block, function, levels[bool(block.inner)], first, last))
    return line + block.tail + 1


class Program:
    def __init__(self, rng: random.Random, files: int) -> None:
        self.rng = rng
        self.numbered = 0
        self.files = [[self.new_function() for _ in range(rng.randint(2, 6))] for _ in range(files)]

    def new_number(self) -> int:
        self.numbered += 1
        assert self.numbered < NUMBERS
        return self.numbered

    def new_loop(self, depth: int) -> Block:
        rng = self.rng
        loop = Block(rng.choice((0, 1, 1, 2, 4, 9, 20)),
                     rng.choice((1, 1, 2, 2, 3, 4, 6, 9, 15, 25)),
                     number=self.new_number(), time_s=rng.lognormvariate(-1.5, 2.2))
        if depth < 2 and rng.random() < 0.5:
            loop.body, loop.tail = rng.choice((0, 0, 1, 3)), rng.choice((0, 0, 0, 2))
            loop.inner = [self.new_loop(depth + 1) for _ in range(rng.choice((1, 1, 2, 3)))]
            loop.time_s /= 20
        else:
            loop.helper = rng.choice((-1, 0, 1)) if rng.random() < 0.2 else None
            loop.is_versioned = rng.random() < 0.3
        return loop

    def new_function(self) -> Block:
        loops = [self.new_loop(0) for _ in range(self.rng.choice((1, 1, 2, 3, 5)))]
        return Block(self.rng.randint(2, 40), self.rng.randint(1, 12), 1, loops, self.new_number())

    def edit_file(self, functions: list[Block]) -> None:
        rng, kind = self.rng, self.rng.random()
        function = rng.choice(functions)
        if kind < 0.75:
            function.gap = max(2, function.gap + rng.choice((-9, -3, -1, 1, 2, 5, 14, 60)))
        elif kind < 0.82:
            function.number = self.new_number()
        elif kind < 0.9:
            functions.remove(function)
            functions.insert(rng.randint(0, len(functions)), function)
        elif len(functions) > rng.randint(2, 6):
            functions.remove(function)
        else:
            functions.insert(rng.randint(0, len(functions)), self.new_function())

    def edit_loop(self, function: Block) -> None:
        rng, kind = self.rng, self.rng.random()
        loops = list(loops_in(function))
        parent, loop = rng.choice(loops)
        at = parent.inner.index(loop)
        if kind < 0.5:
            loop.gap = max(0, loop.gap + rng.choice((-4, -1, 1, 1, 1, 2, 3, 8)))
        elif kind < 0.8:
            loop.body = max(1, loop.body + rng.choice((-5, -2, -1, 1, 2, 3, 7)))
            loop.time_s *= rng.choice((0.5, 1, 1, 2))
        elif kind < 0.84 and parent is function:
            parent.inner[at] = Block(loop.gap, 0, 0, [loop], self.new_number(), SAMPLE_S)
            loop.gap = 0
        elif len(loops) > rng.randint(1, 12) and len(parent.inner) > 1:
            parent.inner.remove(loop)
        elif len(loops) < 12:
            parent.inner.insert(at + rng.randint(0, 1), self.new_loop(1))

    def edit(self) -> None:
        functions = self.rng.choice(self.files)
        if self.rng.random() < 0.3:
            self.edit_file(functions)
        else:
            self.edit_loop(self.rng.choice(functions))


def versions(it: Placed, file: str, compiler: int) -> list[str]:
    """The regions of each assembly version. A compiler treats a loop the same way every night."""
    habit = random.Random(it.loop.number * 16 + compiler)
    first, last = it.first, it.last
    if compiler and last - first > 1:
        first += habit.random() < 0.3
        last -= habit.random() < 0.1
    inlined = ""
    if it.loop.helper == -1:
        inlined = ",util.h:3-4"
    elif it.loop.helper is not None:
        line = 3 + HELPER_LINES * it.loop.helper
        inlined = f",{file}:{line}-{line + it.loop.helper}"
    starts = [first, first + (last - first > 1)][:1 + it.loop.is_versioned]
    return [f"{file}:{start}-{last}{inlined}" for start in starts]


def profile(program: Program, compiler: int) -> str:
    rows = []
    for number, functions in enumerate(program.files):
        found: list[Placed] = []
        line = 3 * HELPER_LINES
        for function in functions:
            line = place(function, function, line, found)
        for it in found:
            for version, regions in enumerate(versions(it, f"part{number}.c", compiler)):
                expected = it.loop.time_s / SAMPLE_S / 10 ** version
                samples = round(program.rng.gauss(expected, max(expected, 0.25) ** 0.5))
                if samples > 0:
                    asm_id = version * NUMBERS + it.loop.number
                    rows.append((samples * SAMPLE_S, asm_id, regions, it))
    to_percent = 90 / sum(row[0] for row in rows)
    suffix = ("._omp_fn.0", ".extracted")[compiler % 2]
    return HEADER + "".join(
        f"{asm_id};solver;stage{it.function.number}{suffix};{regions};{it.level};"
        f"{time * to_percent:.6f};{time:.3f};8;\n" for time, asm_id, regions, it in rows)


def write_history(folder: Path, seed: int, nights: int, edits: int, files: int = 6) -> None:
    """`edits` are made before each night but the first, and one of two compilers builds it."""
    program = Program(random.Random(seed), files)
    for night in range(1, nights + 1):
        for _ in range(edits if night > 1 else 0):
            program.edit()
        run = folder / "runs" / f"n{night:04}"
        run.mkdir(parents=True, exist_ok=True)
        (run / "lprof_loops.csv").write_text(profile(program, program.rng.random() < 0.25))
    (folder / "job.json").write_text(json.dumps(JOB, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nights", type=int, default=365)
    parser.add_argument("--edits", type=int, default=1, help="a night")
    parser.add_argument("--files", type=int, default=6)
    write_history(**vars(parser.parse_args()))
