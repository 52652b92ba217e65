"""Aggregate a campaign from make_experiments.py with DuckDB.

usage: peer_experiments.py CAMPAIGN_DIR OUT_DIR

It reads the CSVs of loops, functions, threads, modules, metrics and facts, and writes them as
Parquet with statistics, scaling and compare tables for the loops and the functions. That is less
than loopfold does: it opens no page, JSON or Lua, takes every file to have the first one's columns,
and does no validation, matching, tests or fits.
"""

import sys
from pathlib import Path

import duckdb

from peer import PATH

FILES = {"lprof": "lprof_run_0/lprof_loops", "expert": "run_0/expert_loops",
         "functions": "lprof_run_0/lprof_functions", "modules": "lprof_run_0/lprof_modules",
         "threads": "lprof_run_0/lprof_categorization", "metrics": "run_0/global_metrics",
         "facts": "run_0/local_vars"}
TEXT = {"module", "function_name", "source_info", "level", "cats", "label_name", "name", "ID",
        "Module", "Source Location", "Source Function", "Level", "Metric", "Node", "Process",
        "Thread", "metric", "help", "value", "color", "details", ""}
RUN = "app, variant, threads, repeat"


def load(runs, table, name):
    """The types are given, as sniffing them would cost DuckDB more than reading."""
    pattern = f"*/*/*/*/shared/{name}.csv"
    header = next(runs.glob(pattern)).read_text().partition("\n")[0].split(";")
    types = {label or "unnamed": "VARCHAR" if label in TEXT else "FLOAT" for label in header}
    duckdb.sql(f"""
        CREATE TABLE raw_{table} AS FROM read_csv('{runs}/{pattern}', delim=';', header=true,
            columns={types}, quote='"', auto_detect=false, filename=true);
        CREATE TABLE labels_{table} AS SELECT filename, unnest(regexp_extract(filename, '{PATH}',
            ['app', 'variant', 'threads', 'repeat']))
            FROM (SELECT DISTINCT filename FROM raw_{table});
        CREATE VIEW {table} AS SELECT * EXCLUDE (filename)
            FROM raw_{table} JOIN labels_{table} USING (filename);""")


def reduce(table, part):
    """Returns the names of the tables that it makes."""
    duckdb.sql(f"""
        CREATE TABLE {table}_stats AS SELECT app, {part}, variant, threads::INT AS threads,
            count(*) AS n, avg(exc_time_s) AS mean, stddev(exc_time_s) AS stddev,
            min(exc_time_s) AS min, median(exc_time_s) AS median, max(exc_time_s) AS max,
            avg(exc_time_p) AS coverage FROM {table} GROUP BY ALL;
        CREATE VIEW {table}_scaling AS SELECT s.*, b.median / s.median AS speedup,
            b.median / s.median / s.threads AS efficiency FROM {table}_stats s
            JOIN (FROM {table}_stats WHERE threads = 1) b USING (app, {part}, variant);
        CREATE VIEW {table}_compare AS SELECT s.*, b.median / s.median AS speedup
            FROM {table}_stats s
            JOIN (FROM {table}_stats WHERE variant = 'v00') b USING (app, {part}, threads);""")
    return [f"{table}_{name}" for name in ("stats", "scaling", "compare")]


def main(runs, out):
    out.mkdir(parents=True, exist_ok=True)
    duckdb.sql("SET preserve_insertion_order = false")
    for table, name in FILES.items():
        load(runs, table, name)
    duckdb.sql(f"""
        CREATE VIEW loops AS FROM lprof LEFT JOIN (
            SELECT * EXCLUDE (ID, "Source Location", "Source Function", Level),
                ID[6:]::INT AS loop_id FROM expert) USING ({RUN}, module, loop_id)""")
    tables = ["loops", "functions", "modules", "threads", "metrics", "facts",
              *reduce("loops", "module, source_info"),
              *reduce("functions", "module, function_name")]
    for name in tables:
        duckdb.sql(f"COPY {name} TO '{out}/{name}.parquet' (COMPRESSION lz4)")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]) / "runs", Path(sys.argv[2]))
