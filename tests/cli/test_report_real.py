"""The report of public experiments, in Chromium."""

import pytest

from pages import browser, page, store_of  # noqa: F401 (fixtures)
from support import SHARED, long_sweep, needs_shared


@needs_shared
def test_a_few_dated_experiments_are_variants_unless_called_a_history(page, tmp_path):
    store = store_of(tmp_path, *(SHARED / "experiments" / name
                                 for name in ("kernel-opt2", "kernel-opt3", "kernel-stability")))
    page.open(store)
    assert "history" not in [title.text.lower() for title in page.all("#app h2, #findings h4")]
    assert len(page.rows("#table-study table")) == 2
    page.open(store, "--history", "date")
    assert page.all("#findings h4")[0].text.lower() == "history"


@needs_shared
@long_sweep
@pytest.mark.parametrize("width", [1280, 700, 390])
def test_real_experiments(page, tmp_path, width):
    page.emulate(width)
    page.open(store_of(tmp_path, SHARED / "experiments", SHARED / "studies"))
    assert [row[1] for row in page.rows("#rejected table")].count("rejected") == 2
    page.visit_everything()


@needs_shared
@pytest.mark.parametrize("inputs, expected", [
    (["experiments/cp2k-master", "experiments/cp2k-chebyshev"], "__kmpc_atomic_float8_add"),
    (["studies/lbm-scaling"], "<unprofiled> loses 4.31 s"),
    (["studies/kernel-args-O2", "studies/kernel-args-O3"], "300 500 500")])
def test_the_first_screen_says_why(page, tmp_path, inputs, expected):
    page.open(store_of(tmp_path, *(SHARED / each for each in inputs)))
    assert expected in page.text("#findings") and page.is_in_view(page.all("#findings")[0])


@needs_shared
@pytest.mark.parametrize("name, sentences, outside", [
    ("mpi-bench-scaling", ["of all its compiled versions would gain up to 1.03",
                           "of its compiled versions has 0.5% of the samples",
                           "5.97\u00d7 on the whole run, with no time in MPI"], True),
    ("stencil-arm", ["54.0% of the samples", "up to 5.23", "in maths libraries"], True),
    ("omp-for", ["Full vectorisation would gain up to 3.89"], False)])
def test_advice_says_what_its_figures_are_of_and_what_gains_more(page, tmp_path, name, sentences,
                                                                 outside):
    page.open(store_of(tmp_path, SHARED / "experiments" / name))
    text = page.text("#findings")
    assert [each for each in sentences if each not in text] == []
    assert ("More lies outside the loops" in text) == outside
