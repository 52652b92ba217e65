"""The JSON Schema accepts the job files that the program accepts, and no others."""

import json

import jsonschema
import pytest

from support import ROOT, loopfold, loops_report, write

SCHEMA = json.loads((ROOT / "tools/packaging/job.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
INPUTS = ["v{variant}-t{threads}.tsv"]


def labelled(labels):
    return {"inputs": [{"path": "v1-t1.tsv", "labels": labels}]}


def test_the_schema_is_one():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("path", sorted((ROOT / "jobs").glob("*.json")), ids=lambda path: path.name)
def test_the_shipped_jobs_are_valid(path):
    VALIDATOR.validate(json.loads(path.read_text()))


@pytest.mark.parametrize("job, valid", [
    ({"inputs": INPUTS, "$schema": "job.schema.json", "output": "other.h5"}, True),
    ({"inputs": INPUTS, "scaling": {}}, True),
    ({"inputs": INPUTS, "scaling": {"over": "threads", "mode": "weak"}}, True),
    ({"inputs": INPUTS, "compare": {"by": "variant", "baseline": 1, "threshold": 2.5}}, True),
    ({"inputs": INPUTS, "compare": {"by": ["variant", "threads"], "baseline": ["1", 2]}}, True),
    ({"inputs": [{"path": "v1-t1.tsv", "runs": {"run_0": {"memory": "hbm"}}}]}, True),
    (labelled({"a.b-c": 1.5, "fast": True, "threads": "4", "processes": 2}), True),
    ({}, False),
    ({"inputs": "v1-t1.tsv"}, False),
    ({"inputs": [""]}, False),
    ({"inputs": [{"labels": {}}]}, False),
    ({"inputs": [{"path": "v1-t1.tsv", "label": {}}]}, False),
    ({"inputs": [{"path": "v1-t1.tsv", "runs": {"run_0": "hbm"}}]}, False),
    ({"inputs": INPUTS, "ouput": "other.h5"}, False),
    ({"inputs": INPUTS, "scaling": {"mode": "medium"}}, False),
    ({"inputs": INPUTS, "compare": {"by": []}}, False),
    ({"inputs": INPUTS, "compare": {"threshold": -1}}, False),
    ({"inputs": INPUTS, "compare": {"threshold": "5"}}, False),
    (labelled({"name": "x"}), False),
    (labelled({"a b": "x"}), False),
    (labelled({"a": ""}), False),
    (labelled({"a": None}), False),
    (labelled({"threads": 0}), False),
    (labelled({"threads": "many"}), False),
])
def test_the_schema_and_the_program_agree(tmp_path, job, valid):
    for name in ("v1-t1", "v1-t2", "v2-t1", "v2-t2"):
        write(tmp_path / f"{name}.tsv", loops_report([("k.c:1-5", 10)]))
    assert VALIDATOR.is_valid(job) == valid
    loopfold("aggregate", "-j", write(tmp_path / "job.json", job), "-o", tmp_path / "store.h5",
             status=0 if valid else 2)
