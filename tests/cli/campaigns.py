"""Small stores with known answers, for the tests of the queries."""

from support import loopfold, loops_report, write

NOISE = (0.99, 1.0, 1.01)
EVALUATE = "void mesh::Grid<double, 3>::evaluate(std::vector<double> const&, int)"


def build(directory, pattern, reports, **requests):
    """A store of reports, given by path, whose labels the pattern captures."""
    for path, report in reports.items():
        write(directory / path, report)
    job = write(directory / "job.json", {"inputs": [{"path": pattern}], **requests})
    store = directory / "store.h5"
    loopfold("aggregate", "-j", job, "-o", store, "-q")
    return store


def report(loops, outside, threads=1):
    return loops_report(loops, outside + sum(loop[1] for loop in loops), threads=threads)


def sweep_report(variant, threads, repeat):
    """solve.c:10 scales perfectly, and takes 30% longer in `new`; io.c:5 does not scale; wait.c:1
    appears with more than one thread; rare.c:7 is only in the first repeat."""
    noise = NOISE[repeat]
    loops = [("solve.c:10-20", noise * 80 / threads * (1.3 if variant == "new" else 1), "solve"),
             ("solve.c:50-60", noise * 16 / threads, "solve._omp_fn.1"),
             ("grid.cpp:30-35", noise * 8 / threads, EVALUATE),
             ("io.c:5-9", noise * 4, "dump")]
    if threads > 1:
        loops.append(("wait.c:1-2", noise * threads / 8, "wait"))
    if repeat == 0:
        loops.append(("rare.c:7-8", 0.03, "rare"))
    return report(loops, noise * 2, threads)


def sweep(directory, **requests):
    reports = {f"{variant}/{threads}/{repeat}.tsv": sweep_report(variant, threads, repeat)
               for variant in ("old", "new", "same") for threads in (1, 2, 4, 8)
               for repeat in range(len(NOISE))}
    return build(directory, "{variant}/{threads}/{repeat}.tsv", reports, **requests)


def where(**conditions):
    return [word for key, value in conditions.items() for word in ("--where", f"{key}={value}")]


def by_loop(rows):
    return {row["loop"]: row for row in rows}
