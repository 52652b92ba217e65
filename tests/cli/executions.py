"""Made-up executions of one program, each known by its number, as whole experiment directories."""

import random
import shutil
import sys

from support import ROOT, write

sys.path.append(str(ROOT / "tests" / "bench"))
from experiment_files import Code, Run, Timed, files_of  # noqa: E402


def run_of(number, factor=1.0, parts=10):
    """It takes about 90 s times the factor, with 1% of noise, and has a date of its own."""
    noise = random.Random(number)
    scale = factor * noise.gauss(1, 0.01)
    functions, loops = [], []
    for i in range(parts):
        time, line = 30 / (i + 1) * scale * noise.gauss(1, 0.005), 100 * i
        code = Code(i, "app", f"f{i}", f"k.c:{line + 1}-{line + 60}", "Exe")
        functions.append(Timed(code, time, time * 1.02))
        code = Code(i, "app", f"f{i}", f"k.c:{line + 10}-{line + 20}", "Exe", "Innermost", i % 4)
        loops.append(Timed(code, time * 0.9, time * 0.92))
    return Run("app", number, functions, loops, [1] * 4)


def write_files(folder, run, wanted=lambda name: True):
    """Writes over what is there, as `cp -r` does."""
    for name, text in files_of(run).items():
        if wanted(name):
            write(folder / name, text)
    return folder


def execute(folder, number, factor=1.0, **options):
    """Profiles into a folder, which is emptied first."""
    shutil.rmtree(folder, ignore_errors=True)
    return write_files(folder, run_of(number, factor, **options))
