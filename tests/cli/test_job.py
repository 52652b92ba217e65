"""Inputs, labels, the job file and exit statuses."""

import os
import re

import pytest

from support import ROOT, loopfold, loops_report, named, table, write


def report(time=1.0, **options):
    return loops_report([("a.c:10-12", time)], **options)


def paths(store):
    return table(store, "exports").path.tolist()


def run_job(folder, job, *options, status=0):
    return loopfold("aggregate", "-j", write(folder / "job.json", job), "-o", folder / "s.h5",
                    *options, status=status)


def test_patterns_capture_labels_and_paths_sort_naturally(tmp_path):
    for number, name in enumerate(["x/gcc_O2_fast/t10.tsv", "x/gcc_O2_fast/t9.tsv",
                                   "x/deep/er/icx_O3/t1.tsv", "x/gcc_O2_fast/other.tsv"]):
        write(tmp_path / name, report(number + 1))
    run_job(tmp_path, {"inputs": [{"path": "x/**/{compiler}_{flags}/t{threads}.tsv"}]})
    assert paths(tmp_path / "s.h5") == ["x/deep/er/icx_O3/t1.tsv", "x/gcc_O2_fast/t9.tsv",
                                        "x/gcc_O2_fast/t10.tsv"]
    labels = table(tmp_path / "s.h5", "runs/labels")
    assert labels["flags"].tolist() == ["O3", "O2_fast", "O2_fast"]
    assert table(tmp_path / "s.h5", "runs").workers.tolist() == [1, 9, 10]


def test_label_precedence_and_numbers_keep_their_spelling(tmp_path):
    write(tmp_path / "path/r.tsv", report())
    job = ('\ufeff{"inputs": [{"path": "{a}/r.tsv", "labels": {"b": "job", "c": "job", "d": "job",'
           '\r\n"python": 3.10}, "runs": {"run_0": {"c": "run", "d": "run"}}}]}')
    run_job(tmp_path, job, "--label", "d=command")
    assert table(tmp_path / "s.h5", "runs/labels").iloc[0].to_dict() == {
        "a": "path", "b": "job", "c": "run", "d": "command", "python": "3.10", "app": "exec"}


def test_output_is_relative_to_the_job_file(tmp_path):
    write(tmp_path / "data/r.tsv", report())
    write(tmp_path / "jobs/job.json", {"inputs": ["../data"], "output": "out.h5"})
    loopfold("aggregate", "-j", "jobs/job.json", cwd=tmp_path)
    assert paths(tmp_path / "jobs/out.h5") == ["../data/r.tsv"]


@pytest.mark.parametrize("job, line, cause", [
    ('{"inputs": [],\n"ouput": "x"}', 2, 'did you mean "output"'),
    ('{"inputs": [\n{"path": "a"},\n{"path": "a", "lables": {}}]}', 3, 'did you mean "labels"'),
    ('{"inputs": [],\n"Inputs": []}', 2, 'did you mean "inputs"'),
    ('{"inputs": [],\n\n"inputs": []}', 3, "given twice"),
    ('{"inputs": [\n"a",\n]}', 3, "not valid JSON"),
    ('{"inputs": []}\nmore', 2, "not valid JSON"),
    ("", 1, "not valid JSON"),
    ('{\n"inputs": "runs"}', 2, "an array"),
    ('{"inputs": [\n"a\\u0000b"]}', 2, "hexadecimal"),
    ('{"inputs": [\n"c:\\users"]}', 2, "hexadecimal"),
    (b'{"inputs": [\n"caf\xe9"]}', 2, "not UTF-8"),
    ('{"inputs": []}'.encode("utf-16"), 1, "not UTF-8"),
    ("[" * 100000, 1, "limit of 32 levels"),
    ('{"inputs": [\n"runs/{app"]}', 2, "not closed"),
    ('{"inputs": ["runs/{a}{b}"]}', 1, "two wildcards"),
    ('{"inputs": [{"path": "a", "labels":\n{"threads": "many"}}]}', 2, "whole number"),
    ('{"inputs": [{"path": "a", "labels":\n{"a/b": "c"}}]}', 2, "a key is"),
    ('{"inputs": [{"path": "a", "labels":\n{"a": null}}]}', 2, "text or a number"),
    ('{"inputs": [], "scaling":\n{"mode": "Weak"}}', 2, '"strong" or "weak"'),
    ('{"inputs": [], "compare":\n{"threshold": -1}}', 2, "0 or more"),
], ids=lambda value: str(value)[:30])
def test_wrong_job_names_the_line_and_the_cause(tmp_path, job, line, cause):
    done = run_job(tmp_path, job, status=2)
    assert f"job.json:{line}: " in done.stderr and cause in done.stderr
    assert os.listdir(tmp_path) == ["job.json"]


def test_endless_job_file_is_refused():
    assert "limit of 64 MiB" in loopfold("aggregate", "-j", "/dev/zero", status=2).stderr


@pytest.mark.parametrize("arguments", [
    [], ["x", "--strict", "--allow-rejected"], ["x", "--label", "a"],
    ["x", "--label", "name=a"], ["x", "-o"], ["-j", "missing.json"], ["x", "--nonsense"]])
def test_wrong_usage(tmp_path, arguments):
    assert loopfold("aggregate", *arguments, status=2, cwd=tmp_path).stderr.count("\n") == 1
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("listing", ["a.tsv\nb c.tsv\n", "\ufeffa.tsv\r\n\r\nb c.tsv",
                                     "a.tsv\0b c.tsv\0"])
def test_files_from(tmp_path, listing):
    write(tmp_path / "a.tsv", report(1))
    write(tmp_path / "b c.tsv", report(2))
    loopfold("aggregate", "--files-from", "-", input=listing, cwd=tmp_path, ranks=2)
    assert paths(tmp_path / "loopfold.h5") == [str(tmp_path / "a.tsv"), str(tmp_path / "b c.tsv")]


def test_bad_export_is_recorded_and_the_rest_are_stored(tmp_path):
    write(tmp_path / "runs/good.tsv", report())
    write(tmp_path / "runs/bad.tsv", report(7).replace("7.00\t1", "seven\t1"))
    write(tmp_path / "runs/notes.txt", "not a report\n")
    job = {"inputs": ["runs"]}
    run_job(tmp_path, job, "--strict", status=1)
    assert not (tmp_path / "s.h5").exists()
    done = run_job(tmp_path, job, status=3)
    assert "runs/bad.tsv:4: " in done.stderr and "1 other file ignored" in done.stderr
    exports = table(tmp_path / "s.h5", "exports")
    assert exports.status.tolist() == ["rejected", "ok"] and "seven" in exports.message[0]
    run_job(tmp_path, job, "--allow-rejected")


def test_a_file_named_outright_must_be_a_report(tmp_path):
    write(tmp_path / "good.tsv", report())
    write(tmp_path / "notes.txt", "not a report\n")
    os.mkfifo(tmp_path / "fifo")
    run_job(tmp_path, {"inputs": ["notes.txt", "gone.tsv", "fifo"]}, status=1)
    run_job(tmp_path, {"inputs": ["good.tsv", "notes.txt", "gone.tsv", "fifo"]}, status=3)
    assert table(tmp_path / "s.h5", "exports").status.value_counts()["rejected"] == 3


def test_a_duplicate_has_the_same_content_and_labels(tmp_path):
    for name in ("a/r.tsv", "a/copy.tsv", "b/r.tsv"):
        write(tmp_path / name, report())
    run_job(tmp_path, {"inputs": ["{night}/*.tsv"]})
    assert table(tmp_path / "s.h5", "exports").status.tolist() == ["ok", "duplicate", "ok"]
    assert len(table(tmp_path / "s.h5", "observations")) == 2


def test_overlapping_inputs_give_one_export(tmp_path):
    write(tmp_path / "runs/r.tsv", report())
    run_job(tmp_path, {"inputs": ["runs", "./runs//r.tsv",
                                  {"path": "runs/r.tsv", "labels": {"note": "x"}}]})
    assert table(tmp_path / "s.h5", "runs/labels").note.tolist() == ["x"]


def test_links_cycles_and_special_files_in_a_search(tmp_path):
    write(tmp_path / "runs/night1/r.tsv", report(1))
    write(tmp_path / "runs/night2/r.tsv", report(2))
    write(tmp_path / "elsewhere/r.tsv", report(3))
    write(tmp_path / "not-asked-for.tsv", report(4))
    for link, target in [("latest", "night2"), ("night1/next", "../night2"), ("up", ".."),
                         ("night2/back", "../night1"), ("self", "self"), ("dangling", "none"),
                         ("linked", "../elsewhere")]:
        (tmp_path / "runs" / link).symlink_to(target)
    os.mkfifo(tmp_path / "runs/fifo.tsv")
    run_job(tmp_path, {"inputs": ["runs"]})
    assert paths(tmp_path / "s.h5") == ["runs/linked/r.tsv", "runs/night1/r.tsv",
                                        "runs/night2/r.tsv"]


def test_directory_depth_is_limited(tmp_path):
    write(tmp_path.joinpath("runs", *"d" * 62, "r.tsv"), report(1))
    write(tmp_path.joinpath("runs", *"d" * 500, "r.tsv"), report(2))
    assert "limit of 64 directories" in run_job(tmp_path, {"inputs": ["runs"]}, status=3).stderr
    assert len(table(tmp_path / "s.h5", "runs")) == 1


def test_names_that_are_not_text_stay_harmless(tmp_path):
    write(tmp_path / "runs" / os.fsdecode(b"caf\xe9.tsv"), report())
    write(tmp_path / "runs/\x1b[31m.tsv", report(7).replace("7.00\t1", "x\t1"))
    assert "\x1b" not in run_job(tmp_path, {"inputs": ["runs"]}, status=3).stderr
    assert "runs/caf\\xe9.tsv" in paths(tmp_path / "s.h5")


def test_configs_that_cannot_be_told_apart(tmp_path):
    for number, name in enumerate(["t1/a.tsv", "t2/a.tsv", "t2/b.tsv"]):
        write(tmp_path / name, report(number + 1))
    for request in ({"scaling": {"over": "threads"}}, {"compare": {"by": "threads"}}):
        message = run_job(tmp_path, {"inputs": ["t{threads}/*.tsv"], **request}, status=2).stderr
        assert "t2/a.tsv" in message and "t2/b.tsv" in message and "'repeat'" in message
    run_job(tmp_path, {"inputs": ["t{threads}/{repeat}.tsv"], "scaling": {"over": "threads"}})
    assert table(tmp_path / "s.h5", "configs").run_count.tolist() == [1, 2]


def test_a_group_without_the_baseline_is_skipped(tmp_path):
    for number, name in enumerate(["m1/gcc", "m1/icx", "m2/icx", "m2/clang"]):
        write(tmp_path / f"{name}.tsv", report(number + 1))
    job = {"inputs": ["{machine}/{cc}.tsv"], "compare": {"by": "cc", "baseline": "gfortran"}}
    assert "gcc; icx; clang" in run_job(tmp_path, job, status=2).stderr
    job["compare"]["baseline"] = "gcc"
    assert "(machine=m2) is not compared" in run_job(tmp_path, job).stderr
    assert table(tmp_path / "s.h5", "comparisons").name.tolist() == ["machine=m1"]


def test_repeats_of_a_whole_compare_export_keep_their_runs_apart(tmp_path):
    for repeat in "12":
        text = (ROOT / "data/amg-compare.txt").read_text()
        # Every figure ends in the number of the repeat, so that neither is a copy.
        write(tmp_path / f"{repeat}.txt",
              re.sub(r"(?<=\t)(\d+\.\d)\d(?=\s)", rf"\g<1>{repeat}", text))
    run_job(tmp_path, {"inputs": [{"path": "{repeat}.txt", "labels": {"app": "amg"}}]})
    configs = table(tmp_path / "s.h5", "configs")
    assert set(configs.run_count) == {2} and configs.name[0] == "orig_HBM"
    assert len(table(tmp_path / "s.h5", "comparisons")) == 1


def test_advice_when_the_apps_look_wrong(tmp_path):
    write(tmp_path / "a.tsv", loops_report([("a.c:1-2", 5, "solve")], title="one"))
    write(tmp_path / "b.tsv", loops_report([("b.c:1-2", 5, "mesh")], title="two"))
    job = {"inputs": ["*.tsv"]}
    assert "--label app=" in run_job(tmp_path, job).stderr
    assert "share almost no functions" in run_job(tmp_path, job, "--label", "app=x").stderr
    assert set(named(tmp_path / "s.h5", "compare").config) == {"b"}


def test_mistyped_run_name_is_pointed_out(tmp_path):
    job = {"inputs": [{"path": str(ROOT / "data/amg-compare.txt"), "runs": {"orig_hbm": {"a": 1}}}]}
    assert "did you mean 'orig_HBM'" in run_job(tmp_path, job).stderr
