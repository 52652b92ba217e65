"""Matching, scaling and verdicts on the public reports, and on a campaign with known answers."""

import math
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest

from support import MAKE_CAMPAIGN, SHARED, cases, loopfold, named, needs_shared, table

pytestmark = needs_shared
REPORTS = SHARED / "reports"


def aggregate(tmp_path, report):
    loopfold("aggregate", REPORTS / report, "-o", tmp_path / "s.h5")
    return tmp_path / "s.h5"


def as_one_view_prints(value):
    return float(Decimal(value).quantize(Decimal("0.01"), ROUND_HALF_UP))


def give_each_row_its_own_loop(report, copy):
    """ONE View's cells are per assembly loop, so keep any two from being joined."""
    lines = [line.split("\t") for line in report.read_text().split("\n")]
    for number, cells in enumerate(lines):
        if cells[0].isdigit():
            cells[1] = f"exec - row{number}.c:1-2"
    copy.write_text("\n".join("\t".join(cells) for cells in lines))


@pytest.mark.parametrize("report, ordinary, no_baseline, zero_time", [
    ("qmckl-scaling.txt", 165, 35, 65), ("gromacs-scaling.txt", 496, 85, 8)])
def test_efficiency_is_what_one_view_printed(tmp_path, report, ordinary, no_baseline, zero_time):
    store = tmp_path / "s.h5"
    give_each_row_its_own_loop(REPORTS / report, tmp_path / report)
    loopfold("aggregate", tmp_path / report, "-o", store)
    cells = table(store, "observations")
    cells["loop"] = table(store, "sites").loop.to_numpy()[cells.site]
    cells["config"] = table(store, "runs").config.to_numpy()[cells.run]
    rows = cells.merge(table(store, "scaling"), on=["config", "loop"], validate="1:1")
    assert len(rows) == len(cells)

    later = rows[rows.config != table(store, "series").base_config[0]]
    assert later.status.value_counts().to_dict() == {
        "ok": ordinary, "no_baseline": no_baseline, "below_resolution": zero_time}
    for row in rows.itertuples():
        if row.status == "ok":
            assert as_one_view_prints(row.efficiency) == round(row.reported_efficiency, 2)
            assert as_one_view_prints(row.potential_pct) == round(row.reported_potential_pct, 2)
        else:
            assert math.isnan(row.efficiency) and row.reported_efficiency == 1
        if row.status == "no_baseline":
            assert row.potential_pct == pytest.approx(row.coverage_pct)


def test_gromacs_as_a_whole_scales_worse_than_its_loops(tmp_path):
    store = aggregate(tmp_path, "gromacs-scaling.txt")
    whole = named(store, "scaling").query("loop == '<application>' and workers == 64")
    assert round(whole.efficiency.item(), 2) == 0.64
    assert table(store, "series").clock.item() == "profiled"
    runs = table(store, "runs")
    np.testing.assert_allclose(runs.profiled_time_s, [2177, 1107, 569, 297, 158, 95.4, 53.1],
                               rtol=0.003)
    np.testing.assert_allclose(table(store, "samples").groupby("run").time_s.sum(),
                               runs.profiled_time_s, rtol=1e-6)


def test_amg_sections_become_its_source_loops(tmp_path):
    store = aggregate(tmp_path, "amg-compare.txt")
    assert (table(store, "loops").kind == "loop").sum() == 97
    cells = named(store, "observations").join(table(store, "sites"), on="site")
    printed = pd.read_csv(REPORTS / "expected/amg-compare.tsv", sep="\t").dropna(subset="file")
    truth = pd.read_csv(REPORTS / "expected/amg-compare-loops.tsv", sep="\t")
    keys = ["run", "asm_id", "file", "first_line", "last_line"]
    rows = printed.merge(truth, on=["file", "section_line"])[keys + ["source_loop"]].merge(
        cells[keys + ["loop"]].drop_duplicates(), on=keys)
    assert len(rows) == 754 and (truth.file != "<unknown>").sum() == 124
    assert len(rows[["source_loop", "loop"]].drop_duplicates()) == 97 == rows.source_loop.nunique()

    row = named(store, "compare").query("loop == 'ams.c:3672' and config == 'gcc_10_HBM'")
    assert row.verdict.item() == "moved"


@pytest.mark.parametrize("seed", cases(["1"], ["20261225"]))
def test_campaign_gives_what_was_planted(tmp_path, seed):
    subprocess.run([sys.executable, MAKE_CAMPAIGN, tmp_path, "--seed", seed],
                   check=True, timeout=300)
    store = tmp_path / "s.h5"
    loopfold("aggregate", "-j", tmp_path / "job.json", "-o", store, ranks=2)
    truth = pd.read_csv(tmp_path / "truth.tsv", sep="\t", keep_default_na=False)
    loops = table(store, "loops").query("kind == 'loop'").reset_index(names="loop")
    assert loops.groupby("app").size().tolist() == [400] * 4
    truth = truth.merge(loops, left_on=["app", "file", "line"],
                        right_on=["app", "file", "first_line"]).set_index("loop")
    assert len(truth) == 1600

    variants = table(store, "runs/labels").variant.groupby(table(store, "runs").config).first()
    planted = {(config, loop, "slower" if float(change[4:]) > 1 else "faster")
               for loop, row in truth[truth.planted != ""].iterrows()
               for change in row.planted.split(",")
               for config in table(store, "configs").query("app == @row.app").index
               if variants[config] == change[:3]}
    changed = table(store, "compare").query("loop in @truth.index and verdict != 'same'")
    assert set(zip(changed.config, changed.loop, changed.verdict)) == planted
    assert len(planted) == 4 * 2 * 2 * 8

    fits = table(store, "fits").join(truth[truth.base_s.rank(ascending=False, method="min") <= 80],
                                     on="loop", how="inner")
    assert len(fits) == 4 * 3 * 20
    assert (fits.serial_fraction - fits.serial).abs().max() <= 0.01
