"""Dask writes a workspace's data set, and Spark, polars and DuckDB read it as it is. All run on loopback."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec

import duckdb
import polars
import pytest
from distributed import Client, LocalCluster

from benchmarks.trials import GITLEDGER
from gitledger import Workspace
from tests.support import ROOT, Repo, lines, run, task, wait_until

NAMES = ["api", "null", "org/it's 100% é"]
# Java outlives a session that is stopped, so Spark gets a process of its own.
SPARK = """
import json, pathlib, sys
from pyspark.sql import SparkSession

builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
spark = builder.config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1").getOrCreate()
views = pathlib.Path(sys.argv[1]).glob("[a-z]*")
print(json.dumps({view.name: sorted(row.repo for row in spark.read.parquet(str(view)).collect()) for view in views}))
exec(sys.argv[2])
print(json.dumps(sorted(row.repo for row in fixes.collect())))
"""
NUMBERS = ["3.1", "3.10"]
LAYERS = ["lines", "functions", "diffs"]


@pytest.fixture(scope="module")
def unindexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unindexed")
    for number, name in enumerate(NAMES):
        repo = Repo.create(folder / name)
        repo.commit("feat(auth): log in", {"plan/a.md": task(body="- [ ] one\n"), "src/a.py": "def a():\n  return 1\n"})
        repo.git("tag", "v1.0")
        repo.commit("fix(auth): crash in T-1 (#2)", {"src/a.py": "def a():\n  return 2\n", "b.py": lines(number + 1)})
        repo.commit("Finish", {"plan/a.md": task("done", body="- [x] one\n")})
    return folder


@pytest.fixture(scope="module")
def local(unindexed, tmp_path_factory):
    workspace = Workspace(shutil.copytree(unindexed, tmp_path_factory.mktemp("local") / "src"))
    assert workspace.update(layers=LAYERS).failures == {}
    return workspace


@pytest.fixture(scope="module")
def numbered(local, tmp_path_factory):
    """A data set whose names look like numbers, with a copy beside a partition. Each repository has one fix."""
    folder = tmp_path_factory.mktemp("numbered")
    for name in NUMBERS:
        partition = shutil.copytree(local.folder / "fixes/repo=api", folder / f".gitledger/fixes/repo={name}")
    shutil.copy(partition / "data.parquet", partition / "data (conflicted copy).parquet")
    return folder


def manual_lines(engine):
    manual = (ROOT / "docs/workspaces.md").read_text()
    return "\n".join(re.findall(rf"(?m)^(?:files = |(?:fixes = )?{engine}\.).*", manual))


def all_rows(workspace):
    with workspace.connect() as connection:
        views = [name for (name,) in connection.sql("show tables").fetchall()]
        timeless = "columns(lambda name: name != 'observed_at')"
        return {view: connection.sql(f"select {timeless} from {view} order by all").fetchall() for view in views}


def repo_of_each_row(workspace):
    found = {view: [row[0] for row in rows] for view, rows in all_rows(workspace).items()}
    assert found["status_periods"] == sorted(NAMES * 2)
    return found


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_data(unindexed, local, tmp_path):
    src = shutil.copytree(unindexed, tmp_path / "src")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options, local_directory=tmp_path) as cluster, Client(cluster) as client:
        pids = client.run(os.getpid)
        command = [
            "index",
            "-W",
            src,
            "--scheduler",
            cluster.scheduler_address,
            *(f"--with={layer}" for layer in LAYERS),
        ]
        with subprocess.Popen([*GITLEDGER, *command], stderr=subprocess.PIPE, text=True) as process:
            generations = src / "api/.git/gitledger/ledger.duckdb.d"
            wait_until((generations / "scratch").exists, 120)
            writer = int((generations / "writer.lock").read_text())
            assert writer in pids.values()
            os.kill(writer, signal.SIGKILL)
            assert process.wait(200) == 0, process.stderr.read()
    assert all(each.is_current and each.view_count == len(all_rows(local)) for each in Workspace(src).status())
    assert all_rows(Workspace(src)) == all_rows(local)


def test_a_scheduler_needs_a_workspace_and_an_address(unindexed):
    assert "needs a workspace" in run("index", "--scheduler", "x", status=2).stderr
    assert "cannot reach a Dask scheduler" in run("index", "-W", unindexed, "--scheduler", "no://", status=1).stderr


def test_polars_and_duckdb_read_every_view(local):
    for view, repos in repo_of_each_row(local).items():
        assert sorted(polars.scan_parquet(local.folder / view, hive_partitioning=True).collect()["repo"]) == repos
        with duckdb.connect() as connection:
            rows = connection.sql(f"select repo, * from '{local.folder}/{view}/*/*.parquet'").fetchall()
        assert sorted(row[0] for row in rows) == repos


def test_the_manuals_lines_keep_names_apart_and_read_no_copy(numbered, monkeypatch):
    monkeypatch.chdir(numbered)
    with duckdb.connect() as connection:
        names = {"polars": polars, "duckdb": connection}
        exec(manual_lines("polars"), names)
        assert sorted(names["fixes"].collect()["repo"]) == NUMBERS
        exec(manual_lines("duckdb"), names)
        assert sorted(repo for (repo,) in names["fixes"].select("repo").fetchall()) == NUMBERS


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("pyspark"), reason="PySpark is not installed; .ci/run installs it and Java")
def test_spark_reads_every_view(local, numbered):
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "LC_ALL": "C.UTF-8"}
    command = [sys.executable, "-c", SPARK, local.folder, manual_lines("spark")]
    done = subprocess.run(command, capture_output=True, cwd=numbered, env=environment)
    assert done.returncode == 0, done.stderr.decode()
    assert list(map(json.loads, done.stdout.splitlines()[-2:])) == [repo_of_each_row(local), NUMBERS]
