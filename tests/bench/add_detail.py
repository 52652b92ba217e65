"""Detail of real size for the made-up experiment directories.

The sizes are the medians of the 56 public directories with 20 loops or more: for 20 loops, 1.3 MB
of advice and 10 kB of source, and 92 kB of call chains. Each file is a copy of its own.
"""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
import detail  # noqa: E402

SENTENCE = "Remove the dependences between iterations, and make the loop unit-stride.\n"
ASSEMBLY = "VFMADD231PD (%RAX,%RCX,8),%YMM1,%YMM2 | 1 | 0.50 | 0.50 | 0 | 0.50 | 4 | 0.50\n"


def advice(rng, code):
    items = [detail.Item(confidence, f"Topic {i}", f"From {code.id}.00 to 3.00 cycles. {SENTENCE}",
                         SENTENCE * (i + 2) if i % 2 == 0 else None, SENTENCE * 2)
             for i, confidence in enumerate(["gain"] * 3 + ["potential"] + ["hint"] * 2)]
    return detail.advice_file([*items, detail.DESCRIPTION], assembly=ASSEMBLY * 335,
                              order=lambda keys: rng.sample(keys, len(keys)))


def source(code, count):
    file, _, lines = code.source.partition(":")
    first = int(lines.partition("-")[0])
    return detail.source_file(detail.Spot(code.name, 0, first, [
        f"    grid{first}[i + {i}] += weight[j] * b[i];" for i in range(count)], file=file))


def chains(rng, run, timed):
    frames = [detail.Frame(it.code.name, f"/home/user/src/{it.code.source.partition('-')[0]}",
                           it.code.module) for it in run.functions]
    return detail.chain_files([[(rng.random() / 6, rng.sample(frames, 14)) for _ in range(6)]
                               for _ in timed], 2026)[0]


def build_files(run):
    """What all runs of one build share."""
    rng, files = random.Random(run.number), {}
    for it in run.loops:
        files[f"static_data/cqa/{run.app}_{it.code.id}_text.json"] = advice(rng, it.code)
        files[f"static_data/sources/src_{run.app}_{it.code.id}.txt"] = source(it.code, 11)
    for it in run.functions[:10]:
        if it.code.source:
            files[f"static_data/cqa/fct_{run.app}_{it.code.id}_text.json"] = advice(rng, it.code)
            files[f"static_data/sources/fct_{run.app}_{it.code.id}.txt"] = source(it.code, 90)
    files = {name: text.encode() for name, text in files.items()}
    files["shared/lprof_run_0/callchains/cc_fcts.cc"] = chains(rng, run, run.functions)
    files["shared/lprof_run_0/callchains/cc_loops.cc"] = chains(rng, run, run.loops)
    return files
