"""Reading the rows of `explain`."""

from collections import defaultdict


def terms(rows, config):
    """The seconds by which each term of a config differs, in their order."""
    return {row["name"]: row["delta_s"] for row in rows
            if row["config"] == config and row["depth"] == 1}


def assert_adds_up(rows, within_s=0.01):
    """Checks each ledger, and returns how many there are."""
    left = defaultdict(float)
    for row in rows:
        for column in ("base_s", "time_s", "delta_s"):
            if row["depth"] < 2 and row[column] is not None:
                key = (row["app"], row["question"], row["base_config"], row["config"], column)
                left[key] += -row[column] if row["depth"] else row[column]
    assert not {key: seconds for key, seconds in left.items() if abs(seconds) > within_s}
    return len({key[:-1] for key in left})
