"""The report command, without a browser."""

import json
import re
import resource

import pytest

from runs_with_facts import add_run
from support import ROOT, loopfold, loops_report, write


@pytest.fixture
def store(tmp_path):
    loopfold("aggregate", "-j", ROOT / "jobs/samples.json", "-o", tmp_path / "store.h5")
    return tmp_path / "store.h5"


def embedded(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


def test_where_chooses_the_apps_and_the_page_is_reproducible(store, tmp_path):
    loopfold("report", store, "-o", tmp_path / "page.html", "--where", "app=gromacs,qmckl")
    page = (tmp_path / "page.html").read_text()
    data = embedded(page)
    assert [data["texts"][app["name"]] for app in data["apps"]] == ["gromacs", "qmckl"]
    assert page == loopfold("report", store, "-o", "-", "--where", "app=gromacs,qmckl").stdout


def test_a_baseline_need_not_be_in_every_app(store):
    data = embedded(loopfold("report", store, "-o", "-", "--baseline", "gcc_1_DDR").stdout)
    assert {data["texts"][app["name"]]: data["texts"][app["regressions"]["worst"]["base_config"]]
            for app in data["apps"] if "compare" in app} == {"amg": "gcc_1_DDR"}


def test_a_store_is_never_overwritten(store, tmp_path):
    before = store.read_bytes()
    (tmp_path / "link.html").symlink_to(store)
    for output in (store, tmp_path / "link.html"):
        assert loopfold("report", store, "-o", output, status=None).returncode in (1, 2)
        assert store.read_bytes() == before


@pytest.mark.parametrize("arguments, status, message", [
    (["--where", "colour=red"], 2, "colour"),
    (["--history", "nite"], 2, "nite"),
    (["--by", "colour"], 2, "colour"),
    (["--baseline", "nobody"], 2, "nobody"),
    (["--by", "threads", "--where", "app=miniqmc"], 1, "nothing to compare"),
    (["--history", "app"], 1, "there is no history"),
])
def test_a_failure_leaves_the_old_page(store, tmp_path, arguments, status, message):
    page = write(tmp_path / "out/page.html", "old")
    assert message in loopfold("report", store, "-o", page, *arguments, status=status).stderr
    assert list(page.parent.iterdir()) == [page] and page.read_text() == "old"


def test_a_failed_write_leaves_the_old_page(store, tmp_path):
    page = write(tmp_path / "out/page.html", "old")
    done = loopfold("report", store, "-o", page, status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "page.html" in done.stderr
    assert list(page.parent.iterdir()) == [page] and page.read_text() == "old"


def test_the_output_must_be_named(store):
    assert "-o" in loopfold("report", store, status=2).stderr


def test_an_app_whose_name_looks_like_a_condition_is_one_app(tmp_path):
    names = ["a", "a,b", "=b", "b", "1.0", "1"]
    for number in range(len(names)):
        write(tmp_path / f"{number}.tsv", loops_report([("k.c:1-5", 10 + number)]))
    job = write(tmp_path / "job.json", {"output": "store.h5", "inputs": [
        {"path": f"{number}.tsv", "labels": {"app": name}} for number, name in enumerate(names)]})
    loopfold("aggregate", "-j", job)
    data = embedded(loopfold("report", tmp_path / "store.h5", "-o", "-").stdout)
    assert sorted((data["texts"][app["name"]], app["run_count"]) for app in data["apps"]) == \
        sorted((name, 1) for name in names)


@pytest.mark.parametrize("flags, is_history", [(["-O2"], True), (["-O2", "-O3", "-Ofast"], False)])
def test_runs_on_many_days_are_no_history_if_their_flags_keep_changing(tmp_path, flags, is_history):
    for day in range(1, 13):
        folder = tmp_path / f"runs/r{day}"
        add_run(folder, 10 + day % 3 + day / 100, date=f"2026-03-{day:02}")
        facts = folder / "shared/run_0/local_vars.csv"
        compiler = f"GNU C17 13.3.0 {flags[day % len(flags)]}"
        write(facts, f"{facts.read_text()}compilation_flags;exec: {compiler};\n")
    loopfold("aggregate", tmp_path / "runs", "-o", tmp_path / "store.h5")
    app, = embedded(loopfold("report", tmp_path / "store.h5", "-o", "-").stdout)["apps"]
    assert ("history" in app) == is_history
