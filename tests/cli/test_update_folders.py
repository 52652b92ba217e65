"""An update lists only the folders that have changed, and misses no change by that."""

import pytest

from oneview import Run, profiled_experiment
from stores import assert_same_runs, faults
from support import loopfold, loops_report, table, write

FLAGS = "static_data/sources/compilation_options.csv"


def aggregate(folder, store, *words, **options):
    loopfold("aggregate", "runs/{night}", "-o", store, *words, cwd=folder, **options)


@pytest.fixture
def sweep(tmp_path):
    """Experiments with the same files, so that any but the first can go unlisted."""
    for number in range(4):
        for name, text in profiled_experiment([Run(unprofiled=1 + number)]).items():
            if not name.startswith("RESULTS") and not name.endswith("lprof_functions.csv"):
                write(tmp_path / f"runs/{number}" / name, text)
        (tmp_path / f"runs/{number}" / FLAGS).parent.mkdir(parents=True, exist_ok=True)
    aggregate(tmp_path, "s.h5")
    return tmp_path


def experiments_listed(folder, *options):
    log = write(folder / "calls", "")
    aggregate(folder, "s.h5", "--update", *options, env=faults(log=log))
    return sum(line.split()[1] == "opendir" and line.endswith("/shared")
               for line in log.read_text().splitlines())


def test_of_unchanged_experiments_with_the_same_files_one_is_listed(sweep):
    assert experiments_listed(sweep) == 1
    assert experiments_listed(sweep, "--recheck") == 4


def add_functions(root):
    files = profiled_experiment([Run()])
    for name in filter(lambda name: name.endswith("lprof_functions.csv"), files):
        write(root / name, files[name])


def add_nested_report(root):
    write(root / "older/loops.tsv", loops_report([("a.c:10-12", 1)]))


def add_flags(root):
    write(root / FLAGS, 'module;issue;\nexec;"-funroll-loops is missing.";\n')


def add_pages(root):
    for name, text in profiled_experiment([Run()]).items():
        if name.startswith("RESULTS"):
            write(root / name, text)


@pytest.mark.parametrize("number", [0, 1])  # either may be the one that is listed
@pytest.mark.parametrize("change", [add_functions, add_nested_report, add_flags, add_pages])
def test_a_new_file_is_seen(sweep, change, number):
    def hashes(store):
        return sorted(table(sweep / store, "freshness").seen_hash)

    before = hashes("s.h5")
    change(sweep / f"runs/{number}")
    aggregate(sweep, "s.h5", "--update")
    aggregate(sweep, "fresh.h5")
    assert before != hashes("s.h5") == hashes("fresh.h5")
    assert_same_runs(sweep / "s.h5", sweep / "fresh.h5")
