"""Many repositories in one data set."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import duckdb
import psutil
import pytest

from benchmarks.trials import GITLEDGER
from gitledger import FixFilters, GitledgerError, Window, Workspace
from gitledger.store.views import unbuilt_views
from gitledger.workspace.executors import Processes
from tests.support import START, Repo, run, task, wait_until

COUNTS = "select repo, count(*) from commits group by repo order by repo"


@pytest.fixture
def src(tmp_path):
    (tmp_path / "src").mkdir()
    return tmp_path / "src"


def add(folder, name, *subjects, author="Ada"):
    repo = Repo.create(folder / name)
    for subject in subjects or ["start"]:
        repo.commit(subject, author=author)
    return repo


def ask(path, query=COUNTS, update=True, **options):
    with Workspace(path, **options).reading(update=update) as database:
        return list(database.ask(query).rows)


def partitions(folder):
    """The inode of each file, which changes when it is replaced."""
    return {str(file.parent.relative_to(folder)): file.stat().st_ino for file in folder.glob("*/repo=*/*.parquet")}


def states(path):
    return {each.repo: each.state for each in Workspace(path).status()}


class Counting(ThreadPoolExecutor):
    job_count = 0

    def submit(self, *arguments):
        self.job_count += 1
        return super().submit(*arguments)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """Two repositories with every view written. The tests only read it."""
    folder = tmp_path_factory.mktemp("indexed")
    api = add(folder, "api", "start", "fix: crash on empty input")
    api.git("tag", "v1.0")
    for status in ("ready", "done"):
        api.clock += 86_400
        api.commit(f"fix: leak when {status}", {"plan/a.md": task(status), "src/a.c": f"int {status};\n"})
    add(folder, "org/web", "start", "fix: wrong total", author="Bo")
    assert "2 repositories: 2 written, 0 removed" in run("index", "-W", folder).stdout
    return folder


def test_each_view_has_the_rows_and_types_of_the_ledgers(indexed):
    workspace = Workspace(indexed)
    views = [each.view for each in workspace.ledger("api").schema() if each.view not in unbuilt_views(())]
    assert sorted(folder.name for folder in workspace.folder.glob("[a-z]*")) == views
    with workspace.connect() as together, workspace.ledger("api").connect() as alone:
        for view in views:
            ours, theirs = (
                together.sql(f"from {view} where repo = 'api'"),
                alone.sql(f"select 'api' as repo, * from {view}"),
            )
            assert (ours.columns, ours.types) == (theirs.columns, theirs.types)
            assert ours.order("all").fetchall() == theirs.order("all").fetchall(), view
        assert together.sql("select max(duration) from status_periods").fetchall() == [(timedelta(hours=25),)]
        with pytest.raises(duckdb.Error, match="index -W PATH --with lines"):
            together.sql("select count(*) from blame").fetchall()


def test_the_commands_put_repo_first(indexed, tmp_path):
    def rows(*arguments):
        return json.loads(run(*arguments, "-W", indexed, "--format", "json").stdout)

    assert rows("schema", "fixes")[0]["column"] == "repo"
    assert [list(row.values())[:3] for row in rows("status")] == [
        ["api", "current", True],
        ["org/web", "current", True],
    ]
    [fix] = rows("fixes", "--author", "bo", "--patch")
    assert (next(iter(fix.items())), fix["subject"]) == (("repo", "org/web"), "fix: wrong total")
    assert "+int n" in fix["patch"]
    done = run("export", "-W", indexed, "--all", "-o", tmp_path)
    assert " blame, " in done.stderr
    assert (tmp_path / "commits.csv").read_text().startswith("repo,hash,")
    assert (
        "part of the data set"
        in run("export", "-W", indexed, "refs", "-o", indexed / ".gitledger/a.csv", status=1).stderr
    )
    assert "not both" in run("sql", "-W", indexed, "-C", indexed, "select 1", status=2).stderr


def test_fixes_take_every_filter(indexed, caplog):
    def subjects(window=None, **filters):
        found = Workspace(indexed).fixes(window or Window(), FixFilters(**filters))
        return [f"{repo} {fix.subject.split()[-1]}" for repo, fix in found]

    assert subjects() == ["api done", "api ready", "api input", "org/web total"]
    assert subjects(limit=1) == subjects(paths=["src"], limit=1) == ["api done"]
    assert subjects(confidence=1) == []
    next_day = datetime.fromtimestamp(START + 86_400, UTC)
    assert subjects(Window(since=next_day)) == ["api done", "api ready"]
    assert subjects(Window(until=next_day)) == ["api input", "org/web total"]
    assert subjects(Window(author="BO")) == ["org/web total"]
    assert subjects(paths=["*.c"]) == subjects()
    assert caplog.messages == []
    assert subjects(Window(range="v1.0..")) == ["api done", "api ready"]
    assert subjects(missing_from="v1.0") == ["api ready", "api done"]  # The later one mends the earlier one's line.
    assert set(caplog.messages) == {"left out org/web: unknown revision 'v1.0'"}
    with pytest.raises(GitledgerError, match="no repository can answer"):
        subjects(missing_from="v9")


def test_a_query_writes_only_its_views_and_only_what_changed(src):
    api, _ = add(src, "api"), add(src, "web", "one", "two")
    done = run("sql", "-W", src, "--format", "csv", "select repo, count(*) as files from commits group by 1 order by 1")
    assert (done.stdout, done.stderr) == ("repo,files\napi,1\nweb,2\n", "")
    before = partitions(src / ".gitledger")
    assert sorted(before) == ["commits/repo=api", "commits/repo=web"]
    assert (api.path / ".git/gitledger/ledger.duckdb").exists()

    with Counting() as executor:
        assert Workspace(src).update(executor, views=["commits"]).written == []
        assert executor.job_count == 0
    api.commit()
    assert states(src) == {"api": "behind", "web": "current"}
    assert ask(src) == [("api", 2), ("web", 2)]
    after = partitions(src / ".gitledger")
    assert [name for name in after if after[name] != before[name]] == ["commits/repo=api"]

    (src / ".gitledger/commits/repo=web/data.parquet").write_bytes(b"cut short")
    assert ask(src) == [("api", 2), ("web", 2)]


def test_settings_the_mailmap_and_another_writer_are_noticed(src):
    api, _ = add(src, "api", "behebt es"), add(src, "web", "behebt es")
    query = "select repo, author, is_fix from commits join classifications using (repo, hash) order by repo"
    assert ask(src, query) == [("api", "Ada", False), ("web", "Ada", False)]
    api.write({"gitledger.toml": 'fixes.keywords = ["behebt"]'})
    assert states(src) == {"api": "behind", "web": "current"}
    api.ledger.update()
    (src / "web/.mailmap").write_text("Countess <ada@example.com>\n")
    assert ask(src, query) == [("api", "Ada", True), ("web", "Countess", False)]


def test_a_script_runs_each_statement_once_and_sees_every_view_listed(src):
    add(src, "api")
    script = "create table t as select 1; insert into t values (2); select count(*) from t, refs where name = 'main'"
    assert ask(src, script) == [(2,)]
    with pytest.raises(duckdb.Error, match="late"):
        ask(src, "select case when range = 999999 then error('late') end from range(1000000); select 1")
    assert ("hotspots",) in ask(src, "show tables")
    assert sorted(partitions(src / ".gitledger")) == ["refs/repo=api"]


def test_a_broken_repository_is_named_and_keeps_its_rows(src):
    src.rmdir()
    add(src, ".")  # Git would take it for any damaged repository below.
    api, web = add(src, "api"), add(src, "web")
    api.git("worktree", "add", "-q", src / "a-linked-tree")
    add(src, "odd").write({"gitledger.toml": "refs = 1"})
    assert ask(src) == [(".", 1), ("api", 1), ("web", 1)]
    head = (api.path / ".git/HEAD").rename(api.path / "HEAD")
    web.commit()

    done = run("index", "-W", src, status=1)
    assert "api: not a git repository" in done.stderr
    assert "odd: " in done.stderr
    assert "expected a list" in done.stderr
    done = run("sql", "-W", src, "--format", "csv", "select repo, count(*) from file_changes group by 1 order by 1")
    assert done.stdout.split()[1:] == [".,1", "api,1", "web,2"]
    assert done.stderr.count("api is broken") == 1
    assert states(src) == {".": "current", "api": "broken", "odd": "broken", "web": "current"}

    head.rename(api.path / ".git/HEAD")
    assert list(Workspace(src).update(views=()).failures) == ["odd"]
    (file := web.ledger.path.resolve()).chmod(0o600)
    file.write_bytes(b"junk")
    assert list(Workspace(src).update(views=()).failures) == ["odd", "web"]


def test_a_repository_that_is_gone_leaves(src):
    add(src, "api"), add(src, "web")
    ask(src, "from commits, refs")
    shutil.rmtree(src / "api")
    assert states(src) == {"api": "gone", "web": "current"}
    assert Workspace(src).update(views=()).removed == ["api"]
    assert sorted(partitions(src / ".gitledger")) == ["commits/repo=web", "refs/repo=web"]
    shutil.rmtree(src / "web")
    with pytest.raises(GitledgerError, match="there is no repository in"):
        ask(src)
    assert ask(src, update=False) == [("web", 1)]


def test_a_partition_with_no_entry_is_not_counted(src):
    add(src, "api")
    ask(src)
    shutil.rmtree(src / ".gitledger/_repos")
    (src / "api").rename(src / "web")
    assert ask(src) == [("web", 1)]


def test_workspaces_in_one_folder_keep_apart(src, tmp_path, caplog):
    add(src, "api"), add(src, "web")
    (listing := src / "one.txt").write_text("api\n")
    assert (ask(src), ask(listing)) == ([("api", 1), ("web", 1)], [("api", 1)])
    assert (ask(src, update=False), caplog.messages) == ([("api", 1), ("web", 1)], [])
    assert ask(listing, db=src / ".gitledger") == [("api", 1)]
    assert "another workspace" in caplog.text

    (tmp_path / "mine/_scratch").mkdir(parents=True)
    with pytest.raises(GitledgerError, match="files that a data set would replace"):
        ask(src, db=tmp_path / "mine")


def test_names_stay_names_and_a_repository_counts_once(tmp_path):
    src = tmp_path / "it's [a=b] *"
    repo = add(src, "main")
    repo.git("worktree", "add", "-q", src / "a-linked-tree")
    (src / "a-link").symlink_to(repo.path)
    (src / "loop").symlink_to(src)
    names = ["007", "NULL", "a/b 'c\" %41=é;--", "main.git", "what?"]
    for name in names:
        repo.git("clone", "-q", "--bare", ".", src / f"{name.removesuffix('.git')}.git")
    add(src, "/".join(["long" * 20] * 4))
    assert list(Workspace(src).update(views=["commits"]).failures.values()) == [
        "its name is too long for a partition's folder"
    ]
    assert [name for name, _ in ask(src)] == sorted([*names, "main"])


def test_a_list_is_read_as_people_save_it(src, tmp_path):
    add(src, "api"), add(tmp_path, "far away")
    listing = src / "repos.txt"
    listing.write_bytes(f"\ufeffapi/\r\n\r\n# A remark\r\n ./api/.git \r\n{tmp_path}/far away\r\n".encode())
    assert ask(listing) == [("../far away", 1), ("api", 1)]
    assert (src / ".gitledger/commits").is_dir()
    shutil.rmtree(src / "api")
    assert Workspace(listing).update(views=()).failures == {"api": f"there is no folder {src}/api"}
    assert ask(listing) == [("../far away", 1)]
    listing.write_text("api\n", encoding="utf-16")
    with pytest.raises(GitledgerError, match="not UTF-8"):
        ask(listing)


def test_a_repository_that_cannot_be_written_has_its_ledger_in_the_data_set(src, tmp_path):
    (add(src, "api").path / ".git/gitledger").write_text("Permissions would not stop root.")
    assert ask(src, db=tmp_path / "data") == [("api", 1)]
    assert Workspace(src, tmp_path / "data").ledger("api").path.is_relative_to(tmp_path / "data")
    assert not (src / ".gitledger").exists()


def test_a_person_has_one_name_in_all_repositories(src):
    def commit_as(repo, *authors):
        for author in authors:
            repo.git("commit", "-q", "--allow-empty", "-m", "change", "--author", author)

    commit_as(Repo.create(src / "api"), "ada <ada@example.com>", "Alex <alex@example.com>")
    query = "select person, list(repo order by repo) from commits group by person order by person"
    assert ask(src, query) == [("Alex", ["api"]), ("ada", ["api"])]
    commit_as(Repo.create(src / "web"), "Ada Lovelace <ada@example.com>", "Alex <alex@example.org>")
    assert ask(src, query) == [
        ("Ada Lovelace", ["api", "web"]),
        ("Alex <alex@example.com>", ["api"]),
        ("Alex <alex@example.org>", ["web"]),
    ]
    commit_as(Repo.create(src / "ops"), "Bob Ray <team@example.com>", "Cy Dee <team@example.com>")
    commit_as(Repo(src / "web"), "Zed Fox <team@example.com>")
    assert ask(src, "select person from commits where author = 'Bob Ray'") == [("Bob Ray",)]
    commit_as(Repo(src / "api"), "Claude Opus 4 <noreply@anthropic.com>")
    commit_as(Repo(src / "web"), "Claude <claude@dupont.fr>")
    claudes = "select person, agent from commits where author like 'Claude%' order by repo"
    assert ask(src, claudes) == [("Claude", "Claude"), ("Claude <claude@dupont.fr>", None)]


def test_a_deep_layer_is_built_for_all_when_a_query_needs_it(src):
    add(src, "api").ledger.update(layers=["lines"])
    add(src, "web")
    query = "select repo, person from ownership order by repo"
    Workspace(src).update(views=["ownership"])
    with pytest.raises(GitledgerError, match="not built in every repository"):
        ask(src, query, update=False)
    assert ask(src, query) == [("api", "Ada"), ("web", "Ada")]
    add(src, "www")
    Workspace(src).update(views="ownership")
    assert len(ask(src, query, update=False)) == 3
    Workspace(src).update(views=(), without=["lines"])
    assert partitions(src / ".gitledger") == {}


def test_without_an_update_what_is_missing_or_old_is_said(src, caplog):
    api = add(src, "api", "one", "two")
    with pytest.raises(GitledgerError, match="there is no data set"):
        ask(src, update=False)
    ask(src)
    with pytest.raises(GitledgerError, match="refs has not been written"):
        ask(src, "from refs", update=False)
    api.commit()
    api.clone("cut", "--depth=1")
    ask(src, "from refs")
    caplog.clear()
    assert ask(src, update=False) == [("api", 2)]
    shallow, old = caplog.messages
    assert shallow.endswith("`git fetch --unshallow`: cut")
    assert old == "commits is old or missing, until `gitledger index -W`, for: api, cut"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_run_leaves_no_process_and_resumes(src, number):
    for name in "abc":
        add(src, name)
    with subprocess.Popen([*GITLEDGER, "index", "-W", src, "--jobs", "1"], stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(b'"commits":' in file.read_bytes() for file in src.glob(".gitledger/_repos/*")), 120)
        workers = psutil.Process(process.pid).children()
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert workers
    wait_until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    before = partitions(src / ".gitledger")
    with duckdb.connect() as connection:
        for partition in before:
            connection.read_parquet(str(src / ".gitledger" / partition / "data.parquet")).fetchall()

    assert Workspace(src).update(views=["commits"]).written == ["b", "c"]
    assert before.items() <= partitions(src / ".gitledger").items()
    assert ask(src) == [("a", 1), ("b", 1), ("c", 1)]


def test_cancelled_work_is_an_error_that_blames_no_repository(src):
    class Lost(ThreadPoolExecutor):
        def submit(self, job):
            (future := Future()).cancel()
            future.set_running_or_notify_cancel()
            return future

    add(src, "api")
    with Lost() as executor, pytest.raises(GitledgerError, match="cancelled"):
        Workspace(src).update(executor)
    assert states(src) == {"api": "not indexed"}


def test_a_process_that_dies_fails_only_its_own_job():
    with Processes(1) as processes:
        dying, living = processes.submit(os._exit, 1), processes.submit(abs, -2)
        assert "killed" in str(dying.exception())
        assert living.result() == 2


def test_a_repository_that_lacks_an_object_is_current_until_that_arrives(src):
    bring_back = add(src, "api").lose("HEAD:counter.c")
    added = "select additions from file_changes"
    assert (ask(src, added), Workspace(src).status()[0].state) == ([(None,)], "current")
    bring_back()
    assert (Workspace(src).status()[0].state, ask(src, added)) == ("behind", [(1,)])
