"""`export --state`. The state machine holds it to every view under all its steps."""

import csv
import io
import json
import os
import re
import sqlite3
import subprocess
import sys

import duckdb
import pytest

from gitledger import Workspace
from gitledger.errors import QueryError, StateError
from tests.later_release import LaterRelease
from tests.support import GITLEDGER, Repo, run, task
from tests.warehouses import MANUAL, SQLITE_SCRIPT, Warehouses, apply_to_duckdb


@pytest.fixture
def repo(repo):
    repo.commit("One")
    return repo


@pytest.fixture
def state(tmp_path):
    (tmp_path / "states").mkdir()
    return tmp_path / "states/it's [1].state"


def changes(repo, state, *arguments):
    rows = repo.json("export", *(arguments or ["commits"]), "--state", state)
    return sorted((row["_change"], row.get("subject") or row["hash"]) for row in rows)


def read_back(path):
    readers = {
        ".csv": lambda: list(csv.DictReader(io.StringIO(path.read_text()))),
        ".json": lambda: json.loads(path.read_text()),
        ".jsonl": lambda: list(map(json.loads, path.read_text().splitlines())),
        ".parquet": lambda: [dict(row) for (row,) in duckdb.sql(f"select each from '{path}' as each").fetchall()],
    }
    return readers[path.suffix]()


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl", "parquet"])
def test_inserts_updates_and_deletes_in_each_format(repo, state, tmp_path, ending):
    def export():
        repo.run("export", "commits", "--state", state, "-o", out := tmp_path / f"out.{ending}")
        return {row["_change"]: row for row in read_back(out)}

    doomed = repo.commit("Doomed")
    assert list(export()) == ["insert"]
    written = state.stat().st_mtime_ns
    assert (export(), state.stat().st_mtime_ns) == ({}, written)
    repo.git("reset", "--hard", "HEAD~1")
    repo.write({".mailmap": "Ada L <ada@example.com>"})
    repo.commit("Two")
    rows = export()
    assert list(rows["insert"]) == ["_change", *(each.column for each in repo.ledger.columns("commits"))]
    assert (rows["insert"]["subject"], rows["update"]["subject"], rows["update"]["author"]) == ("Two", "One", "Ada L")
    assert {name: value for name, value in rows["delete"].items() if value} == {"_change": "delete", "hash": doomed}
    assert export() == {}
    assert list(state.parent.iterdir()) == [state]


def test_with_nothing_new_the_columns_are_still_there(repo, state):
    first, second = (repo.run("export", "refs", "--state", state).stdout.splitlines() for _ in range(2))
    assert (len(first), second) == (3, ["_change,name,full_name,kind,hash"])


def test_small_changes_add_up_and_a_row_may_come_back(repo, state, tmp_path):
    """The state keeps recent changes apart until they are an eighth of all."""
    table, held = tmp_path / "rows.csv", {}
    query = f"select id::integer as id, text from read_csv('{table}', header = true, all_varchar = true)"
    rows = dict.fromkeys(range(64), "a")
    for step in [{}, {1: "b"}, {1: "a", 2: None}, {2: "a", 99: "a"}, {99: None, 1: "b"}, {3: "c"}, {2: None}, {}]:
        rows = {key: text for key, text in (rows | step).items() if text}
        table.write_text("id,text\n" + "".join(f"{key},{text}\n" for key, text in rows.items()))
        with repo.ledger.changes(query=query, key="ID", state=state) as found:
            sent = list(found.rows)
        assert len(sent) == len(step) or not held
        for change, key, text in sent:
            assert (change == "insert") == (key not in held)
            held = {key: text for key, text in (held | {key: text}).items() if text}
        assert held == rows


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("null::int[]", "[]::int[]"),
        ("[[1], [2]]", "[[1, 2]]"),
        ("null::varchar", "''"),
        ("0::hugeint", "-1::hugeint"),
        ("interval 1 day", "interval 1 month"),
        ("{'a': null::varchar}", "{'a': 'NULL'}"),
        ("'aaaaaaa0bbbbbbb0'", None),
    ],
)
def test_values_that_duckdbs_hash_takes_for_equal_are_told_apart(repo, state, tmp_path, before, after):
    if not after:
        pairs = "select format('aaaaaaa{}bbbbbbb{}', chr(48 + range::int // 70), chr(48 + range::int % 70)) as text"
        alike = f"from ({pairs} from range(1, 4900)) where hash(text) = hash({before}) and text not like '%\\%'"
        after = repr(duckdb.sql(alike).fetchall()[0][0])
    flag = tmp_path / "flag"
    query = f"select 1 as id, case when content = '' then {before} else {after} end as value from read_text('{flag}')"
    for text, change in (("", "insert"), ("x", "update")):
        flag.write_text(text)
        assert [row["_change"] for row in repo.json("export", "--query", query, "--key", "id", "--state", state)] == [
            change
        ]


def test_a_key_may_have_nulls_odd_names_and_any_type(repo, state):
    query = """set variable n = 1; select null::varchar as "a ""b", 170141183460469231731687303715884105727 as {}, date,
        subject from commits; -- The end.""".replace("{}", '"{big}"')
    options = ("export", "--query", query, "--key", 'a "b,{big}, date', "--state", state)
    repo.commit("Two")
    [row] = [row for row in repo.json(*options) if row["subject"] == "Two"]
    repo.git("reset", "--hard", "HEAD~1")
    assert repo.json(*options) == [row | {"_change": "delete", "subject": None}]


def test_views_whose_rows_repeat_have_a_key_too(repo, tmp_path):
    repo.commit("Twice\n\nAcked-by: Bo\nAcked-by: Bo", {"a.md": task(body="- [ ] same\n- [x] same\n")})
    repo.ledger.update()
    Warehouses(repo, tmp_path).assert_sqlite_follows("trailers", "criteria_changes")
    assert repo.column(
        "select occurrence from trailers union all select occurrence from criteria_changes order by 1"
    ) == [1, 1, 2, 2]


def test_what_is_cut_short_comes_again_and_is_taken_back_if_need_be(repo, state):
    changes(repo, state)
    remembered = state.read_bytes()
    brief = repo.commit("Brief")
    repo.write({".git/info/exclude": ".mailmap", ".mailmap": "Ada L <ada@example.com>"})
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [*GITLEDGER, "export", "commits", "--state", state]
        assert subprocess.run(command, cwd=repo.path, stdout=full, stderr=subprocess.DEVNULL).returncode == 1
    assert state.read_bytes() == remembered
    with (
        pytest.raises(QueryError, match="not all changes were read"),
        repo.ledger.changes("commits", state=state) as found,
    ):
        assert next(iter(found.rows))[0] in ("insert", "update")
    assert state.read_bytes() == remembered

    # Somebody may have taken those rows, and now the view is as the state has it.
    repo.git("reset", "--hard", "HEAD~1")
    repo.write({".mailmap": None})
    assert changes(repo, state) == [("delete", brief), ("update", "One")]
    assert changes(repo, state) == []
    assert list(state.parent.iterdir()) == [state]


def test_a_first_export_that_is_cut_short_leaves_no_state(repo, state):
    repo.run("export", "commits", "--state", state, "-o", "nowhere/out.csv", status=1)
    assert not state.exists()
    assert changes(repo, state) == [("insert", "One")]


def test_an_export_that_failed_may_be_tried_with_another_key(repo, state):
    options = ("--query", "from commits", "--key")
    repo.run("export", *options, "subject", "--state", state, "-o", "nowhere/out.csv", status=1)
    assert changes(repo, state, *options, "hash") == [("insert", "One")]
    assert "has the key hash, and not date" in repo.run("export", *options, "date", "--state", state, status=1).stderr


def test_new_columns_make_every_row_an_update(repo, state, tmp_path):
    changes(repo, state)
    later = LaterRelease(tmp_path / "later")
    later.edit("sql/overview/views/commits.sql", "    agent\nfrom", "    agent,\n    null::varchar as path\nfrom")
    for options in (["--no-update"], []):  # The first reads a copy in memory, and the second has nothing to add.
        rows = json.loads(later.run(repo, "export", "commits", "--state", state, "--format=json", *options).stdout)
        assert [(row["_change"], row["path"]) for row in rows] == [("update", None)] * bool(options)


def test_a_state_serves_its_own_view_in_any_clone_and_nothing_else(repo, state, tmp_path):
    changes(repo, state)
    remembered = state.read_bytes()
    (other := Repo.create(tmp_path / "other")).commit("Unrelated")
    for where, arguments, cause in [
        (repo, ["fixes"], "belongs to the view commits, and not to the view fixes"),
        (repo, ["--all", "-o", tmp_path / "all"], "and not to all views"),
        (repo, ["--query", "from commits", "--key", "hash"], "and not to the query from commits"),
        (other, ["commits"], "belongs to another repository"),
        (other, ["commits", "-W", tmp_path], "belongs to another repository or workspace"),
    ]:
        done = where.run("export", *arguments, "--state", state, status=1)
        assert (cause in done.stderr, done.stdout, state.read_bytes()) == (True, "", remembered)
    (clone := repo.clone("clone")).commit("Two")
    assert changes(clone, state, "COMMITS") == [("insert", "Two")]


def test_damage_anywhere_in_a_state_is_an_error(repo, state):
    changes(repo, state)
    whole = state.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), len(whole) // 12)]
    for content in (b"", b"a,b\n", whole[:33], whole[:-1], whole + b"\n", *flipped):
        state.write_bytes(content)
        with pytest.raises(StateError, match="is damaged"), repo.ledger.changes("commits", state=state):
            pass
        assert state.read_bytes() == content


def test_wrong_use_is_named_and_writes_nothing(repo, state):
    repo.commit("Two")
    for status, arguments, cause in [
        (2, ["--query", "from commits"], "give --key"),
        (2, ["commits", "--key", "hash"], "--key goes with"),
        (2, ["commits", "-o", state], "a file of its own"),
        (1, ["--query", "from commits", "--key", "hsah"], "Did you mean hash"),
        (1, ["--query", "from commits", "--key", "author"], "several rows have the key {'author': Ada}"),
        (1, ["--query", "select 1 as _change", "--key", "_change"], "another name"),
    ]:
        assert cause in repo.run("export", *arguments, "--state", state, status=status).stderr
    assert "part of the ledger" in repo.run("export", "commits", "--state", repo.ledger.path, status=1).stderr
    assert "cannot write the state" in repo.run("export", "commits", "--state", "nowhere/state", status=1).stderr
    assert (
        "is closed" in repo.run("export", "commits", "--state", state, status=2, preexec_fn=lambda: os.close(1)).stderr
    )
    assert list(state.parent.iterdir()) == []
    with repo.ledger.changes("commits", state=state) as found:
        assert "another export is using" in repo.run("export", "commits", "--state", state, status=1, timeout=60).stderr
        list(found.rows)


def test_a_view_of_a_deep_layer_is_built_first(repo, state):
    assert [row["_change"] for row in repo.json("export", "blame", "--state", state)] == ["insert"]
    assert repo.json("export", "blame", "--state", state) == []


def test_other_settings_for_a_ledger_with_no_repository_change_its_rows(repo, state, tmp_path):
    repo.ledger.update()
    (tmp_path / "settings.toml").write_text("roles.test = ['*.c']")
    options = ("export", "file_changes", "--state", state, "--db", repo.ledger.path, "--no-update")
    for more, change in (([], "insert"), (["--config", "settings.toml"], "update"), ([], "update")):
        assert run(*options, *more, cwd=tmp_path).stdout.splitlines()[1].startswith(change)


def test_a_workspace_has_the_repository_in_each_key(repo, state, tmp_path):
    fork, warehouse = repo.clone("fork"), duckdb.connect()
    workspace = Workspace(tmp_path)
    assert workspace.view("commits").key == ["repo", "hash"]
    for step, count in [
        (lambda: None, 2),
        (lambda: fork.git("commit", "--amend", "-m", "Other"), 2),
        (lambda: None, 0),
    ]:
        step()
        run("export", "commits", "-W", tmp_path, "--state", state, "-o", out := state.with_name("out.parquet"))
        assert len(read_back(out)) == count
        apply_to_duckdb(warehouse, "commits", ["repo", "hash"], out)
        assert warehouse.sql("from commits order by all").fetchall() == workspace.sql("from commits order by all").rows
    with workspace.changes(
        query="select distinct repo from commits", key=["repo"], state=state.with_name("other")
    ) as found:
        assert sorted(found.rows) == [("insert", "fork"), ("insert", "repo")]


def test_the_manuals_recipes_run_as_they_stand(repo, tmp_path):
    [shell] = re.findall(r"```sh\n(test -e.*?)```", MANUAL, re.DOTALL)
    [apply] = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)
    # DuckDB's Python package stands in for its command.
    client = "import duckdb, sys; duckdb.connect(sys.argv[2]).execute(sys.stdin.read()).fetchall()"
    functions = f'gitledger() {{ "$PYTHON" -m gitledger "$@"; }}; duckdb() {{ "$PYTHON" -c "{client}" "$@"; }}\n'
    repo.write({".git/info/exclude": "*.*\n!*.c", "apply.sql": "fails"})

    def run_both():
        subprocess.run([sys.executable, "-c", SQLITE_SCRIPT], cwd=repo.path / "sqlite", check=True)
        environment = os.environ | {"PYTHON": sys.executable}
        return subprocess.run(["sh", "-c", functions + shell], cwd=repo.path, env=environment, capture_output=True)

    (repo.path / "sqlite").mkdir()
    assert run_both().returncode
    repo.write({"apply.sql": apply})
    repo.git("commit", "--amend", "-m", "Other")
    assert [run_both().returncode for _ in range(2)] == [0, 0]
    for warehouse in (
        duckdb.connect(repo.path / "warehouse.duckdb"),
        sqlite3.connect(repo.path / "sqlite/warehouse.sqlite"),
    ):
        assert warehouse.execute("select subject from commits").fetchall() == [("Other",)]
        warehouse.close()
