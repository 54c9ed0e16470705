import csv
import io
import json
import os
import pty
import subprocess
import time
from contextlib import suppress

import duckdb
import pytest

from gitledger.records import Result
from gitledger.render.table import write_table
from tests.support import GITLEDGER, run, wait_until

NASTY = '=cmd|"a,b" \x1b[31m\x9b\u202e\rend [bold]é'
TYPES = """select timestamptz '2026-01-31 09:30:00Z' t, [1, null] l, {'a': ['b']} s, map {'k': 1.5} m,
    'nan'::double f, interval 26 hours i, null n, '' e, -1 as minus, true b, 2 b"""


@pytest.fixture(scope="module")
def source(shared_repo):
    shared_repo.commit(NASTY + " and so on" * 20)
    shared_repo.ledger.update()
    return shared_repo


def on_terminal(repo, *arguments, typed=""):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*GITLEDGER, *arguments],
        cwd=repo.path,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"COLUMNS": "80", "TERM": "xterm"},
    )
    os.close(theirs)
    os.write(ours, typed.encode())
    screen = b""
    with suppress(OSError):
        while chunk := os.read(ours, 65536):
            screen += chunk
    os.close(ours)
    assert process.wait() == 0
    return screen.decode()


def test_json_is_exact_and_typed(source):
    assert source.json("sql", TYPES) == [
        {
            "t": "2026-01-31T09:30:00+00:00",
            "l": [1, None],
            "s": {"a": ["b"]},
            "m": {"k": 1.5},
            "f": None,
            "i": "P1DT2H0M0S",
            "n": None,
            "e": "",
            "minus": -1,
            "b": True,
            "b_1": 2,
        }
    ]
    line = source.run("sql", "select subject from commits", "--format", "jsonl").stdout
    assert line[:-1].isprintable()
    assert json.loads(line)["subject"].startswith(NASTY)
    assert source.json("sql", "from problems") == []


def test_csv(source, tmp_path):
    row = source.run("export", "--query", TYPES).stdout.splitlines()[1]
    assert row == '2026-01-31T09:30:00+00:00,"[1, null]","{""a"": [""b""]}","{""k"": 1.5}",,P1DT2H0M0S,,"",-1,true,2'
    for options, prefix in ((), "'"), (("--verbatim",), ""):
        done = source.run("export", "commits", "-o", tmp_path / "a.csv", *options)
        with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
            assert next(csv.DictReader(file))["subject"].startswith(prefix + NASTY)
        assert ("Guarded 1 cell" in done.stderr) == bool(prefix)


def test_an_unknown_extension_gets_csv_and_a_warning(source, tmp_path):
    done = source.run("export", "--query", "select 1 as n", "-o", tmp_path / "a.csv.gz")
    assert "no format for .gz" in done.stderr
    assert (tmp_path / "a.csv.gz").read_text().split() == ["n", "1"]


def test_parquet_and_all(source, tmp_path):
    source.run("export", "commits", "-o", tmp_path / "it's.PARQUET")
    with (tmp_path / "piped").open("wb") as file:
        subprocess.run(
            [*GITLEDGER, "export", "commits", "--format", "parquet"], cwd=source.path, stdout=file, check=True
        )
    source.run("export", "--all", "-o", tmp_path / "all", "--format", "parquet")
    deep = {"affected_releases", "blame", "ownership", "replaced_lines", "bug_origins", "function_changes", "functions"}
    deep.add("diff_lines")
    assert {path.stem for path in (tmp_path / "all").iterdir()} == {
        each["view"] for each in source.json("schema")
    } - deep
    for name in ("it's.PARQUET", "piped", "all/commits.parquet"):
        assert duckdb.read_parquet(str(tmp_path / name)).fetchall() == source.rows("from commits")


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_a_failed_export_leaves_the_old_file(source, tmp_path, name):
    (tmp_path / name).write_text("old")
    query = "select if(range < 50000, range, error('late')) from range(50001)"
    assert "late" in source.run("export", "--query", query, "-o", tmp_path / name, status=1).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_output_never_replaces_the_ledger(source):
    assert "part of the ledger" in source.run("export", "commits", "-o", source.ledger.path, status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("sql", "from commits"),
        ("sql", "select hash, date, author, subject from commits"),
        ("schema", "commits"),
        ("fixes",),
    ],
)
def test_tables_fit_a_terminal_and_send_it_no_escapes(source, arguments):
    screen = on_terminal(source, *arguments).split("\r\n")
    assert len(screen) > 2
    assert all(len(line) <= 80 and line.isprintable() for line in screen)


def test_tables_are_complete_when_piped(source):
    text = source.run("sql", "select hash, subject from commits").stdout
    assert source.head() in text
    assert "\\x1b[31m" in text
    assert text.count("and so on") == 20


def test_wide_characters_keep_columns_aligned():
    out = io.StringIO()
    write_table(Result(["name", "n"], [("漢字", 1), ("abcde", 22)]), out, 80)
    assert out.getvalue() == "name    n\n-----  --\n漢字    1\nabcde  22\n"


def test_where_a_query_comes_from(source, tmp_path):
    (tmp_path / "q.sql").write_bytes(b"\xef\xbb\xbf-- comment\r\nselect 6 * 7 as n;\r\n")
    assert source.json("sql", "--file", tmp_path / "q.sql") == [{"n": 42}]
    assert "42" in source.run("sql", input="select 6 * 7").stdout
    screen = on_terminal(source, "sql", typed="select nope;\nselect 6\n* 7;\n.quit\n")
    assert screen.index("gitledger schema") < screen.index("42")


def test_a_progress_bar_only_on_a_terminal(repo):
    repo.import_commits([("work", {})] * 600)
    assert "Reading commits" in on_terminal(repo, "index")
    assert repo.run("index", "--rebuild").stderr == ""


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("sql", "select nope from commits"), 1, "gitledger schema"),
        (("sql", "delete from raw.commits"), 1, "read-only"),
        (("sql", " -- nothing"), 1, "empty"),
        (("sql", "--file", "nowhere.sql"), 1, "nowhere.sql"),
        (("export", "comits"), 1, "Did you mean commits"),
        (("export", "commits", "-o", "no/folder.csv"), 1, "cannot write"),
        (("fixes", "--range", "nope..HEAD"), 1, "unknown revision 'nope'"),
        (("history", "--limit", "9" * 20), 2, "not in the range"),
        (("export",), 2, "give one of"),
        (("export", "--all"), 2, "needs a folder"),
        (("fixes", "--since", "whenever"), 2, "7d"),
        (("fixes", "--range", "a...b"), 2, "A..B"),
    ],
)
def test_mistakes(source, arguments, status, words):
    assert words in source.run(*arguments, status=status).stderr


def test_a_sum_stays_exact_in_parquet(source, tmp_path):
    source.run("export", "--query", 'select sum(9007199254740993) as total, 1 as "a.b"', "-o", tmp_path / "a.parquet")
    rows = duckdb.read_parquet(str(tmp_path / "a.parquet"))
    assert (rows.columns, rows.fetchall()) == (["total", "a.b"], [(9007199254740993, 1)])


def test_a_signal_stops_a_long_query_and_leaves_no_draft(source, tmp_path):
    query = "set threads = 1; select sum(hash(range)) from range(1000000000000)"
    with subprocess.Popen(
        [*GITLEDGER, "export", "--query", query, "-o", tmp_path / "a.csv"], cwd=source.path
    ) as process:
        try:
            wait_until(lambda: list(tmp_path.iterdir()))
            time.sleep(0.3)
            process.terminate()
            assert process.wait(timeout=10) == 130
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_ends_quietly(source):
    command = [*GITLEDGER, "export", "--query", "from range(10000000)"]
    with subprocess.Popen(command, cwd=source.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_reading_updates_first_but_status_and_no_update_do_not(unindexed_repo, tmp_path):
    repo = unindexed_repo
    assert "not indexed" in repo.run("status").stdout
    repo.commit()
    assert len(repo.json("sql", "from commits")) == 1
    assert "current;" in repo.run("status").stdout
    repo.commit()
    assert (
        repo.json("status")[0].items()
        >= {"is_current": False, "is_watched": False, "commit_count": 1, "problems": {}}.items()
    )
    done = run("export", "commits", "--no-update", "--db", repo.ledger.path, cwd=tmp_path)
    assert len(done.stdout.splitlines()) == 2


def test_a_repository_given_before_the_command_gets_a_hint(repo):
    assert "-C goes after the command" in repo.run("-C", ".", "status", status=2).stderr
