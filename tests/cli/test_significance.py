"""Student's test on logarithms and the Benjamini-Hochberg correction, against SciPy."""

import numpy as np
import pytest
from scipy import stats

from support import loopfold, loops_report, named, query, table, write

ROUNDING_VARIANCE = 0.01 ** 2 / 12


def adjusted(p_values):
    if hasattr(stats, "false_discovery_control"):
        return stats.false_discovery_control(p_values)
    # Before SciPy 1.11, by the definition: the least level at which each would be a discovery.
    ranks = stats.rankdata(p_values, method="max")
    levels = p_values * len(p_values) / ranks
    return np.array([min(1, levels[p_values >= p].min()) for p in p_values])


def write_runs(directory, random):
    count = random.integers(5, 60)
    typical = 10 ** random.uniform(-1, 2, count)
    versions = random.integers(1, 4, count)
    shifts = {"a": np.ones(count), "b": random.choice([1, 1, 1.02, 0.9, 1.3], count)}
    for variant, shift in shifts.items():
        noise = random.choice([0, 0.002, 0.02, 0.1], count)
        for repeat in range(random.integers(2, 9)):
            times = typical * shift * (1 + noise * random.standard_normal(count))
            loops = [(f"k.c:{100 * (loop + 1)}-{100 * (loop + 1) + 5}", time / versions[loop])
                     for loop, time in enumerate(times) for _ in range(versions[loop])]
            write(directory / variant / f"{repeat}.tsv", loops_report(loops, 1.25 * times.sum()))


def sides(store):
    """For each variant and row of /compare, the times and the variance that rounding adds."""
    runs = table(store, "runs").assign(variant=table(store, "runs/labels")["variant"])
    samples = named(store, "samples").assign(
        variant=runs["variant"].to_numpy()[table(store, "samples")["run"]])
    found = {key: (rows["time_s"].astype(float).round(2),
                   rows["versions"].max() * ROUNDING_VARIANCE)
             for key, rows in samples.groupby(["variant", "loop"])}
    for variant, rows in runs.groupby("variant"):
        whole = max(0.005, rows["profiled_error_s"].max()) ** 2 / 3
        listed = rows["observation_count"].mean() * ROUNDING_VARIANCE
        loops = samples[(samples["variant"] == variant) & (samples["loop"] == "<outside loops>")]
        found[variant, "<application>"] = (rows["profiled_time_s"], whole)
        found[variant, "<outside loops>"] = (loops["time_s"].astype(float), whole + listed)
    return found


def p_value(base, test):
    """As docs/methods.md has it. No repeat here is an outlier."""
    counts, means, variances = np.zeros((3, 2))
    for i, (times, rounding_variance) in enumerate((base, test)):
        counts[i] = len(times)
        variances[i] = np.log1p((times.var(ddof=1) + rounding_variance) / times.mean() ** 2)
        means[i] = np.log(times.mean()) - variances[i] * (1 - 1 / len(times)) / 2
    change = min(abs(means[1] - means[0]), abs(np.log(test[0].median() / base[0].median())))
    t = stats.ttest_ind_from_stats(0, variances[0] ** 0.5, counts[0],
                                   change, variances[1] ** 0.5, counts[1]).statistic
    return 2 * stats.t.sf(abs(t), max(counts.sum() - 3, 2))


@pytest.mark.parametrize("seed", range(8))
def test_adjusted_p_values_agree_with_scipy(seed, tmp_path):
    write_runs(tmp_path, np.random.default_rng(seed))
    job = write(tmp_path / "job.json", {"inputs": [{"path": "{variant}/{repeat}.tsv"}],
                                        "compare": {"by": "variant"}})
    store = tmp_path / "store.h5"
    loopfold("aggregate", "-j", job, "-o", store, "-q")
    side = sides(store)
    for options in ((), ("--by", "variant")):
        rows = query("compare", store, *options)
        assert len(rows) == len(side) / 2
        raw = np.array([p_value(side["a", row["loop"]], side["b", row["loop"]]) for row in rows])
        assert rows[0]["kind"] == "application"
        for row, expected in zip(rows, [raw[0], *adjusted(raw[1:])]):
            assert row["p_adjusted"] == pytest.approx(expected, rel=1e-4), row["loop"]
            assert expected <= 0.05 or row["verdict"] in ("same", "unclear")
