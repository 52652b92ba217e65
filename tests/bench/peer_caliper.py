"""Loads a folder of spot's .cali files in plain Python, as a user without loopfold might.

It finds each region's exclusive time on the mean rank, and its statistics over the runs of a
program. It checks nothing, compares nothing and writes no store.
"""

import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path

NAME, PROPERTIES, NESTED = "8", "10", 256
TOTAL = "sum#inclusive#sum#time.duration"
TOKEN = re.compile(r"((?:[^\\,=]|\\.)*)([,=]|$)")


def fields(line: str) -> dict[str, list[str]]:
    if "\\" not in line:
        return {key: values for key, *values in (part.split("=") for part in line.split(","))}
    found, values = {}, []
    for text, separator in TOKEN.findall(line):
        values.append(re.sub(r"\\(.)", r"\1", text))
        if separator != "=":
            found[values[0]], values = values[1:], []
    return found


def load(file: Path) -> tuple[dict[str, str], dict[tuple[str, ...], float]]:
    """The metadata, and the exclusive seconds by path."""
    nodes: dict[str, tuple[str, str, str]] = {}
    nested: set[str] = set()
    metadata: dict[str, str] = {}
    times: dict[tuple[str, ...], float] = defaultdict(float)

    def chain(node: str) -> list[tuple[str, str]]:
        entries = []
        while node in nodes:
            attribute, value, node = nodes[node]
            entries.append((attribute, value))
        return entries[::-1]

    for line in file.read_text(errors="replace").splitlines():
        record = fields(line)
        if record["__rec"] == ["node"]:
            node, attribute = record["id"][0], record["attr"][0]
            nodes[node] = attribute, record.get("data", [""])[0], record.get("parent", [""])[0]
            if attribute == NAME and int(dict(chain(node)).get(PROPERTIES, 0)) & NESTED:
                nested.add(node)
            continue
        entries = [entry for node in record.get("ref", []) for entry in chain(node)]
        if record["__rec"] == ["globals"]:
            metadata.update((nodes[attribute][1], value) for attribute, value in entries)
            continue
        path = tuple(value for attribute, value in entries if attribute in nested)
        for attribute, value in zip(record["attr"], record["data"]):
            if nodes[attribute][1] == TOTAL:
                times[path] += float(value)
                if len(path) > 1:
                    times[path[:-1]] -= float(value)
    ranks = int(metadata.get("mpi.world.size", 1))
    return metadata, {path: time / ranks for path, time in times.items()}


def main() -> None:
    samples = defaultdict(list)
    files = sorted(Path(sys.argv[1]).rglob("*.cali"))
    for file in files:
        metadata, times = load(file)
        for path, time in times.items():
            samples[metadata.get("cmdline", "").split(",")[0], path].append(time)
    rows = [(key, min(times), statistics.median(times), statistics.fmean(times), max(times))
            for key, times in samples.items()]
    print(f"{len(files)} files, {len(rows)} regions")


if __name__ == "__main__":
    main()
