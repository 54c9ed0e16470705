"""A new work tree or clone starts from another ledger, and ends as a fresh index would."""

import shutil

import duckdb
import pytest

from gitledger import Ledger
from tests.later_release import work_done
from tests.released import make_history, unpack_ledger
from tests.support import Repo, assert_equals_fresh_index, lines, task
from tests.traces import traces

PRIVATE = "privateXq7Zk9"


@pytest.fixture(scope="module")
def original(shared_repo):
    """Its ledger has `lines`, a trunk, events, an orphan, and a branch that a clone of main lacks."""
    repo = shared_repo
    repo.commit("Plan", {"plan/a.md": task(), "a.py": lines(9)})
    repo.git("tag", "v1.0")
    repo.ledger.update(layers=["lines"], trunk="main")
    repo.commit("fix: a crash", {"a.py": lines(10), "plan/a.md": task("done")})
    repo.branch(PRIVATE)
    repo.commit(f"{PRIVATE} orphan", {f"{PRIVATE}.md": task(id=f"{PRIVATE}-1")}, author=PRIVATE)
    repo.ledger.update()
    repo.git("commit", "--amend", "-m", PRIVATE)
    repo.switch("main")
    repo.ledger.update()
    return repo


@pytest.fixture
def repo(original, tmp_path):
    return original.copy(tmp_path / "repo")


def commits_read(done):
    return sum(work_done(done)[0].values())


def assert_is_like_a_first_index(repo):
    assert [each.kind for each in repo.ledger.events()] == ["indexed"]
    assert repo.column("select distinct kind from ref_events") == ["created"]
    assert sorted(repo.column("select name from ref_events")) == sorted(repo.column("select name from refs"))
    assert repo.value("select count(*) from raw.commits") == repo.value("select count(*) from commits")
    assert repo.ledger.trunk is None
    assert_equals_fresh_index(repo)


def test_a_new_work_tree_reads_only_its_own_commits(repo, tmp_path):
    repo.git("worktree", "add", "-b", "task", tmp_path / "tree", "v1.0")
    (tree := Repo(tmp_path / "tree")).commit("Start", {"plan/a.md": task("doing")})
    before = repo.ledger.path.resolve()
    done = tree.run("index", "-v")
    assert (commits_read(done), work_done(done)[1]) == (1, set())
    assert "4 commits added, 0 removed" in done.stdout
    assert "lines" in tree.ledger.status().layers
    assert traces(tree.ledger, f"{PRIVATE} orphan") == set()
    assert_is_like_a_first_index(tree)
    assert repo.ledger.path.resolve() == before
    tree.commit("Finish", {"plan/a.md": task("done")})
    assert [(each.old_value, each.new_value) for each in tree.ledger.update().events if each.entity_key] == [
        ("active", "done")
    ]


@pytest.mark.parametrize("options", [["--rebuild"], ["--db", "../own.duckdb"]])
def test_a_rebuild_and_a_ledger_elsewhere_read_git(repo, tmp_path, options):
    repo.git("worktree", "add", "--detach", tmp_path / "tree")
    assert commits_read(Repo(tmp_path / "tree").run("index", "-v", *options)) == 3


def test_a_clone_takes_nothing_of_what_it_does_not_reach(repo):
    repo.commit("New")
    clone = repo.clone("clone", "--single-branch")
    clone.write({"gitledger.toml": "roles.test = ['a.py']", ".mailmap": "Ada L <ada@example.com>"})
    assert commits_read(clone.run("index", "-v", "--from", repo.path, "--without", "lines")) == 1
    assert traces(clone.ledger, PRIVATE) == set()
    assert "lines" not in clone.ledger.status().layers
    assert_is_like_a_first_index(clone)
    assert "exists already" in clone.run("index", "--from", repo.ledger.path).stderr


def test_a_released_ledger_serves_too(tmp_path):
    history = make_history(tmp_path / "repo", format_version=2)
    source = unpack_ledger("format-2-by-54b3f83", tmp_path / "old.duckdb")
    assert work_done(history.run("index", "-v", "--from", source))[0] == {
        "changes, entities, lines, functions, words": 9
    }
    assert_is_like_a_first_index(history)


def altered(repo, statement):
    path = shutil.copyfile(repo.ledger.path, repo.path.with_name("source.duckdb"))
    with duckdb.connect(path) as connection:
        connection.execute(statement)
    return path


def cut_short(repo):
    (path := repo.path.with_name("source.duckdb")).write_bytes(repo.ledger.path.read_bytes()[:300_000])
    return path


def ledger_of(repo):
    repo.ledger.update()
    return repo.ledger.path


def unrelated(repo):
    (other := Repo.create(repo.path.with_name("other"))).commit()
    return ledger_of(other)


SOURCES = {
    "no such ledger": lambda repo: repo.path / "nothing",
    "not a ledger": lambda repo: repo.path / "a.py",
    "source.duckdb": cut_short,
    "in format 99": lambda repo: altered(repo, "insert into raw.formats values (99)"),
    "with version 99": lambda repo: altered(repo, "update raw.layers set version = 99"),
    "landings does not exist": lambda repo: altered(repo, "drop table derived.landings"),
    "is shallow": lambda repo: ledger_of(repo.clone("shallow", "--depth=1")),
    "unrelated": unrelated,
}


@pytest.mark.parametrize("cause", SOURCES)
def test_a_source_that_does_not_serve_costs_only_time(repo, cause):
    clone = repo.clone("clone")
    said = clone.run("index", "--from", SOURCES[cause](repo)).stderr
    assert "cannot start from" in said
    assert cause in said
    assert clone.rows("select count(*), (select count(*) from events) from raw.commits") == [(3, 1)]


@pytest.mark.parametrize("options", [["--depth=1"], ["--filter=blob:none"]])
def test_a_clone_that_lacks_something_gets_no_more_than_it_could_read(repo, options):
    clone = repo.clone("clone", *options)
    Ledger(clone.path).update(seed=repo.ledger.path)
    assert_is_like_a_first_index(clone)


def test_a_source_that_lacked_objects_is_completed(repo):
    source = ledger_of(repo.clone("partial", "--filter=blob:none"))
    (clone := repo.clone("clone")).run("index", "--from", source)
    assert clone.rows("from problems") == []
    assert_is_like_a_first_index(clone)


def test_a_damaged_sibling_is_passed_over_in_silence(repo, tmp_path):
    for name in ("one", "two"):
        repo.git("worktree", "add", "--detach", tmp_path / name)
    damaged = ledger_of(Repo(tmp_path / "one")).resolve()
    damaged.unlink(), damaged.write_text("garbage")
    done = Repo(tmp_path / "two").run("index", "-v")
    assert commits_read(done) == 0
    assert "warning" not in done.stderr
