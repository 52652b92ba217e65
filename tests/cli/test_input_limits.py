"""Each limit on an input is refused quickly and in little memory, and nothing blocks a reader."""

import gzip
import os
import resource

import oneview
import pytest
from reading import aggregate, write_all
from support import SANITIZED, table, write

MIB = 1 << 20
REPORT = oneview.delimited([["OV - exec - Loops"], *oneview.index_rows()])
HEADER = "Loop id\tSource Location\tTime (s)"
capped = pytest.mark.skipif(SANITIZED, reason="a sanitizer needs more memory than the cap")


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (640 * MIB, 640 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refusal(folder, path):
    """The message for an input, beside which a good one must still be stored."""
    store, _ = aggregate(folder, path, write(folder / "good.txt", REPORT), status=3, timeout=60,
                         preexec_fn=None if SANITIZED else cap)
    exports = table(store, "exports")
    assert sorted(exports.status) == ["ok", "rejected"]
    return exports.message[exports.status == "rejected"].item()


def sparse(path, start, size):
    os.truncate(write(path, start), size)
    return path


@capped
def test_export_size(tmp_path):
    assert "limit of 256 MiB" in refusal(tmp_path, sparse(tmp_path / "big", REPORT, 64 << 30))


@capped
def test_experiment_size(tmp_path):
    folder = write_all(tmp_path / "in", oneview.experiment())
    for name in ["expert_run.csv", "status.csv"]:
        sparse(folder / "shared/run_0" / name, "", 130 * MIB)
    assert "limit of 256 MiB" in refusal(tmp_path, folder)


@capped
def test_size_after_gunzip(tmp_path):
    bomb = gzip.compress(REPORT.encode()) + gzip.compress(b"\n" * 16 * MIB) * 1024
    assert "after gunzip, it is larger than the limit of 256 MiB" in \
        refusal(tmp_path, write(tmp_path / "bomb.gz", bomb))


@capped
def test_experiment_size_after_gunzip(tmp_path):
    large = gzip.compress(b"\n" * 10 * MIB) * 13
    files = {**oneview.experiment(), "shared/run_0/config.lua.gz": large, "config.lua.gz": large}
    assert "limit of 256 MiB" in refusal(tmp_path, write_all(tmp_path / "in", files))


FORMS = {"text": oneview.delimited, "markdown": oneview.markdown,
         "quoted": lambda rows: oneview.delimited(rows + [['"']], ","),
         "html": lambda rows: oneview.page("OV - exec - Loops", oneview.table_markup(rows, str))}


@capped
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rows, message", [
    ([HEADER.split("\t"), ["1", "x" * 5 * MIB, "1"]], "longer than the limit of 4 MiB"),
    ([HEADER.split("\t") + ["x"] * 70000], "more columns than the limit of 65536"),
    ([HEADER.split("\t") + [f"Time w.r.t. Wall Time r{run} (s)" for run in range(4096)]],
     "more runs than the limit of 4096")], ids=["line", "columns", "runs"])
def test_table_limits(tmp_path, form, rows, message):
    assert message in refusal(tmp_path, write(tmp_path / "in", FORMS[form](rows)))


@capped
def test_runs_of_a_compare_report(tmp_path):
    rows = oneview.compare_rows(runs=[(f"r{run}", 1) for run in range(4097)])
    assert "limit of 4096" in refusal(tmp_path, write(tmp_path / "in", oneview.delimited(rows)))


@capped
def test_runs_of_an_experiment(tmp_path):
    files = {f"shared/run_{run}/max_nb_threads.lua": "max_nb_threads = 1" for run in range(4097)}
    assert "limit of 4096" in refusal(tmp_path, write_all(tmp_path / "in", files))


@capped
def test_the_most_runs_are_read(tmp_path):
    rows = oneview.index_rows(runs=[(f"r{run}", run + 1) for run in range(4096)])
    store, _ = aggregate(tmp_path, write(tmp_path / "in", oneview.delimited(rows)), preexec_fn=cap)
    assert len(table(store, "runs")) == 4096


@capped
def test_a_search_passes_quickly_over_what_is_no_report(tmp_path):
    folder = write_all(tmp_path / "in", {
        "report.txt": REPORT, "empty": "", "jobs.csv": "id,level,time\n1,2,3\n",
        "zeros.gz": gzip.compress(bytes(16 * MIB)) * 1024})
    sparse(folder / "core", b"\x7fELF", 64 << 30)
    sparse(folder / "run.log", "loop id 3: time 4\n" * 20000, 64 << 30)
    sparse(folder / "old.h5", b"\x89HDF\r\n\x1a\n", 64 << 30)
    os.mkfifo(folder / "pipe")
    store, _ = aggregate(tmp_path, folder, preexec_fn=cap, timeout=60)
    assert list(table(store, "exports").path.map(os.path.basename)) == ["report.txt"]


def test_a_pipe_never_blocks(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "regular file" in refusal(tmp_path, tmp_path / "pipe")
    folder = write_all(tmp_path / "in", oneview.experiment())
    os.mkfifo(folder / "shared/run_0/config.lua")
    assert "config.lua" in refusal(tmp_path, folder)


def test_a_member_that_is_gone_rejects_its_experiment(tmp_path):
    folder = write_all(tmp_path / "in", oneview.experiment())
    (folder / "shared/run_0/config.lua").symlink_to("gone")
    assert "config.lua: cannot read it: No such file" in refusal(tmp_path, folder)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any file")
def test_an_unreadable_file_is_rejected(tmp_path):
    write(tmp_path / "secret", REPORT).chmod(0)
    assert "Permission denied" in refusal(tmp_path, tmp_path / "secret")
